"""The spend slider, which makes a session look as if it had spent more than it has."""

from jeolai_core.base.errors import SetupError
from jeolai_core.base.files import File
from jeolai_core.base.money import Nanos, from_nanos, spend_text, to_nanos
from jeolai_core.base.records import BudgetStatus, Step
from jeolai_core.base.spend import Budget
from jeolai_core.policy.budget import record
from jeolai_core.policy.schema import read_policy
from jeolai_core.policy.standing import Budgets, status
from jeolai_core.policy.tiers import adjusted_cap, pretended_for, rescaled
from jeolai_core.store import Store
from jeolai_core.store.ledger import session_key
from jeolai_core.store.sessions import Session


def set_slider(
    store: Store,
    budgets: Budgets,
    session: Session,
    who: str,
    spend: Nanos,
    floor: Nanos,
    supervised: bool,
) -> BudgetStatus:
    """Pretend that the session has spent this much. Real spend is never forgiven."""
    with store.transaction(session.actor):
        decision, slider = budgets.tier(session), max(spend, floor)
        before, budget = status(session, decision), decision.standing.session
        record(store, session, decision, slider=slider)
        pretended = pretended_for(slider, budget)
        store.ledger.add([session_key(session.id)], pretended=pretended - budget.pretended)
        store.sessions.change(session.id, floor=floor, supervised=supervised)
        after = status(store.sessions[session.id], budgets.tier(session))
        store.audit.record(who, "spend.set", before.as_json(), after.as_json(), session)
        step = Step(
            type="slider",
            label=f"Spend set to {int(after.percent_used)}%: {after.tier}",
            name=after.tier,
            result={"dollars_spent": from_nanos(after.spent), "tier": after.tier},
            policy=f"{spend_text(pretended)} is pretended; {spend_text(budget.real)} spent.",
        )
        store.log(session, step, "spend")
        return after


def rescale_sliders(store: Store, who: str, old_policy: File, new_policy: File) -> None:
    """A slider stands at a share of the session cap. Call this in the transaction that changes it.

    Real spend is not rescaled.
    """
    try:
        old_cap, new_cap = _session_cap(old_policy), _session_cap(new_policy)
    except SetupError:
        return  # a damaged policy has no cap to scale from, and must stay replaceable
    if old_cap == new_cap:
        return
    sessions = {session_key(session.id): session for session in store.sessions.in_room()}
    balances = store.ledger.balances(list(sessions))
    for key, session in sessions.items():
        balance = balances[key]
        if not (session.floor or balance.pretended):
            continue
        was_cap, cap = (adjusted_cap(each, balance.raised) for each in (old_cap, new_cap))
        was = Budget("session", was_cap, balance.real, balance.pretended)
        floor = rescaled(session.floor, was.cap, cap)
        slider = rescaled(was.spent, was.cap, cap) if was.pretended else 0
        pretended = pretended_for(max(slider, floor), was)
        store.ledger.add([key], pretended=pretended - was.pretended)
        store.sessions.change(session.id, floor=floor)
        before = _in_dollars(budget_cap=was.cap, dollars_spent=was.spent, floor=session.floor)
        after = _in_dollars(budget_cap=cap, dollars_spent=was.real + pretended, floor=floor)
        store.audit.record(who, "spend.set", before, after, session)


def _session_cap(policy: File) -> Nanos:
    return to_nanos(read_policy(policy).budgets.session)


def _in_dollars(**amounts: Nanos) -> dict[str, float]:
    return {name: from_nanos(amount) for name, amount in amounts.items()}
