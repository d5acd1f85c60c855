-- The tool calls that ran or are held, for rules that look back. A held call's key is its approval's id.
CREATE TABLE calls (
    id SERIAL_KEY, tenant TEXT NOT NULL, key TEXT NOT NULL, actor TEXT NOT NULL,
    tool TEXT NOT NULL, until DOUBLE PRECISION NOT NULL, body TEXT NOT NULL);
CREATE UNIQUE INDEX calls_by_key ON calls (tenant, key);
CREATE INDEX calls_by_actor ON calls (tenant, actor, until);
CREATE INDEX calls_by_age ON calls (tenant, until);
