"""A slider stands at a share of the session cap, and is stored as an amount under the stored cap.

So the transaction that stores another cap also rescales every slider, whoever stores it: a start,
a reload, the lab or the tenant commands. No replica has anything left to do.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from jeolai_core.base.errors import SetupError
from jeolai_core.base.money import Nanos, from_nanos, to_nanos
from jeolai_core.base.spend import Budget
from jeolai_core.policy.schema import read_policy
from jeolai_core.policy.tiers import adjusted_cap, pretended_for, rescaled
from jeolai_core.store import Store
from jeolai_core.store.ledger import session_key
from jeolai_core.store.rule_files import RuleFile


def rescale_sliders(store: Store, who: str, old_policy: RuleFile, new_policy: RuleFile) -> None:
    """Real spend is not rescaled."""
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
        store.ledger.add("pretended", pretended - was.pretended, [key])
        store.sessions.change(session.id, floor=floor)
        before = _in_dollars(budget_cap=was.cap, dollars_spent=was.spent, floor=session.floor)
        after = _in_dollars(budget_cap=cap, dollars_spent=was.real + pretended, floor=floor)
        store.audit.record(who, "spend.set", before, after, session)


def _session_cap(policy: RuleFile) -> Nanos:
    with TemporaryDirectory() as folder:
        path = Path(folder, "policy.yaml")
        path.write_bytes(policy.content)
        return to_nanos(read_policy(path, stored=True).budgets.session)


def _in_dollars(**amounts: Nanos) -> dict[str, float]:
    return {name: from_nanos(amount) for name, amount in amounts.items()}
