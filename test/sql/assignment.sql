-- ssk_join's one_to_one, and ssk_components, against plain SQL.
\ir lib/support.sql
\ir include/match.psql
SELECT * FROM no_plan();

CREATE TABLE texts AS SELECT * FROM make_rows(100, 40);
INSERT INTO texts SELECT 1000 + i, (ARRAY['item 12', 'item 13', 'item 14', 'Item 12'])[pick(4)], 1 FROM generate_series(1, 40) i;
CREATE VIEW lefts AS SELECT * FROM texts WHERE id % 5 < 2 ORDER BY id;
CREATE VIEW rights AS SELECT * FROM texts WHERE id % 5 > 0 ORDER BY id;

CREATE FUNCTION greedy(pairs text) RETURNS TABLE (left_id int, right_id int, similarity float8) LANGUAGE plpgsql AS $$
DECLARE
	lefts int[] = '{}';
	rights int[] = '{}';
BEGIN
	FOR left_id, right_id, similarity IN EXECUTE format('SELECT * FROM (%s) p ORDER BY 3 DESC, 1, 2', pairs) LOOP
		CONTINUE WHEN left_id = ANY (lefts) OR right_id = ANY (rights);
		lefts := lefts || left_id;
		rights := rights || right_id;
		RETURN NEXT;
	END LOOP;
END $$;
CREATE FUNCTION pairs(kernel text, condition text) RETURNS text
RETURN format('SELECT * FROM (SELECT l.id AS l, r.id AS r, ssk_similarity(l.body, r.body, %s) AS s, l.block = r.block AS in_block
	FROM lefts l, rights r OFFSET 0) p WHERE s > 0 AND %s', kernel, condition);

SELECT always_agrees(format($$SELECT * FROM ssk_join('SELECT id, body FROM lefts', 'SELECT id, body FROM rights', %L, one_to_one => true)$$, threshold),
	format('SELECT * FROM greedy(%L)', pairs('''auto''', format('s >= %s', coalesce(threshold, 0)))), format('one to one at %L', threshold))
FROM unnest('{0.8, 0.3, NULL}'::float8[]) threshold;
SELECT agrees($$SELECT * FROM ssk_join('TABLE lefts', 'TABLE rights', one_to_one => true)$$,
	format('SELECT * FROM greedy(%L)', pairs('''auto''', 'in_block')), 'within blocks');
CREATE TABLE fitted AS SELECT ssk_idf(body, 'auto') AS kernel FROM (TABLE lefts UNION ALL TABLE rights) t;
SELECT agrees(format($$SELECT left_id::int, right_id::int, similarity FROM ssk_join_as(NULL::text,
		'SELECT id::text, body FROM lefts', 'SELECT id::text, body FROM rights', kernel => %L, one_to_one => true)$$, kernel),
	format('SELECT * FROM greedy(%L)', pairs(coalesce(plain, quote_literal(kernel)), 'true')), kernel)
FROM (VALUES ('auto(idf=true)', '(TABLE fitted)'), ('word', NULL), ('ngram(normalized=false)', NULL)) v (kernel, plain);
SELECT agrees($$SELECT * FROM ssk_join('SELECT id, body FROM lefts', 'SELECT id, body FROM rights', top => 2, one_to_one => true)$$,
	format('SELECT * FROM greedy(%L)', format('SELECT l, r, s FROM (SELECT *, rank() OVER (PARTITION BY l ORDER BY s DESC, r) FROM (%s) p) p WHERE rank <= 2',
		pairs('''auto''', 'true'))), 'with a top, only among each row''s best');
SELECT agrees($$SELECT left_id, right_id FROM ssk_join('SELECT i, ''same'' FROM generate_series(1, 100000) i',
		'SELECT -i, ''Same'' FROM generate_series(1, 110000) i', 0.5, one_to_one => true)$$,
	'SELECT i, -i FROM generate_series(1, 100000) i', 'copies are paired in order, without listing their pairs');
SELECT is_empty($$SELECT ssk_join('TABLE lefts LIMIT 0', 'TABLE rights', one_to_one => true)$$, 'an empty side');
SELECT refuses($$SELECT ssk_join('TABLE lefts', 'TABLE rights', 0.5, one_to_one => NULL)$$, '22023', 'one_to_one');

CREATE TABLE edges AS SELECT pick(900) - 300 AS a, pick(900) - 300 AS b FROM generate_series(1, 400)
	UNION ALL VALUES (5000, 5000), (5001, NULL), (NULL, 5002), (NULL, NULL);
CREATE TABLE reached AS
WITH RECURSIVE both_ways AS (SELECT a, b FROM edges UNION SELECT b, a FROM edges),
	reach (id, other) AS (SELECT a, a FROM both_ways UNION SELECT id, b FROM reach JOIN both_ways ON a = other)
SELECT id, min(other) AS least, min(other::text) AS least_text FROM reach WHERE id IS NOT NULL GROUP BY id;
SELECT always_agrees($$SELECT * FROM ssk_components('TABLE edges')$$, 'SELECT id, least FROM reached', 'components');
SELECT agrees($$SELECT * FROM ssk_components_as(NULL::text, 'SELECT a::text, b::varchar FROM edges')$$,
	'SELECT id::text, least_text FROM reached', 'of other ids');
SELECT is(count(DISTINCT cluster), 1::bigint, 'ids are equal as their type says')
FROM ssk_components_as(NULL::numeric, 'VALUES (1.0, 2.0), (2.00, 3)');
SET ssk.max_memory = '4MB';
SELECT is(array[count(*), max(cluster)], '{200001, 1}', 'a long chain, from files') FROM ssk_components('SELECT i + 1, i FROM generate_series(200000, 1, -1) i');
SELECT is_empty($$SELECT ssk_components('TABLE edges LIMIT 0')$$, 'no pairs');
SELECT refuses(call, '22023', pattern) FROM (VALUES
	($$SELECT ssk_components('SELECT 1')$$, 'left_id, right_id'),
	($$SELECT ssk_components('SELECT 1, ''a''')$$, 'ssk_components_as'),
	($$SELECT ssk_components_as(NULL::point, 'SELECT point(1, 1), point(1, 2)')$$, 'sorted')) v (call, pattern);

SELECT * FROM finish();
