// Holds the page's WebSocket. Each message may carry a running turn's HTML, and a nudge to redraw.
const HEARTBEAT_MS = 5000; // the push channel's server sends something this often
const SILENCE_MS = 12000;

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
    hear();
  };
  WebSocket.prototype.send = function (data) {
    if (!window.watchedSockets.has(this)) watch(this); // the push channel never sends
    send.call(this, data);
  };
}

export default function ({ data, parentElement, setTriggerValue }) {
  const channel = (parentElement.channel ??= { retries: 0 });
  channel.nudge = () => setTriggerValue("changed", window.unconfirmedMessages());

  const paint = () => {
    const { draft, session } = channel;
    for (const place of document.querySelectorAll("[data-live]")) {
      if (place.dataset.session !== session) continue;
      const html = place.dataset.turn === `${draft?.turn}` ? draft[place.dataset.live] : "";
      if ((place.painted ?? "") !== html) place.innerHTML = place.painted = html;
    }
  };

  const hangUp = () => {
    clearTimeout(channel.timer);
    if (!channel.socket) return;
    channel.socket.onclose = channel.socket.onmessage = null;
    channel.socket.close();
  };

  const connect = () => {
    hangUp();
    const url = new URL(`/live?session=${encodeURIComponent(channel.session)}`, location.href);
    channel.socket = new WebSocket(url.href.replace(/^http/, "ws"));
    channel.timer = setTimeout(connect, SILENCE_MS);
    channel.socket.onmessage = (event) => {
      const { draft, changed } = JSON.parse(event.data);
      clearTimeout(channel.timer);
      channel.timer = setTimeout(lose, SILENCE_MS);
      channel.retries = 0;
      channel.draft = draft ?? channel.draft;
      paint();
      if (changed) channel.nudge();
    };
    channel.socket.onclose = lose;
  };

  const lose = () => {
    hangUp();
    channel.draft = null; // it may have died with the server, and is sent again if not
    paint();
    channel.timer = setTimeout(connect, Math.min(500 * 2 ** channel.retries++, 4000));
  };

  if (channel.session !== data.session) {
    Object.assign(channel, { session: data.session, draft: null });
    connect();
  }
  // A turn's place can be drawn after its first HTML has arrived.
  channel.observer ??= new MutationObserver(paint);
  channel.observer.observe(document.body, { childList: true, subtree: true });
  channel.ticker ??= setInterval(() => {
    const isIdle = '[data-test-connection-state="CONNECTED"][data-test-script-state="notRunning"]';
    const isOverdue = window.unconfirmedMessages().some(({ overdue }) => overdue);
    if (isOverdue && document.querySelector(isIdle)) channel.nudge();
    // Streamlit's own notice covers the page, and tells people to restart Streamlit.
    for (const dialog of document.querySelectorAll('[role="dialog"]')) {
      if (dialog.textContent.startsWith("Connection error")) dialog.querySelector('[aria-label="Close"]')?.click();
    }
  }, 1000);

  return () => {
    hangUp();
    clearInterval(channel.ticker);
    channel.observer.disconnect();
    delete parentElement.channel;
  };
}
