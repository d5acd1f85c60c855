"""What the demo's scenes run on: the shipped shop in a temporary folder, and a terminal chat."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import yaml

from jeolai.cli import slash
from jeolai.cli.screen import Screen
from jeolai.cli.terminal_chat import TerminalChat
from jeolai.cli.tour.parcels import Parcels, parcel_service
from jeolai_core import INSTRUCTOR, Answer, JeolAI, JeolError, Settings, open_app
from jeolai_core.base.messages import Json
from jeolai_core.base.records import Step


class Scene(NamedTuple):
    title: str
    act: Callable[["Stage"], None]


class Unmet(Exception):
    """A scene did not show what it claims."""


@dataclass(frozen=True, slots=True)
class Exchange:
    answer: Answer
    steps: list[Step]

    @property
    def calls(self) -> list[Step]:
        return [step for step in self.steps if step.type == "tool"]

    def call(self, tool: str) -> Step:
        for step in self.calls:
            if step.name == tool:
                return step
        raise Unmet(f"{tool} is called")

    def result(self, tool: str) -> Json:
        return dict(self.call(tool).result)


class Stage:
    def __init__(self, app: JeolAI, screen: Screen, parcels: Parcels) -> None:
        self.app, self.screen, self.parcels = app, screen, parcels
        self.terminal = TerminalChat(app, screen, "demo")
        self.unmet: list[str] = []

    @property
    def session_id(self) -> str:
        return self.terminal.session_id

    def play(self, scene: Scene) -> None:
        """Each scene starts as a buyer in a new session, so a failure spoils no other."""
        self.screen.heading(scene.title)
        self.terminal = TerminalChat(self.app, self.screen, "demo")
        try:
            scene.act(self)
        except (Unmet, JeolError) as fault:
            self.screen.problem(f"Not shown: {fault}")
            self.unmet.append(scene.title)

    def narrate(self, text: str) -> None:
        self.screen.paragraph(f"\n{text}", "italic")

    def say(self, message: str) -> Exchange:
        self.screen.typed(f"\n{self.terminal.prompt}", message)
        before = len(self.app.trace(INSTRUCTOR, self.session_id))
        answer = self.terminal.say(message)
        return Exchange(answer, self.app.trace(INSTRUCTOR, self.session_id)[before:])

    def command(self, line: str) -> None:
        self.screen.typed(f"\n{self.terminal.prompt}", line)
        slash.run(self.terminal, line)

    def refusal(self, line: str) -> str | None:
        """The code with which a command is refused, if it is."""
        try:
            self.command(line)
        except JeolError as error:
            self.screen.problem(error.message)
            return error.code
        return None

    def shows(self, claim: str, holds: object) -> None:
        if not holds:
            raise Unmet(claim)
        self.screen.line(f"Checked: {claim}.", "green")


@contextmanager
def open_stage(screen: Screen, **provider: Any) -> Iterator[Stage]:
    """`provider` has the `Settings` fields of a model to play on, in place of the planner."""
    with (
        TemporaryDirectory(prefix="jeolai-demo-", ignore_cleanup_errors=True) as folder,
        parcel_service() as parcels,
    ):
        listed = {
            "url": parcels.url,
            "tools": ["track", "scans", "redirect"],
            "read_only": ["track", "scans"],
        }
        policy = {"mcp": {"servers": {"parcels": listed}, "allowed_hosts": [parcels.host]}}
        Path(folder, "policy.yaml").write_text(yaml.safe_dump(policy), encoding="utf-8")
        # Constructed and not read, so neither the environment nor .env has a say.
        settings = Settings.model_construct(home=Path(folder), embedding_model="off", **provider)
        with open_app(settings) as app:
            app.outside.check(INSTRUCTOR)
            yield Stage(app, screen, parcels)
