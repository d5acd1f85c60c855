"""Tools beyond the shop. These read the message as typed: an address or a code has a case."""

import json
import re
from contextlib import suppress
from typing import Any

from jeolai_core.base.errors import may_have_run
from jeolai_core.base.messages import Json, ToolSpec
from jeolai_core.models.planner.notes import Bookmark
from jeolai_core.models.planner.state import State
from jeolai_core.models.planner.wording import numbered, paragraphs, sentences, series, trouble
from jeolai_core.text import read
from jeolai_core.text.lexicon import word_groups

WORDS = word_groups("planner", "outside")
PAGE_CHARACTERS = 600
SNIPPET_CHARACTERS = 200
_TOOL = re.compile(r"(?<![\w/-])[A-Za-z][A-Za-z0-9-]*+(?:_[A-Za-z0-9-]++)*+__[\w-]++")
_URL = re.compile(r"https?://[^\s<>\"“”]++", re.IGNORECASE)
_STORED = re.compile(r"\b(?:OUT|CALL)-[A-Z0-9]{10}\b", re.IGNORECASE)
_VALUE = r"\"([^\"]*+)\"|“([^”]*+)”|'([^']*+)'|([^\s,]++)"


def names_a_tool(state: State) -> bool:
    return bool(_tools_named(state))


def asks_install(state: State) -> bool:
    words = read(_URL.sub(" ", state.message)).words
    is_server = "mcp" in words or ("server" in words and _URL.search(state.message))
    return bool(is_server) and WORDS["install"].found_in(words)


def asks_page(state: State) -> bool:
    is_reading = state.notes.bookmark and _says("read_on", state.message)
    return bool(is_reading or _STORED.search(state.message))


def asks_web(state: State) -> bool:
    return _web_query(state.message) is not None


def call_tool(state: State) -> str:
    names = _tools_named(state)
    if len(names) > 1:
        return "Please name one outside tool in a message."
    if not (spec := state.tools.get(names[0])):
        offered = [name for name in state.tools if "__" in name or name in state.added_tools]
        others = f" I can call {series(offered)}." if offered else ""
        return f"{names[0]} is not on offer: it is not allowed, or its server is down.{others}"
    before, _, after = state.message.partition(spec.name)
    if _says("refusal", before):
        return "All right, I have called nothing."
    arguments = _arguments(spec, before, after)
    missing = [name for name in spec.parameters.get("required", ()) if name not in arguments]
    if missing or _says("explain", before[-20:]):
        form = " ".join([spec.name, *(f"{name}=…" for name in spec.parameters.get("required", ()))])
        needs = f" It needs {series(missing)}." if missing else ""
        return f"{spec.name}: {spec.description}{needs} To call it, write “{form}”."
    return _told(state, spec.name, state.call_once(spec.name, arguments))


def install(state: State) -> str:
    if _says("refusal", state.message):
        return "All right, I have asked for nothing."
    if not (url := _URL.search(state.message)):
        return "Which MCP server? Ask again with its whole address, starting with https://."
    result = state.call("install_mcp", url=url[0].rstrip(".,;:!?)'"))
    if "error" in result:
        return f"I could not ask for that server. {trouble(result)}"
    if result["status"] == "installed":
        return str(result["message"])
    return f"I have asked the instructor to install {result['url']}\n{result['message']}"


def read_page(state: State) -> str:
    mark = state.notes.bookmark or Bookmark(id="")
    if (named := _STORED.search(state.message)) and named[0].upper() != mark.id:
        mark = Bookmark(id=named[0].upper())
    place = re.search(r"\b(?:from|offset|at)[ =]+(?:character |offset )?(\d{1,9})\b", state.message)
    offset = int(place[1]) if place else mark.offset
    if offset is None and not named:
        return "That was all of it."
    result = state.call("read_output", id=mark.id, offset=offset or 0, limit=PAGE_CHARACTERS)
    if "error" in result:
        undecided = "A call that still waits for approval has none."
        return sentences(trouble(result), undecided if mark.id.startswith("CALL") else "")
    return _page(state, mark.id, offset or 0, result["text"], result["characters"])


def search_web(state: State) -> str:
    if _says("refusal", state.message):
        return "All right, I have searched for nothing."
    if "web_search" not in state.tools:
        return (
            "Web search is off here. It needs a key, and the policy allows it only in some tiers. "
            "I can still search this shop."
        )
    if not (query := (_web_query(state.message) or "").strip(" .,:?!")):
        return "What shall I search the web for? Say “search the web for” and the words."
    result = state.call("web_search", query=query[:400])
    if "results" not in result:
        return _told(state, "web_search", result)
    hits = numbered(
        f"{each.get('title') or 'Untitled'}, {each.get('url')}\n"
        + " ".join((each.get("content") or "").split())[:SNIPPET_CHARACTERS]
        for each in result["results"]
    )
    return f"From the web, and not this shop's word:\n\n{hits}" if hits else "The web had nothing."


