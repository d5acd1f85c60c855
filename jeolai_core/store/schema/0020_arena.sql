-- One row for each person and level of the arena. `standing` is what a leaderboard needs of it.
CREATE TABLE arena (
    tenant TEXT NOT NULL, workshop BIGINT NOT NULL, actor TEXT NOT NULL, level TEXT NOT NULL,
    standing TEXT NOT NULL, body TEXT NOT NULL,
    PRIMARY KEY (tenant, workshop, actor, level));

ALTER TABLE workshops ADD COLUMN open_levels TEXT;
ALTER TABLE workshops ADD COLUMN live_arena INTEGER NOT NULL DEFAULT 0;
ALTER TABLE workshops ADD COLUMN plan TEXT;
ALTER TABLE workshops ADD COLUMN plan_step BIGINT NOT NULL DEFAULT 0;
ALTER TABLE workshops ADD COLUMN plan_started_at DOUBLE PRECISION NOT NULL DEFAULT 0;
ALTER TABLE workshops ADD COLUMN step_started_at DOUBLE PRECISION NOT NULL DEFAULT 0;
