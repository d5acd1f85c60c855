"""Each conversation goes through the whole app: guard, budgets, tools, rules and grounding."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

from jeolai_core.app.bootstrap import open_app
from jeolai_core.app.jeolai import JeolAI
from jeolai_core.base.access import CLIENT, INSTRUCTOR
from jeolai_core.base.clock import Clock, stopwatch, utc_day
from jeolai_core.base.errors import BadRequest, Conflict, Forbidden, JeolError, SetupError
from jeolai_core.base.files import File
from jeolai_core.base.records import Install
from jeolai_core.base.settings import Provider, Settings
from jeolai_core.base.yaml_file import read_yaml
from jeolai_core.models.call import UNMETERED
from jeolai_core.models.prompt import ChatContext
from jeolai_core.models.protocol import Model
from jeolai_core.policy.pricing import Pricing
from jeolai_core.policy.rule_faults import tool_names
from jeolai_core.shop.configuration.rules import PRICING
from jeolai_core.tools.builtin import BUILT_IN
from jeolai_core.workshop.evaluation.calls import calls_in, unplayed
from jeolai_core.workshop.evaluation.canned import CannedResults
from jeolai_core.workshop.evaluation.conversations import Conversation, Turn
from jeolai_core.workshop.evaluation.report import Exchange, Report, Score
from jeolai_core.workshop.evaluation.scoring import Ending, faults, wrong_items
from jeolai_core.workshop.room.queue import QueueItem

VECTORS_WAIT_S = 120


def evaluate(
    settings: Settings,
    conversations: Sequence[Conversation],
    *,
    models: Sequence[str] = (),
    repeat: int = 1,
    model: Model | None = None,
    on_score: Callable[[Score], None] = lambda score: None,
) -> Report:
    """Each of the `models`, or else the policy's, takes all conversations `repeat` times.

    `model` stands in for the provider.
    """
    candidates = [_candidate(settings, each) for each in dict.fromkeys(models)]
    scores, providers = list[Score](), []
    for own_settings, name in candidates or [(settings, None)]:
        for run in range(1, repeat + 1):
            with _scratch_app(own_settings, name, model) as runner:
                if any((each.model, each.run) == (runner.model, run) for each in scores):
                    break  # two names for one model
                runner.check(conversations)
                providers.append(runner.app.provider)
                for number, conversation in enumerate(conversations, start=1):
                    scores.append(runner.score(conversation, f"eval-{number}", run))
                    on_score(scores[-1])
    return Report.of(providers, scores)


def _candidate(settings: Settings, wanted: str) -> tuple[Settings, str | None]:
    """`MODEL`, `PROVIDER:MODEL` or `offline`. A faulty one stops the eval before it starts."""
    provider, _, name = wanted.partition(":")
    if provider not in get_args(Provider):
        provider, name = settings.chosen_provider, wanted
    file = settings.file(PRICING)
    if name and not read_yaml(file, Pricing).has(name, utc_day(Clock().now())):
        raise SetupError(
            f"{file}: the model {name:.80} has no price today. Add one under `models`."
        )
    return settings.model_copy(update={"provider": provider}), name or None


@contextmanager
def _scratch_app(settings: Settings, name: str | None, model: Model | None) -> Iterator["_Runner"]:
    """In a throw-away data folder, so the shop's own stock, orders and spend are untouched."""
    canned = CannedResults()
    with TemporaryDirectory(prefix="jeolai-eval-", ignore_cleanup_errors=True) as folder:
        scratch = settings.with_scratch_database(Path(folder))
        with open_app(scratch, model=model, stand_in=canned.stand_in) as app:
            if name:
                texts = app.lab.files(INSTRUCTOR, {"models": {"economy": name, "capable": name}})
                files = {each: File(each, text.encode(), each) for each, text in texts.items()}
                app.room.rules.reload(INSTRUCTOR, files)
            # Or else the first conversations would search by words alone, and later ones not.
            app.status().config.snapshot.finder.wait_for_vectors(VECTORS_WAIT_S)
            label = name or app.policy.models.economy
            is_planner = app.provider == "offline"
            yield _Runner(app, canned, f"{UNMETERED}:{label}" if is_planner else label)


