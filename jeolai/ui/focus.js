// Streamlit drops the focus when it removes, replaces or disables the control that has it.
// For someone on the keyboard, this puts it somewhere useful. A pointer is left alone.
function keepFocus() {
  const find = (selector) => document.querySelector(selector);
  const usable = (element) => element?.isConnected && !element.disabled;
  let byKeyboard, last, outsideMenus, wasSlider, twin, approval;

  addEventListener("keydown", () => (byKeyboard = true), true);
  addEventListener("pointerdown", () => (byKeyboard = false), true);
  addEventListener("focusin", ({ target }) => {
    last = target;
    wasSlider = target.type === "range";
    // The key of a widget that gets replaced ends in its version.
    twin = target.closest('[class*="st-key-following-"]')?.className.match(/st-key-following-\S*-/)[0];
    if (target.closest(".stApp")) outsideMenus = target;
  });

  return () => {
    find(".st-key-talk:not([tabindex])")?.setAttribute("tabindex", 0); // so that arrows scroll it
    const before = approval;
    approval = find('.stSidebar[data-collapsed="false"] .st-key-approval');
    if (!byKeyboard || !last) return;
    // The box, never its button: Enter pressed twice must not approve.
    if (approval && !before && last.closest(".st-key-checkout")) {
      approval.tabIndex = -1;
      return approval.focus();
    }
    if (usable(last) || ![document.body, last].includes(document.activeElement)) return;
    const slider = find(".stSidebar [type=range]");
    if (wasSlider && !slider) return; // its replacement is on the way
    const home = find(".stChatInput textarea, .st-key-person button") ?? find("[type=radio]:checked");
    const replacement = twin && find(`[class*="${twin}"] ${last.tagName}`);
    [replacement, outsideMenus, wasSlider && slider, home].find(usable)?.focus();
  };
}

window.keepsFocus ??= observePage(keepFocus());
