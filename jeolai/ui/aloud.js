// Tells a screen reader what the shop said, which Streamlit does not.
function speakUp() {
  const voice = Object.assign(document.createElement("div"), { id: "aloud", role: "status" });
  voice.style = "position: fixed; top: 0; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%)";
  document.body.append(voice); // outside the page, which replaces its own elements
  let session, heard;

  return () => {
    // Only what is stored, so that a streaming reply is read once. Earlier history is not read.
    const chat = document.querySelector('.st-key-talk [data-part="chat"]');
    if (!chat) return;
    const isSameChat = chat.dataset.session === session;
    if (!isSameChat) [session, heard] = [chat.dataset.session, 0];
    const news = [...chat.querySelectorAll(".said:not(.user)")].filter((line) => line.dataset.at > heard);
    heard = Math.max(heard, ...news.map((line) => line.dataset.at));
    if (isSameChat && news.length) voice.replaceChildren(news.map((line) => line.innerText).join("\n"));
  };
}

window.speaksUp ??= observePage(speakUp());
