-- The kinds of index and table, options, space and estimates.
\ir ../scripts/lib/index.sql
SELECT * FROM no_plan();
SELECT setseed(0.25) \gset

SELECT ok(amvalidate(oid), 'the operator class is valid') FROM pg_opclass WHERE opcname = 'ssk_text_ops';
CREATE OPERATOR CLASS partial_ops FOR TYPE text USING ssk AS OPERATOR 1 = (text, text);
SELECT ok(NOT amvalidate(oid), 'one with other operators is not') FROM pg_opclass WHERE opcname = 'partial_ops';

CREATE TABLE texts (id int, body text);
CREATE INDEX texts_index ON texts USING ssk (body);
SELECT ok(pg_index_column_has_property('texts_index', 1, 'distance_orderable'), 'it can order');
SELECT is_empty($$ SELECT disagreements('texts', 'auto', '{abc}') $$, 'an empty table');
INSERT INTO texts SELECT id, random_text() FROM generate_series(1, 600) AS id;

CREATE FUNCTION agrees(tab text, description text, kernel text = 'auto') RETURNS text
RETURN is_empty(format('SELECT disagreements(%L, %L, some_queries(%1$L, 3))', tab, kernel), description);

SELECT agrees('texts', 'rows inserted after the build');
REINDEX INDEX CONCURRENTLY texts_index;
SELECT agrees('texts', 'REINDEX CONCURRENTLY');

ALTER INDEX texts_index SET (kernel = 'word');
INSERT INTO texts SELECT id, random_text() FROM generate_series(601, 700) AS id;
SELECT agrees('texts', 'ALTER INDEX leaves the kernel as it was');
REINDEX INDEX texts_index;
SELECT agrees('texts', 'until REINDEX', 'word');
SELECT throws_like($$ SELECT disagreements('texts', 'auto', '{abc}') $$, 'not a indexscan%',
	'after which the old kernel is planned without it');

BEGIN;
CREATE TABLE fresh (LIKE texts);
CREATE INDEX fresh_index ON fresh USING ssk (body);
INSERT INTO fresh VALUES (0, 'caches the kernel');
ALTER INDEX fresh_index SET (kernel = 'ngram');
INSERT INTO fresh VALUES (0, 'caches it again');
TRUNCATE fresh;
INSERT INTO fresh TABLE texts;
SELECT agrees('fresh', 'TRUNCATE rebuilds with the new kernel', 'ngram');
COMMIT;

SELECT throws_ok(format('CREATE INDEX ON texts USING ssk (body) WITH (kernel = %L)', kernel), '22023',
	NULL, 'refuses ' || kernel)
FROM unnest(ARRAY['lp', 'ssk', 'distinct', (SELECT ssk_idf('a')::text), 'ngram(normalized=false)',
	'span(n=12, gap=12)']) AS kernel;
SELECT throws_ok($$ ALTER INDEX texts_index SET (kernel = 'lp') $$, '22023', NULL, 'so does ALTER INDEX');
SELECT throws_ok($$ SELECT forced('indexscan',
	'SELECT count(*) FROM texts WHERE ssk_similar(body, ''a'', 1.5, ''word'')') $$, '22023', NULL,
	'a bad threshold is an error with the index too');

CREATE UNLOGGED TABLE short (id int, body varchar(50) COLLATE "C");
INSERT INTO short SELECT id, left(body, 50) FROM texts;
CREATE INDEX CONCURRENTLY ON short USING ssk (body);
SELECT agrees('short', 'varchar with a collation, unlogged, built concurrently');

CREATE TEMPORARY TABLE passing AS TABLE texts;
CREATE INDEX ON passing USING ssk (reverse(body)) WHERE id % 3 = 0;
INSERT INTO passing SELECT id + 1000, body FROM texts;
CREATE TEMPORARY VIEW reversed AS SELECT id, reverse(body) AS body FROM passing WHERE id % 3 = 0;
SELECT agrees('reversed', 'a partial index on an expression, on a temporary table');
SET enable_seqscan = off;
SELECT is((SELECT count(*) FROM passing WHERE id % 3 = 0), 466::bigint, 'counting does not misuse it');
SELECT is((SELECT count(body) FROM passing WHERE id % 3 = 0),
	(SELECT count(body) FROM passing WHERE mod(id, 3) = 0), 'a scan without conditions returns each row once');
RESET enable_seqscan;

CREATE TABLE parts (LIKE texts) PARTITION BY HASH (id);
CREATE TABLE part_0 PARTITION OF parts FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE INDEX ON parts USING ssk (body) WITH (kernel = 'ngram');
CREATE TABLE part_1 PARTITION OF parts FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO parts TABLE texts;
SELECT agrees('parts', 'partitions', 'ngram');

CREATE TABLE churn WITH (autovacuum_enabled = off) AS
	SELECT id, random_words(8, 500) AS body FROM generate_series(1, 3000) AS id;
CREATE INDEX churn_index ON churn USING ssk (body);
SELECT pg_relation_size('churn_index') AS first_size \gset
DELETE FROM churn WHERE id % 3 > 0;
VACUUM churn;
SELECT is(reltuples, 1000::real, 'vacuum counts the rows left') FROM pg_class WHERE relname = 'churn_index';
INSERT INTO churn SELECT id, random_words(8, 500) FROM generate_series(3001, 4900) AS id;
SELECT is(pg_relation_size('churn_index'), :first_size::bigint, 'and their room is used again');
SELECT agrees('churn', 'by other rows');

CREATE FUNCTION estimate(condition text) RETURNS int LANGUAGE plpgsql AS $$
DECLARE
	plan jsonb;
BEGIN
	EXECUTE 'EXPLAIN (FORMAT json) SELECT FROM churn WHERE ' || condition INTO plan;
	RETURN plan #>> '{0,Plan,Plan Rows}';
END
$$;
UPDATE churn SET body = 'untitled document' WHERE id > 4400;
ANALYZE churn;
SELECT cmp_ok(estimate($$ ssk_similar(body, 'something else', 0.8) $$), '<=', 3, 'a rare text is rare');
SELECT is(estimate($$ ssk_similar('Untitled documents', body, 0.8) $$) / 10, 50, 'a common one is common');
SELECT ok(estimate(format('ssk_similar(body, %L, 0.1)', q))::float8 /
	(SELECT count(*) FROM churn WHERE (ssk_similarity(body, q) >= 0.1) IS TRUE) BETWEEN 0.5 AND 2,
	'a low threshold passes many')
FROM random_words(8, 500) AS q;

CREATE SCHEMA elsewhere;
ALTER EXTENSION ssk SET SCHEMA elsewhere;
SELECT is(forced('indexscan', $$ SELECT count(*) FROM churn
	WHERE elsewhere.ssk_similar(body, 'Untitled documents', 0.8) $$), '500', 'off the search path');
ALTER EXTENSION ssk SET SCHEMA public;

SELECT * FROM finish();
