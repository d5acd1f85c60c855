-- An order that the shop's own system has not confirmed. `holder` is NULL unless it is being sent.
CREATE TABLE handoffs (
    tenant TEXT NOT NULL, id TEXT NOT NULL, actor TEXT NOT NULL, session_id TEXT NOT NULL,
    at DOUBLE PRECISION NOT NULL, holder TEXT, body TEXT NOT NULL,
    PRIMARY KEY (tenant, id));
