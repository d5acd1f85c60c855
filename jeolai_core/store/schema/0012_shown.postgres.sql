-- An open cart was last shown when it was last changed.
UPDATE sessions SET shown = (
    SELECT (body::json -> 'result')::text FROM steps
    WHERE steps.tenant = sessions.tenant AND session_id = sessions.id
        AND body LIKE '{"type":"tool","label":"update_cart%"result":{"changed":%'
    ORDER BY steps.id DESC LIMIT 1
) WHERE (tenant, id) IN (SELECT tenant, session_id FROM cart_lines);
