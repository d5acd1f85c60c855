-- 0 for a catalog that was stored with the prices of one day, and without its sales' dates.
ALTER TABLE catalogs ADD COLUMN has_sale_dates INTEGER NOT NULL DEFAULT 0;
