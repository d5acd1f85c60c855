CREATE TABLE archived_sessions (
    tenant TEXT NOT NULL, workshop BIGINT NOT NULL, position BIGINT NOT NULL,
    actor TEXT NOT NULL, session_id TEXT NOT NULL, body TEXT NOT NULL,
    PRIMARY KEY (tenant, workshop, position));

ALTER TABLE orders ADD COLUMN returned INTEGER NOT NULL DEFAULT 0;
UPDATE orders SET returned = 1
    WHERE (tenant, actor) IN (SELECT tenant, actor FROM people WHERE simulated = 1 AND removed = 1);
