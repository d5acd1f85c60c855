-- For a database in which 0.1.0 ran approval webhooks. DBOS makes its schema itself in any other.
DO $$
BEGIN
    IF NOT EXISTS (SELECT FROM information_schema.tables
            WHERE table_schema = 'dbos' AND table_name = 'application_versions') THEN
        RETURN;
    END IF;
    IF NOT EXISTS (SELECT FROM dbos.application_versions WHERE version_name = 'followup-1') THEN
        RETURN;
    END IF;

    -- The workflow has other steps now, so unfinished ones start again from the first.
    -- They skip the events that the audit has as delivered.
    WITH restarted AS (
        UPDATE dbos.workflow_status
        SET status = 'ENQUEUED', owner_xid = NULL, application_version = 'followup-2'
        WHERE application_version = 'followup-1' AND status IN ('PENDING', 'ENQUEUED')
        RETURNING workflow_uuid)
    DELETE FROM dbos.operation_outputs WHERE workflow_uuid IN (SELECT * FROM restarted);

    -- This trigger wakes a workflow when it gets a message. DBOS installs it only in a new schema,
    -- and 0.1.0 had it switched off.
    CREATE OR REPLACE FUNCTION dbos.notifications_function() RETURNS TRIGGER
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $notify$
    BEGIN
        PERFORM pg_notify('dbos_notifications_channel', NEW.destination_uuid || '::' || NEW.topic);
        RETURN NEW;
    END $notify$;
    DROP TRIGGER IF EXISTS dbos_notifications_trigger ON dbos.notifications;
    CREATE TRIGGER dbos_notifications_trigger AFTER INSERT ON dbos.notifications
        FOR EACH ROW EXECUTE FUNCTION dbos.notifications_function();
END $$
