"""The manual's pages, and the examples in them."""

import re
from textwrap import dedent

from tests.support import ROOT


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def example(name, language, containing=""):
    """The page's one fenced block in that language that contains the text."""
    blocks = re.findall(rf"```{language}\n(.*?) *```", page(name), re.DOTALL)
    (block,) = (each for each in blocks if containing in each)
    return dedent(block)
