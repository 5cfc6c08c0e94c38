-- What ssk.max_memory and ssk.model_cache promise.
\ir lib/support.sql
SELECT * FROM no_plan();
SET max_parallel_workers_per_gather = 0;

CREATE FUNCTION held_kb() RETURNS bigint RETURN (SELECT sum(total_bytes) / 1024 FROM pg_backend_memory_contexts);

-- The error that a query raises under a limit, or NULL.
CREATE FUNCTION error_under(megabytes int, query text) RETURNS text LANGUAGE plpgsql SET ssk.max_memory = '2GB' AS $$
BEGIN
	PERFORM set_config('ssk.max_memory', megabytes || 'MB', true);
	EXECUTE query;
	RETURN NULL;
EXCEPTION WHEN program_limit_exceeded THEN
	RETURN SQLERRM;
END $$;

CREATE TABLE texts AS SELECT i AS id, i % 2 AS label, md5(i::text) || ' ' || md5((-i)::text) AS body FROM generate_series(1, 1500) i;

CREATE TABLE stored AS SELECT ssk_train(body, label, 'span(n=5, gap=1)') AS model, ssk_train(body, label, 'ngram(n=4)') AS tabled,
	ssk_idf(body, 'span(n=5, gap=1)') AS kernel FROM texts;
SELECT is(error_under(1, format('SELECT %s FROM stored', call)), NULL, call || ' works under the least limit')
FROM unnest(ARRAY['model::text::ssk_model', 'kernel::text::ssk_kernel', $$ssk_query('a', kernel)::text::ssk_probe$$,
	$$ssk_predict(model, 'abc123')$$, $$ssk_predict(tabled, 'abc123')$$, $$ssk_similarity('abc123', 'abc124', kernel)$$]) call;

SELECT is(error_under(substring(refusal FROM 'needs about (\d+) MB')::int, query) || '', NULL, 'the stated need is enough: ' || query)
	|| E'\n' || matches(refusal, 'needs about', '  and one was stated')
FROM (SELECT format($$SELECT ssk_train(body, id %% %s, %L, '{"solver": "%s"}') FROM texts$$, labels, kernel, solver)
	  FROM (VALUES (2, 'span', 'liblinear'), (9, 'ngram(n=9..10, idf=true)', 'liblinear'), (2, 'span(n=4)', 'libsvm'),
				   (6, 'lp', 'libsvm')) v(labels, kernel, solver)
	  UNION ALL VALUES ($$SELECT ssk_gram(body, 'span(n=4, idf=true)') FROM texts$$),
		($$SELECT * FROM ssk_cross_validate('SELECT body, label FROM texts', '{span}', folds => 2)$$)) q(query),
	error_under(4, query) refusal;

SET enable_sort = off;
SELECT is(error_under(2, 'SELECT ssk_auc(i, i % 3 = 0) FROM generate_series(1, 600000) i GROUP BY i % 10'), NULL,
	'each group of an aggregate has the limit to itself');
SELECT matches(error_under(2, 'SELECT ssk_auc(i, i % 3 = 0) FROM generate_series(1, 600000) i GROUP BY i < 10'), 'needs',
	'and must keep to it');

-- Hashing visits every memory context for each new group.
SELECT cmp_ok(max(contexts), '<', 500::bigint, 'groups have no memory context of their own')
FROM (SELECT CASE WHEN id / 2 = 7 THEN (SELECT count(*) + 0 * (id / 2) FROM pg_backend_memory_contexts) END,
			 ssk_auc(id, label = 1), ssk_metrics(label, label), ssk_idf(body), ssk_gram(body), ssk_train_one_class(body) FILTER (WHERE id < 3)
	  FROM (SELECT id / 2 * 2 AS id, label, body FROM texts) t GROUP BY id OFFSET 0) g(contexts)
WHERE g::text <> '';
RESET enable_sort;

CREATE TABLE small AS SELECT ssk_train(b, b) AS model FROM unnest('{abc,xyz}'::text[]) b;
CREATE FUNCTION growth_kb(call text) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
	growth bigint;
BEGIN
	EXECUTE format('SELECT max(held) - min(held) FROM (SELECT CASE WHEN i + 0 * n IN (100, 3000) THEN held_kb() END '
		'FROM small, (SELECT generate_series(1, 3000)) g(i), LATERAL (SELECT count(*) FROM %s AS f OFFSET 0) c(n)) s(held)', call) INTO growth;
	RETURN growth;
END $$;
SELECT cmp_ok(growth_kb(call), '<', 200::bigint, 'no growth from row to row: ' || call) FROM unnest(ARRAY[
	$$ssk_scores(model, 'abc' || i)$$, $$ssk_explain_prediction(model, 'abc' || i)$$, 'ssk_features(model, i)',
	$$ssk_explain('abc', 'abc' || i)$$, $$ssk_pairs('VALUES (1, ''a''), (2, ''a'')', 1.0 / i)$$,
	$$ssk_join_as(i, 'SELECT 1, ''a''::text', 'SELECT 1, ''a''::text', top => i)$$,
	$$ssk_gram_rows(format('SELECT %s, ''abc''::text', i))$$, $$ssk_roc(format('SELECT %s, true', i))$$]) call;

CREATE TABLE tenants AS SELECT id % 150, ssk_train(body, id / 150 % 2) AS model FROM texts GROUP BY 1;
SET ssk.model_cache = 0;
SELECT held_kb() AS before \gset
SET ssk.model_cache = '4MB';
SELECT count(ssk_predict(model, 'abc' || i)) AS predictions FROM tenants, generate_series(1, 3) i \gset
SELECT ok(held_kb() - :before BETWEEN 3000 AND 4096 + 200, 'an idle connection keeps what ssk.model_cache allows');
SET ssk.model_cache = '1MB';
SELECT cmp_ok(held_kb() - :before, '<', 1024 + 200::bigint, 'and gives it back when that is lowered');
SELECT ssk_predict(model, 'abc') AS label FROM stored \gset
SELECT cmp_ok(held_kb() - :before, '<', 1024 + 200::bigint, 'a larger model is used, but not kept');
RESET ssk.model_cache;
SELECT ssk_predict(model, 'abc') AS label FROM stored \gset
SELECT ssk_predict(tabled, 'abc') AS label FROM stored \gset
SELECT pg_stat_force_next_flush() AS flushed \gset
BEGIN;
SELECT count(ssk_predict(tabled, 'abc') || ssk_predict(model, 'abc')) FROM stored \gset
SELECT cmp_ok(pg_stat_get_xact_tuples_fetched(reltoastrelid), '<', 10::bigint, 'models used in turn are not read again')
FROM pg_class WHERE oid = 'stored'::regclass;
COMMIT;

CREATE TABLE copies AS SELECT i AS id, 'Ваш заказ отправлен' AS body, repeat('x', 300) AS pad FROM generate_series(1, 100000) i;
CREATE INDEX ON copies USING ssk (body);
SET ssk.max_memory = '2MB';
SET enable_seqscan = off;
SELECT held_kb() AS before \gset
SELECT cmp_ok(held_kb() - :before + 0 * id, '<', 2048::bigint, 'a scan among tied rows keeps to the limit')
FROM (SELECT id FROM copies ORDER BY body <~> 'ваш заказ отправили' LIMIT 1) nearest;

SELECT * FROM finish();
