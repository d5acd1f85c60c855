"""A model that makes the moves it was given, hostile ones too. It needs no key."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from jeolai_core.base.codes import new_code
from jeolai_core.base.messages import Message, Request
from jeolai_core.models.protocol import Listener, Reply
from jeolai_core.models.size import notional_usage

LAST_WORD = Message("assistant", "Is there anything else?")
"""For a script that ends with a call."""


@dataclass(frozen=True)
class Scripted:
    moves: Sequence[Message]
    """The replies of one turn, in order."""
    provider: str = "offline"

    def generate(self, request: Request, listen: Listener) -> Reply:
        this_turn = takewhile(lambda message: message.role != "user", reversed(request.history))
        made = sum(message.role == "assistant" for message in this_turn)
        move = self.moves[made] if made < len(self.moves) else LAST_WORD
        move = replace(move, calls=tuple(replace(each, id=new_code(9)) for each in move.calls))
        listen("text", move.text)
        return Reply(notional_usage(request, move), move)
