"""The Python examples of docs/approvals.md, which the tests use as a receiver would."""

from tests.support.manual import example

_examples = {}
exec(example("approvals.md", "python", "def verified"), _examples)
exec(example("approvals.md", "python", "def decide"), _examples)
verified, decide = _examples["verified"], _examples["decide"]
