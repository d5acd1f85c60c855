// A list of HTML rows. Only the rows that changed are replaced, so what is open or ticked stays.
export default function ({ data, parentElement, setTriggerValue }) {
  const board = (parentElement.board ??= create(parentElement, data.kind === "timer" ? 250 : 5000));
  const { list } = board;
  const keyOf = (element) => element.closest("[data-key]")?.dataset.key;

  // Only what the server changed is taken over, so that a tick still on its way is not lost.
  for (const key of board.serverChose) if (!data.chosen.includes(key)) board.chosen.delete(key);
  for (const key of data.chosen) if (!board.serverChose.includes(key)) board.chosen.add(key);
  board.serverChose = data.chosen;
  board.clockGap = data.now - Date.now() / 1000;

  board.paint = () => {
    if (board.pressed) return; // a row that moved under the pointer would take another's click
    const focused = document.activeElement;
    const focusedRow = [...list.children].findIndex((row) => row.contains(focused));
    const focusedKey = keyOf(focused);
    const stale = new Map([...list.children].map((row) => [row.dataset.key, row]));
    const wanted = new Set(data.rows.map(([key]) => key));
    for (const [key, row] of stale) if (!wanted.has(key)) row.remove();
    data.rows.forEach(([key, html], place) => {
      const row = stale.get(key) ?? document.createElement("div");
      row.dataset.key = key;
      if (row.painted !== html) row.innerHTML = row.painted = html;
      if (list.children[place] !== row) list.insertBefore(row, list.children[place] ?? null);
    });
    if (focusedRow >= 0 && document.activeElement !== focused) {
      const same = wanted.has(focusedKey) && stale.get(focusedKey);
      const twin = same && same.querySelector(`[data-act="${focused.dataset.act}"]`);
      // After a decision the next row gets it, not that row's button: a second Enter decides nothing.
      const row = same || list.children[focusedRow] || list.lastElementChild;
      if (row && !twin) row.tabIndex = -1;
      (twin || row)?.focus({ preventScroll: true });
    }
    for (const box of list.querySelectorAll("input")) box.checked = board.chosen.has(keyOf(box));
    for (const time of list.querySelectorAll("time")) {
      const since = Date.now() / 1000 + board.clockGap - time.dataset.at;
      const text = "due" in time.dataset ? countdown(since) : age(since);
      time.classList.toggle("over", "due" in time.dataset && since >= 1);
      if (time.textContent !== text) time.textContent = text;
    }
  };

  list.className = `board ${data.kind}`;
  list.onclick = ({ target }) => {
    const control = target.closest("[data-act]");
    if (!control) return;
    const { act } = control.dataset;
    let keys = [keyOf(control)];
    if ("all" in control.dataset) keys = [...list.querySelectorAll("[data-in-bulk]")].map(keyOf);
    if (act === "choose") {
      board.chosen[control.checked ? "add" : "delete"](keys[0]);
      keys = [...board.chosen];
    }
    setTriggerValue("clicked", { act, keys });
  };
  board.paint();

  return () => {
    clearInterval(board.timer);
    board.listeners.abort();
    list.remove();
    delete parentElement.board;
  };
}

function create(parent, tickMs) {
  const list = parent.appendChild(document.createElement("div"));
  const board = { list, chosen: new Set(), serverChose: [] };
  board.listeners = new AbortController();
  const release = () => setTimeout(() => ((board.pressed = false), board.paint()), 50);
  board.list.onpointerdown = () => (board.pressed = true);
  for (const name of ["pointerup", "pointercancel", "contextmenu"]) {
    addEventListener(name, release, { signal: board.listeners.signal });
  }
  board.timer = setInterval(() => board.paint(), tickMs);
  return board;
}

function countdown(overdue) {
  const seconds = Math.abs(Math.floor(overdue));
  return `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")} ${overdue >= 1 ? "over" : "left"}`;
}

function age(seconds) {
  if (seconds < 60) return `${Math.max(0, Math.floor(seconds))} s ago`;
  return seconds < 3600 ? `${Math.floor(seconds / 60)} min ago` : `${Math.floor(seconds / 3600)} h ago`;
}
