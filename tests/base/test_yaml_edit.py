"""An edit gives the merged values, and leaves the rest of the text alone."""

import pytest
import yaml

from jeolai_core.base.yaml_edit import edit_yaml
from jeolai_core.base.yaml_file import decoded, merged

FILES = {
    "empty": "",
    "only a comment": "# one",
    "block": "# one é🏕\na:   # two\n  b: 1  # three\n  c: 2\n\n# four\nd: 3  # five",
    "flow": "# one\n{a: {b: 1, c: 2,}, d: 3}  # two\n",
    "empty mapping": "a: {}  # one\n",
    "no values": "a:\n  b:\n  c:   # one\nd:",
    "lists": "a:\n  b:  # one\n  - 1\n  - 2\n  # two\n  c:\n    - {x: 1}\nd: [1,\n  2]\n",
    "folded text": "d: 1\na:\n  b: >-\n    some\n    text\n\n# one\n",
    "aliases": "a: &a\n  b: &b [1]  # one\n  c: *b\nd: *a\ne: {<<: *a}\n",
    "merge key": "d: &d {b: {x: 1, y: 2}}\na:\n  <<: *d  # one\n",
    "indented document": "---\n  a:\n      b: 1  # one\n...\n",
}
CHANGES = [
    {},
    {"a": {"b": "off"}},
    {"a": {"b": [], "c": ["no", "x: y", {"on": 5e-05}]}},
    {"a": {"b": {"x": None}, "new: key": "two\nlines # é"}, "z": {"y": [1]}},
    {"a": 1, "d": "1,5]"},
]


@pytest.mark.parametrize("changes", CHANGES)
@pytest.mark.parametrize("name", FILES)
def test_the_values_are_merged(name, changes):
    edited = edit_yaml(FILES[name], changes)
    assert (yaml.safe_load(edited) or {}) == merged(yaml.safe_load(FILES[name]) or {}, changes)


@pytest.mark.parametrize("name", FILES)
def test_comments_stay(name):
    comments = [line.partition("# ")[2] for line in FILES[name].splitlines() if "# " in line]
    edited = edit_yaml(FILES[name], CHANGES[3])
    assert [comment for comment in comments if f"# {comment}" not in edited] == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_only_the_changed_lines_differ(encoding):
    text = decoded(FILES["block"].replace("\n", "\r\n").encode(encoding))
    assert edit_yaml(text, {"a": {"b": 7, "e": 8}}) == (
        FILES["block"].replace("b: 1", "b: 7").replace("c: 2", "c: 2\n  e: 8")
    )


@pytest.mark.parametrize(
    "text",
    ["m:\n  url: hidden\n  # hidden\na: 1\n", "a: 1\nm: hidden\n# hidden", "{a: 1, m: hidden}"],
)
def test_a_removed_key_goes_with_its_comments(text):
    edited = edit_yaml(text, {"m": {"url": "hidden"}, "z": 2}, removed=["m"])
    assert (yaml.safe_load(edited), "hidden" in edited) == ({"a": 1, "z": 2}, False)
