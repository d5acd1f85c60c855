"""How to get in, large enough for the back row."""

from html import escape
from urllib.parse import urlsplit

import segno
import streamlit as st

from jeolai.site import Site, current
from jeolai.site.addresses import is_loopback, room_urls


def show_join() -> None:
    site = current()
    others = _other_urls(site)
    url = st.session_state.get("room_url") or site.attendee_url
    link = site.join_url(url)
    image = segno.make_qr(link).png_data_uri(scale=16, border=3)
    code = site.app.sign_in.room_code
    st.html(
        f'<div class="join"><img src="{image}" alt="QR code for {escape(link)}"><div>'
        "<p>Scan the code, or open</p>"
        f'<b style="--letters: {len(url)}">{escape(url)}</b>'
        + (f'<p>Room code</p><b style="--letters: {len(code)}">{escape(code)}</b>' if code else "")
        + "<p><small>The instructor can see your chat and may project it.</small></p></div></div>"
    )
    if is_loopback(urlsplit(url).hostname or ""):
        st.html(
            '<div class="refusal">Only this computer can open that address. For a room, join a'
            " network and start without <b>--host</b>, or give <b>--public-url</b>.</div>"
        )
    if others:
        st.selectbox(
            "If that one does not open, this machine has other addresses",
            [site.attendee_url, *others],
            key="room_url",
            width=420,
        )


def _other_urls(site: Site) -> list[str]:
    """Read afresh, because a laptop can change networks after the start."""
    urls = room_urls(st.get_option("server.address") or "", st.get_option("server.port"))
    return [url for url in urls if url != site.attendee_url]
