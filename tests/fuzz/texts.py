"""Text that reaches deep into a rule, because it is made of the words in the rule's own source."""

import ast
import os
import re

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st

from jeolai_core.text.lexicon import word_lists
from tests.support import ROOT

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1"))
SEED = int(os.environ.get("FUZZ_SEED", "0"))
MARKS = [*" \t\n\r.,;:!?-–/\\|'\"()[]{}<>&#@%$€₫+*=_~^×x"]
FIGURES = ["0", "1", "2", "10", "-1", "1.5", "1,299", "1.299,00", "$5", "$129.00", "20%", "1/2"]
FIGURES += ["1e9", "1e999", "nan", "inf", "9" * 30, "9" * 400, "0." + "0" * 40 + "1", "2k", "3x"]
FIGURES += ["²", "½", "٣", "１２", "①", "4111 1111 1111 1111", "2027-01-31", "ORD-7K3M9Q"]
LETTERS = ["a", "A", "é", "İ", "ı", "ſ", "K", "ß", "ﷺ", "\u0301", "\u200b", "\u00a0", "登", "👍"]


def words_of(*patterns):
    """The words and short phrases in the strings of these files of `jeolai_core`."""
    matches = {each: list((ROOT / "jeolai_core").glob(each)) for each in patterns}
    assert all(matches.values()), f"A pattern names no file: {matches}"
    found = set()
    for path in (path for paths in matches.values() for path in paths):
        if path.suffix == ".toml":
            found.update(phrase for each in word_lists(path.stem).values() for phrase in each)
            continue
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in set(nodes) - docstrings:
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                for phrase in re.findall(r"\w[\w' -]*", re.sub(r"\\\w|\?P<\w+>", "|", node.value)):
                    words = phrase.split()
                    found.update([" ".join(words)] if len(words) <= 3 else words)
    return sorted(found)


def texts(words, most=12):
    odd = st.sampled_from(MARKS + FIGURES + LETTERS) | st.characters(codec="utf-8")
    piece = st.tuples(
        st.one_of(st.sampled_from(words), st.sampled_from(FIGURES), odd, st.sampled_from(words)),
        st.sampled_from([" ", " ", " ", " ", "", ", ", ". "]),
    )
    return st.lists(piece.map("".join), min_size=1, max_size=most).map("".join)


def seeded(examples, attempt=0):
    """The same for the same source. FUZZ_ROUNDS multiplies them, and FUZZ_SEED picks others."""
    chosen = settings(
        max_examples=examples * ROUNDS,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    return lambda test: seed(SEED + attempt)(chosen(test))
