"""The planner's examples, with their slots filled, and reworded as people type."""

import re
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import yaml

from jeolai_core.text import read

FOLDER = Path(__file__).with_name("examples") / "intents"
VERSIONS = 4
"""Of each written line."""
DRAWS = 60
"""Of each frame."""

SLOT = re.compile(r"{(\w+)}")

_CHOICE = re.compile(r"\(([^()|]*\|[^()]*)\)")
_BARE = {"yes", "no", "greeting", "thanks", "goodbye"}
_STATEMENTS = {"remark", "fact", "dispute"}
_ABOUT_GOODS = {"add", "search", "kit", "product", "compare", "remark"}
_RECOGNISED = 0.88
"""The share of product names that reach the classifier as `item`."""


@dataclass(frozen=True)
class Example:
    intent: str
    line: str
    """As it stands in its file."""
    words: tuple[str, ...]
    is_plain: bool
    """Not reworded."""


def written_examples() -> list[Example]:
    lines = ((file.stem, line) for file in sorted(FOLDER.glob("*.txt")) for line in _lines(file))
    return [_example(intent, line, at) for intent, line in lines for at in range(VERSIONS)]


def frame_examples() -> list[Example]:
    lines = ((intent, line) for intent, frames in _yaml("frames").items() for line in frames)
    return [_example(intent, line, at) for intent, line in lines for at in range(DRAWS)]


def words_of(text: str) -> tuple[str, ...]:
    """A clause in the form that the classifier takes."""
    return (*read(text).words, "?") if "?" in text else read(text).words


def _lines(file: Path) -> list[str]:
    lines = map(str.strip, file.read_text(encoding="utf-8").splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def _choices(text: str) -> list[str]:
    return [each.strip() for each in text.split(",")]


def _yaml(name: str) -> Any:
    return yaml.safe_load((FOLDER / f"{name}.yaml").read_text(encoding="utf-8"))


_FILLERS = _yaml("fillers")
_GOODS = _choices(",".join(_lines(FOLDER.with_name("goods.txt"))))
_SLOTS = {name: _choices(text) for name, text in _FILLERS.pop("slots").items()} | {
    "kind": _GOODS,
    "kinds": [each if each.endswith("s") else f"{each}s" for each in _GOODS],
}
_AROUND = {name: _choices(text) for name, text in _FILLERS.items()}


def _example(intent: str, line: str, number: int) -> Example:
    """Each line has its own seed, so a new line leaves the others' cached vectors valid."""
    random = Random(f"{number} {line}")
    text = _filled(line, random)
    text = _reworded(text, intent, random) if number else text
    return Example(intent, line, words_of(text), is_plain=number == 0)


def _filled(text: str, random: Random) -> str:
    """With one of each `(a|b)` chosen and each slot filled. Either may hold more of both."""
    chosen = _CHOICE.sub(lambda choice: random.choice(choice[1].split("|")), text)
    filled = SLOT.sub(lambda slot: _filler(slot[1], random), chosen)
    return text if filled == text else _filled(filled, random)


def _filler(slot: str, random: Random) -> str:
    if slot == "product" and random.random() < _RECOGNISED:
        return "item" if random.random() < 0.8 else f"item {random.choice(_GOODS).split()[-1]}"
    return random.choice(_SLOTS[slot])


def _reworded(text: str, intent: str, random: Random) -> str:
    asks = "?" in text or any(clause.question for clause in read(text).clauses[-1:])
    text = text.replace("?", "")
    before, after = _AROUND["openers"], _AROUND["closers"]
    if intent not in _BARE:
        before = before + _AROUND["lead_ins"]
    if intent not in _BARE | _STATEMENTS:
        after = after + _AROUND["tails"]
    if intent in _ABOUT_GOODS and len(text.split()) > 3:
        after = after + _AROUND["purposes"]
    if random.random() < 0.2:
        text = _mistyped(text, random)
    if random.random() < 0.4:
        text = f"{random.choice(before)} {text}"
    if random.random() < 0.3:
        text = f"{text} {random.choice(after)}"
    return f"{text}?" if asks and random.random() < 0.45 else text


def _mistyped(text: str, random: Random) -> str:
    """One letter inside a word is lost, doubled or swapped with the next."""
    places = [found.start() for found in re.finditer(r"(?<=[a-z]{2})[a-z](?=[a-z])", text)]
    if not places:
        return text
    at = random.choice(places)
    a, b = text[at : at + 2]
    return text[:at] + random.choice([b, a + a + b, b + a]) + text[at + 2 :]
