"""A shop's own tools and order system, from the Python file that JEOLAI_TOOLS names."""

import sys
from collections.abc import Iterable
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import NamedTuple

from jeolai_core.base.errors import SetupError
from jeolai_core.base.settings import Settings
from jeolai_core.shop.order_system import OrderSystem
from jeolai_core.tools.builtin import BUILT_IN
from jeolai_core.tools.tool import Tool


class Additions(NamedTuple):
    tools: dict[str, Tool]
    """By name, with the built-in ones."""
    order_system: OrderSystem | None


def all_tools(settings: Settings) -> dict[str, Tool]:
    return read_additions(settings).tools


def read_additions(
    settings: Settings, more: Iterable[Tool] = (), order_system: OrderSystem | None = None
) -> Additions:
    """What the shop's file has, together with what a program passes in."""
    found = [*BUILT_IN, *(_defined_in(settings.tools) if settings.tools else ()), *more]
    tools: dict[str, Tool] = {}
    for each in found:
        if isinstance(each, OrderSystem):
            if order_system not in (None, each):
                raise SetupError("There are two order systems. A shop has one.")
            order_system = each
        elif tools.setdefault(each.spec.name, each) is not each:
            raise SetupError(f"There are two tools named {each.spec.name}.")
    return Additions(tools, order_system)


def _defined_in(path: Path) -> list[Tool | OrderSystem]:
    """An error in the file keeps its traceback, since a programmer has to mend it."""
    spec = spec_from_file_location("jeolai_added_tools", path)
    if not (path.is_file() and spec and spec.loader):
        raise SetupError(f"JEOLAI_TOOLS: {path} is not a Python file.")
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    found = [each for each in vars(module).values() if isinstance(each, Tool | OrderSystem)]
    if not found:
        raise SetupError(
            f"JEOLAI_TOOLS: no function in {path} is marked with @tool, and it has no OrderSystem."
        )
    return found
