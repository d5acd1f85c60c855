// Calls `react` after each change to the page, and once now: Streamlit may have drawn it already.
function observePage(react) {
  new MutationObserver(react).observe(document.body, { childList: true, subtree: true, attributeFilter: ["disabled"] });
  react();
  return true;
}
