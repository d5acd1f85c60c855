-- A price that was set through the API. `listed` is the catalog file's figure when it was set.
CREATE TABLE live_prices (
    tenant TEXT NOT NULL, sku TEXT NOT NULL, variant TEXT NOT NULL,
    listed TEXT NOT NULL, price TEXT NOT NULL,
    PRIMARY KEY (tenant, sku, variant));

ALTER TABLE tenants ADD COLUMN prices_stamp TEXT NOT NULL DEFAULT '';
ALTER TABLE catalogs DROP COLUMN has_sale_dates;
