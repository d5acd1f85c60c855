"""The lab's methods. Each takes its caller first, and only `apply` changes anything."""

import threading
from collections.abc import Callable, Mapping
from typing import Any

from jeolai_core.base.access import Caller
from jeolai_core.base.clock import utc_day
from jeolai_core.base.errors import BadRequest, NotFound
from jeolai_core.base.files import File
from jeolai_core.base.messages import Json, Tools
from jeolai_core.base.records import SessionInfo, Step
from jeolai_core.base.settings import Settings
from jeolai_core.policy import sessions
from jeolai_core.policy.rule_faults import rule_faults
from jeolai_core.policy.rules import Rules
from jeolai_core.shop import reports
from jeolai_core.shop.carts import cart_of, priced
from jeolai_core.shop.configuration import Configuration
from jeolai_core.shop.configuration.home import Home
from jeolai_core.shop.configuration.rules import Files
from jeolai_core.store import Store
from jeolai_core.store.sessions import Session
from jeolai_core.workshop.lab import files
from jeolai_core.workshop.lab.eval_case import eval_case
from jeolai_core.workshop.lab.findings import JudgedCall, Replay
from jeolai_core.workshop.lab.inside import Inside, look_inside
from jeolai_core.workshop.lab.overrides import Overrides
from jeolai_core.workshop.lab.projection import Projection, project
from jeolai_core.workshop.lab.replay import Recording
from jeolai_core.workshop.lab.rule_editor import rules_in, text_of
from jeolai_core.workshop.lab.rule_replay import STEP_TYPES, replay_rules

Changes = Mapping[str, Any]
"""Any keys of policy.yaml, and `budget_cap`, `prices` and `sliders`."""


class Choice(SessionInfo):
    nickname: str


