"""Read a YAML file into a model, or say which line and key is at fault."""

import difflib
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    field_validator,
)

from jeolai_core.base.errors import SetupError
from jeolai_core.base.files import File, read_file
from jeolai_core.base.yaml_traps import Location, traps

MAX_BYTES = 1_000_000
MAX_DEPTH = 20
MAX_VALUES = 50_000
MAX_NUMBER = 100
"""Characters. YAML has numbers in base 60, and a long one takes minutes to build."""
FAULTS_EXPLAINED = 10
KEY_SHOWN = 200
_STORED = {"stored": True}
_HINTS = {
    "\t": " Indent with spaces, not tabs.",
    "```": " Remove the lines with ```.",
    ":\u00a0": " A colon is followed by a no-break space. Type a plain one.",
}
_NEEDS_QUOTES = re.compile(r"""[ -]*\w+: +([*!&@%"'\[]|[^{]*: )""")


def is_stored(info: ValidationInfo) -> bool:
    """Whether the file was accepted once already, perhaps by a release that checked less."""
    return bool(info.context == _STORED)


def lower_case(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


AnyCase = BeforeValidator(lower_case)


class Section(BaseModel):
    """A part of a file that a facilitator edits. An unknown key is a fault: it is likely a typo."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @field_validator("*", mode="wrap")
    @classmethod
    def _refuse_true_as_number(
        cls, given: object, read: ValidatorFunctionWrapHandler, info: ValidationInfo
    ) -> object:
        value = read(given)
        if given is True and type(value) in (int, float) and not is_stored(info):
            raise ValueError("give a figure, not yes, on or true")
        return value


Model = TypeVar("Model", bound=BaseModel)


def read_yaml(source: Path | File, model: type[Model], defaults: Path | None = None) -> Model:
    """A key that the file leaves out takes its value from the file `defaults`.

    A value that is easily misread is a fault. In a stored file it keeps the meaning that it had.
    """
    file = source if isinstance(source, File) else read_file(source, MAX_BYTES)
    base = _load(read_file(defaults))[0] if defaults else {}
    data, root = _load(file)
    try:
        return model.model_validate(merged(base, data), context=_STORED if file.is_stored else None)
    except ValidationError as error:
        raise _faults(file.origin, root, explain(error, base)) from None


def faults_in(file: File, found: Iterable[tuple[Location, str]]) -> SetupError:
    """For what only a later check can find in a file that `read_yaml` has read."""
    keyed = [_keyed(*each) for each in found][:FAULTS_EXPLAINED]
    return _faults(file.origin, _load(file)[1], keyed)


def merged(base: Any, changes: Any) -> Any:
    """Mappings merge key by key. Anything else, a list too, is replaced."""
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: merged(base.get(key), value) for key, value in changes.items()}


def explain(error: ValidationError, known: Any = None) -> list[tuple[tuple[Any, ...], str]]:
    """The first faults, each as its location and one line that names the key and the cause."""
    faults = []
    for fault in error.errors(include_url=False, include_input=False)[:FAULTS_EXPLAINED]:
        location = fault["loc"]
        cause = fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "extra_forbidden":
            cause = "unknown key" + _did_you_mean(known, location)
        faults.append(_keyed(location, cause))
    return faults


def _keyed(location: Location, cause: str) -> tuple[Location, str]:
    key = ".".join(str(part) for part in location)[:KEY_SHOWN]
    return location, f"{key}: {cause}" if key else cause


def _faults(
    origin: str, root: yaml.Node | None, found: Iterable[tuple[Location, str]]
) -> SetupError:
    return SetupError("\n".join(f"{origin}{_line(root, place)}: {cause}" for place, cause in found))


def _did_you_mean(known: Any, location: tuple[Any, ...]) -> str:
    for part in location[:-1]:
        known = known.get(part) if isinstance(known, dict) else None
    keys = list(known) if isinstance(known, dict) else []
    near = difflib.get_close_matches(str(location[-1])[:KEY_SHOWN].lower(), keys, n=1)
    return f" (did you mean {near[0]}?)" if near else ""


class _Loader(yaml.CSafeLoader):
    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        """PyYAML gives no line for a value that it cannot build, such as the date 2027-02-30."""
        if node.tag.endswith((":int", ":float")) and len(node.value) > MAX_NUMBER:
            problem = f"a number has more than {MAX_NUMBER} characters"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)
        try:
            return super().construct_object(node, deep)
        except (ValueError, LookupError, AttributeError, TypeError):
            problem = f"{node.value!s:.40} is not a valid {node.tag.rpartition(':')[2]}"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark) from None


def _load(file: File) -> tuple[Any, yaml.Node | None]:
    origin, content = file.origin, file.content
    if len(content) > MAX_BYTES:
        raise SetupError(f"{origin}: larger than {MAX_BYTES:,} bytes.")
    try:
        _check_events(origin, content)
        loader = _Loader(content)
        root = loader.get_single_node()
        if root is None:
            return {}, None
        _check_tree(origin, root)
        data = loader.construct_document(root)
        if not file.is_stored and (found := list(traps(root, _lines(content)))[:FAULTS_EXPLAINED]):
            raise _faults(origin, root, (_keyed(*each) for each in found))
        return data, root
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = "".join(hint for sign, hint in _HINTS.items() if sign.encode() in content)
        at_fault = _lines(content)[error.problem_mark.line :] if error.problem_mark else []
        if at_fault and not hint and _NEEDS_QUOTES.match(at_fault[0][:KEY_SHOWN]):
            hint = " If its value is text, put all of it in single quotes."
        raise SetupError(f"{origin}{line}: {error.problem}.{hint}") from None
    except yaml.reader.ReaderError:
        raise SetupError(f"{origin}: this is not UTF-8 text. Save it as UTF-8.") from None


def decoded(content: bytes) -> str:
    """A file's text as YAML decodes it, with plain line ends."""
    encoding = "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    return re.sub("\r\n?", "\n", content.decode(encoding, "replace"))


def _lines(content: bytes) -> list[str]:
    """As YAML counts them."""
    return re.split("[\n\x85\u2028\u2029]", decoded(content))


def children(node: yaml.Node) -> list[yaml.Node]:
    """A list's items, or a mapping's keys and values."""
    if isinstance(node, yaml.MappingNode):
        return [child for pair in node.value for child in pair]
    return node.value if isinstance(node, yaml.SequenceNode) else []


def _check_events(origin: str, content: bytes) -> None:
    """Check depth and size before the tree is built, since that recurses and takes memory."""
    depth = values = 0
    for event in yaml.parse(content, yaml.CSafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        values += isinstance(event, yaml.NodeEvent)
        _check_size(origin, depth, values)


def _check_tree(origin: str, root: yaml.Node) -> None:
    """Refuse a repeated key, and aliases that multiply a small file into a huge value."""
    waiting, values, characters, deepest = [(root, 1)], 1, 0, 0
    while waiting:
        node, depth = waiting.pop()
        inner = children(node)
        if isinstance(node, yaml.MappingNode):
            _check_keys(origin, [key for key, _ in node.value if isinstance(key, yaml.ScalarNode)])
        if isinstance(node, yaml.ScalarNode):
            characters += len(node.value)
        else:
            deepest = max(deepest, depth)
        values += len(inner)
        _check_size(origin, values=values, characters=characters)
        waiting += [(child, depth + 1) for child in inner]
    _check_size(origin, deepest)


def _check_size(origin: str, depth: int = 0, values: int = 0, characters: int = 0) -> None:
    if depth > MAX_DEPTH:
        raise SetupError(f"{origin}: nested more than {MAX_DEPTH} levels deep.")
    if values > MAX_VALUES:
        raise SetupError(f"{origin}: holds more than {MAX_VALUES:,} values.")
    if characters > MAX_BYTES:
        raise SetupError(f"{origin}: its aliases make more than {MAX_BYTES:,} characters.")


def _check_keys(origin: str, keys: list[yaml.ScalarNode]) -> None:
    seen = set()
    for key in keys:
        if key.value in seen:
            raise SetupError(
                f"{origin}, line {key.start_mark.line + 1}: {key.value} is given twice."
            )
        seen.add(key.value)


def _line(node: yaml.Node | None, location: tuple[Any, ...]) -> str:
    """The line of the deepest key on the way to `location` that the file itself has."""
    found = None
    for part in location:
        if isinstance(node, yaml.MappingNode):
            pairs = (pair for pair in node.value if pair[0].value == str(part))
            found, node = next(pairs, (found, node))
        elif isinstance(node, yaml.SequenceNode) and part in range(len(node.value)):
            found = node = node.value[part]
    return f", line {found.start_mark.line + 1}" if found else ""
