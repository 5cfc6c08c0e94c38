-- Calls that each run for many seconds, for test/scripts/cancel.sh and bench/cancel.py to cancel.
DROP TABLE IF EXISTS hashes, indexed, huge, slow_model, quick_model, long_calls;

CREATE TABLE hashes AS
SELECT i AS id, md5(i::text) || md5((i / 3)::text) AS body, hashint4(i) % 2 = 0 AS label
FROM generate_series(1, 200000) i;
CREATE TABLE huge AS
SELECT string_agg(body, '') FILTER (WHERE label) AS s, string_agg(body, '') FILTER (WHERE NOT label) AS t FROM hashes;
CREATE TABLE indexed AS SELECT * FROM hashes LIMIT 10000;
CREATE INDEX ON indexed USING ssk (body);
CREATE TABLE quick_model AS SELECT ssk_train(body, label) AS model FROM hashes WHERE id <= 60;
CREATE TABLE slow_model AS SELECT ssk_train(body, label, 'ssk(n=12)') AS model FROM hashes WHERE id <= 60;
ANALYZE indexed;

CREATE TABLE long_calls (id serial, name text, statement text);
INSERT INTO long_calls (name, statement) VALUES
	('One pair, ssk', $$SELECT ssk(left(s, 200000), left(t, 200000), 6) FROM huge$$),
	('One pair, lp', $$SELECT ssk_lp(left(s, 80000), left(t, 80000), 8, theta => 30) FROM huge$$),
	('One pair, span', $$SELECT ssk_similarity(s, t, 'span(n=5, gap=8)') FROM huge$$),
	('One pair, distinct', $$SELECT ssk_similarity(left(s, 100000), left(t, 100000), 'distinct(n=all)') FROM huge$$),
	('Huge pairs, auto', $$SELECT count(ssk_similarity(s || i, t || i)) FROM huge, generate_series(1, 99) i$$),
	('A long phrase', $$SELECT ssk_phrase_similarity(replace(s, 'a', ' '), replace(left(t, 3000), 'a', ' ')) FROM huge$$),
	('A phrase, span', $$SELECT ssk_phrase_similarity(replace(s, 'a', ' '), left(t, 60), 'span') FROM huge$$),
	('Cleaning', $$SELECT count(ssk_clean(repeat(U&'\1EA4\0323', 3000000 + i))) FROM generate_series(1, 99) i$$),
	('ssk_explain', $$SELECT count(*) FROM huge, ssk_explain(s, t, 'span(n=5, gap=6)', NULL)$$),
	('ssk_gram', $$SELECT cardinality(ssk_gram(body, 'ssk(n=8)')) FROM hashes WHERE id <= 6000$$),
	('ssk_gram_rows', $$SELECT count(*) FROM ssk_gram_rows('SELECT id, body FROM hashes', 'SELECT id, body FROM hashes LIMIT 500')$$),
	('ssk_idf', $$SELECT ssk_idf(body, 'span(n=5, gap=8)') IS NULL FROM hashes$$),
	('ssk_pairs', $$SELECT count(*) FROM ssk_pairs('SELECT id, body FROM hashes', 0.3)$$),
	('ssk_pairs, with a worker', $$SET LOCAL max_parallel_workers_per_gather = 1;
		SELECT count(*) FROM ssk_pairs('SELECT id, body FROM indexed', 0.3, 'ssk(n=5)')$$),
	('ssk_pairs, from files', $$SET LOCAL ssk.max_memory = '16MB'; SET LOCAL work_mem = '64kB';
		SELECT count(*) FROM ssk_pairs('SELECT id, body FROM hashes', 0.3)$$),
	('ssk_pairs, with recall', $$SELECT count(*) FROM generate_series(1, 99) i, ssk_pairs('SELECT id, body FROM hashes', 0.7 + i / 1e4, recall => 0.99)$$),
	('A plain join', $$SELECT count(*) FROM hashes a JOIN hashes b ON ssk_similar(a.body, b.body, 0.3)$$),
	('ssk_join', $$SELECT count(*) FROM ssk_join('SELECT id, body FROM hashes', 'SELECT id, body FROM indexed', top => 3)$$),
	('ssk_join, one to one', $$SELECT count(*) FROM ssk_join('SELECT id, body FROM hashes', 'SELECT id, reverse(body) FROM indexed', one_to_one => true)$$),
	('ssk_components', $$SELECT count(*) FROM ssk_components('SELECT id, id * i FROM hashes, generate_series(1, 99) i')$$),
	('ssk_dedupe', $$SELECT count(*) FROM generate_series(1, 999) i, ssk_dedupe('SELECT id, left(body, 9), right(body, 9), label FROM indexed', i / 1e3)$$),
	('ssk_link, with a worker', $$SET LOCAL max_parallel_workers_per_gather = 1;
		SELECT count(*) FROM generate_series(1, 99) i, ssk_link('SELECT id, body FROM indexed', 'SELECT id, body FROM indexed', i / 1e2)$$),
	('ssk_train_linker, from files', $$SET LOCAL ssk.max_memory = '48MB';
		SELECT count(ssk_train_linker('SELECT id, body FROM hashes', labels => 'SELECT id, id + 1, label FROM indexed LIMIT ' || i)) FROM generate_series(999, 1099) i$$),
	('ssk_cluster', $$SELECT max(c) FROM (SELECT ssk_cluster(body, 0.3) OVER () FROM hashes) w(c)$$),
	('ssk_redundant', $$SELECT bool_or(r) FROM (SELECT ssk_redundant(body, 0.3, 'lp') OVER () FROM hashes) w(r)$$),
	('ssk_train, libsvm', $$SELECT ssk_train(left(body, 8), label, 'ngram(n=1..2)', '{"cost": 1e6}') IS NULL FROM hashes WHERE id <= 1500$$),
	('ssk_train, liblinear', $$SELECT ssk_train(body, id % 40, 'span', '{"cost": 1e4}') IS NULL FROM hashes WHERE id <= 40000$$),
	('ssk_train, auto', $$SELECT ssk_train(body, id % 5) IS NULL FROM hashes$$),
	('ssk_train, from files', $$SET LOCAL ssk.max_memory = '64MB'; SELECT ssk_train(body, label) IS NULL FROM hashes$$),
	('ssk_train, with a worker', $$SET LOCAL max_parallel_workers_per_gather = 1;
		SELECT ssk_train(body, id % 500) IS NULL FROM hashes WHERE id <= 10000$$),
	('ssk_train_tags', $$SELECT ssk_train_tags(ARRAY[body, body], ARRAY[id % 5, id % 7]) IS NULL FROM hashes$$),
	('ssk_update', $$SELECT ssk_update(model, body, label) IS NULL FROM quick_model, hashes$$),
	('ssk_explain_words', $$SELECT count(*) FROM quick_model, huge, generate_series(1, 99) i, ssk_explain_words(model, s, i)$$),
	('ssk_coverage', $$SELECT sum(ssk_coverage(model, s) + i) FROM quick_model, huge, generate_series(1, 9999) i$$),
	('ssk_train_regression', $$SELECT ssk_train_regression(body, id, 'ssk(n=8)') IS NULL FROM hashes WHERE id <= 5000$$),
	('ssk_cross_validate', $$SELECT count(*) FROM ssk_cross_validate('SELECT body, label FROM indexed')$$),
	('ssk_predict', $$SELECT ssk_predict(model, left(s, 100000)) FROM slow_model, huge$$),
	('ssk_auc', $$SELECT count((SELECT ssk_auc(hashint4(id + i * k), label) FROM hashes, generate_series(1, 20) i)) FROM generate_series(1, 99) k$$),
	('ssk_estimate', $$SELECT count(*) FROM generate_series(1, 99) i, ssk_estimate('pairs', 'SELECT id, body FROM hashes', threshold => i / 100.0)$$),
	('Index build', $$CREATE INDEX ON hashes USING ssk (body) WITH (kernel = 'span(n=5, gap=8)')$$),
	('Index scan, phrases', $$SET LOCAL enable_seqscan = off;
		SELECT count(*) FROM hashes h, LATERAL (SELECT FROM indexed i ORDER BY i.body <~>> h.body LIMIT 50) near$$),
	('Index scan', $$SET LOCAL enable_seqscan = off; SET LOCAL ssk.enable_bulk_join = off;
		SELECT count(*) FROM hashes h JOIN indexed i ON ssk_similar(i.body, h.body, 0.2)$$),
	('Index scan, in order', $$SET LOCAL enable_seqscan = off;
		SELECT count(*) FROM hashes h, LATERAL (SELECT FROM indexed i ORDER BY i.body <~> h.body LIMIT 5000) near$$);
