"""Evaluating a condition. The CEL library does it, on a translation that adds two guarantees.

- Whole and decimal numbers mix, and sums of money are exact: arithmetic becomes `calculate`.
- No condition takes long: each round of a loop, and whatever can be slow, first asks `in_time`.
  `filter` and `map` collect through `keep`, since the library's own take quadratic time.
"""

import logging
import operator
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from jeolai_core.base.cpu_time import cpu_time
from jeolai_core.base.plain import plain
from jeolai_core.policy.tool_rules.syntax import Node, parse

if TYPE_CHECKING:
    from cel import Program

CPU_SECONDS = 0.5
"""For all the rules of one call."""
LONGEST_JOINED = 10_000
_ARITHMETIC: dict[str, Callable[[Decimal, Decimal], Decimal]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": operator.mod,
}


class Undecidable(Exception):
    """A condition is neither true nor false for this call. The message says why."""


class Condition:
    def __init__(self, source: str) -> None:
        """Raises `ValueError`, with words for the rule's author."""
        self.source, self.tree = source, parse(source)
        self.variables = {node.text for node in self.tree.walk() if node.kind == "name"}
        self.program = _compile(self.translated(self.tree))

    def translated(self, node: Node) -> str:
        if node.is_loop and node.text in ("filter", "map") and len(node.parts) > 2:
            return self._collecting(node)
        parts = [self.translated(part) for part in node.parts]
        match node.kind, node.text, parts:
            case "value", text, _ if text[-1].isdigit():
                return repr(plain(Decimal(text)))
            case "operation", _, [result, *rest] if node.is_arithmetic:
                for sign, operand in zip(node.operators, rest, strict=True):
                    result = _timed(f"calculate('{sign}', {result}, {operand})")
                return result
            case "call", "has", [field] if node.parts[0].kind == "field":
                return f"(has({field}) && {field} != null)"
            case ("call", "sum", [value]) | ("method", "lowerAscii", [value]):
                return _timed(f"{node.text}({value})")
            case "method", "matches", [text, pattern]:
                return _timed(f"{text}.matches({pattern})")
            case "method", loop, [items, name, test] if node.is_loop:
                stop = "true" if loop == "exists" else "false"
                return f"{items}.{loop}({name}, !in_time() ? {stop} : {test})"
            case "list", _, _:  # or a list of lists could double in size at each `map`
                parts = [
                    text if part.kind in ("value", "list") else _timed(f"single({text})")
                    for part, text in zip(node.parts, parts, strict=True)
                ]
        pieces, at = [], node.start
        for part, text in zip(node.parts, parts, strict=True):
            pieces += [self.source[at : part.start], text]
            at = part.end
        return "".join(pieces) + self.source[at : node.end]

    def _collecting(self, node: Node) -> str:
        """A `filter`, a `map`, or in one loop a `filter` with the `map` that follows it."""
        items, name, *tests = node.parts
        kept = name if node.text == "filter" else tests.pop()
        is_filtered = items.kind == "method" and items.text == "filter" and len(items.parts) == 3
        if is_filtered and not tests and items.parts[1].text == name.text:
            items, _, *tests = items.parts
        test = self.translated(tests[0]) if tests else "true"
        body = f"!in_time() ? false : ({test}) ? keep({node.end}, {self.translated(kept)}) : true"
        return f"kept(start({node.end}), {self.translated(items)}.all({name.text}, {body}))"


def _timed(call: str) -> str:
    return f"(in_time() ? {call} : null)"


condition_of = lru_cache(maxsize=1024)(Condition)


class Evaluation:
    """Of conditions on one call. They share its values, and its time."""

    def __init__(self, values: Mapping[str, Callable[[], object]]) -> None:
        """A variable's value is fetched when a condition first names it. It must be `plain`."""
        import cel

        self._unfetched, self._runtime = dict(values), _Runtime()
        self._context = cel.Context(functions=self._runtime.functions())

    def is_true(self, condition: Condition) -> bool:
        for name in condition.variables & self._unfetched.keys():
            self._context.add_variable(name, self._unfetched[name]())
            del self._unfetched[name]
        result = self._run(condition.program)
        if not isinstance(result, bool):
            raise Undecidable("it gives neither true nor false")
        return result

    def values_seen(self, condition: Condition) -> dict[str, object]:
        """What the condition read, such as `cart.total`, by how it is written there."""
        seen = {}
        for node in _readings(condition.tree, frozenset()):
            with suppress(Undecidable):
                value = self._run(_compile(condition.translated(node)))
                seen[condition.source[node.start : node.end]] = value
        return seen

    def _run(self, program: "Program") -> object:
        result = problem = self._runtime.problem = None
        try:
            result = program.execute(self._context) if self._runtime.in_time() else None
        except Exception as error:
            problem = self._runtime.problem or _in_plain_words(error)
        if self._runtime.is_late:
            raise Undecidable(f"the rules took more than {CPU_SECONDS} s")
        if problem:
            raise Undecidable(problem)
        return result


