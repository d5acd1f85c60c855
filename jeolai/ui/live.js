// Holds the page's WebSocket while the tab is in sight. push.py says what a frame may carry.
const HEARTBEAT_MS = 5000; // the push channel's server sends something this often
const SILENCE_MS = 12000;
const SLIDER_WAIT_MS = 1000; // so that a whole room has its gauges before its script runs start

// A connection that was cut without notice looks open for minutes, and only silence gives it away.
// Streamlit's socket can die alone, and its server speaks only when asked: so ask when it is quiet.
if (!window.watchedSockets) {
  window.watchedSockets = new WeakSet();
  const APP_HEARTBEAT = Uint8Array.of(0x88, 0x01, 0x01); // BackMsg(app_heartbeat=True) in protobuf
  const { send } = WebSocket.prototype;
  const watch = (socket) => {
    let timer;
    const ask = () => {
      if (socket.readyState === WebSocket.OPEN) send.call(socket, APP_HEARTBEAT);
      timer = setTimeout(() => socket.dispatchEvent(new CloseEvent("close")), SILENCE_MS - HEARTBEAT_MS);
    };
    const hear = () => {
      clearTimeout(timer);
      timer = setTimeout(ask, HEARTBEAT_MS);
    };
    socket.addEventListener("message", hear);
    socket.addEventListener("close", () => clearTimeout(timer));
    window.watchedSockets.add(socket);
    window.isWatching = true;
    hear();
  };
  WebSocket.prototype.send = function (data) {
    if (!window.watchedSockets.has(this)) watch(this); // the push channel never sends
    send.call(this, data);
  };
}

export default function ({ data, parentElement, setTriggerValue }) {
  const channel = (parentElement.channel ??= openChannel());
  channel.follow(data, setTriggerValue);
  return () => {
    channel.close();
    delete parentElement.channel;
  };
}

function openChannel() {
  const painter = createPainter();
  let page, trigger, address, socket, timer, screen, sliderTimer, sliderAskedFor;
  let retries = 0;
  let nudgedAt = Date.now();

  function nudge() {
    nudgedAt = Date.now();
    trigger("changed", window.outbox.unconfirmed());
  }

  function hear({ draft, changed, screen: news }) {
    if (draft) painter.show({ draft });
    if (news === null) painter.show({ screen: (screen = null) });
    if (changed) nudge();
    if (!news) return;
    screen = { ...screen, ...news, parts: withRows(screen?.parts, news.parts) };
    // With other widgets, the screen waits for Streamlit, so that the page changes as one.
    if (news.widgets && news.widgets !== page.drawn.widgets) return nudge();
    showScreen();
    if (news.widgets && window.outbox.unconfirmed().length) nudge();
  }

  function showScreen() {
    painter.show({ screen });
    window.outbox.confirm(page.session, screen.asked);
    clearTimeout(sliderTimer);
    if (screen.slider === page.drawn.slider || screen === sliderAskedFor) return;
    sliderTimer = setTimeout(() => {
      sliderAskedFor = screen;
      trigger("moved", true);
    }, SLIDER_WAIT_MS);
  }

  // What was pushed may be out of date by the next connection, which sends all of it again.
  function hangUp() {
    clearTimeout(timer);
    clearTimeout(sliderTimer);
    if (socket) socket.onclose = socket.onmessage = null;
    socket?.close();
    screen = null;
    painter.show({ session: page.session, draft: null, screen });
  }

  function connect() {
    hangUp();
    if (document.hidden) return;
    socket = new WebSocket(new URL(address, location.href).href.replace(/^http/, "ws"));
    timer = setTimeout(connect, SILENCE_MS);
    socket.onclose = lose;
    socket.onmessage = (event) => {
      clearTimeout(timer);
      timer = setTimeout(lose, SILENCE_MS);
      retries = 0;
      hear(JSON.parse(event.data));
    };
  }

  function lose() {
    hangUp();
    timer = setTimeout(connect, Math.min(500 * 2 ** retries++, 4000));
  }

  const ticker = setInterval(() => {
    const isIdle = '[data-test-connection-state="CONNECTED"][data-test-script-state="notRunning"]';
    const isOverdue = window.outbox.unconfirmed().some(({ overdue }) => overdue);
    // Streamlit's socket is found when it sends, so a page that nobody has touched nudges once.
    const everyMs = window.isWatching ? page.every * 1000 : HEARTBEAT_MS;
    const isDue = everyMs && Date.now() - nudgedAt >= everyMs;
    if ((isOverdue || isDue) && !document.hidden && document.querySelector(isIdle)) nudge();
    // Streamlit's own notice covers the page, and tells people to restart Streamlit.
    for (const dialog of document.querySelectorAll('[role="dialog"]')) {
      if (dialog.textContent.startsWith("Connection error")) dialog.querySelector('[aria-label="Close"]')?.click();
    }
  }, 1000);
  document.addEventListener("visibilitychange", connect);

  return {
    // Streamlit has drawn the page, or the fragment that listens.
    follow(data, setTriggerValue) {
      const before = page?.drawn;
      [page, trigger] = [data, setTriggerValue];
      const lines = page.drawn ? `&lines=${page.drawn.lines}` : "";
      const wanted = `/live?session=${encodeURIComponent(page.session)}${lines}`;
      if (address !== wanted) {
        address = wanted;
        return connect();
      }
      if (!screen) return;
      showScreen();
      if (![before.widgets, screen.widgets].includes(page.drawn.widgets)) nudge();
    },
    close() {
      hangUp();
      clearInterval(ticker);
      document.removeEventListener("visibilitychange", connect);
      painter.close();
    },
  };
}

// A row that the browser already has comes as its place in the part's earlier rows.
function withRows(earlier, changed) {
  const parts = { ...earlier };
  for (const [name, rows] of Object.entries(changed)) {
    parts[name] = rows.map((row) => (typeof row === "number" ? earlier[name][row] : row));
  }
  return parts;
}
