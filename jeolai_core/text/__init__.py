"""The one reader of a message: `read` gives its tokens, its clauses and its typed spans."""

from jeolai_core.text.clauses import Clause
from jeolai_core.text.reader import Reading, read
from jeolai_core.text.spans import Span
from jeolai_core.text.tokens import Token

__all__ = ["Clause", "Reading", "Span", "Token", "read"]
