-- @options --replica-skip-errors=1032
-- @setup CREATE TABLE keyless (n INT)
-- @source INSERT INTO keyless VALUES (1), (2), (3)
-- @replicas INSERT INTO keyless VALUES (1), (3)
-- @unlike-source
-- @expect SELECT n FROM keyless ORDER BY n => 11; 13
UPDATE keyless SET n = n + 10;