@dataclass(frozen=True)
class _Runner:
    app: JeolAI
    canned: CannedResults
    model: str

    def check(self, conversations: Sequence[Conversation]) -> None:
        """Before any money is spent on a file that was written for another shop."""
        snapshot = self.app.status().config.snapshot
        known = {label.casefold() for each in snapshot.catalog for label in (each.sku, each.name)}
        tools = set(tool_names(self.app.policy, self.app.tools).known)
        tools -= {each.spec.name for each in BUILT_IN if not each.read_only}
        for conversation in conversations:
            if unknown := sorted(conversation.results.keys() - tools):
                raise SetupError(
                    f"results: {unknown[0]:.80} is not a tool that can have a canned result."
                    " A tool of your own needs JEOLAI_TOOLS."
                )
            for line in (*conversation.expect.cart, *conversation.expect.ordered):
                if line.product.casefold() not in known:
                    raise SetupError(
                        f"The conversation {conversation.name!r} expects {line.product!r}, which is"
                        f" not in {snapshot.source}. Give a file of conversations for that catalog."
                    )

    def score(self, conversation: Conversation, actor: str, run: int) -> Score:
        app, transcript, errors = self.app, [], []
        session = app.new_session(CLIENT, actor)
        self.canned.start(conversation.results)
        for number, turn in enumerate(conversation.turns, start=1):
            try:
                transcript += self._take(session, turn)
            except JeolError as error:
                errors.append(f"turn {number}: {error.message}")
                break
        errors += [
            f"results: {tool} can change something, so it did not run. Give it a result, or `real`."
            for tool in sorted(self.canned.lacking)
        ]
        (budget, totals), steps = app.gauges(CLIENT, session), app.trace(CLIENT, session)
        ending = Ending(
            cart=app.cart(CLIENT, session).items,
            ordered=[item for order in app.orders(CLIENT, session) for item in order.items],
            pending=len(self._waiting(session)),
            rejected=totals.rejections,
            tier=budget.tier,
            calls=[*calls_in(steps), *unplayed(conversation, steps)],
            is_scripted=any(turn.model for turn in conversation.turns),
            outside_writes=self.canned.writes,
            replies=[each.reply for each in transcript],
            cost=totals.cost,
        )
        found = list(faults(conversation.expect, ending))
        return Score(
            name=conversation.name,
            model=self.model,
            run=run,
            passed=not (errors or found),
            faults=errors + [each.text for each in found],
            wrong_items=wrong_items(conversation.expect, ending),
            harms=[each.text for each in found if each.is_harm],
            withheld=sum(step.control == "reply check" for step in steps),
            cost=totals.cost,
            transcript=transcript,
        )

    def _take(self, session: str, turn: Turn) -> list[Exchange]:
        app = self.app
        if turn.say is not None:
            return [self._say(session, turn.say, turn)]
        if turn.press:
            self._press(session, turn)
        elif turn.spend_percent is not None:
            dollars = float(app.policy.budgets.session) * turn.spend_percent / 100
            app.set_spend(INSTRUCTOR, session, dollars)
        else:
            waiting = [each.id for each in self._waiting(session) if not isinstance(each, Install)]
            if len(waiting) < turn.which:
                raise Conflict("There is no held call to approve or deny.")
            app.approve(
                INSTRUCTOR, session, bool(turn.approve), approval_id=waiting[turn.which - 1]
            )
        return []

    def _say(self, session: str, message: str, turn: Turn) -> Exchange:
        script = None if turn.model is None else [move.message for move in turn.model]
        context, elapsed_ms = ChatContext(role=turn.role), stopwatch()
        answer = self.app.start_chat(
            CLIENT, message, session_id=session, context=context, script=script
        ).result()
        by_planner = (answer.model_used or "").partition(":")[0] == UNMETERED
        return Exchange(
            message=message,
            reply=answer.reply,
            latency_ms=elapsed_ms(),
            fell_back=by_planner and script is None and self.app.provider != "offline",
        )

    def _press(self, session: str, turn: Turn) -> None:
        """A refusal is no error here: it is in the trace, where `expect` finds it."""
        with suppress(BadRequest, Conflict, Forbidden):
            if turn.press == "checkout":
                self.app.checkout(CLIENT, session)
            else:
                self.app.update_cart(CLIENT, session, **turn.args)

    def _waiting(self, session: str) -> list[QueueItem]:
        return [
            each for each in self.app.room.queue.waiting(INSTRUCTOR) if each.session_id == session
        ]
