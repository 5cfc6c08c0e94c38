-- Index scans give the answers of sequential scans, for each kernel and vector path.
\ir ../scripts/lib/index.sql
SELECT * FROM no_plan();
SELECT setseed(0.5) \gset

CREATE TABLE texts AS SELECT id, random_text() AS body FROM generate_series(1, 700) AS id;
INSERT INTO texts VALUES (701, ''), (702, 'aaaaaaaaaaaa'), (703, repeat('ab', 3000));
CREATE TABLE long_queries AS
	SELECT ARRAY[body, right(body, 1500), substr(body, 1950, 120)] AS queries
	FROM texts WHERE id <= 700 ORDER BY length(body) DESC NULLS LAST LIMIT 1;
SELECT cmp_ok(length(queries[1]), '>', 4100, 'one row needs three pieces') FROM long_queries;

CREATE FUNCTION agrees(kernel text, size int) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	result text;
BEGIN
	EXECUTE format('CREATE INDEX tried ON texts USING ssk (body) WITH (kernel = %L)', kernel);
	result := is_empty(format('SELECT disagreements(%L, %L, some_queries(%1$L, %3$s))', 'texts', kernel, size),
		kernel);
	DROP INDEX tried;
	RETURN result;
END
$$;

SELECT agrees(kernel, 4) FROM unnest(ARRAY[
	'auto(clean=words)', 'auto(clean=none)', 'span', 'span(n=2, gap=1, lambda=1)',
	'span(n=4, gap=1, lambda=1e-100)', 'span(n=1..3, gap=1)', 'ngram', 'ngram(n=5, binary=true)', 'word'
]) AS kernel;

CREATE INDEX ON texts USING ssk (body);
SELECT is_empty($$ SELECT disagreements('texts', 'auto', some_queries('texts', 40)) $$, 'auto');
SELECT is_empty($$ SELECT disagreements('texts', 'auto', queries) FROM long_queries $$,
	'auto, with long queries');

SET ssk.vector_path = avx2;
SELECT is_empty($$ SELECT disagreements('texts', 'auto', some_queries('texts', 8)) $$, 'read with AVX2');
SET ssk.vector_path = portable;
SELECT is_empty($$ SELECT disagreements('texts', 'auto', some_queries('texts', 8)) $$,
	'read with the portable path');
REINDEX TABLE texts;
RESET ssk.vector_path;
SELECT is_empty($$ SELECT disagreements('texts', 'auto', some_queries('texts', 8)) $$,
	'built with the portable path');

CREATE FUNCTION same(query text, description text) RETURNS text
RETURN is(forced('indexscan', query), coalesce(forced('seqscan', query), 'some rows'), description);

SELECT same(format('SELECT array_agg(id ORDER BY id) FROM texts WHERE ssk_similar(body, %L, 0.2) '
	'AND ssk_similar(body, %L, 0.2)', left(queries[1], 1200), queries[2]),
	'two conditions that match different pieces of a row') FROM long_queries;
SELECT same(format('SELECT array_agg(d) FROM (SELECT body <~> %L AS d FROM texts '
	'WHERE ssk_similar(body, %L, 0.2) ORDER BY d) AS s', left(queries[1], 1200), queries[2]),
	'a condition and an order that match different pieces') FROM long_queries;
SELECT same(format('SELECT array_agg(d) FROM (SELECT body <~> %L AS d FROM texts '
	'WHERE ssk_similar(body, %1$L, 0.3) ORDER BY d) AS s', q), 'a condition and an order on one text')
FROM random_words(8, 60) AS q;
SELECT same(format('SELECT array_agg((d, e)) FROM (SELECT body <~> %L AS d, body <~> %L AS e FROM texts '
	'ORDER BY d, e) AS s', 'ab', random_words(5, 60)), 'two distances');
SELECT same(format('SELECT array_agg(d) FROM (SELECT %L <~> body AS d FROM texts WHERE id %% 100 = 0 '
	'ORDER BY d LIMIT 6) AS s', random_words(5, 60)), 'the column on the right, and a filter');
SELECT same('SELECT md5(array_agg((a.id, b.id) ORDER BY a.id, b.id)::text) FROM texts AS a '
	'JOIN texts AS b ON ssk_similar(a.body, b.body, 0.5 + a.id / 400.0) WHERE a.id <= 100',
	'the inner side of a join');

-- A subquery hides its value from the planner, like a parameter.
SELECT same(format('SELECT array_agg(d) FROM (SELECT body <~> ssk_query(%L, (SELECT %L::ssk_kernel)) AS d '
	'FROM texts ORDER BY d) AS s', 'aaaaaaa', kernel), 'ordered by the parameter ' || kernel)
FROM unnest(ARRAY['auto', 'lp', 'ngram(n=1, normalized=false)']) AS kernel;
SELECT same(format('SELECT array_agg(id ORDER BY id) FROM texts '
	'WHERE ssk_similar(body, %L, 0.5, (SELECT %L::ssk_kernel))', random_words(5, 60), kernel),
	'filtered by the parameter ' || kernel)
FROM unnest(ARRAY['auto', 'ngram(n=1)']) AS kernel;
SELECT is(forced('indexscan', 'SELECT count(*) FROM (SELECT FROM texts '
	'ORDER BY body <~> (SELECT NULL::text)) AS s'), '703', 'a NULL query orders all rows');
SELECT is(forced('indexscan', 'SELECT count(*) FROM texts '
	'WHERE ssk_similar(body, (SELECT NULL::text), 0.5)'), '0', 'a NULL query matches none');

-- Bounds are tightest, and their rounding matters most, on short texts with few letters.
CREATE TABLE spellings AS WITH RECURSIVE grown (body) AS (
	SELECT '' UNION ALL SELECT body || letter FROM grown, unnest('{a,b,x}'::text[]) AS letter
	WHERE length(body) < 6
) SELECT row_number() OVER ()::int AS id, body FROM grown;
CREATE INDEX ON spellings USING ssk (body);
SELECT is_empty($$ SELECT disagreements('spellings', 'auto',
	'{aba,aaa,aaaaaa,aaaaba,ayyyba,abyyya,ayybya,aybyya,abxabx}') $$, 'every text of up to six letters');

-- Enough rows for several passes, many of them tied.
CREATE TABLE many AS SELECT id, (id % 9000)::text AS body FROM generate_series(1, 20000) AS id;
CREATE INDEX ON many USING ssk (body);
SELECT is_empty($$ SELECT disagreements('many', 'auto', '{1234}') $$, 'all rows of a larger table');

-- Enough rows to learn a bucket map from, and then rows unlike them.
CREATE TABLE learnt AS SELECT id, random_words(7, 300) AS body FROM generate_series(1001, 7000) AS id;
CREATE INDEX learnt_auto ON learnt USING ssk (body);
CREATE INDEX learnt_ngram ON learnt USING ssk (body) WITH (kernel = 'ngram(n=2..3)');
INSERT INTO learnt TABLE texts;
SELECT is_empty($$ SELECT disagreements('learnt', 'auto', some_queries('texts', 6)) $$, 'a learnt bucket map');
SELECT is_empty($$ SELECT disagreements('learnt', 'ngram(n=2..3)', some_queries('learnt', 2)) $$,
	'a learnt bucket map, without byte texts');

SELECT * FROM finish();
