"""`jeolai replay`: what a recorded session would have done under other rules."""

import json
from typing import Annotated, Any

from typer import Argument, Option

from jeolai.cli.terminal import plain
from jeolai_core import INSTRUCTOR, JeolAI, open_app
from jeolai_core.base.errors import BadRequest, NotFound
from jeolai_core.base.money import cap_text
from jeolai_core.base.settings import read_settings
from jeolai_core.base.yaml_file import merged
from jeolai_core.workshop.lab import Replay

LINES_SHOWN = 60
Dollars = Annotated[str | None, Option(metavar="DOLLARS")]
Percent = Annotated[str | None, Option(metavar="PERCENT", help="Where this tier starts.")]
Name = Annotated[str | None, Option(metavar="MODEL")]


def replay(
    session_id: Annotated[str | None, Argument(help="Left out: the latest session.")] = None,
    room: Annotated[bool, Option("--room", help="Every session of this workshop.")] = False,
    budget_cap: Dollars = None,
    attendee_cap: Dollars = None,
    room_cap: Dollars = None,
    downgraded_from: Percent = None,
    gated_from: Percent = None,
    result_cap: Annotated[int | None, Option(help="Search results from `downgraded` on.")] = None,
    economy: Name = None,
    capable: Name = None,
    strictness: Annotated[str | None, Option(help="off, lenient, balanced or strict.")] = None,
    price: Annotated[
        list[str] | None, Option(metavar="MODEL=IN,OUT", help="Dollars per million tokens.")
    ] = None,
    set_: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="As when_exhausted=refuse.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="All of it, as the API gives it.")] = False,
) -> None:
    """Replay a recorded session under other rules, with no model call and no write."""
    if room and session_id:
        raise BadRequest("Give a session id or --room, not both.")
    flags = {
        "budgets.session": budget_cap,
        "budgets.attendee": attendee_cap,
        "budgets.room": room_cap,
        "tiers.downgraded.from_percent": downgraded_from,
        "tiers.gated.from_percent": gated_from,
        **{f"tiers.{t}.search_results": result_cap for t in ("downgraded", "gated", "exhausted")},
        "models.economy": economy,
        "models.capable": capable,
        "guard.strictness": strictness,
    }
    changes = _nested(flags | dict(_pair(each, "--set KEY=VALUE") for each in set_ or ()))
    if price:
        changes["prices"] = dict(map(_price, price))
    with open_app(read_settings(provider="offline"), folder="visit") as app:
        if "guard" in changes:  # a message that was never scored needs the classifier
            app.diagnostics.wait_for_embeddings()
        found = app.lab.replay(INSTRUCTOR, None if room else session_id or _latest(app), changes)
    print(json.dumps(found.as_json(), indent=1) if as_json else plain(_report(found)))


def _latest(app: JeolAI) -> str:
    if not (sessions := [each for each in app.lab.sessions(INSTRUCTOR) if each.message_count]):
        raise NotFound("No session has a turn to replay yet. Chat first.")
    return sessions[0].session_id


def _pair(text: str, form: str) -> tuple[str, str]:
    key, sign, value = text.partition("=")
    if not (key and sign):
        raise BadRequest(f"Write it as {form}.")
    return key, value


def _price(text: str) -> tuple[str, dict[str, str]]:
    model, rates = _pair(text, "--price MODEL=IN,OUT")
    per_input, _, per_output = rates.partition(",")
    return model, {"input": per_input, "output": per_output}


def _nested(flags: dict[str, Any]) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    for key, value in flags.items():
        if value is not None:
            for part in reversed(key.split(".", 5)):
                value = {part: value}
            changes = merged(changes, value)
    return changes


def _report(found: Replay) -> str:
    lines = []
    if found.sessions == 1:
        lines += [f"Session {found.turns[0].session_id}", f"{'Turn':<6}{'Recorded':<57}What-if"]
        for turn in found.turns:
            was, now = (
                f"{side.tier:<11}{side.model or 'no call':<31}{cap_text(side.cost)}"
                for side in (turn.recorded, turn)
            )
            lines.append(f"{turn.turn:<6}{was:<57}{now}{'' if turn.cost_exact else ' (estimate)'}")
    else:
        lines.append(f"{found.sessions:,} sessions, {len(found.turns):,} turns")
    lines += ["", f"Changed decisions: {len(found.changes):,}"]
    for change in found.changes[:LINES_SHOWN]:
        place = f"{change.session_id} " if found.sessions > 1 else ""
        place += f"turn {change.turn}" if change.turn else "button"
        mark = "" if change.exact else " (estimate)"
        lines.append(f"  {place}, {change.decision}: {change.recorded} -> {change.what_if}{mark}")
    if len(found.changes) > LINES_SHOWN:
        lines.append(f"  and {len(found.changes) - LINES_SHOWN:,} more; --json lists them all")
    kind = "exact" if found.cost_exact else "estimate"
    lines += [
        "",
        f"Recorded {cap_text(found.recorded_cost)}, what-if {cap_text(found.cost)} ({kind})",
    ]
    lines += [f"  {assumption}" for assumption in found.estimates]
    lines += [f"  A replay cannot follow {key}." for key in found.not_replayed]
    return "\n".join(lines)
