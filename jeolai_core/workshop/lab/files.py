"""policy.yaml and pricing.yaml with a what-if written into them. Their comments are kept."""

import io
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from jeolai_core.base.errors import SetupError
from jeolai_core.base.settings import Settings
from jeolai_core.base.yaml_file import Section
from jeolai_core.shop.configuration.loading import read_rules
from jeolai_core.workshop.lab.overrides import Overrides, Rules, differences


def edited(
    settings: Settings, overrides: Overrides, left_out: Sequence[str], stored: Collection[str]
) -> dict[str, str]:
    """The text of policy.yaml, and of pricing.yaml if a price changes."""
    policy, pricing = settings.file("policy.yaml"), settings.file("pricing.yaml")
    before = Rules(*read_rules(settings, stored))
    after = overrides.over(before)
    texts = {"policy.yaml": _rewritten(policy, before.policy, after.policy, left_out)}
    if after.pricing != before.pricing:
        texts["pricing.yaml"] = _rewritten(pricing, before.pricing, after.pricing)
    return texts


@contextmanager
def written(folder: Path, texts: Mapping[str, str]) -> Iterator[None]:
    """If the block fails, the folder is put back as it was."""
    earlier: dict[Path, bytes | None] = {}
    try:
        for name, text in texts.items():
            path = folder / name
            try:
                content = path.read_bytes() if path.exists() else None
                _replace(path, text.encode())
            except OSError as error:
                raise SetupError(f"{path} cannot be written: {error.strerror}.") from None
            earlier[path] = content
        yield
    except BaseException:
        for path, content in earlier.items():
            if content is None:
                path.unlink()
            else:
                _replace(path, content)
        raise


def _replace(path: Path, content: bytes) -> None:
    """In one step, so that a full disk cannot leave half a file."""
    draft = path.with_suffix(".new")
    draft.write_bytes(content)
    draft.replace(path)


def _rewritten(path: Path, before: Section, after: Section, left_out: Sequence[str] = ()) -> str:
    from ruamel.yaml import YAML

    editor, text = YAML(), io.StringIO()
    editor.preserve_quotes, editor.width = True, 1000
    editor.indent(mapping=2, sequence=4, offset=2)
    editor.Representer = _representer()
    document = editor.load(path) or {}
    for (*sections, name), value in differences(before.model_dump(), after.model_dump()):
        place = document
        for section in sections:
            place = place.setdefault(_plain(section), {})
        place[_plain(name)] = _plain(value)
    for section in left_out:
        document.pop(section, None)
    editor.dump(document, text)
    return text.getvalue()


@cache
def _representer() -> Any:
    """It writes None as `null`, since the reader refuses a key with no value."""
    from ruamel.yaml.representer import RoundTripRepresenter, SafeRepresenter

    class Representer(RoundTripRepresenter):
        pass

    Representer.add_representer(type(None), SafeRepresenter.represent_none)
    return Representer


def _plain(value: Any) -> Any:
    """As a person would type it."""
    from ruamel.yaml.scalarstring import DoubleQuotedScalarString

    match value:
        case Decimal():
            return int(value) if value == int(value) else float(value)
        case dict():
            return {_plain(k): _plain(v) for k, v in value.items() if v not in (None, date.min)}
        case tuple():
            return [_plain(each) for each in value]
        case str() if yaml.safe_dump(value).startswith(("'", '"')):
            return DoubleQuotedScalarString(value)  # to the reader, a bare `no` or `off` is false
        case _:
            return value
