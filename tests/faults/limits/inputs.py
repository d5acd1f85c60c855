"""Files and outside answers that pass a limit. Each case prepares one, and yields its reading."""

import random
import zipfile
from contextlib import contextmanager

import openpyxl
import pytest
import yaml
from openpyxl.xml.constants import ARC_CONTENT_TYPES, SHARED_STRINGS, SHEET_MAIN_NS

from jeolai.cli.files import guard
from jeolai_core import CLIENT, INSTRUCTOR, Settings, open_app
from jeolai_core.base.files import read_file
from jeolai_core.shop.importers import read_catalog, read_promotions
from tests.faults.limits.capped import Case
from tests.fuzz.subjects import YAML_FILES
from tests.support.scripted import ScriptedModel, calls
from tests.support.shop import FILES, NO_GUARD

GB = 2**30
SHEET, STYLES, TEXTS = "xl/worksheets/sheet1.xml", "xl/styles.xml", "xl/sharedStrings.xml"
BILLION = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 10}]\n" for n in range(1, 10))
CHAIN = "a0: &a0 []\n" + "".join(
    f"a{n}: &a{n} {'[' * 18}*a{n - 1}{']' * 18}\n" for n in range(1, 70)
)


def file(read, content):
    """`content` gives the text, or is the size of a file of zeros that takes no disk."""

    @contextmanager
    def attempt(folder):
        with (path := folder / "file").open("wb") as opened:
            opened.write(content().encode()) if callable(content) else opened.truncate(content)
        yield lambda: read(path)

    return attempt


def policy(content):
    return file(YAML_FILES["policy.yaml"][0], content)


def catalog(content):
    def read(path):
        reading = read_catalog(path)
        return reading.problems or f"description of {len(reading.products[0].description)}"

    return file(read, content)


def judged(path):
    with pytest.MonkeyPatch.context() as patch, path.open("rb") as lines:
        patch.setenv("JEOLAI_EMBEDDING_MODEL", "off")
        patch.chdir(path.parent)
        guard(lines)


