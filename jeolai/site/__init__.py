"""What the server and the pages share: the application being served, its addresses and cookie.

Streamlit runs a page as a script, with no arguments, so a page gets the application from `current`.
"""

from dataclasses import dataclass
from urllib.parse import urlencode

from jeolai_core import JeolAI


@dataclass(frozen=True)
class Site:
    app: JeolAI
    attendee_url: str

    def join_url(self, address: str | None = None) -> str:
        """Opening it is all that an attendee has to do."""
        address, code = address or self.attendee_url, self.app.sign_in.room_code
        if not code:
            return address
        # A browser does not send what follows a #, so no proxy can log it.
        sign = "?" if self.app.settings.log_secrets else "#"
        return f"{address}/join{sign}{urlencode({'room': code})}"


_serving: list[Site] = []


def serve(site: Site) -> None:
    _serving[:] = [site]


def current() -> Site:
    return _serving[0]
