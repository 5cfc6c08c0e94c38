-- Calls on $1 rows or characters, their usual size, and the powers of it that their time and
-- memory may grow with. test/scripts/limits.sh and bench/growth.py run them at ten times that too.
DROP TABLE IF EXISTS sized_calls, sample, pair;

-- Rows come in twos that are near copies.
CREATE TABLE sample AS
SELECT i AS id, lower(encode(sha256((i / 2)::text::bytea), 'base64')) || i AS body, i / 2 % 2 = 0 AS label
FROM generate_series(1, 100000) i;
CREATE INDEX ON sample (id);
CREATE TABLE pair (s text, t text);
ALTER TABLE pair ALTER s SET STORAGE external, ALTER t SET STORAGE external;
INSERT INTO pair
SELECT string_agg(body, '') FILTER (WHERE label), string_agg(body, '') FILTER (WHERE NOT label) FROM sample;
ANALYZE sample;

CREATE TABLE sized_calls (id serial, name text, size int, time_power int, memory_power int, statement text);
INSERT INTO sized_calls (name, size, time_power, memory_power, statement) VALUES
	('One pair, auto', 30000, 1, 1, $$SELECT ssk_similarity(substr(s, 1, $1), substr(t, 1, $1)) FROM pair$$),
	('A phrase', 30000, 1, 1, $$SELECT ssk_phrase_match(substr(s, 1, $1), substr(t, 1, 20)) FROM pair$$),
	('One pair, lp', 30000, 1, 1, $$SELECT ssk_lp_norm(substr(s, 1, $1), substr(t, 1, $1)) FROM pair$$),
	('One pair, ssk', 10000, 1, 1, $$SELECT ssk_norm(substr(s, 1, $1), substr(t, 1, $1)) FROM pair$$),
	('One pair, ssk(n=6)', 1000, 2, 1, $$SELECT ssk(substr(s, 1, $1), substr(t, 1, $1), 6) FROM pair$$),
	('One pair, lp(n=6, theta=20)', 1000, 2, 1, $$SELECT ssk_lp(substr(s, 1, $1), substr(t, 1, $1), 6, theta => 20) FROM pair$$),
	('One pair, distinct(n=all)', 600, 2, 1, $$SELECT ssk_similarity(substr(s, 1, $1), substr(t, 1, $1), 'distinct(n=all)') FROM pair$$),
	('Cleaning combining marks', 30000, 1, 1, $$SELECT length(ssk_clean('a' || repeat(U&'\0301\0323', $1 / 2)))$$),
	('ssk_gram', 200, 2, 2, $$SELECT cardinality(ssk_gram(body)) FROM sample WHERE id <= $1$$),
	('ssk_gram_rows, 100 columns', 500, 1, 1, $$SELECT count(*) FROM ssk_gram_rows('SELECT id, body FROM sample WHERE id <= $1', 'SELECT id, body FROM sample WHERE id <= 100')$$),
	('ssk_idf', 1000, 1, 1, $$SELECT ssk_idf(body) IS NULL FROM sample WHERE id <= $1$$),
	('ssk_pairs', 1500, 2, 1, $$SELECT count(*) FROM ssk_pairs('SELECT id, body FROM sample WHERE id <= $1', 0.8)$$),
	('ssk_join, 100 left rows', 1500, 1, 1, $$SELECT count(*) FROM ssk_join('SELECT id, body FROM sample WHERE id <= 100', 'SELECT id, body FROM sample WHERE id <= $1', top => 1)$$),
	('ssk_cluster, copies', 10000, 1, 1, $$SELECT max(c) FROM (SELECT ssk_cluster('one text', 0.8) OVER () FROM sample WHERE id <= $1) w(c)$$),
	('ssk_dedupe', 3000, 1, 1, $$SELECT count(*) FROM ssk_dedupe('SELECT id, left(body, 9), substr(body, 10, 9), right(body, 9) FROM sample WHERE id <= $1')$$),
	('ssk_link', 1500, 1, 1, $$SELECT count(*) FROM ssk_link('SELECT id, body FROM sample WHERE id <= $1', 'SELECT id, body FROM sample WHERE id <= $1')$$),
	('ssk_train, libsvm', 200, 2, 2, $$SELECT ssk_train(body, label, 'span') IS NULL FROM sample WHERE id <= $1$$),
	('ssk_train, auto', 500, 1, 1, $$SELECT ssk_train(body, label) IS NULL FROM sample WHERE id <= $1$$),
	('ssk_train, liblinear', 500, 1, 1, $$SELECT ssk_train(body, label, 'span', '{"solver": "liblinear"}') IS NULL FROM sample WHERE id <= $1$$),
	('ssk_auc', 10000, 1, 1, $$SELECT ssk_auc(hashint4(id), label) FROM sample WHERE id <= $1$$),
	('Index build', 1500, 1, 1, $$CREATE INDEX built ON sample USING ssk (body) WHERE id <= $1; DROP INDEX built$$);
