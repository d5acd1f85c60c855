// Puts what was pushed in its places, and does so again whenever Streamlit redraws one of them.
if (!window.painters) {
  window.painters = new Set();
  observePage(() => window.painters.forEach((paint) => paint()));
}

function createPainter() {
  const pushed = {}; // the session, its running turn's draft, and the shop page's screen
  const elements = {}; // each part's rows, as last painted
  let focused;
  const noteFocus = ({ target }) => (focused = target);

  function paint() {
    const { session, draft, screen } = pushed;
    for (const place of document.querySelectorAll("[data-part], [data-live]")) {
      const { part, live } = place.dataset;
      if (place.dataset.session !== session) continue;
      if (part && screen) paintRows(place, part, screen.parts[part]);
      if (!live) continue;
      if (screen) place.dataset.turn = screen.turn;
      const html = place.dataset.turn === `${draft?.turn}` ? draft[live] : "";
      if ((place.painted ?? "") !== html) place.innerHTML = place.painted = html;
    }
    if (screen) paintGauge(screen.gauge);
  }

  // A row that has not changed keeps its element, and so stays open and keeps the focus.
  function paintRows(place, part, rows) {
    if (place.painted === rows) return;
    const spare = new Set([...(elements[part] ?? []), ...place.children]);
    const lostFocus = !focused?.isConnected && document.activeElement === document.body;
    const wanted = rows.map((html) => {
      const element = [...spare].find(({ painted }) => painted === html) ?? build(html, spare);
      spare.delete(element);
      return Object.assign(element, { painted: html });
    });
    for (const element of spare) element.remove();
    wanted.forEach((element, index) => {
      if (place.children[index] !== element) place.insertBefore(element, place.children[index] ?? null);
    });
    if (lostFocus && place.contains(focused ?? null)) focused.focus({ preventScroll: true });
    [place.painted, elements[part]] = [rows, wanted];
  }

  function build(html, spare) {
    const built = Object.assign(document.createElement("template"), { innerHTML: html }).content.firstChild;
    return [...spare].find((drawn) => drawn.isEqualNode(built)) ?? built;
  }

  function paintGauge({ data, layout, text }) {
    const plot = document.querySelector(".st-key-gauges .js-plotly-plot");
    if (!plot?.data || plot.data[0].meta === data[0].meta) return;
    window.Plotly.react(plot, structuredClone(data), { ...plot.layout, annotations: layout.annotations });
    plot.closest("[role=figure]").ariaLabel = text;
  }

  window.painters.add(paint);
  addEventListener("focusin", noteFocus);
  return {
    show(news) {
      Object.assign(pushed, news);
      paint();
    },
    close() {
      window.painters.delete(paint);
      removeEventListener("focusin", noteFocus);
    },
  };
}
