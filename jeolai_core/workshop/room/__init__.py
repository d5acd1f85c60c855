"""The whole room. Every method takes its caller first, and is for the instructor only.

The queue of held checkouts is also for reviewers.
"""

from jeolai_core.workshop.room.approvals import ApprovalQueue
from jeolai_core.workshop.room.budgets import Budgets
from jeolai_core.workshop.room.catalog_import import CatalogImport
from jeolai_core.workshop.room.controls import Controls
from jeolai_core.workshop.room.export import Export
from jeolai_core.workshop.room.forecast import Forecasts
from jeolai_core.workshop.room.overview import Overview


class Room(Overview, Budgets, ApprovalQueue, Controls, CatalogImport, Export, Forecasts):
    """`app.room`. Each base class is one job, in a file of its own."""

    def close(self) -> None:
        self.rehearsal.close()


__all__ = ["Room"]