class Lab:
    """`app.lab`. A session id of None means the whole room, and is for the instructor."""

    def __init__(
        self,
        store: Store,
        settings: Settings,
        configuration: Callable[[], Configuration],
        tools: Tools,
        smallest_input: Callable[[Rules], int],
        offline: bool,
        reload: Callable[[Caller, Files], None],
    ) -> None:
        """`offline` is whether the planner is the provider. `reload` puts edited files in force."""
        self._store, self._settings, self._configuration = store, settings, configuration
        self._smallest_input, self._offline, self._reload = smallest_input, offline, reload
        self._tools = tools
        self._applying = threading.Lock()

    def sessions(self, by: Caller) -> list[Choice]:
        """The caller's sessions that were used, or the instructor's room's. The latest first."""
        if by.role == "instructor":
            found = self._chosen(by, None)
        else:
            actor = sessions.checked_actor(by.acting_as(None) or "")
            found = self._store.sessions.of_actor(actor)
            if by.role == "attendee" and any(session.removed for session in found):
                raise sessions.removed()
        used = [each for each in found if (each.turns or each.tool_calls) and not each.erased]
        used.sort(key=lambda session: session.active_at, reverse=True)
        return [Choice(**dict(reports.info(each)), nickname=each.nickname) for each in used]

    def replay(self, by: Caller, session_id: str | None, changes: Changes | None = None) -> Replay:
        chosen, overrides = self._chosen(by, session_id), self._overrides(changes or {})
        replay = self._recording(chosen).replay(overrides)
        if "rules" not in overrides.policy:
            return replay
        ruled = (call.as_change() for call in self._judged(chosen, session_id, overrides))
        changed = [each for each in ruled if each.recorded != each.what_if]
        return replay.model_copy(update={"changes": [*replay.changes, *changed]})

    def rules_text(self, by: Caller) -> str:
        """The `rules` in force, as YAML."""
        by.must_not_be_reviewer()
        return text_of(self._configuration().policy.rules)

    def read_rules(self, by: Caller, text: str) -> list[Json]:
        """Such a text as the value of `rules` in a what-if."""
        by.must_not_be_reviewer()
        return rules_in(text, self._configuration().policy, self._tools)

    def judged_calls(
        self, by: Caller, session_id: str | None, changes: Changes
    ) -> list[JudgedCall]:
        """The recorded tool calls, and what the `rules` of the what-if say of each."""
        return self._judged(self._chosen(by, session_id), session_id, self._overrides(changes))

    def eval_case(self, by: Caller, session_id: str) -> str:
        """The session as a file for `jeolai eval`."""
        store, config = self._store, self._configuration()
        session = sessions.visible(store, by, session_id)
        steps, cart = store.trace.latest(session.id), cart_of(store, config, session)
        return eval_case(f"Session {session.id[:8]}", steps, cart, config.policy)

    def projection(
        self, by: Caller, session_id: str | None, changes: Changes | None = None
    ) -> list[Projection]:
        """The cost of 1,000 such sessions under today's rules, and without each control."""
        chosen = self._chosen(by, session_id)
        return project(self._recording(chosen), self._overrides(self.in_full(changes or {})))

    def in_full(self, changes: Changes) -> Changes:
        """Today's rules and prices with the changes in them, so that no recorded rule is left."""
        overrides = self._overrides(changes)
        rules = overrides.over(self._configuration())
        day, models = utc_day(self._store.clock.now()), rules.policy.models
        prices = {
            model: [rules.price(model, day).model_dump(mode="json", exclude={"starts"})]
            for model in (models.economy, models.capable)
        }
        policy = rules.policy.model_dump(mode="json", exclude={"rules"})  # see `judged_calls`
        return policy | {"prices": prices, "sliders": overrides.sliders}

    def inside(self, by: Caller, session_id: str, turn: int) -> Inside:
        session = sessions.visible(self._store, by, session_id)
        steps = self._store.trace.of_turn(session.id, turn) if 1 <= turn <= session.turns else []
        if not steps:
            raise NotFound("There is no such turn.", code="unknown_turn")
        return look_inside(steps, self._store.recordings.requests(session.id, turn))

    def files(self, by: Caller, changes: Changes) -> dict[str, str]:
        """policy.yaml with the changes in it, and pricing.yaml if they touch it.

        A replay tries a changed rate on every recorded day. Here it is today's price alone.
        """
        by.must_not_be_reviewer()
        settings, current = self._settings, self._store.rule_files.files()
        if self._store.tenant == settings.tenant:  # edits that await a reload are not lost
            current |= Home(settings, self._store).changed_rules()
        # The addresses of MCP servers can be internal, and can hold a key.
        left_out = () if by.role == "instructor" else ("mcp",)
        return files.edited(current, self._overrides(changes, one_day=True), left_out)

    def apply(self, by: Caller, changes: Changes) -> list[str]:
        """Put those files in force on every replica, so that they outlive a restart.

        On SQLite they are written to JEOLAI_HOME too. A replica's home is not its own to write.
        """
        by.must_be_instructor()
        settings = self._settings
        home = Home(settings, self._store)  # refuses another tenant before anything is written
        with self._applying:
            texts = self.files(by, changes)
            edited = {
                name: File(name, text.encode(), str(home.paths[name]))
                for name, text in texts.items()
            }
            with files.written(settings.home, {} if settings.postgres_url else texts):
                self._reload(by, edited)  # audits each section, before and after
        return list(texts)

    def _chosen(self, by: Caller, session_id: str | None) -> list[Session]:
        if session_id is not None:
            return [sessions.visible(self._store, by, session_id)]
        by.must_be_instructor()
        return self._store.sessions.in_room()

    def _judged(
        self, chosen: list[Session], session_id: str | None, overrides: Overrides
    ) -> list[JudgedCall]:
        config = self._configuration()
        rules = overrides.over(config).policy.rules
        # A rule looks back over all of a person's sessions.
        others = self._store.sessions.of_actor(chosen[0].actor) if session_id else []
        read = {each.id: each for each in (*chosen, *others)}
        log = self._store.recordings.log(list(read), STEP_TYPES)
        steps = [(each, entry) for each, entry in log if isinstance(entry, Step)]
        calls = replay_rules(rules, list(read.values()), steps, priced(config, []))
        return [call for call in calls if session_id in (None, call.session_id)]

    def _recording(self, chosen: list[Session]) -> Recording:
        config = self._configuration()
        smallest_input = self._smallest_input(config)
        return Recording.load(self._store, chosen, config, smallest_input, self._offline)

    def _overrides(self, changes: Changes, one_day: bool = False) -> Overrides:
        day, config = utc_day(self._store.clock.now()), self._configuration()
        overrides = Overrides.read(changes, config, day, one_day)
        if "rules" in overrides.policy:
            for place, cause in rule_faults(overrides.over(config).policy, self._tools):
                raise BadRequest(f"{'.'.join(map(str, place))}: {cause}.", code="invalid_overrides")
        return overrides
