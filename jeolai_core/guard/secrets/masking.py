"""Find and mask what must never reach a model, a history, a trace or a memory.

A secret is known by its shape (a card's or an IBAN's check digits, a key's prefix) or by the
words next to it, which `text/lists/secrets.toml` lists. The nearest word decides, so in "card
declined for barcode 4006381333931" the barcode passes. Every pattern looks a bounded way back or
ahead, which keeps the time linear.

Not found: a secret spelled out in words, one split over two messages, and a short one that
nothing names, such as "482913" sent alone. "PIN code 560001" is taken for an Indian postcode
unless a card or a bank is mentioned.
"""

import re
from collections.abc import Sequence

from jeolai_core.guard.secrets.kinds import LABELS, Secret
from jeolai_core.guard.secrets.numbers import secret_numbers
from jeolai_core.guard.secrets.plain import plain
from jeolai_core.guard.secrets.words import secret_words

__all__ = ["LABELS", "Secret", "find_secrets", "mask"]

_REST_OF_PASSWORD = re.compile(r"[\u0300-\u052f]\S{0,256}")
"""Greek and Cyrillic words have spaces between them, so letters that touch a password are in it."""


def find_secrets(text: str) -> list[Secret]:
    """The secrets in the text, in order. No two overlap."""
    spelled, places = plain(text)
    found = [
        _as_typed(each, text, places) for each in (*secret_words(spelled), *secret_numbers(spelled))
    ]
    merged: list[Secret] = []
    for secret in sorted(found, key=lambda each: (each.start, -each.end)):
        if not merged or secret.start >= merged[-1].end:
            merged.append(secret)
        elif secret.end > merged[-1].end:
            merged[-1] = Secret(merged[-1].kind, merged[-1].start, secret.end)
    return merged


def _as_typed(secret: Secret, text: str, places: Sequence[int]) -> Secret:
    start, end = places[secret.start], places[secret.end - 1] + 1
    if secret.kind == "password" and (rest := _REST_OF_PASSWORD.match(text, end)):
        end = rest.end()
    return Secret(secret.kind, start, end)


def mask(text: str) -> str:
    """The text with each secret replaced by a label such as `[card number]`."""
    parts, done = [], 0
    for secret in find_secrets(text):
        parts += [text[done : secret.start], LABELS[secret.kind]]
        done = secret.end
    return "".join(parts) + text[done:]
