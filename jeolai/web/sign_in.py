"""The plain HTML routes that set the cookie: the instructor's link, the room code, rejoining."""

from contextlib import suppress
from html import escape
from importlib.resources import files

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from jeolai.api.failures import status_of
from jeolai.site import current
from jeolai.site.cookies import read_caller, set_caller
from jeolai_core import Caller, JeolError
from jeolai_core.base.errors import Conflict, NotSignedIn

FORM_BYTES = 4096
_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Join JeolAI</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>:root {{ color-scheme: light dark; font: 18px/1.5 system-ui, sans-serif }}
body {{ max-width: 22rem; margin: 10vh auto; padding: 1rem }} form {{ margin: 1.5rem 0 }}
input, button {{ font: inherit; padding: .5rem; width: 100%; box-sizing: border-box }}
button {{ margin-top: .5rem; background: #0f766e; color: white; border: 0; border-radius: .4rem }}
a {{ color: light-dark(#0f766e, #5eead4) }} [role=alert] {{ font-weight: 600 }}
</style><h1>JeolAI</h1><p role="alert">{message}</p>{forms}<script>{script}</script></html>"""
_FORM = """<form method="post" action="/join"><label>{label}
<input name="{name}" required autocomplete="off" autocapitalize="characters"></label>
<button>{action}</button></form>"""
_ONE_PRESS = files("jeolai").joinpath("ui/press.js").read_text(encoding="utf-8")
_TO_THE_SHOP = '<a href="/">Go to the shop</a>'
_SEND_CODE_IN_FRAGMENT = """<script>
const code = new URLSearchParams(location.hash.slice(1)).get("room");
if (code) {
  history.replaceState(null, "", location.pathname);
  document.forms[0].room.value = code;
  document.forms[0].submit();
}</script>"""


def sign_in_page(error: JeolError | None = None, known: Caller | None = None) -> Response:
    forms = _FORM.format(label="Rejoin code from your other device", name="rejoin", action="Rejoin")
    if current().app.sign_in.room_code:
        room = _FORM.format(label="Room code", name="room", action="Join")
        forms = room + forms + _SEND_CODE_IN_FRAGMENT
    if known:
        nickname = escape(current().app.sign_in.person(known).nickname)
        forms = f"<p>You are already in, as <b>{nickname}</b>.<br>{_TO_THE_SHOP}</p>{forms}"
    elif not current().app.sign_in.room_code:
        forms += _TO_THE_SHOP
    message = escape(error.message if error else "")
    page = _PAGE.format(message=message, forms=forms, script=_ONE_PRESS)
    return HTMLResponse(page, status_of(error) if error else 200)


def notice_page(error: JeolError) -> Response:
    page = _PAGE.format(message=escape(error.message), forms=_TO_THE_SHOP, script="")
    return HTMLResponse(page, status_of(error))


def enter(request: Request) -> Response:
    """The redirect takes the spent code out of the address bar."""
    app, code = current().app, request.query_params.get("code", "")
    try:
        known = known_caller(request)
        if known and known.role == "instructor":
            with suppress(NotSignedIn):  # a proxy may have logged it, so it is spent all the same
                app.sign_in.use_link(code)
        else:
            app.sign_in.use_link(code)
        keeps_chat = known and not app.sign_in.person(known).removed
        actor_id = (known.actor_id if known and keeps_chat else None) or app.sign_in.admit().actor
        app.sign_in.note_instructor(actor_id)
    except JeolError as error:
        return sign_in_page(error)
    return _redirect_signed_in(request, Caller("instructor", actor_id))


async def join(request: Request) -> Response:
    """The room code comes from the form, or from the URL that attendees are given."""
    if request.method == "POST":
        form = await request.form(max_files=0, max_fields=2)
        codes = {name: str(value) for name, value in form.items()}
    elif request.method == "GET" and "room" in request.query_params:
        codes = {"room": request.query_params["room"]}
    else:
        codes = {}
    return await run_in_threadpool(_sign_in_with, request, codes)


def _sign_in_with(request: Request, codes: dict[str, str]) -> Response:
    """Whoever is in stays who they are. Only an attendee can become another, by a rejoin code."""
    sign_in, address, known = current().app.sign_in, address_of(request), None
    try:
        known = known_caller(request)
        if not codes:
            return sign_in_page(known=known)
        if "rejoin" in codes:
            actor = sign_in.rejoin(address, codes["rejoin"]).actor
        elif known:
            actor = known.actor_id or ""
        else:
            actor = sign_in.join(address, codes.get("room", "")).actor
        if known and known.actor_id == actor:
            return RedirectResponse("/", 303)
        if known and known.role == "instructor":
            raise Conflict("This browser is the instructor's. Rejoin in a private window.")
    except JeolError as error:
        return sign_in_page(error, known)
    return _redirect_signed_in(request, Caller("attendee", actor))


def known_caller(request: Request) -> Caller | None:
    app = current().app
    caller = read_caller(app, request.cookies)
    return caller if caller and app.sign_in.knows(caller) else None


def address_of(request: HTTPConnection) -> str:
    return request.client.host if request.client else ""


def _redirect_signed_in(request: Request, caller: Caller) -> Response:
    response = RedirectResponse("/", 303)
    set_caller(current().app, request, response, caller)
    return response
