ALTER TABLE sessions ADD COLUMN shown TEXT;
ALTER TABLE sessions ADD COLUMN role TEXT NOT NULL DEFAULT 'buyer';
UPDATE sessions SET role = 'seller' WHERE (
    SELECT body FROM steps
    WHERE steps.tenant = sessions.tenant AND session_id = sessions.id AND type = 'request'
    ORDER BY steps.id DESC LIMIT 1
) LIKE '%"role":"seller"%';

-- A question that is still open was asked in the model's words, so a yes to it does not count.
ALTER TABLE sessions DROP COLUMN confirming;
ALTER TABLE sessions ADD COLUMN confirming INTEGER NOT NULL DEFAULT 0;
