"""The pages, headings, names, routes and tests that the manual refers to exist."""

import re
from importlib.util import find_spec

import pytest

import jeolai_core
from jeolai.api import create_api
from tests.support import ROOT
from tests.support.manual import page

PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "benchmarks/README.md",
    *sorted(ROOT.glob("docs/*.md")),
]


def prose(path):
    return re.sub(r"```.*?```", "", path.read_text(encoding="utf-8"), flags=re.DOTALL)


def found_in_the_manual(pattern):
    found = [each for path in PAGES for each in re.findall(pattern, prose(path))]
    assert found
    return found


def anchors(path):
    """The ids that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.+)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(source, link):
    name, _, anchor = link.partition("#")
    target = source.parent / name if name else source
    return target.exists() and (not anchor or anchor in anchors(target))


def without_parameter_names(path):
    return re.sub(r"{\w+}", "{}", path)


@pytest.mark.parametrize("path", PAGES, ids=lambda path: str(path.relative_to(ROOT)))
def test_links_lead_to_a_file_and_its_heading(path):
    links = re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(path))
    assert [link for link in links if not leads_somewhere(path, link)] == []


def test_the_public_api_is_what_the_manual_lists():
    table = page("extending.md").partition("| Name | Is |")[2].partition("\n\n")[0]
    rows = [row.split("|")[1:3] for row in table.splitlines() if row.startswith("| `")]
    names = {name for first, _ in rows for name in re.findall(r"`(\w+)", first)}
    assert names == set(jeolai_core.__all__)
    methods = re.findall(r"`(\w+)`", dict(rows)[" `JeolAI` "])
    assert methods and all(hasattr(jeolai_core.JeolAI, name) for name in methods)


def test_every_named_route_exists():
    served = {
        (method.upper(), without_parameter_names(path))
        for path, methods in create_api().openapi()["paths"].items()
        for method in methods
    }
    # Prose leaves out a route's last parameter: `POST /checkout`.
    served |= {(method, path.removesuffix("/{}")) for method, path in served}
    named = found_in_the_manual(r"`(GET|POST|PUT|DELETE) (/[^`?]*)")
    assert {(method, without_parameter_names(path)) for method, path in named} <= served


def test_every_named_test_exists():
    source = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("tests/**/test_*.py"))
    names = found_in_the_manual(r"\b(test_\w+)`")
    assert [name for name in names if f"def {name}(" not in source] == []


def test_every_named_source_file_exists():
    paths = found_in_the_manual(r"[` ]((?:jeolai_core|jeolai|tests|benchmarks|training)/[\w/.]*)")
    assert [path for path in paths if not (ROOT / path).exists()] == []
    modules = found_in_the_manual(r"python -m ([\w.]+)")
    assert [module for module in modules if not find_spec(module)] == []
