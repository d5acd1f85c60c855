"""The catalog as the database has it, and today's stock."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from jeolai_core.base.product import Catalog, Line, Product
from jeolai_core.base.records import CartItem, Order
from jeolai_core.store.repository import Repository

_PRODUCT = TypeAdapter(Product)


@dataclass(frozen=True, slots=True)
class CatalogSource:
    file_hash: str
    """The hash of the configured file when it was last applied. An upload leaves it as it is."""
    name: str


class Goods(Repository):
    def source(self) -> CatalogSource | None:
        rows = self.select("SELECT * FROM catalogs WHERE tenant = ?")
        return CatalogSource(rows[0]["file_hash"], rows[0]["source"]) if rows else None

    def has_sale_dates(self) -> bool:
        return bool(self.select("SELECT 1 FROM catalogs WHERE tenant = ? AND has_sale_dates = 1"))

    def note_sale_dates(self) -> None:
        self.update("catalogs", {}, has_sale_dates=True)

    def catalog(self) -> Catalog:
        return Catalog(self.bodies(Product, "products", "retired = 0 ORDER BY position"))

    def apply(self, catalog: Catalog, source: CatalogSource) -> None:
        """Store a catalog, by SKU. Stock is reset only where the file's own figure has changed."""
        self.return_rehearsed()
        self.update("products", {}, retired=True)
        self.db.write_many(
            "INSERT INTO products (tenant, sku, position, body) VALUES (?, ?, ?, ?)"
            " ON CONFLICT (tenant, sku) DO UPDATE"
            " SET position = excluded.position, body = excluded.body, retired = 0",
            (
                (self.tenant, product.sku, position, _PRODUCT.dump_json(product).decode())
                for position, product in enumerate(catalog)
            ),
        )
        self.db.write_many(
            "INSERT INTO stock (tenant, sku, variant, listed, units) VALUES (?, ?, ?, ?, ?)"
            " ON CONFLICT (tenant, sku, variant) DO UPDATE"
            " SET listed = excluded.listed, units = excluded.units"
            " WHERE COALESCE(stock.listed, -1) <> COALESCE(excluded.listed, -1)",
            (
                (self.tenant, product.sku, variant.stock_key, variant.stock, variant.stock)
                for product in catalog
                for variant in product.variants
            ),
        )
        self.delete("catalogs")
        self.insert("catalogs", file_hash=source.file_hash, source=source.name, has_sale_dates=1)

    def stocked(self, products: Sequence[Product]) -> list[Product]:
        """The same products, with today's stock in their variants."""
        rows = self.select_in(
            "SELECT sku, variant, units FROM stock"
            " WHERE tenant = ? AND sku IN ({}) AND units <> listed",
            (product.sku for product in products),
        )
        sold = {(row["sku"], row["variant"]): row["units"] for row in rows}
        touched = {sku for sku, _ in sold}

        def with_stock(product: Product) -> Product:
            variants = tuple(
                replace(variant, stock=sold.get((product.sku, variant.stock_key), variant.stock))
                for variant in product.variants
            )
            return replace(product, variants=variants)

        return [with_stock(product) if product.sku in touched else product for product in products]

    def take(self, line: Line) -> bool:
        """Subtract a line's units from the stock. False when too few are left."""
        return bool(
            self.db.write(
                "UPDATE stock SET units = units - ? WHERE tenant = ? AND sku = ? AND variant = ?"
                " AND (units IS NULL OR units >= ?)",
                line.quantity,
                self.tenant,
                line.product.sku,
                line.variant.stock_key,
                line.quantity,
            )
        )

    def return_rehearsed(self, actor: str | None = None) -> int:
        """Put back what one simulated attendee bought, or all of them. Returns how many orders.

        Each order is returned once. Whatever resets or renames stock calls this first, so no
        later return can undo a real sale.
        """
        rows = self.select(
            "SELECT body FROM people JOIN orders USING (tenant, actor) WHERE tenant = ?"
            " AND simulated = 1 AND returned = 0 AND actor = COALESCE(?, actor)",
            actor,
        )
        for row in rows:
            order = Order.model_validate_json(row["body"])
            for item in order.items:
                self._put_back(item)
            self.update("orders", {"id": order.id}, returned=True)
        return len(rows)

    def restock(self) -> dict[str, int]:
        """Reset all stock to the file's figures. Returns the units that were there before."""
        sql = "SELECT sku, variant, units FROM stock WHERE tenant = ? AND units <> listed"
        before = {
            f"{row['sku']} {row['variant']}".strip(): row["units"] for row in self.select(sql)
        }
        self.return_rehearsed()
        sql = "UPDATE stock SET units = listed WHERE tenant = ? AND units <> listed"
        self.db.write(sql, self.tenant)
        return before

    def _put_back(self, item: CartItem) -> None:
        """Undo `take`. Stock never rises above the file's figure."""
        (product,) = self.bodies(Product, "products", "sku = ?", item.sku)
        stock_keys = {(each.size, each.option): each.stock_key for each in product.variants}
        self.db.write(
            "UPDATE stock SET units = CASE WHEN units + ? > listed THEN listed ELSE units + ? END"
            " WHERE tenant = ? AND sku = ? AND variant = ?",
            item.quantity,
            item.quantity,
            self.tenant,
            item.sku,
            stock_keys.get((item.size, item.option)),
        )
