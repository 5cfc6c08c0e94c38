-- Training beyond the memory, and with workers.
\ir lib/support.sql
\i test/data/backend.sql
SELECT * FROM no_plan();
SET max_parallel_workers_per_gather = 0;

-- 7 MB of text, of which two words in nine lean to the label.
CREATE TABLE texts AS
SELECT id, id / 5 % 30 AS label,
	(SELECT string_agg(left(md5((abs(hashint4(id * 99 + i)) % 40 * 30 +
		CASE WHEN i % 9 < 2 THEN id / 5 ELSE abs(hashint4(id + i * 99991)) END % 30)::text), 6), ' ')
	 FROM generate_series(1, 50) i) AS body
FROM generate_series(1, 20000) id;
ANALYZE texts;
CREATE TABLE models (name text, model ssk_model);
CREATE FUNCTION digest_of(text) RETURNS text RETURN (SELECT md5(model::text) FROM models WHERE name = $1);
CREATE FUNCTION agreement(a text, b text) RETURNS numeric
RETURN (SELECT avg((ssk_predict(x.model, body) = ssk_predict(y.model, body))::int) FROM texts, models x, models y
	WHERE id % 5 = 0 AND x.name = a AND y.name = b);
\set rows 'FROM texts WHERE id % 5 > 0'

INSERT INTO models SELECT 'auto', ssk_train(body, label < 15) :rows;
INSERT INTO models SELECT 'squared', ssk_train(body, label < 15, 'ngram(n=4)', '{"loss": "squared"}') :rows;
INSERT INTO models SELECT 'named', ssk_train(body, label < 15, 'ngram(n=4)') :rows;
SET ssk.max_memory = '100MB';
INSERT INTO models SELECT 'squared in 100 MB', ssk_train(body, label < 15, 'ngram(n=4)', '{"loss": "squared"}') :rows;
SET ssk.max_memory = '32MB';
INSERT INTO models SELECT 'auto in 32 MB', ssk_train(body, label < 15) :rows;
INSERT INTO models SELECT 'named in 32 MB', ssk_train(body, label < 15, 'ngram(n=4)') :rows;
INSERT INTO models SELECT 'reversed', ssk_train(body, label < 15, 'ngram(n=4)' ORDER BY id DESC) :rows;

SELECT is(digest_of('squared in 100 MB'), digest_of('squared'), 'a temporary file changes no bit of a model');
SELECT cmp_ok(agreement(name, name || ' in 32 MB'), '>', 0.96, name || ' trains in less memory than its vectors take')
FROM unnest('{auto,named}'::text[]) name;
SELECT is(digest_of('reversed'), digest_of('named in 32 MB'), 'the order of rows does not matter in a file either');
SELECT cmp_ok(avg((ssk_predict(model, body) = label::text)::int), '>', 0.99, 'thirty labels share the room for weights')
FROM (SELECT ssk_train(body, label) :rows) m(model), texts WHERE id % 5 = 0;

SET temp_file_limit = '1MB';
SELECT refuses($$SELECT ssk_train(body, label < 15) FROM texts$$, '53400', 'temp_file_limit');
RESET temp_file_limit;
SELECT is(leftovers(), '', 'no file is left, even after an error');

SET max_parallel_workers_per_gather = 1;
SET parallel_setup_cost = 0;
SET min_parallel_table_scan_size = 0;
CREATE TABLE in_parts AS SELECT ssk_train(body, label < 15, 'ngram(n=4)') AS model :rows;
SELECT is(md5(model::text), digest_of('named in 32 MB'), 'a parallel plan gives the same model') FROM in_parts;

-- With this much memory, vectors go to a file only for workers.
RESET ssk.max_memory;
RESET min_parallel_table_scan_size;
RESET parallel_setup_cost;
CREATE VIEW written AS SELECT temp_files FROM pg_stat_database WHERE datname = current_database();
SELECT pg_stat_force_next_flush() AS flushed \gset
SELECT temp_files AS before FROM written \gset
INSERT INTO models SELECT 'shared', ssk_train(body, label) FROM texts WHERE id <= 5000;
SELECT pg_stat_force_next_flush() AS flushed \gset
SELECT cmp_ok(temp_files, '>', :before::bigint, 'many labels share their vectors with a worker') FROM written;
SET max_parallel_workers_per_gather = 0;
SELECT is(md5(ssk_train(body, label)::text), digest_of('shared'), 'which gives the same model') FROM texts WHERE id <= 5000;
SELECT is(leftovers(), '', 'and leaves nothing');

SELECT * FROM finish();
