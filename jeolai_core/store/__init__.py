"""Repositories: all the SQL there is."""

from jeolai_core.base.clock import Clock
from jeolai_core.store.archives import Archives
from jeolai_core.store.database import Database
from jeolai_core.store.goods import Goods
from jeolai_core.store.ledger import Ledger
from jeolai_core.store.logs import Audit, Trace
from jeolai_core.store.memories import Facts
from jeolai_core.store.outages import Outages
from jeolai_core.store.passing import Attempts, Links, Receipts
from jeolai_core.store.people import People, Workshops
from jeolai_core.store.replicas import Places
from jeolai_core.store.rulebook import Rulebook
from jeolai_core.store.sales import Approvals, Carts, Orders
from jeolai_core.store.sessions import History, Sessions


class Store:
    """One tenant's records."""

    def __init__(self, db: Database, tenant: str, clock: Clock) -> None:
        self.db, self.tenant = db, tenant
        self.transaction = db.transaction
        self.workshops = Workshops(db, tenant, clock)
        self.archives = Archives(db, tenant, clock)
        self.people = People(db, tenant, clock)
        self.sessions = Sessions(db, tenant, clock)
        self.history = History(db, tenant, clock)
        self.trace = Trace(db, tenant, clock)
        self.audit = Audit(db, tenant, clock)
        self.ledger = Ledger(db, tenant, clock)
        self.outages = Outages(db, tenant, clock)
        self.goods = Goods(db, tenant, clock)
        self.rulebook = Rulebook(db, tenant, clock)
        self.carts = Carts(db, tenant, clock)
        self.approvals = Approvals(db, tenant, clock)
        self.orders = Orders(db, tenant, clock)
        self.facts = Facts(db, tenant, clock)
        self.attempts = Attempts(db, tenant, clock)
        self.links = Links(db, tenant, clock)
        self.places = Places(db, tenant, clock)
        self.receipts = Receipts(db, tenant, clock)