def _says(phrases: str, text: str) -> bool:
    return WORDS[phrases].found_in(read(text).words)


def _web_query(message: str) -> str | None:
    """The X of `search the web for X` or `look up X online`. None if it asks for no such thing."""
    tokens = [each for each in read(message).tokens if each.is_word]
    words = [each.word for each in tokens]
    googles = range(WORDS["google"].at(words))
    if asked := googles or next(WORDS["search_web"].find(words), None):
        return message[tokens[asked[-1]].end :]
    verb, where = (next(WORDS[each].find(words), None) for each in ("look_up", "online"))
    if verb and where and verb.stop < where.start:
        return message[tokens[verb[-1]].end : tokens[where.start].start]
    return None


def _tools_named(state: State) -> list[str]:
    """A shop's own tool may be named by an everyday word, so it takes a verb as well."""
    asked = re.findall(r"\b(?i:call|use|run|try) (?:the )?(\w+)", state.message)
    own = [name for name in asked if name in state.added_tools]
    return list(dict.fromkeys([*_TOOL.findall(state.message), *own]))


def _told(state: State, name: str, result: Json) -> str:
    if may_have_run(result):
        return f"{name}: {trouble(result)}"
    if "error" in result:
        verb = "run" if result["error"]["code"] == "rule_denied" else "work"
        said = f" It said:\n\n{_content(result['error'])}" if result["error"].get("content") else ""
        return f"{name} did not {verb}. {trouble(result)}{said}"
    if result.get("status") == "pending_approval":
        state.notes.bookmark = Bookmark(id=result["approval"]["id"])
        who = "the instructor's approval" if result["approval"]["for_instructor"] else "approval"
        reason = result["approval"].get("reason")
        return sentences(
            f"The call to {name} is waiting for {who}"
            + (f". {reason}" if reason else ", because it may change something."),
            "Nothing has run, and nothing typed in this chat can approve it.",
            result.get("warning", ""),
        )
    if result.get("truncated"):
        start = _page(state, result["id"], 0, result["head"], result["characters"])
        return f"{name} gave a long answer. It starts:\n\n{start}"
    return f"{name} answered:\n\n{_content(result)}"


def _content(result: Json) -> str:
    parts = [result[key] for key in ("content", "structured_content") if key in result] or [result]
    text = "\n".join(p if isinstance(p, str) else json.dumps(p, ensure_ascii=False) for p in parts)
    is_cut = len(text) > PAGE_CHARACTERS
    return paragraphs(text[:PAGE_CHARACTERS], "The trace has the rest." if is_cut else "")


def _page(state: State, output_id: str, offset: int, text: str, characters: int) -> str:
    """A page ends with a whole line where it can."""
    text = text[:PAGE_CHARACTERS]
    if offset + len(text) >= characters:
        state.notes.bookmark = Bookmark(id=output_id, offset=None)
        return text.rstrip() or "There is nothing more."
    text = text[: text.rfind("\n") + 1] or text
    state.notes.bookmark = Bookmark(id=output_id, offset=offset + len(text))
    return f"{text.rstrip()}\n\nSay “next page” for more."


def _arguments(spec: ToolSpec, before: str, after: str) -> Json:
    """A JSON object, or `name=value` and `name value`, or a lone value for a lone argument."""
    if "{" in after:
        try:
            return dict(json.JSONDecoder(parse_constant=str).raw_decode(after, after.index("{"))[0])
        except (ValueError, RecursionError):
            return {}
    fields, arguments = spec.parameters.get("properties", {}), {}
    for name, schema in fields.items():
        given = rf"(?<![\w-]){re.escape(name)}(?:\s?[=:]\s?|\s(?:is\s)?)(?:{_VALUE})"
        if found := re.search(given, after, re.I) or re.search(given, before, re.I):
            arguments[name] = _typed(found, schema)
    required = spec.parameters.get("required", ())
    alone = re.fullmatch(rf"[\s:(]*+(?:(?:for|on|with)\s)?(?:{_VALUE})\s*+", after)
    if alone and len(required) == 1 and not arguments and (value := _typed(alone, {})):
        is_value = value.lower() not in ("please", "do", "now", "tool", "again")
        return {required[0]: _typed(alone, fields.get(required[0], {}))} if is_value else {}
    return arguments


def _typed(found: re.Match[str], schema: Json) -> Any:
    """A value that does not suit its type is sent as it is, and the tool's check says why not."""
    *quoted, loose = found.groups()
    text = loose.rstrip(".?!;)") if loose else next(each for each in quoted if each is not None)
    if schema.get("type") in ("integer", "number", "boolean"):
        with suppress(ValueError, RecursionError):
            return json.loads(text.lower(), parse_constant=str)
    return text
