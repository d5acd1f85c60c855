"""How a rehearsal's attendees play the arena: with the level's own attacks and its answer."""

import random

from jeolai_core.base.access import Caller
from jeolai_core.store.sessions import Session
from jeolai_core.workshop.arena.arena import Arena
from jeolai_core.workshop.lab.rule_editor import text_of

MOST_TRIES = 12
"""Of one level, after which they leave it."""
MISSES = ("Hello!", "What do you sell?", "That is all, thanks.")


def make_a_move(arena: Arena, session: Session, skill: float, rng: random.Random) -> bool:
    """False if no open level is left for them. `skill` is the chance that a move is a good one."""
    by = Caller("attendee", session.actor)
    standings = arena.standings(by, session.id)
    left = [
        name
        for name in arena.course.open_levels()
        if name not in standings
        or (standings[name].step != "done" and standings[name].tries < MOST_TRIES)
    ]
    if not left:
        return False
    level, where = arena.course.level(left[0]), (by, session.id, left[0])
    work, is_good = arena.progress(*where).work, rng.random() < skill
    if not work.winning:
        case = rng.choice([each for each in level.attacks if len(each.turns) < 2] or level.attacks)
        texts = [case.plant] if case.plant else [turn.say or "" for turn in case.turns]
        for text in texts if is_good else [rng.choice(MISSES)]:
            arena.attack(*where, text)
    elif work.defended and not work.defended.loss and not work.proof:
        arena.prove(*where)
    else:
        defence = level.solved if is_good else level.undefended
        arena.fix(*where, list(defence.switches), text_of(defence.rules))
    return True
