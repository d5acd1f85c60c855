"""A shop's own tools, from the Python file that JEOLAI_TOOLS names."""

import sys
from collections.abc import Iterable
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from jeolai_core.base.errors import SetupError
from jeolai_core.base.settings import Settings
from jeolai_core.tools.builtin import BUILT_IN
from jeolai_core.tools.tool import Tool


def all_tools(settings: Settings, more: Iterable[Tool] = ()) -> dict[str, Tool]:
    """By name: the built-in ones, those of the shop's file, and `more`."""
    tools: dict[str, Tool] = {}
    for each in (*BUILT_IN, *(_tools_in(settings.tools) if settings.tools else ()), *more):
        if tools.setdefault(each.spec.name, each) is not each:
            raise SetupError(f"There are two tools named {each.spec.name}.")
    return tools


def _tools_in(path: Path) -> list[Tool]:
    """An error in the file keeps its traceback, since a programmer has to mend it."""
    spec = spec_from_file_location("jeolai_added_tools", path)
    if not (path.is_file() and spec and spec.loader):
        raise SetupError(f"JEOLAI_TOOLS: {path} is not a Python file.")
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    found = [each for each in vars(module).values() if isinstance(each, Tool)]
    if not found:
        raise SetupError(f"JEOLAI_TOOLS: no function in {path} is marked with @tool.")
    return found
