"""Sends typed messages, so that each is answered once, whatever happens to the connection.

The browser keeps every message until the page confirms it (outbox.js), and includes them in each
nudge. One of which the server has no record is sent again. A lone message is also confirmed when
the push channel reports it as the last that was stored.
"""

from collections.abc import Iterator
from contextlib import suppress

import streamlit as st
from pydantic import BaseModel, TypeAdapter, ValidationError

from jeolai.ui.page import ShopPage, action
from jeolai_core import ChatContext, JeolError
from jeolai_core.base.errors import Conflict, NotFound
from jeolai_core.shop.reports import Delivery


class Unconfirmed(BaseModel):
    id: int
    session: str
    text: str
    turn: int
    """The turn that was running, or came next, when it was sent."""
    overdue: bool


_OUTBOX = TypeAdapter(list[Unconfirmed])


def start(page: ShopPage, text: str) -> None:
    state, locale = st.session_state, st.context.locale or ""
    context = ChatContext(role=page.role, mischief=state.get("mischief"))
    with suppress(ValidationError):  # a browser may send any text as its locale
        context = ChatContext(role=context.role, mischief=context.mischief, locale=locale)
    page.app.start_chat(
        page.by,
        text,
        session_id=page.session_id,
        wants_escalation=state.get("escalate", False),
        context=context,
    )


@action
def submit(page: ShopPage, text: str) -> None:
    """A message that is refused goes back into the box."""
    try:
        start(page, text)
    except JeolError:
        _put_back(text)
        raise


def hear(nudge: object) -> bool:
    """Keep the browser's outbox for `deliver`. True if a message in it is overdue."""
    with suppress(ValidationError):
        st.session_state.outbox = outbox = _OUTBOX.validate_python(nudge)
        return any(message.overdue for message in outbox)
    return False


def deliver(page: ShopPage) -> int:
    """Send what was lost, and return the id up to which the browser may forget its messages.

    Call this in the page's body, which runs after the callback of a message that has just arrived.
    Nothing is confirmed until everything is, or a lost "yes" could pass for the "yes" before it.
    """
    state = st.session_state
    confirmed: int = state.get("confirmed", 0)
    outbox = [message for message in state.pop("outbox", ()) if message.id > confirmed]
    sent = [message for message in outbox if message.text not in state.get("put_back", ())]
    found = list(_deliveries(page, sent))
    lost = [message for message, delivery in found if delivery == "missing" and message.overdue]
    if stranded := [message.text for message in lost if message.session != page.session_id]:
        _strand(stranded)
    for message in lost:
        submit(page, message.text)
    if outbox and all(delivery == "stored" for _, delivery in found):
        confirmed = state.confirmed = outbox[-1].id
        state.pop("put_back", None)
    return confirmed


def _deliveries(page: ShopPage, sent: list[Unconfirmed]) -> Iterator[tuple[Unconfirmed, Delivery]]:
    for session_id in dict.fromkeys(message.session for message in sent):
        own = [message for message in sent if message.session == session_id]
        found: list[Delivery] = ["missing"] * len(own)
        with suppress(NotFound):  # the server now runs on another data folder
            texts = [message.text for message in own]
            found = page.app.deliveries(page.by, session_id, texts, own[0].turn)
        yield from zip(own, found, strict=True)


@action
def _strand(texts: list[str]) -> None:
    _put_back(*texts)
    raise Conflict("Your message was not sent, and this is another session. Send it again.")


def _put_back(*texts: str) -> None:
    st.session_state.message = "\n".join(texts)
    st.session_state.setdefault("put_back", set()).update(texts)
