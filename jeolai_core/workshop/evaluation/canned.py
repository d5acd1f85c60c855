"""Canned results in place of tools, so that an eval changes nothing outside."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from jeolai_core.base.errors import JeolError
from jeolai_core.base.messages import Json
from jeolai_core.tools.builtin import BUILT_IN
from jeolai_core.tools.decision import Decision
from jeolai_core.tools.mcp.address import OutsideError
from jeolai_core.tools.tool import Tool, ToolContext
from jeolai_core.workshop.evaluation.conversations import Results


class CannedResults:
    """They replace only the last step of the gate. Every check before it is the real one."""

    def __init__(self) -> None:
        self.start({})

    def start(self, results: Results) -> None:
        """A new conversation."""
        self._results, self._given = results, Counter[str]()
        self.lacking: set[str] = set()
        """The tools that would have changed something for real, and so did not run."""
        self.writes: set[str] = set()
        """The tools that were asked for and can change something, apart from the built-in ones."""

    def stand_in(self, tool: Tool) -> Tool:
        name = tool.spec.name
        if not (tool.read_only or tool in BUILT_IN):
            self.writes.add(name)
        elif name not in self._results:
            return tool

        def check(context: ToolContext, arguments: Json) -> Json:
            with suppress(OutsideError):  # its MCP server need not be there
                return tool.check(context, arguments)
            return arguments

        def run(context: ToolContext, arguments: Json) -> Json | Decision:
            result = self._next(name)
            return tool.run(context, arguments) if result is None else result

        return replace(tool, check=check, run=run)

    def _next(self, name: str) -> Json | None:
        """None if the real tool is to run."""
        if not (results := self._results.get(name)):
            self.lacking.add(name)
            raise JeolError("An eval does not run this tool.", code="no_canned_result")
        result = results[min(self._given[name], len(results) - 1)]
        self._given[name] += 1
        if isinstance(result, str):
            return None
        if error := result.get("error"):
            raise JeolError(str(error), code="tool_failed")
        return result
