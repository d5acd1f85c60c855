ALTER TABLE tool_approvals ADD COLUMN unknown_since DOUBLE PRECISION;
CREATE INDEX tool_approvals_unknown ON tool_approvals (tenant, unknown_since)
    WHERE unknown_since IS NOT NULL;
