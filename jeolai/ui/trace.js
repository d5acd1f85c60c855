// A link to a step opens it, and an opened step fetches the source of the function that decided it.
function openSteps() {
  addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="#step-"]');
    if (!link) return;
    event.preventDefault();
    const step = document.querySelector(link.getAttribute("href"));
    if (!step) return;
    step.open = true;
    step.querySelector("summary").focus({ preventScroll: true });
    reveal(step);
  });

  addEventListener("toggle", async ({ target: step }) => {
    const place = step.open && step.querySelector("[data-source]");
    if (!place) return;
    const response = await fetch(`/source/${place.dataset.source}`);
    if (!response.ok) return;
    place.innerHTML = await response.text();
    delete place.dataset.source;
    reveal(step);
  }, true);

  // Whoever scrolled back to read something still wants to see what happens next.
  let seen;
  observePage(() => {
    const running = document.querySelector(".st-key-talk [data-live]");
    const lastLine = document.querySelector(".st-key-talk .stHtml > .chat > :last-child");
    const now = [running?.dataset.turn, running?.hasChildNodes(), lastLine?.href, lastLine?.className].join();
    if (seen === now) return;
    seen = now;
    for (const box of document.querySelectorAll(".st-key-talk, .st-key-trace")) box.scrollTop = box.scrollHeight;
  });

  const reveal = (step) => step.scrollIntoView({ block: "start" });
  return true;
}

window.opensSteps ??= openSteps();
