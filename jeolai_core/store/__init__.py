"""Repositories: all the SQL there is."""

from contextlib import AbstractContextManager

from jeolai_core.base.clock import Clock
from jeolai_core.base.events import Topic
from jeolai_core.base.records import Step
from jeolai_core.store.approvals import ApprovalRows
from jeolai_core.store.archives import Archives
from jeolai_core.store.arena import ArenaRows
from jeolai_core.store.calls import RecentCalls
from jeolai_core.store.database import WHOLE_TENANT, Database
from jeolai_core.store.erasure import Erasure
from jeolai_core.store.expiring import Attempts, Links, Outputs, Receipts
from jeolai_core.store.fact_copies import FactCopies
from jeolai_core.store.feed import Feed
from jeolai_core.store.goods import Goods
from jeolai_core.store.handoffs import Handoffs
from jeolai_core.store.ledger import Ledger
from jeolai_core.store.logs import Audit, Trace
from jeolai_core.store.memories import Facts
from jeolai_core.store.outages import Outages
from jeolai_core.store.people import People, Workshops
from jeolai_core.store.person_export import PersonExport
from jeolai_core.store.queues import Queues
from jeolai_core.store.recordings import Recordings
from jeolai_core.store.repository import lock_of
from jeolai_core.store.rule_files import RuleFiles
from jeolai_core.store.sales import Carts, Orders
from jeolai_core.store.sessions import History, Session, Sessions


class Store:
    """One tenant's records."""

    def __init__(self, db: Database, tenant: str, clock: Clock, feed: Feed | None = None) -> None:
        self.db, self.tenant, self.clock = db, tenant, clock
        self.feed = feed or Feed()
        self.workshops = Workshops(db, tenant, clock)
        self.archives = Archives(db, tenant, clock)
        self.arena = ArenaRows(db, tenant, clock)
        self.people = People(db, tenant, clock)
        self.sessions = Sessions(db, tenant, clock)
        self.history = History(db, tenant, clock)
        self.trace = Trace(db, tenant, clock)
        self.audit = Audit(db, tenant, clock)
        self.ledger = Ledger(db, tenant, clock)
        self.outages = Outages(db, tenant, clock)
        self.goods = Goods(db, tenant, clock)
        self.rule_files = RuleFiles(db, tenant, clock)
        self.carts = Carts(db, tenant, clock)
        self.approvals = ApprovalRows(db, tenant, clock)
        self.calls = RecentCalls(db, tenant, clock)
        self.orders = Orders(db, tenant, clock)
        self.handoffs = Handoffs(db, tenant, clock)
        self.facts = Facts(db, tenant, clock)
        self.attempts = Attempts(db, tenant, clock)
        self.links = Links(db, tenant, clock)
        self.queues = Queues(db, tenant, clock)
        self.receipts = Receipts(db, tenant, clock)
        self.recordings = Recordings(db, tenant, clock)
        self.outputs = Outputs(db, tenant, clock)
        self.erasure = Erasure(db, tenant, clock)
        self.fact_copies = FactCopies(db, tenant, clock)
        self.person_export = PersonExport(db, tenant, clock)

    def transaction(self, actor: str | None = None) -> AbstractContextManager[None]:
        """For one person's records, beside other people's. With no actor it excludes them all."""
        return self.db.transaction(lock_of(actor) if actor else WHOLE_TENANT)

    def together(self, actor: str) -> AbstractContextManager[None]:
        """The same, but it joins a transaction that is open, and fails with it."""
        return self.db.together(lock_of(actor))

    def log(self, session: Session, step: Step, topic: Topic = "session") -> Step:
        """Append a step that happened between turns, and tell the session's pages."""
        step = self.trace.append(session, step)
        self.announce(session.id, topic)
        return step

    def announce(self, session_id: str, topic: Topic = "session") -> None:
        """Tell open pages of a change, once the transaction has committed."""
        self.db.after_commit(lambda: self.feed.publish(session_id, topic))

    def announce_to(self, actor: str) -> None:
        for session in self.sessions.of_actor(actor):
            self.announce(session.id)
