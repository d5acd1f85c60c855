// Keeps each typed message, also across a reload, until the page confirms it. See outbox.py.
function createOutbox() {
  const SHOWN_AFTER_MS = 700;
  const OVERDUE_MS = 3000;
  const BOX = ".stChatInput textarea";
  const find = (selector) => document.querySelector(selector);
  const running = () => find(".st-key-talk [data-live]");
  let messages = JSON.parse(sessionStorage.getItem("outbox") ?? "[]");
  let quietSince = Date.now();

  const keep = (kept) => sessionStorage.setItem("outbox", JSON.stringify((messages = kept)));
  const waited = ({ id }) => Date.now() - Math.max(id, quietSince);

  const noteSending = () => {
    const box = find(BOX);
    const text = box.value;
    const { session, turn } = running()?.dataset ?? {};
    setTimeout(() => {
      const wasSent = text.trim() && !box.value.startsWith(text);
      const id = Math.max(Date.now(), ...messages.map((message) => message.id + 1));
      if (wasSent && session) keep([...messages, { id, session, turn: Number(turn), text }]);
    });
  };
  addEventListener("click", ({ target }) => target.closest(".stChatInput button") && noteSending(), true);
  addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || !event.target.matches(BOX)) return;
    noteSending();
    if (find('[data-test-connection-state="CONNECTED"]')) return;
    event.preventDefault(); // Streamlit would leave it in the box
    event.target.select();
    document.execCommand("delete");
  }, true);

  const update = () => {
    find(`${BOX}:disabled`)?.removeAttribute("disabled"); // so that a cut interrupts no typing
    const place = find("[data-confirmed]");
    if (!place) return;
    const unconfirmed = messages.filter(({ id }) => id > place.dataset.confirmed);
    if (unconfirmed.length < messages.length) {
      const session = running()?.dataset.session;
      const stranded = messages.filter((each) => each.session !== session && !unconfirmed.includes(each));
      keep(unconfirmed);
      if (stranded.length && find(".refusal:not(:empty)")) putBack(stranded);
    }
    if (running()?.hasChildNodes()) quietSince = Date.now();
    const shown = messages.filter((message) => waited(message) > SHOWN_AFTER_MS);
    if (shown.length !== place.children.length) place.replaceChildren(...shown.map(bubble));
  };
  setInterval(update, 500);
  observePage(update);

  // The server does this too, but a redraw that follows at once can drop its text.
  function putBack(stranded) {
    const box = find(BOX);
    if (!box || box.value) return;
    box.focus();
    document.execCommand("insertText", false, stranded.map(({ text }) => text).join("\n"));
  }

  function bubble({ text }) {
    const said = Object.assign(document.createElement("div"), { className: "said unsent" });
    const note = Object.assign(document.createElement("small"), { textContent: "Sending…" });
    said.append(text, note);
    return said;
  }

  return {
    unconfirmed() {
      const onShopPage = find("[data-confirmed]") ? messages : [];
      return onShopPage.map((message) => ({ ...message, overdue: waited(message) > OVERDUE_MS }));
    },
    // The usual case needs no script run: one message waits, and it is the last that was stored.
    confirm(session, stored) {
      const [only, ...more] = messages;
      if (!only || more.length || only.session !== session || !stored) return;
      if (stored.turn >= only.turn && stored.text === only.text.trim()) keep([]);
    },
  };
}

window.outbox ??= createOutbox();
