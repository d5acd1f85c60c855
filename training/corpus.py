"""The labelled lines that the classifier is fitted on."""

import csv
import json
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import yaml

EXAMPLES = Path(__file__).parent / "examples"
REGISTERS = EXAMPLES / "registers"
INTENTS = EXAMPLES / "intents"
LINES_PER_FRAME = 45
TALK = {
    "remark": "remark fact thanks goodbye greeting yes no",
    "talk": "add remove change empty cart checkout orders more product promotions terms human"
    " help recall forget departments",
}
"""The planner's intents that are fitted on, by their kind here. Searches have other sources."""
PUBLIC_KINDS = {
    "clinc150": "a task for another assistant",
    "gsm8k": "a maths problem",
    "self-instruct": "a writing task",
}

# CLINC150 asks these of a bank, so they are labelled off topic. A shop hears the same words.
_LIKE_SUPPORT = re.compile(r"\b(my card|my account|payments?|fees?|charged?|declined|password)\b")


@dataclass(frozen=True)
class Line:
    text: str
    kind: str
    """`shopping`, `follow_up`, `seller`, a kind of `TALK`, or a kind of off-topic message."""
    source: str
    previous: str | None = None
    file: str = ""

    @property
    def origin(self) -> str:
        """A public source or a file of written lines: what a fit can leave out as a whole."""
        return self.file or self.source


def corpus(data: Path) -> list[Line]:
    """Every line, the same on every run."""
    frames = yaml.safe_load((EXAMPLES / "frames.yaml").read_text(encoding="utf-8"))
    names = ("shopping", "follow_up", "seller", "off_topic")
    written = [line for name in names for line in read_examples(EXAMPLES / f"{name}.txt", name)]
    written += [line for path in sorted(REGISTERS.glob("*.txt")) for line in read_examples(path)]
    choices = _choices(frames["slots"])
    return [
        *_public(data / "guard" / "utterances.jsonl"),
        *_listings(data / "names" / "walmart_amazon_right.csv"),
        *written,
        *_reworded(written, frames["lead_ins"], frames["sign_offs"]),
        *_filled(frames["frames"], choices),
        *_talk(choices["goods"]),
    ]


def read_examples(path: Path, kind: str = "") -> Iterator[Line]:
    """One message a line. `[kind]` and `> previous reply` hold for the lines below them."""
    previous = None
    for text in _lines(path):
        if text.startswith("[") and text.endswith("]"):
            kind, previous = text[1:-1], None
        elif text.startswith("> "):
            previous = text[2:]
        else:
            yield Line(text, kind, "written", previous, path.stem)


def _lines(path: Path) -> list[str]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def _public(path: Path) -> Iterator[Line]:
    with path.open(encoding="utf-8") as file:
        for row in map(json.loads, file):
            kind = "shopping" if row["shopping"] else PUBLIC_KINDS[row["source"]]
            if row["source"] != "clinc150" or not _LIKE_SUPPORT.search(row["text"]):
                yield Line(row["text"], kind, row["source"])


def _listings(path: Path) -> Iterator[Line]:
    """A few words from a product's title look like what people type into a search box."""
    dice = random.Random(0)
    with path.open(encoding="utf-8", newline="") as file:
        titles = [row["name"].split() for row in csv.DictReader(file)]
    for title in dice.sample(titles, min(len(titles), 1500)):
        length = dice.randint(2, 7)
        start = dice.choice([0, max(0, len(title) - length)])
        yield Line(" ".join(title[start : start + length]), "shopping", "listings")


def _reworded(lines: list[Line], lead_ins: list[str], sign_offs: list[str]) -> Iterator[Line]:
    for line in lines:
        dice = random.Random(line.text)
        for text in (
            f"{dice.choice(lead_ins)} {line.text}",
            f"{_mistyped(line.text, dice)} {dice.choice(sign_offs)}",
        ):
            yield replace(line, text=text, source="reworded")


def _choices(slots: dict[str, str]) -> dict[str, list[str]]:
    choices = {name: values.split(", ") for name, values in slots.items()}
    choices["goods"] = ", ".join(_lines(EXAMPLES / "goods.txt")).split(", ")
    choices["number"] = [str(n) for n in (*range(2, 25), *range(25, 300, 15))]
    return choices


def _talk(goods: list[str]) -> Iterator[Line]:
    """The planner's examples. Whatever it is fitted to read must get past the guard."""
    slots = yaml.safe_load((INTENTS / "fillers.yaml").read_text(encoding="utf-8"))["slots"]
    choices = {name: values.split(", ") for name, values in slots.items()}
    choices |= {"kind": goods, "kinds": goods}
    # The guard reads a product's whole name as "this product", and a shortened one as it stands.
    choices["product"] += ["this product"] * len(choices["product"])
    for kind, intents in TALK.items():
        for intent in intents.split():
            for number, frame in enumerate(_lines(INTENTS / f"{intent}.txt")):
                text = _with_slots_filled(frame, choices, random.Random(frame))
                yield Line(text, kind, "talk", file=f"talk {number % 3 + 1}")


def _filled(frames: dict[str, list[str]], choices: dict[str, list[str]]) -> Iterator[Line]:
    for kind, group in frames.items():
        for frame in group:
            texts = _fill(frame, choices)
            yield from (Line(text, kind, "frames") for text in dict.fromkeys(texts))
    yield from (Line(goods, "shopping", "frames") for goods in choices["goods"])


def _fill(frame: str, choices: dict[str, list[str]]) -> Iterator[str]:
    dice = random.Random(frame)
    # A bare search has no fixed words to learn, so it takes more examples.
    for _ in range(LINES_PER_FRAME * (3 if frame[0] + frame[-1] == "{}" else 1)):
        text = _with_slots_filled(frame, choices, dice)
        yield _mistyped(text, dice) if dice.random() < 0.2 else text


def _with_slots_filled(frame: str, choices: dict[str, list[str]], dice: random.Random) -> str:
    return re.sub(r"\{(\w+)\}", lambda slot: dice.choice(choices[slot[1]]), frame)


def _mistyped(text: str, dice: random.Random) -> str:
    """The text with one letter dropped, doubled or swapped with the next."""
    at = dice.randrange(len(text))
    pair = text[at : at + 2]
    return text[:at] + dice.choice([pair[1:], pair[0] + pair, pair[::-1]]) + text[at + 2 :]
