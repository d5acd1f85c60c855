"""The state of a chat in the terminal. Its user has the data folder, so acts as the instructor."""

from contextlib import suppress
from queue import Empty, SimpleQueue

from pydantic import TypeAdapter

from jeolai.cli.screen import Request, Screen
from jeolai_core import INSTRUCTOR, Answer, ChatContext, JeolAI
from jeolai_core.base.errors import BadRequest, Forbidden, JeolError
from jeolai_core.base.events import Event
from jeolai_core.base.messages import Action
from jeolai_core.base.records import Memory
from jeolai_core.base.terms import Role

DEFAULT_ACTOR = "terminal"
WAKE_S = 0.2
"""On Windows, Ctrl+C does not interrupt a wait that has no end."""
_ACTIONS = TypeAdapter(list[Action])


class TerminalChat:
    def __init__(
        self,
        app: JeolAI,
        screen: Screen,
        actor: str | None = None,
        role: Role | None = None,
        session_id: str | None = None,
    ) -> None:
        self.app, self.screen = app, screen
        self.role: Role = "buyer"
        self.wants_strong = False
        self.shown: list[Request] = []
        """The requests that were last on screen. Only these can be decided."""
        self.listed_facts: dict[str, Memory] = {}
        """By the numbers that /memory last gave them."""
        if session_id:
            self.actor = actor or app.view(INSTRUCTOR, session_id).session.actor
            self.resume(session_id)
        else:
            self.actor = actor or DEFAULT_ACTOR
            self.start_session()
        if role:
            self.switch_role(role)

    @property
    def prompt(self) -> str:
        return f"{self.role}> "

    def start_session(self) -> None:
        self.session_id, self.shown = self.app.new_session(INSTRUCTOR, self.actor), []
        self.switch_role(self.role)

    def resume(self, session_id: str) -> None:
        session = self.app.view(INSTRUCTOR, session_id).session
        if session.actor != self.actor:
            raise Forbidden("That session belongs to another actor.", code="wrong_actor")
        self.session_id, self.role, self.shown = session_id, session.role, []

    def switch_role(self, role: Role) -> None:
        self.app.set_role(INSTRUCTOR, self.session_id, role)
        self.role = role

    def say(self, message: str) -> Answer:
        """Run one turn. Its events are drawn on this thread, so a slow screen holds nothing up."""
        events: SimpleQueue[Event | None] = SimpleQueue()
        turn = self.app.start_chat(
            INSTRUCTOR,
            message,
            session_id=self.session_id,
            wants_escalation=self.wants_strong,
            context=ChatContext(role=self.role),
            listen=events.put,
        )
        turn.add_done_callback(lambda _: events.put(None))
        while True:
            with suppress(Empty):
                if (event := events.get(timeout=WAKE_S)) is None:
                    break
                self.screen.event(event)
        if isinstance(error := turn.exception(), JeolError):
            self.screen.actions(_ACTIONS.validate_python(error.details.get("actions", [])))
        answer = turn.result()
        self.screen.answer(answer)
        self.show_requests()
        return answer

    def show_requests(self) -> None:
        """With none left, the last ones are kept, so that /approve can say why they have gone."""
        app, session_id = self.app, self.session_id
        view = app.view(INSTRUCTOR, session_id)
        checkout = view.approval if view.has_cart else None
        installs = app.outside.overview(INSTRUCTOR).requests
        waiting: list[Request] = [
            *([checkout] if checkout else []),
            *view.held_calls,
            *(each for each in installs if each.session_id == session_id),
        ]
        for request in waiting:
            self.screen.request(request)
        self.shown = waiting or self.shown

    def take_request(self, request_id: str) -> Request:
        """The one that a decision is about. It is never one that the person has not seen."""
        meant = [each for each in self.shown if request_id.upper() in ("", each.id)]
        if len(meant) > 1:
            raise BadRequest(f"Say which: {', '.join(each.id for each in meant)}.")
        if not meant:
            self.show_requests()
            raise BadRequest("No such request was on screen, so nothing was decided.")
        self.shown.remove(meant[0])
        return meant[0]
