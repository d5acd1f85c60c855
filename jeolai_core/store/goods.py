"""The catalog as the database has it, and today's stock and prices."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from pydantic import TypeAdapter

from jeolai_core.base.product import Catalog, Line, LivePrices, Product, Variant
from jeolai_core.base.records import CartItem, Order
from jeolai_core.store.repository import Repository

_PRODUCT = TypeAdapter(Product)
_DIFFERS = "COALESCE(units, -1) <> COALESCE(listed, -1)"
"""Of a row of stock: today's count is not the file's."""


@dataclass(frozen=True, slots=True)
class CatalogSource:
    file_hash: str
    """The hash of the configured file when it was last applied. An upload leaves it as it is."""
    name: str


class Goods(Repository):
    def source(self) -> CatalogSource | None:
        rows = self.select("SELECT * FROM catalogs WHERE tenant = ?")
        return CatalogSource(rows[0]["file_hash"], rows[0]["source"]) if rows else None

    def catalog(self) -> Catalog:
        return Catalog(self.bodies(Product, "products", "retired = 0 ORDER BY position"))

    def apply(self, catalog: Catalog, source: CatalogSource) -> None:
        """Store a catalog, by SKU. Stock and prices are reset only where its figure has changed."""
        self.return_rehearsed()
        self._drop_outdated_prices(catalog)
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
        self.insert("catalogs", file_hash=source.file_hash, source=source.name)

    def stocked(self, products: Sequence[Product]) -> list[Product]:
        """The same products, with today's stock in their variants."""
        rows = self.select_in(
            f"SELECT sku, variant, units FROM stock WHERE tenant = ? AND sku IN ({{}})"
            f" AND {_DIFFERS}",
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

    def set_stock(self, counts: Iterable[tuple[Product, Variant, int]]) -> None:
        self.return_rehearsed()
        self.db.write_many(
            "UPDATE stock SET units = ? WHERE tenant = ? AND sku = ? AND variant = ?",
            ((units, self.tenant, product.sku, v.stock_key) for product, v, units in counts),
        )

    def live_prices(self) -> LivePrices:
        prices: dict[str, dict[str, Decimal]] = {}
        for row in self.select("SELECT sku, variant, price FROM live_prices WHERE tenant = ?"):
            prices.setdefault(row["sku"], {})[row["variant"]] = Decimal(row["price"])
        return prices

    def set_prices(self, prices: Iterable[tuple[Product, Variant, Decimal]]) -> None:
        """The products and variants are those of the stored catalog."""
        self.db.write_many(
            "INSERT INTO live_prices (tenant, sku, variant, listed, price) VALUES (?, ?, ?, ?, ?)"
            " ON CONFLICT (tenant, sku, variant) DO UPDATE SET price = excluded.price",
            (
                (self.tenant, product.sku, variant.key, _figure(product, variant), str(price))
                for product, variant, price in prices
            ),
        )

    def take(self, lines: Iterable[Line]) -> Line | None:
        """Subtract their units from the stock, and lock its rows in the order of their keys.

        It stops at a line of which too few are left, and returns that.
        """
        sql = (
            "UPDATE stock SET units = units - ? WHERE tenant = ? AND sku = ? AND variant = ?"
            " AND (units IS NULL OR units >= ?)"
        )
        for line in sorted(lines, key=lambda line: (line.product.sku, line.variant.stock_key)):
            row = self.tenant, line.product.sku, line.variant.stock_key
            if not self.db.write(sql, line.quantity, *row, line.quantity):
                return line
        return None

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
            self.put_back(order.items)
            self.update("orders", {"id": order.id}, returned=True)
        return len(rows)

    def restock(self) -> dict[str, int]:
        """Reset all stock to the file's figures. Returns the units that were there before."""
        sql = f"SELECT sku, variant, units FROM stock WHERE tenant = ? AND {_DIFFERS}"
        before = {
            f"{row['sku']} {row['variant']}".strip(): row["units"] for row in self.select(sql)
        }
        self.return_rehearsed()
        sql = f"UPDATE stock SET units = listed WHERE tenant = ? AND {_DIFFERS}"
        self.db.write(sql, self.tenant)
        return before

    def put_back(self, items: Iterable[CartItem]) -> None:
        """Undo `take`. A count that was within the file's figure stays within it."""
        returns = []
        for item in items:
            (product,) = self.bodies(Product, "products", "sku = ?", item.sku)
            keys = {(each.size, each.option): each.stock_key for each in product.variants}
            if (key := keys.get((item.size, item.option))) is not None:
                returns.append((item.sku, key, item.quantity))
        self.db.write_many(
            "UPDATE stock SET units ="
            " CASE WHEN listed BETWEEN units AND units + ? THEN listed ELSE units + ? END"
            " WHERE tenant = ? AND sku = ? AND variant = ?",
            ((units, units, self.tenant, sku, key) for sku, key, units in sorted(returns)),
        )

    def _drop_outdated_prices(self, catalog: Catalog) -> None:
        rows = self.select("SELECT sku, variant, listed FROM live_prices WHERE tenant = ?")
        products = filter(None, map(catalog.get, {row["sku"] for row in rows}))
        figures = {(p.sku, v.key): _figure(p, v) for p in products for v in p.variants}
        self.db.write_many(
            "DELETE FROM live_prices WHERE tenant = ? AND sku = ? AND variant = ?",
            (
                (self.tenant, row["sku"], row["variant"])
                for row in rows
                if figures.get((row["sku"], row["variant"])) != row["listed"]
            ),
        )


def _figure(product: Product, variant: Variant) -> str:
    """The file's price for it, with any sale, in one spelling."""
    listed = product.list_price(variant)
    sale = (
        listed.sale and f" {listed.sale.price.normalize()} {listed.sale.starts} {listed.sale.ends}"
    )
    return f"{listed.regular.normalize()}{sale or ''}"