def workbook(mark, filler, megabytes, part=SHEET, ballast=0, parts=0):
    """With `filler` before `mark`. Ballast that does not pack keeps the ratio of packing low."""

    @contextmanager
    def attempt(folder):
        book = openpyxl.Workbook()
        book.active.append(["name", "price"])
        book.active.append(["Mug", 9])
        book.save(folder / "sound.xlsx")
        with zipfile.ZipFile(folder / "sound.xlsx") as saved:
            sound = {name: saved.read(name) for name in saved.namelist()}
        sound[TEXTS] = f'<sst xmlns="{SHEET_MAIN_NS}"></sst>'.encode()
        listed = f'<Override PartName="/{TEXTS}" ContentType="{SHARED_STRINGS}"/></Types>'
        sound[ARC_CONTENT_TYPES] = sound[ARC_CONTENT_TYPES].replace(b"</Types>", listed.encode())
        with zipfile.ZipFile(folder / "file.xlsx", "w", zipfile.ZIP_DEFLATED) as packed:
            packed.writestr("ballast", random.Random(0).randbytes(ballast * 2**20))
            for number in range(parts):
                packed.writestr(str(number), "")
            for name in set(sound) - {part}:
                packed.writestr(name, sound[name])
            before, found, after = sound[part].rpartition(mark)
            with packed.open(part, "w") as stream:
                stream.write(before)
                for _ in range(megabytes):
                    stream.write(filler * (2**20 // len(filler)))
                stream.write(found + after)
        yield lambda: read_catalog(folder / "file.xlsx")

    return attempt


@contextmanager
def shop(folder, model=None, policy=None, **settings):
    for name, text in (FILES | {"policy.yaml": yaml.safe_dump(NO_GUARD | (policy or {}))}).items():
        (folder / name).write_text(text)
    with open_app(Settings(home=folder, embedding_model="off", **settings), model=model) as app:
        yield app


@contextmanager
def endless_model(folder):
    from tests.support.openai_server import OpenAIServer
    from tests.support.script import say

    with (
        OpenAIServer([say("Half", drip=b"x" * 2**20)]) as server,
        shop(folder, **server.settings()) as app,
    ):
        yield lambda: app.chat(CLIENT, "hello")


@contextmanager
def long_mcp_answer(folder):
    from tests.support.mcp_peer import Peer

    model = ScriptedModel(calls(("parcels__manifest", {"lines": 400_000})))
    with Peer(json_response=True) as peer:
        tools = {"tools": ["manifest"], "read_only": ["manifest"]}
        servers = {"parcels": {"url": peer.url, "timeout_seconds": 120, **tools}}
        with shop(folder, model, {"mcp": {"servers": servers}}) as app:
            app.outside.check(INSTRUCTOR)
            yield lambda: app.chat(CLIENT, "hello") and model.requests[-1].history[-1].results


def tool_call(name, **arguments):
    @contextmanager
    def attempt(folder):
        model = ScriptedModel(calls((name, arguments)))
        with shop(folder, model) as app:
            yield lambda: app.chat(CLIENT, "hello") and model.requests[-1].history[-1].results

    return attempt


def nested(levels):
    return [nested(levels - 1)] if levels else []


def rows(header, row, count):
    return lambda: f"{header}\n" + "".join(f"{row.format(number)}\n" for number in range(count))


SIZES = "|".join(map(str, range(2000)))
MARKS = "\u0301\u0316"
CASES = {
    "YAML size": Case("larger than 1,000,000 bytes", policy(GB)),
    "YAML nesting": Case("nest", policy(lambda: "[" * 999_999)),
    "YAML nesting: by aliases": Case("more than 20 levels", policy(lambda: CHAIN)),
    "YAML values": Case("than 50,000 values", policy(lambda: "[" + "1," * 499_000 + "]")),
    "YAML values: by aliases": Case("than 50,000 values", policy(lambda: BILLION)),
    "YAML values: unknown keys": Case("unknown key", policy(rows("", "budgets{}: 1", 24_000))),
    "YAML text: by aliases": Case(
        "than 1,000,000 characters",
        policy(lambda: f"shop: {{name: &a {'x' * 800_000}}}\ntools: {{buyer: [{'*a,' * 40_000}]}}"),
    ),
    "YAML number": Case("than 100 characters", policy(lambda: "a: " + "1:" * 499_000 + "1")),
    "Guard file line": Case("line 1: longer than 1,000,000 bytes", file(judged, GB)),
    "Guard file line: nesting": Case("not JSON", file(judged, lambda: "[" * 999_999)),
    "Shop file size": Case("larger than 100 MB", catalog(GB)),
    "Shop file cells": Case("30,000,000 cells", catalog(lambda: "name,price\n" + "," * 31_000_000)),
    "Shop file columns": Case("2,000 columns", catalog(lambda: "name,price\n" + "a," * 5_000_000)),
    "Shop file rows": Case("1,000,000 rows", catalog(rows("name,price", "{},1", 1_000_002)), True),
    "Products": Case("200,000 products", catalog(rows("name,price", "{},1", 200_001)), True),
    "Variants: of one product": Case(
        "2,048 variants", catalog(rows("Item,Price,Size,Color", f"{{}},9,{SIZES},{SIZES}", 20))
    ),
    "Variants: in all": Case(
        "1,000,000 variants", catalog(rows("name,price,sizes", f"{{}},9,{SIZES}", 600)), True
    ),
    "Cell": Case("250,000 characters", catalog(lambda: f"name,price\nMug,{'9' * 10**7}\n")),
    "Cell: name": Case("500 characters", catalog(lambda: f"name,price\n{'a ' * 120_000},1\n")),
    "Cell: accents": Case(
        "description of 100", catalog(lambda: f"name,price,description\nMug,1,{MARKS * 10**6}\n")
    ),
    "Promotions": Case(
        "10,000 promotions",
        file(read_promotions, rows("code,scope,kind,value", "P{},all,percent,5", 10_001)),
    ),
    "Workbook size: packing": Case("unpacks to more than", workbook(b"</row>", b" ", 20)),
    "Workbook size": Case("than 200 MB", workbook(b"</row>", b" ", 201, ballast=3), True),
    "Workbook row": Case("500,000 XML tags", workbook(b"</row>", b"<c/>", 40, ballast=1)),
    "Workbook row: with rows inside": Case(
        "500,000 XML tags", workbook(b"</row>", b"<c/>" * 999 + b"<row></row>", 40, ballast=1)
    ),
    "Workbook row: as texts": Case(
        "500,000 XML tags",
        workbook(b"</sheetData>", b"<si>" + b"<c/>" * 999 + b"</si>", 40, ballast=1),
    ),
    "Workbook row: styles": Case(
        "500,000 XML tags",
        workbook(b"</cellXfs>", b"<row>" + b"<xf/>" * 999 + b"</row>", 40, STYLES, 1),
    ),
    "Workbook texts": Case("3,000,000 rows or texts", workbook(b"</sst>", b"<si/>", 40, TEXTS, 1)),
    "Workbook parts": Case("10,000 parts", workbook(b"</row>", b" ", 0, parts=10_000)),
    "Tenant's file": Case("larger than 20,000,000 bytes", file(read_file, GB)),
    "Model reply": Case("too large", endless_model),
    "MCP answer": Case("over 4 MB", long_mcp_answer),
    "Tool arguments": Case("at most 4000", tool_call("search_products", query="a " * 10_000)),
    "Tool arguments: nesting": Case("JSON object", tool_call("search_products", query=nested(99))),
}
