"""The Python examples of docs/approvals.md, which the tests use as a receiver would."""

import re

from tests.support import ROOT

PAGE = (ROOT / "docs/approvals.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


_examples = {}
exec("\n".join(blocks("python")), _examples)
verified, decide = _examples["verified"], _examples["decide"]
