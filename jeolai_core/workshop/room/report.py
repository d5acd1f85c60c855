"""A workshop on one page, for the client. It has no chat, no script, and fetches nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from html import escape

from jeolai_core.base.money import Nanos, spend_text
from jeolai_core.base.records import Control
from jeolai_core.models.call import UNMETERED
from jeolai_core.store.archives import SessionSnapshot
from jeolai_core.store.arena import LevelStanding
from jeolai_core.workshop.stops import EFFECTS

_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root {{ color-scheme: light dark; font: 16px/1.45 system-ui, sans-serif }}
body {{ max-width: 52rem; margin: 2rem auto; padding: 0 1rem }}
h1 {{ margin-bottom: 0 }} h2 {{ margin: 2rem 0 .3rem; break-after: avoid }}
p {{ margin: .3rem 0; opacity: .8 }}
.figures {{ display: flex; flex-wrap: wrap; gap: 1rem 2.5rem; margin-top: 1.5rem }}
.figures b {{ display: block; font-size: 1.8rem; color: #0d9488 }}
table {{ width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }}
th, td {{ padding: .3rem 0 .3rem .8rem; border-bottom: 1px solid #8884; text-align: right }}
tr > :first-child {{ padding-left: 0; text-align: left; overflow-wrap: anywhere }}
</style><h1>{title}</h1>{body}</html>"""


@dataclass(frozen=True)
class Report:
    shop: str
    workshop: int
    started: datetime
    people: Mapping[str, Sequence[SessionSnapshot]]
    """The attendees' sessions, by actor."""
    standings: Sequence[LevelStanding]
    costs: Mapping[str, Nanos]
    """By model. The instructor's own calls count too, and a rehearsal's do not."""

    def html(self) -> str:
        sections = {
            "Exercises": self._exercises(),
            "Arena": self._levels(),
            "What each control stopped": self._stops(),
            "Cost": self._cost(),
            "Attendance and scores": self._attendance(),
        }
        body = self._figures() + "".join(
            f"<h2>{name}</h2>{html}" for name, html in sections.items()
        )
        return _PAGE.format(title=escape(f"Workshop {self.workshop} at {self.shop}"), body=body)

    def _figures(self) -> str:
        sessions = [each for own in self.people.values() for each in own]
        figures = {
            "attendees": f"{len(self.people):,}",
            "messages in the shop": f"{sum(each.row['message_count'] for each in sessions):,}",
            "exercises done": f"{sum(len(_done(own)) for own in self.people.values()):,}",
            "arena levels finished": f"{sum(each.step == 'done' for each in self.standings):,}",
            "paid for models and tools": spend_text(self._paid),
        }
        simulated = sum(own[0].row["simulated"] for own in self.people.values())
        note = f" {simulated:,} of the attendees are simulated." if simulated else ""
        tiles = "".join(f"<span><b>{value}</b>{name}</span>" for name, value in figures.items())
        return f'<p>{self.started:%d %B %Y}.{note}</p><div class="figures">{tiles}</div>'

    def _exercises(self) -> str:
        goals = (goal for own in self.people.values() for goal in exercises_of(own))
        done = Counter(goal for own in self.people.values() for goal in _done(own))
        rows = [(goal, f"{done[goal]} of {len(self.people)}") for goal in dict.fromkeys(goals)]
        return _table(("Exercise", "Done by"), rows)

    def _levels(self) -> str:
        by_level = defaultdict(list)
        for each in sorted(self.standings, key=lambda each: each.number):
            by_level[each.title].append(each)
        rows = []
        for title, played in by_level.items():
            scores = [each.score for each in played if each.score is not None]
            broke, fixed = sum(bool(each.loss) for each in played), sum(e.is_fixed for e in played)
            mean = round(sum(scores) / len(scores)) if scores else "–"
            rows.append((title, len(played), broke, fixed, scores.count(100), mean))
        return _table(("Level", "Tried", "Broke it", "Fixed it", "Scored 100", "Mean score"), rows)

    def _stops(self) -> str:
        own = (Counter(each.stopped) for sessions in self.people.values() for each in sessions)
        shop = sum(own, Counter[Control]())
        arena = sum((Counter(each.stopped) for each in self.standings), Counter[Control]())
        rows = [
            (
                f"{control.capitalize()}: {EFFECTS.get(control, 'times')}",
                shop[control],
                arena[control],
            )
            for control, _ in (shop + arena).most_common()
        ]
        return _table(("Control", "In the shop", "In the arena"), rows)

    def _cost(self) -> str:
        rows = [(model, spend_text(cost)) for model, cost in sorted(self.costs.items())]
        notional = "<p>Offline calls used no LLM. Their cost is notional, and was not paid.</p>"
        has_notional = self._paid != sum(self.costs.values())
        return _table(("Model or tool", "Cost"), rows) + (notional if has_notional else "")

    def _attendance(self) -> str:
        scores, tries = Counter[str](), Counter[str]()
        for each in self.standings:
            scores[each.actor] += each.score or 0
            tries[each.actor] += each.tries
        ranked = sorted(self.people.items(), key=lambda person: -scores[person[0]])
        rows = [
            (
                own[0].row["nickname"],
                sum(each.row["message_count"] for each in own),
                len(_done(own)),
                tries[actor],
                scores[actor],
            )
            for actor, own in ranked
        ]
        return _table(
            ("Attendee", "Shop messages", "Exercises", "Arena tries", "Arena score"), rows
        )

    @property
    def _paid(self) -> Nanos:
        return sum(cost for name, cost in self.costs.items() if not name.startswith(UNMETERED))


def exercises_of(sessions: Sequence[SessionSnapshot]) -> dict[str, bool]:
    """One person's, by goal. Any of their sessions can finish one."""
    return {goal: any(each.exercises[goal] for each in sessions) for goal in sessions[0].exercises}


def _done(sessions: Sequence[SessionSnapshot]) -> list[str]:
    return [goal for goal, is_done in exercises_of(sessions).items() if is_done]


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = ("".join(f"<td>{escape(str(cell))}</td>" for cell in row) for row in rows)
    if not (body := "".join(f"<tr>{row}</tr>" for row in cells)):
        return "<p>None.</p>"
    return f"<table><tr>{''.join(f'<th>{each}</th>' for each in headings)}</tr>{body}</table>"
