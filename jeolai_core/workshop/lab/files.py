"""policy.yaml and pricing.yaml with a what-if written into them. Their comments are kept."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from jeolai_core.base.errors import SetupError
from jeolai_core.base.files import File
from jeolai_core.base.yaml_edit import edit_yaml
from jeolai_core.base.yaml_file import Section, decoded, read_yaml
from jeolai_core.policy.pricing import Pricing
from jeolai_core.policy.rules import Rules
from jeolai_core.policy.schema import read_policy
from jeolai_core.shop.configuration.rules import POLICY, PRICING, Files
from jeolai_core.workshop.lab.overrides import Overrides, differences


def edited(files: Files, overrides: Overrides, left_out: Sequence[str]) -> dict[str, str]:
    """The text of policy.yaml, and of pricing.yaml if a price changes."""
    policy, pricing = files[POLICY], files[PRICING]
    before = Rules(read_policy(policy), read_yaml(pricing, Pricing))
    after = overrides.over(before)
    texts = {POLICY: _rewritten(policy, before.policy, after.policy, left_out)}
    if after.pricing != before.pricing:
        texts[PRICING] = _rewritten(pricing, before.pricing, after.pricing)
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


def _rewritten(file: File, before: Section, after: Section, left_out: Sequence[str] = ()) -> str:
    changes: dict[str, Any] = {}
    for (*sections, name), value in differences(before.model_dump(), after.model_dump()):
        place = changes
        for section in sections:
            place = place.setdefault(section, {})
        place[name] = _plain(value)
    return edit_yaml(decoded(file.content), changes, left_out)


def _plain(value: Any) -> Any:
    """As a person would type it."""
    match value:
        case Decimal():
            return int(value) if value == int(value) else float(value)
        case dict():
            return {k: _plain(v) for k, v in value.items() if v not in (None, date.min)}
        case tuple():
            return [_plain(each) for each in value]
        case _:
            return value
