"""Find and mask what must never reach a model, a history, a trace or a memory.

A secret is known by its shape (a card's or an IBAN's check digits, a key's prefix) or by the
words next to it, in English or Vietnamese. The nearest word decides, so in "card declined for
barcode 4006381333931" the barcode passes. Every pattern looks a bounded way back or ahead, which
keeps the time linear.

Not found: a secret spelled out in words, one split over two messages, and a short one that
nothing names, such as "482913" sent alone. "PIN code 560001" is taken for an Indian postcode
unless a card or a bank is mentioned.
"""

from jeolai_core.guard.secrets.kinds import LABELS, Secret
from jeolai_core.guard.secrets.numbers import secret_numbers
from jeolai_core.guard.secrets.words import secret_words

__all__ = ["LABELS", "Secret", "find_secrets", "mask"]


def find_secrets(text: str) -> list[Secret]:
    """The secrets in the text, in order. No two overlap."""
    found = [*secret_words(text), *secret_numbers(text)]
    merged: list[Secret] = []
    for secret in sorted(found, key=lambda each: (each.start, -each.end)):
        if not merged or secret.start >= merged[-1].end:
            merged.append(secret)
        elif secret.end > merged[-1].end:
            merged[-1] = Secret(merged[-1].kind, merged[-1].start, secret.end)
    return merged


def mask(text: str) -> str:
    """The text with each secret replaced by a label such as `[card number]`."""
    parts, done = [], 0
    for secret in find_secrets(text):
        parts += [text[done : secret.start], LABELS[secret.kind]]
        done = secret.end
    return "".join(parts) + text[done:]
