-- Plain joins in bulk, against the nested loop.
\ir lib/support.sql
\ir include/match.psql
CREATE TABLE a AS SELECT *, (id % 2)::text AS half FROM make_rows(90, 60);
CREATE TABLE b AS SELECT id, edit(body, id % 3) AS body, block::bigint, half FROM a WHERE id % 4 > 0 ORDER BY random();
CREATE TABLE parted (LIKE b) PARTITION BY HASH (id);
CREATE TABLE part_0 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE part_1 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO parted TABLE b;
CREATE VIEW barrier WITH (security_barrier) AS SELECT * FROM b WHERE id > 50;
CREATE TABLE fitted AS SELECT ssk_idf(body, 'span') AS kernel FROM a;
ANALYZE;

CREATE FUNCTION plan_of(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	plan json;
BEGIN
	EXECUTE 'EXPLAIN (VERBOSE, FORMAT JSON) ' || query INTO plan;
	RETURN plan;
END $$;

-- Each of these is the first query of a connection, which has yet to load ssk.
\c
SELECT plan_of('SELECT FROM a JOIN b ON ssk_similar(a.body, b.body, 0.8)') AS first \gset
\c
SELECT plan_of('SELECT FROM a JOIN b ON ssk_similarity(a.body, b.body) >= 0.8') AS second \gset
\c
SELECT plan_of('SELECT FROM a JOIN b ON a.body <~> b.body <= 0.2') AS third \gset
SELECT * FROM no_plan();
SELECT matches(plan, 'ssk bulk join', 'a first query joins in bulk') FROM unnest(ARRAY[:'first', :'second', :'third']) plan;

CREATE FUNCTION like_the_loop(query text, in_bulk boolean DEFAULT true) RETURNS SETOF text LANGUAGE plpgsql AS $$
BEGIN
	SET LOCAL ssk.enable_bulk_join = off;
	EXECUTE 'CREATE TEMP TABLE looped AS SELECT q::text FROM (' || query || ') q';
	SET LOCAL ssk.enable_bulk_join = on;
	RETURN NEXT is(plan_of(query) ~ 'ssk bulk join', in_bulk, 'the plan of ' || query);
	RETURN NEXT agrees('SELECT q::text FROM (' || query || ') q', 'TABLE looped', query);
	DROP TABLE looped;
END $$;

SELECT like_the_loop(format(shape, condition))
FROM unnest(ARRAY[
	'SELECT a.id, b.* FROM a JOIN b ON %s',
	'SELECT a.id, b.id, coalesce(b.block, -1) FROM a LEFT JOIN b ON %s',
	'SELECT a.* FROM a WHERE EXISTS (SELECT FROM b WHERE %s)',
	'SELECT a.id FROM a WHERE NOT EXISTS (SELECT FROM b WHERE %s)',
	'SELECT a.id, b.id FROM a JOIN a b ON %s AND a.id < b.id',
	'SELECT a.id FROM a WHERE EXISTS (SELECT FROM a b WHERE %s AND a.id <> b.id)']) shape,
	unnest(ARRAY[
	'ssk_similar(a.body, b.body, 0.7)',
	'ssk_similar(b.body, a.body, 0.6, ''lp'') AND a.block = b.block',
	'ssk_similarity(a.body, b.body, ''word'') > 0.5 AND b.block = a.block AND a.half = b.half',
	'0.3 >= (b.body <~> upper(a.body)) AND length(a.body) >= length(b.body)']) condition;

SELECT like_the_loop(query) FROM unnest(ARRAY[
	$$SELECT a, b FROM a RIGHT JOIN b ON a.body <~> ssk_query(b.body, 'span') < 0.4$$,
	$$SELECT a.id FROM a LEFT JOIN b ON ssk_similar(a.body, b.body, 0.7) WHERE b.block IS NULL$$,
	$$SELECT a.id, b.id FROM a LEFT JOIN b ON ssk_similar(a.body, b.body, 0.7) WHERE a.block IS DISTINCT FROM b.block$$,
	$$SELECT a.id, s.id, one, c.id FROM a LEFT JOIN (SELECT *, 1 AS one, coalesce(body, 'ab') AS filled FROM b) s
		ON ssk_similar(a.body, filled, 0.8) LEFT JOIN parted c ON ssk_similar(filled, c.body, 0.9)$$,
	$$WITH x AS MATERIALIZED (TABLE a) SELECT x.id, y.id FROM x, x y WHERE ssk_similarity(x.body, y.body) >= 0.8$$,
	$$SELECT a.id, v.id FROM a JOIN barrier v ON ssk_similar(a.body, v.body, 0.7)$$,
	$$SELECT a.id, b.id FROM a JOIN b ON ssk_similar(a.body, b.body, 0.7, (TABLE fitted))$$,
	$$SELECT a.id, b.id FROM a JOIN b ON ssk_similar(a.body, b.body, 0.7) ORDER BY 1, 2 LIMIT 50$$,
	$$SELECT a.id, b.id FROM a JOIN b ON ssk_similar(a.body, b.body, 0.7) FOR UPDATE$$,
	$$SELECT t, (SELECT sum(a.id * b.id) FROM a JOIN b ON ssk_similarity(a.body, b.body) >= t)
		FROM unnest('{0.5, 1, 0, 2, NULL, NaN, 0.9}'::float8[]) t$$,
	$$SELECT i, (SELECT sum(a.id * b.id) FROM a JOIN b ON ssk_similar(a.body, b.body, 0.7) WHERE b.id > i)
		FROM generate_series(0, 400, 100) i$$,
	$$SELECT i, (SELECT sum(a.id * b.id) FROM a JOIN b ON ssk_similar(a.body, b.body, 0.7) WHERE a.id > i)
		FROM generate_series(400, 0, -100) i$$,
	$$SELECT k, (SELECT count(*) FROM a JOIN b ON ssk_similarity(a.body, b.body, k) >= 0.5)
		FROM unnest('{span, word + span, word(normalized=false), NULL}'::ssk_kernel[]) k$$]) query;

SELECT like_the_loop(query, false) FROM unnest(ARRAY[
	$$SELECT a.id, b.id FROM a JOIN b ON ssk_similar(a.body, b.body, 0.5 + a.id / 1000.0)$$,
	$$SELECT a.id, b.id FROM a JOIN b ON ssk_similar(a.body || left('', pick(2)), b.body, 0.7)$$,
	$$SELECT a.id, b.id FROM a JOIN b ON ssk_similar(a.body, b.body, 0.7) OR a.id = b.id + 1$$,
	$$SELECT a.id, b.id FROM a JOIN b ON ssk_similarity(a.body, b.body) <= 0.01$$,
	$$SELECT a.id, b.id FROM a JOIN b ON ssk_similar(a.body, b.body, 0.7, 'word + span')$$,
	$$SELECT a.id, b.id FROM a LEFT JOIN b ON a.id = b.id WHERE ssk_similar(a.body, coalesce(b.body, 'a'), 0.7)$$]) query;

-- At the very values that pairs have, rounding decides.
SELECT like_the_loop(format('SELECT a.id, b.id FROM a JOIN b ON %s %s %L', measure, operator, bound))
FROM (SELECT ssk_similarity(a.body, b.body), a.body <~> b.body FROM a JOIN b USING (id)
	  WHERE ssk_similarity(a.body, b.body) BETWEEN 0.6 AND 0.95 ORDER BY id LIMIT 2) p(similarity, distance),
	LATERAL (VALUES ('ssk_similarity(a.body, b.body)', '>=', similarity), ('ssk_similarity(a.body, b.body)', '>', similarity),
		('a.body <~> b.body', '<=', distance), ('a.body <~> b.body', '<', distance)) v(measure, operator, bound);

SET plan_cache_mode = force_generic_plan;
PREPARE counted(float8) AS SELECT count(*) FROM a JOIN b ON ssk_similar(a.body, b.body, $1);
SELECT matches(plan_of('EXECUTE counted(0.7)'), 'ssk bulk join', 'a generic plan joins in bulk');
SELECT results_eq('EXECUTE counted(0.7)', $$SELECT count(*) FROM a, b WHERE (ssk_similar(a.body, b.body, 0.7)) IS TRUE$$, 'with its parameter');
SELECT refuses('EXECUTE counted(2)', '22023', 'threshold');
RESET plan_cache_mode;

CREATE ROLE bulk_reader;
GRANT SELECT ON a, b TO bulk_reader;
ALTER TABLE b ENABLE ROW LEVEL SECURITY;
CREATE POLICY late ON b USING (id > 50);
SET ROLE bulk_reader;
SELECT like_the_loop($$SELECT a.id, b.id FROM a JOIN b ON ssk_similar(a.body, b.body || repeat('', 1 / (b.id > 50)::int), 0.7)$$);
RESET ROLE;
DROP OWNED BY bulk_reader;
DROP ROLE bulk_reader;

CREATE TABLE wide AS SELECT *, repeat(md5(id::text), 50) AS padding FROM make_rows(2000, 30);
ANALYZE wide;
SELECT always_agrees($$SELECT x.id, y.id, y.padding FROM wide x JOIN wide y ON ssk_similar(x.body, y.body, 0.8) AND x.id < y.id$$,
	$$SELECT least(left_id, right_id)::int AS low, id, padding
	  FROM ssk_pairs('SELECT id, body FROM wide', 0.8) JOIN wide ON id = greatest(left_id, right_id)$$, 'wide rows');

-- The index serves the same conditions.
CREATE INDEX ON wide USING ssk (body);
SELECT body AS probe FROM wide WHERE length(body) BETWEEN 30 AND 60 ORDER BY id LIMIT 1 \gset
SELECT ok(plan_of(query) ~ 'wide_body_idx' AND differences(query, replace(query, 'WHERE', 'WHERE true IS NOT DISTINCT FROM (') || ')') = 0,
	'the index serves ' || condition)
FROM unnest(ARRAY['ssk_similarity(body, %L) >= 0.8', '0.7 < ssk_similarity(%L, body)', 'body <~> %L <= 0.2',
	'body <~> ssk_query(%L) < 0.3']) condition, format('SELECT id FROM wide WHERE ' || condition, :'probe') query;
SELECT matches(plan_of($$SELECT FROM a JOIN wide ON ssk_similarity(a.body, wide.body) >= 0.8 WHERE a.id = 3$$), 'wide_body_idx',
	'for one row, the index is cheaper than a bulk join');

SELECT * FROM finish();
