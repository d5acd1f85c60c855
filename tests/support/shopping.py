"""Chats with the offline planner."""

import itertools

from jeolai_core import CLIENT

NO_GUARD = "guard: {strictness: 'off'}\nlimits: {messages_per_minute: 10000}\n"
ACTORS = (f"shopper-{number}" for number in itertools.count())


def talk(app, *turns, actor=None):
    """The last reply, and the cart as (name, size, option, quantity) without its blanks.

    A turn is a message, or the arguments of a card's Add button.
    """
    session, reply = app.new_session(CLIENT, actor or next(ACTORS)), ""
    for turn in turns:
        if isinstance(turn, dict):
            app.update_cart(CLIENT, session, action="add", **turn)
        else:
            reply = app.chat(CLIENT, turn, session_id=session).reply
    steps = app.trace(CLIENT, session)
    stopped = [step.result for step in steps if step.name in ("withheld", "step_limit")]
    assert not stopped, (turns, stopped)
    items = app.cart(CLIENT, session).items
    return reply, [tuple(filter(None, (i.name, i.size, i.option, i.quantity))) for i in items]
