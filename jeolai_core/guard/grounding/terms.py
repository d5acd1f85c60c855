"""Do a sentence's discounts, periods, promises and codes have a source?"""

import re
from collections.abc import Sequence
from decimal import Decimal

from jeolai_core.guard.grounding.names import WORDS, Amount
from jeolai_core.guard.grounding.prices import wrong_price
from jeolai_core.guard.grounding.records import (
    CODE,
    WHOLE,
    Records,
    code_key,
    codes_in,
    to_amount,
)
from jeolai_core.guard.grounding.statement import Statement, Talk
from jeolai_core.text import Clause, Span, read
from jeolai_core.text.lexicon import word_groups

TERMS = word_groups("replies", "terms")
PROMISES = word_groups("replies", "promises")
HOURS = {"hour": 1, "day": 24, "week": 7 * 24, "month": 30 * 24, "year": 360 * 24}
_RATES = WORDS["offers"] | WORDS["charges"]
_REDEEMING = WORDS["offers"] | WORDS["redeeming"]
_OWN_ID = re.compile(r"(ORD|APR)[-‐–](?!X+$)")
_PROMO_CODE = re.compile(r"[A-Z]{3,}\d+[A-Z]*")


def wrong_percent(statement: Statement, talk: Talk) -> str | None:
    """A percentage off is a promotion's own, or what a saving comes to."""
    records = statement.records
    for span in statement.spans:
        is_asked = to_amount(span.value) in records.said and talk.asked.has(WORDS["offers"])
        if span.kind != "percent" or not (is_asked or statement.is_near(span, _RATES, 3)):
            continue
        percents = _percents_for(statement, statement.clause_at(span.start)) | records.outside
        if to_amount(span.value) in percents or statement.quotes_shopper(span):
            continue
        if span.value == 100 and not WORDS["reductions"].at(statement.after(span, 2)):
            continue
        costs = {each for item in (*statement.items, *talk.subject) for each in item.prices}
        slack = 1 if span.value % 5 else 0  # a round percentage sounds like a promotion
        pairs = [(off, cost) for off in records.amounts_off for cost in (*costs, *records.totals)]
        if not any(abs(span.value * cost - 100 * off) <= slack * cost for off, cost in pairs):
            return f"No promotion or term gives {span.value}%."
    return None


def _percents_for(statement: Statement, clause: Clause) -> set[Amount]:
    """A promotion counts only if it covers a product that the clause names."""
    records, start, end = statement.records, clause.tokens[0].start, clause.tokens[-1].end
    names = [each for each in statement.mentions if each.is_name and start <= each.start < end]
    items = [item for each in names for item in each.items]
    if not items or any(item.percents is None for item in items):
        return records.percents
    running = {to_amount(each.get("percent_off", 0)) for each in records.now["promotions"]}
    return (records.percents - running).union(*(item.percents or () for item in items))


def wrong_period(statement: Statement, talk: Talk) -> str | None:
    """The time for returns, shipping or a warranty must be one that the records give for it."""
    records = statement.records
    for span in statement.spans:
        if span.kind != "measure" or span.unit not in HOURS or statement.quotes_shopper(span):
            continue
        clause = statement.clause_at(span.start)
        topics = _topics(clause.words) or _topics(statement.words)
        if not topics and not statement.items and len(statement.words) < 12:  # a short answer
            topics = _topics(talk.asked.words)
        is_banks = "returns" in topics and statement.has(WORDS["settling"]) and records.has_outside
        if (
            topics
            and not is_banks
            and not _is_given(span, topics, records, statement is talk.asked)
        ):
            figure = statement.text[span.start : span.end]
            return f"No record gives {figure} for {' or '.join(sorted(topics))}."
    return None


def wrong_agreement(statement: Statement, talk: Talk) -> str | None:
    """A bare yes confirms the shopper's discount, code, period or bid."""
    if not statement.reading.words or WORDS["agreeing"].without(statement.reading.words):
        return None
    bids = [wrong_price] if talk.asked.has(WORDS["haggling"]) else []
    faults = (check(talk.asked, talk) for check in (wrong_percent, wrong_code, wrong_period, *bids))
    return next(filter(None, faults), None)


def wrong_promise(statement: Statement, _: Talk) -> str | None:
    for promise, phrases in PROMISES.items():
        for place in phrases.find(statement.words):
            lines = (read(line).words for _, line in statement.records.lines)
            is_denied = statement.is_denied(statement.tokens[place.start].start)
            if (
                not is_denied
                and "?" not in statement.words
                and not any(map(phrases.found_in, lines))
            ):
                return f"No record promises {promise}."
    return None


def wrong_code(statement: Statement, _: Talk) -> str | None:
    """An id may be the shopper's. A promo code of theirs may only be turned down."""
    records = statement.records
    for found in CODE.finditer(statement.text):
        if code_key(found[0]) in records.codes or not _is_a_code(found, statement):
            continue
        is_theirs = any(code_key(found[0]) in codes_in(each) for each in records.evidence.messages)
        is_offered = statement.has(_REDEEMING) and found[0][0].isalpha()
        if not is_theirs or (is_offered and not statement.is_denied(found.start())):
            return f"No record has the code {found[0]}."
    return None


def _is_a_code(found: re.Match[str], statement: Statement) -> bool:
    code, start = found[0], found.start()
    if any(each.start <= start < each.end and each.kind != "number" for each in statement.spans):
        return False
    if _OWN_ID.match(code) or (_PROMO_CODE.fullmatch(code) and statement.has(_REDEEMING)):
        return not any(code in text for _, text in statement.records.texts if code[:3] != "ORD")
    before = [
        word
        for word in statement.words[: statement.place(start)][-6:]
        if word not in (":", ",", ".")
    ]
    while length := WORDS["id_links"].before(before, len(before)):
        del before[-length:]
    if not any(map(str.isdigit, code)):
        return code.isupper() and len(code) > 4 and "".join(before[-1:]) in WORDS["code_cues"]
    is_cued = WORDS["id_cues"].before(before, len(before)) and not WORDS["not_an_id"].found_in(
        before
    )
    return bool(is_cued) and len(code) > 3 and not re.fullmatch(r"\d{4}-\d\d-\d\d", code)


def _topics(words: Sequence[str]) -> set[str]:
    return {topic for topic, phrases in TERMS.items() if phrases.found_in(words)}


def _is_given(span: Span, topics: set[str], records: Records, is_asked: bool) -> bool:
    """A shopper who asks about any time that the terms allow may be told yes."""
    if span.value * WHOLE in records.outside:
        return True
    said = _hours(span)
    for key, line in records.lines:
        reading = read(line, records.currency)
        hours = [_hours(each) for each in reading.spans if each.unit in HOURS]
        about = _topics(read(key).words) or _topics(reading.words)
        if not hours or (about and not about & topics):
            continue
        low, high = min(hours), max(hours)
        is_between = about == {"shipping"} and low <= said <= high
        is_allowed = is_asked and (said > low if "shipping" in about else said < high)
        if said in hours or is_between or is_allowed:
            return True
    return False


def _hours(span: Span) -> Decimal:
    return span.value * HOURS[span.unit]
