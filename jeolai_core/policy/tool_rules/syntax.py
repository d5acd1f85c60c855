"""A condition as a tree. The CEL library gives none, and its syntax errors are hard to read."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

MOST_CHARACTERS = 2_000
MOST_LEVELS = 24
MOST_NESTED_LOOPS = 2
_TOO_DEEP = f"a condition is nested at most {MOST_LEVELS} levels deep"
LOOPS = ("all", "exists", "exists_one", "filter", "map")

Kind = Literal["value", "name", "field", "index", "call", "method", "operation", "list", "group"]

_TOKEN = re.compile(
    r"""(?P<blank>\s+|//[^\n]*)
    |(?P<value>[rR](?:"[^"\n]*"|'[^'\n]*')|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'
      |\d{0,30}\.?\d{1,30}(?:[eE][+-]?\d\d?)?|(?:true|false|null)\b)
    |(?P<sign>&&|\|\||[<>=!]=|in\b|[-+*/%<>!?:.,()\[\]{}])
    |(?P<name>[A-Za-z_]\w*)
    |(?P<other>.)""",
    re.VERBOSE | re.ASCII,
)
_UNKNOWN_ESCAPE = re.compile(r"""\\[^abfnrtvxuU0-3"'`?]""")
# From the loosest binding to the tightest.
_OPERATORS = (
    ("||",),
    ("&&",),
    ("<", "<=", ">", ">=", "==", "!=", "in"),
    ("+", "-"),
    ("*", "/", "%"),
)
_HINTS = {
    **dict.fromkeys(("and", "&"), "write && for and"),
    **dict.fromkeys(("or", "|"), "write || for or"),
    **dict.fromkeys("$€£¥₹", "write an amount without its currency"),
    **dict.fromkeys("“”‘’", "type straight quotes"),
    **dict.fromkeys("\"'", "a text lacks its closing quote"),
    "not": "write !(…) for not",
    "=": "write == to compare",
    ",": "write a number as 1000.50",
}


@dataclass(frozen=True, eq=False)
class Node:
    kind: Kind
    start: int
    end: int
    """It is `source[start:end]`."""
    text: str = ""
    """A value as written, or the name of a variable, field, function or method."""
    parts: tuple["Node", ...] = ()
    """Its operands. The first of a field, an index or a method is what stands before it."""
    operators: tuple[str, ...] = ()

    @property
    def is_loop(self) -> bool:
        return self.kind == "method" and self.text in LOOPS

    @property
    def is_arithmetic(self) -> bool:
        return len(self.parts) > 1 and not set(self.operators).isdisjoint("+-*/%")

    @property
    def quoted(self) -> str | None:
        """The text between its quotes, if it is one that has no escapes."""
        is_text = self.kind == "value" and self.text[0] in "\"'" and "\\" not in self.text
        return self.text[1:-1] if is_text else None

    def walk(self) -> Iterator["Node"]:
        yield self
        for part in self.parts:
            yield from part.walk()


def parse(source: str) -> Node:
    """Raises `ValueError`, with words for the rule's author."""
    if len(source) > MOST_CHARACTERS:
        raise ValueError(f"a condition has at most {MOST_CHARACTERS:,} characters")
    parser = _Parser(source)
    tree = parser.expression()
    parser.expect("")
    _check_depth(tree)
    return tree


def _check_depth(node: Node, level: int = 1, loops: int = 0) -> None:
    if level > MOST_LEVELS:
        raise ValueError(_TOO_DEEP)
    if loops + node.is_loop > MOST_NESTED_LOOPS:
        raise ValueError(f"at most {MOST_NESTED_LOOPS} loops may be inside each other")
    below = level + (len(node.operators) if node.is_arithmetic else 1)  # a + b + c is (a + b) + c
    for at, part in enumerate(node.parts):
        _check_depth(part, below, loops + (node.is_loop and at > 0))


class _Parser:
    def __init__(self, source: str) -> None:
        self._tokens = [each for each in _TOKEN.finditer(source) if each.lastgroup != "blank"]
        self._at = self._end = self._level = 0

    def expression(self) -> Node:
        self._level += 1
        node = self._operation(0)
        if self._take("?"):
            then = self._operation(0)
            self.expect(":")
            node = self._node("operation", node.start, "", (node, then, self.expression()), ("?",))
        self._level -= 1
        return node

    def expect(self, sign: str) -> None:
        """An empty sign is the end."""
        if self._next != sign:
            raise self._unexpected(sign)
        self._take(sign)

    def _operation(self, binding: int) -> Node:
        if binding == len(_OPERATORS):
            return self._operand()
        parts, operators = [self._operation(binding + 1)], list[str]()
        while operator := self._take(*_OPERATORS[binding]):
            if "==" in _OPERATORS[binding] and operators:
                raise ValueError("join two comparisons with &&, as in 1 < x && x < 5")
            operators.append(operator)
            parts.append(self._operation(binding + 1))
        if not operators:
            return parts[0]
        return self._node("operation", parts[0].start, "", tuple(parts), tuple(operators))

    def _operand(self) -> Node:
        if self._level > MOST_LEVELS:
            raise ValueError(_TOO_DEEP)
        if self._take("!", "-"):
            sign, self._level = self._tokens[self._at - 1], self._level + 1
            operand, self._level = self._operand(), self._level - 1
            return self._node("operation", sign.start(), "", (operand,), (sign[0],))
        node = self._primary()
        while sign_text := self._take(".", "["):
            if sign_text == "[":
                node = self._node("index", node.start, "", (node, *self._enclosed("]")))
            elif (name := self._word("name")) and self._take("("):
                node = self._node("method", node.start, name, (node, *self._listed(")")))
            else:
                node = self._node("field", node.start, name, (node,))
        return node

    def _primary(self) -> Node:
        start = self._tokens[self._at].start() if self._next else self._end
        match self._take("(", "[", "{"):
            case "(":
                return self._node("group", start, "", self._enclosed(")"))
            case "[":
                return self._node("list", start, "", self._listed("]"))
            case "{":
                return self._node("list", start, "", self._listed("}", self._entry))
        if self._next and self._tokens[self._at].lastgroup == "value":
            value = self._word("value")
            if value[0] in "\"'" and _UNKNOWN_ESCAPE.search(value.replace("\\\\", "")):
                raise ValueError(f"{value:.80} has a backslash, so write it as r{value:.80}")
            return self._node("value", start, value)
        name = self._word("name")
        if self._take("("):
            return self._node("call", start, name, self._listed(")"))
        return self._node("name", start, name)

    def _entry(self) -> tuple[Node, ...]:
        return *self._enclosed(":"), self.expression()

    def _enclosed(self, closing: str) -> tuple[Node, ...]:
        inner = self.expression()
        self.expect(closing)
        return (inner,)

    def _listed(
        self, closing: str, read: Callable[[], tuple[Node, ...]] | None = None
    ) -> tuple[Node, ...]:
        items: list[Node] = []
        while self._next != closing:
            items += read() if read else [self.expression()]
            if not self._take(","):
                break
        self.expect(closing)
        return tuple(items)

    @property
    def _next(self) -> str:
        return self._tokens[self._at][0] if self._at < len(self._tokens) else ""

    def _take(self, *signs: str) -> str:
        if not (text := self._next) or text not in signs:
            return ""
        self._at, self._end = self._at + 1, self._tokens[self._at].end()
        return text

    def _word(self, group: str) -> str:
        if not self._next or self._tokens[self._at].lastgroup != group or self._next in _HINTS:
            raise self._unexpected()
        return self._take(self._next)

    def _node(
        self,
        kind: Kind,
        start: int,
        text: str,
        parts: tuple[Node, ...] = (),
        operators: tuple[str, ...] = (),
    ) -> Node:
        return Node(kind, start, self._end, text, parts, operators)

    def _unexpected(self, wanted: str = "") -> ValueError:
        if not self._next:
            return ValueError(f"the condition ends where {wanted or 'a value'} should follow")
        place = f"{self._next:.40} at character {self._tokens[self._at].start() + 1}"
        hint = _HINTS.get(self._next.lower()) or (wanted and f"{wanted} should be there")
        return ValueError(f"syntax error: {place} is unexpected" + (f" ({hint})" if hint else ""))