def _in_plain_words(error: Exception) -> str:
    if isinstance(error, KeyError):
        return f"there is no field {error}"
    if isinstance(error, TypeError) or str(error).startswith("Undefined"):
        return "a value is null, or of the wrong kind for what is done with it"
    return " ".join(str(error).split())[:200]


class _Runtime:
    """The functions that a translation calls."""

    def __init__(self) -> None:
        self._deadline = cpu_time() + CPU_SECONDS
        self._kept: dict[int, list[object]] = {}
        self.is_late = False
        self.problem: str | None = None
        """Why one of these functions last failed."""

    def functions(self) -> dict[str, Callable[..., object]]:
        named = (self.in_time, self.start, self.keep, self.kept, self.single, self.calculate)
        return {each.__name__: each for each in (*named, self.sum)} | {"lowerAscii": self.lower}

    def in_time(self) -> bool:
        self.is_late = cpu_time() > self._deadline
        return not self.is_late

    def start(self, loop: int) -> int:
        self._kept[loop] = []
        return loop

    def keep(self, loop: int, item: object) -> bool:
        self._kept[loop].append(item)
        return True

    def kept(self, loop: int, finished: bool) -> list[object]:
        return self._kept[loop] if finished else []

    def single(self, value: object) -> object:
        if isinstance(value, list | dict):
            raise self._failure("a list that is written out holds only texts and numbers")
        return value

    def lower(self, text: object) -> str:
        if not isinstance(text, str):
            raise self._failure(f"{text!s:.40} is not a text")
        return text.lower()

    def sum(self, numbers: object) -> object:
        if not isinstance(numbers, list):
            raise self._failure("sum takes a list")
        return plain(sum(map(self._number, numbers)))

    def calculate(self, sign: str, left: Any, right: Any) -> object:
        if not self.in_time():
            raise self._failure("there is no time left")
        if sign == "+" and isinstance(left, str | list) and type(right) is type(left):
            if len(left) + len(right) > LONGEST_JOINED:
                raise self._failure(f"+ joins at most {LONGEST_JOINED:,} characters or items")
            return operator.concat(left, right)
        try:
            return plain(_ARITHMETIC[sign](self._number(left), self._number(right)))
        except ArithmeticError:
            raise self._failure(f"{left} {sign} {right} has no result") from None

    def _number(self, value: object) -> Decimal:
        if type(value) not in (int, float):
            raise self._failure(f"{'null' if value is None else repr(value):.40} is not a number")
        return Decimal(repr(value))

    def _failure(self, problem: str) -> Undecidable:
        self.problem = problem
        return Undecidable(problem)


def _readings(node: Node, loop_names: frozenset[str]) -> Iterator[Node]:
    """The totals and the fields that have one value for the whole call."""
    root = node
    while root.kind in ("field", "index"):
        root = root.parts[0]
    is_total = node.kind in ("call", "method") and node.text in ("sum", "size", "has")
    if root.kind == "name" or is_total:
        own = {each.parts[1].text for each in node.walk() if each.is_loop}
        if (loop_names - own).isdisjoint(each.text for each in node.walk() if each.kind == "name"):
            yield node
            return
    for at, part in enumerate(node.parts):
        inside_loop = node.is_loop and at > 0
        yield from _readings(part, loop_names | {node.parts[1].text} if inside_loop else loop_names)


@lru_cache(maxsize=1024)
def _compile(source: str) -> "Program":
    try:
        import cel  # here, since it takes 0.3 s and most policies have no rule
    except ImportError:
        raise ValueError("rules need a library that has no build for Windows on ARM") from None
    logging.getLogger("cel").setLevel(logging.CRITICAL)  # it logs each `Undecidable`
    try:
        return cel.compile(source)
    except ValueError as error:
        cause = str(error).partition("ERROR: <input>:")[2].partition(" ")[2].partition("\n")[0]
        raise ValueError(f"this is not CEL: {cause:.200}") from None
