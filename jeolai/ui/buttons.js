// Makes the buttons of card_markup.py work. As widgets, a chat's cards would slow every redraw.
export default function ({ data, parentElement, setTriggerValue }) {
  parentElement.listeners?.abort(); // it runs again when the session changes
  const listeners = (parentElement.listeners = new AbortController());
  addEventListener("click", ({ target }) => {
    if (target.closest("[data-opens-sidebar]")) {
      document.querySelector('[data-testid="stExpandSidebarButton"]')?.click();
    }
    const button = target.closest("[data-cart]");
    if (!button) return;
    const { variants, ...change } = JSON.parse(button.dataset.cart);
    const press = ([size, option]) => setTriggerValue("pressed", { ...change, ...data, size, option });
    if (button.ariaHasPopup) askWhich(button.getAttribute("aria-description"), variants, press);
    else press(variants[0]);
  }, { signal: listeners.signal });
  addEventListener("securitypolicyviolation", reloadForNewCatalog, { signal: listeners.signal });
  return () => listeners.abort();
}

// A page may load pictures from the hosts of the catalog that it was opened with.
function reloadForNewCatalog({ blockedURI, originalPolicy }) {
  const origin = URL.canParse(blockedURI) && new URL(blockedURI).origin;
  const isOfCard = [...document.querySelectorAll(".card img")].some(({ src }) => new URL(src).origin === origin);
  if (!isOfCard || originalPolicy.includes(origin) || sessionStorage.reloadedFrom === originalPolicy) return;
  sessionStorage.reloadedFrom = originalPolicy;
  location.reload();
}

// The dialog is outside the page's own elements, so no redraw closes it.
function askWhich(name, variants, press) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const dialog = make("dialog", { className: "variants", ariaLabel: name });
  const menu = make("div", { role: "menu" });
  for (const variant of variants) {
    const [, , textContent] = variant;
    menu.append(make("button", { role: "menuitem", textContent, onclick: () => press(variant) }));
  }
  menu.onkeydown = ({ key, target }) => {
    if (["ArrowRight", "ArrowDown"].includes(key)) target.nextSibling?.focus();
    if (["ArrowLeft", "ArrowUp"].includes(key)) target.previousSibling?.focus();
  };
  dialog.append(make("b", { textContent: name }), menu, make("button", { textContent: "Cancel" }));
  dialog.onclick = () => dialog.close();
  dialog.onclose = () => dialog.remove();
  document.querySelector(".stApp").append(dialog);
  dialog.showModal();
}
