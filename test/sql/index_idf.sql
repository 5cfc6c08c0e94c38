-- An index with idf fits its weights when it is built, and serves the kernel that has them.
\ir ../scripts/lib/index.sql
SELECT * FROM no_plan();
SELECT setseed(0.75) \gset

CREATE TABLE texts AS SELECT id, random_text() AS body FROM generate_series(1, 500) AS id;
DELETE FROM texts WHERE id % 10 = 0;
CREATE INDEX weighed ON texts USING ssk (body) WITH (kernel = 'auto(idf=true)');
CREATE INDEX ngrams ON texts USING ssk (body) WITH (kernel = 'ngram(idf=true, clean=words)');
CREATE INDEX plain ON texts USING ssk (body);
CREATE TABLE fitted AS SELECT ssk_idf(body, 'auto') AS kernel FROM texts;
SELECT ok(ssk_index_kernel('weighed') = kernel, 'the weights are those of the live rows') FROM fitted;
SELECT is(ssk_index_kernel('plain'), 'auto', 'an index without idf has a kernel too');

INSERT INTO texts SELECT id, random_text() || ' novel' FROM generate_series(501, 600) AS id;
SELECT ok(ssk_index_kernel('weighed') = kernel, 'new rows leave them alone') FROM fitted;
SELECT is_empty(format('SELECT left(d, 200) FROM disagreements(%L, ssk_index_kernel(%L)::text, some_queries(%1$L, 5)) d', 'texts', index),
				index || ' is exact')
FROM unnest('{ngrams, weighed}'::text[]) index;
SELECT is_empty($$ SELECT left(d, 200) FROM disagreements('texts', ssk_index_kernel('weighed')::text, ARRAY['novle', random_words(2, 60)], true) d $$,
				'and for phrases');

SET enable_seqscan = off;
CREATE FUNCTION plan(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	result text;
BEGIN
	EXECUTE 'EXPLAIN (FORMAT json) ' || query INTO result;
	RETURN result;
END $$;
SELECT matches(plan(query), '"Index Name": "weighed"', query) FROM unnest(ARRAY[
	$$SELECT id FROM texts WHERE ssk_similar(body, 'novel', 0.5, ssk_index_kernel('weighed'))$$,
	$$SELECT id FROM texts ORDER BY body <~> ssk_query('novel', ssk_index_kernel('weighed')) LIMIT 3$$,
	$$SELECT id FROM texts ORDER BY body <~>> ssk_query('novel', ssk_index_kernel('weighed')) LIMIT 3$$]) query;

CREATE FUNCTION current_kernel() RETURNS ssk_kernel LANGUAGE plpgsql AS $$ BEGIN RETURN ssk_index_kernel('weighed'); END $$;
BEGIN;
SELECT current_kernel() IS NULL AS unused \gset
REINDEX INDEX weighed;
SELECT ok(current_kernel() = ssk_idf(body, 'auto'), 'REINDEX fits them again') FROM texts;
COMMIT;

CREATE UNLOGGED TABLE empty (body text);
CREATE INDEX of_nothing ON empty USING ssk (body) WITH (kernel = 'auto(idf=true)');
INSERT INTO empty VALUES ('one'), ('two');
SELECT is(count(*), 1::bigint, 'an index on an empty table weighs all features alike')
FROM empty WHERE ssk_similar(body, 'onne', ssk_similarity('one', 'onne') - 1e-9, ssk_index_kernel('of_nothing'));

CREATE TABLE parted (id int PRIMARY KEY, body text) PARTITION BY HASH (id);
CREATE INDEX whole ON parted USING ssk (body);
CREATE INDEX by_id ON texts (id);
SELECT throws_ok(format('SELECT ssk_index_kernel(%L)', name), '42809', NULL, name || ' has no kernel')
FROM unnest('{texts, by_id, whole}'::text[]) name;

-- Weights spell out pieces of the texts.
CREATE ROLE idf_reader;
CREATE FUNCTION may_read() RETURNS boolean LANGUAGE plpgsql SET role = idf_reader AS $$
BEGIN
	RETURN ssk_index_kernel('weighed') IS NOT NULL;
EXCEPTION WHEN insufficient_privilege THEN
	RETURN false;
END $$;
GRANT SELECT (id) ON texts TO idf_reader;
SELECT ok(NOT may_read(), 'they need a right to the column');
GRANT SELECT (body) ON texts TO idf_reader;
SELECT ok(may_read(), 'which is enough');
ALTER TABLE texts ENABLE ROW LEVEL SECURITY;
SELECT ok(NOT may_read(), 'unless rows are hidden');
DROP FUNCTION may_read();
DROP OWNED BY idf_reader;
DROP ROLE idf_reader;

SELECT * FROM finish();
