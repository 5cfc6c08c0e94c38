-- Joins that may miss pairs, against the exact join, which pairs.sql compares with plain SQL.
\ir lib/support.sql
\ir include/match.psql
SELECT * FROM no_plan();
SET max_parallel_workers_per_gather = 0;

-- Phrases with up to three copies, of which some are edited and some equal; and one template.
CREATE TABLE texts AS
WITH originals AS MATERIALIZED (SELECT f, phrase(6 + f % 6) AS body FROM generate_series(1, 16000) f)
SELECT row_number() OVER (ORDER BY random())::int AS id, body, block
FROM (SELECT edit(body, pick(7) - 1), f % 2 FROM originals, generate_series(0, f % 4)
	  UNION ALL SELECT 'connection closed by the remote host, port ' || i, 0 FROM generate_series(1, 150) i
	  UNION ALL VALUES (NULL, 0), ('', 0), ('a', 0), ('A', 0), ('a', NULL)) made (body, block);
CREATE TABLE documents AS
WITH originals AS MATERIALIZED (SELECT f, phrase(150 + f % 2) AS body FROM generate_series(1, 2500) f)
SELECT row_number() OVER ()::int AS id, edit(body, pick(20)) AS body FROM originals, generate_series(0, f % 3);

-- Has some pairs missing, so the exact join cannot have run; none wrong or twice; and enough found.
CREATE FUNCTION finds(call text, recall float8, description text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	counts record;
BEGIN
	EXECUTE format('WITH got AS MATERIALIZED (%s), expected AS MATERIALIZED (%s)
		SELECT (SELECT count(*) FROM got) AS got, (SELECT count(*) FROM expected) AS expected,
			(SELECT count(*) FROM (TABLE got EXCEPT ALL TABLE expected) d) AS wrong',
		format(call, recall), format(call, 1)) INTO counts;
	RETURN ok(counts.wrong = 0 AND counts.got < counts.expected AND counts.got >= recall * counts.expected,
		format('%s: %s of %s, %s wrong', description, counts.got, counts.expected, counts.wrong));
END $$;

SELECT finds(format($$SELECT * FROM ssk_pairs('SELECT id, body FROM %s', %s, %L, recall => %%s)$$, source, threshold, kernel),
	recall, format('%s, %s at %s', source, kernel, threshold))
FROM (VALUES ('texts', 'auto', 0.8, 0.99), ('texts', 'auto', 0.7, 0.5), ('texts', 'auto(idf=true)', 0.85, 0.5),
	('texts', 'span', 0.8, 0.9), ('texts', 'ngram(n=2..4, idf=true)', 0.7, 0.9), ('texts', 'word', 0.7, 0.9),
	('texts', 'word(n=1..2, idf=true)', 0.7, 0.9), ('documents', 'auto', 0.8, 0.8), ('documents', 'ngram(n=5, idf=true)', 0.9, 0.5))
	v(source, kernel, threshold, recall);
SELECT finds($$SELECT * FROM ssk_pairs('SELECT id, body, block FROM texts', 0.8, recall => %s)$$, 0.9, 'blocks');
SELECT finds($$SELECT * FROM ssk_pairs_as(NULL::text, 'SELECT id::text, body FROM texts', 0.8, recall => %s)$$, 0.9, 'other ids');
SELECT finds($$SELECT * FROM ssk_pairs('SELECT id, body FROM texts', 0.8, part => 2, parts => 2, recall => %s)$$, 0.9, 'a part');
\set sides '''SELECT id, body FROM texts WHERE id < 15000'', ''SELECT id, body FROM texts WHERE id >= 12000'''
SELECT finds(format($$SELECT * FROM ssk_join(%L, %L, 0.8, recall => %%s)$$, :sides), 0.9, 'two queries');
SELECT agrees(format($$SELECT * FROM ssk_join(%L, %L, 0.8, 2, recall => 0.9)$$, :sides),
	format($$SELECT left_id, right_id, similarity
		FROM (SELECT *, rank() OVER (PARTITION BY left_id ORDER BY similarity DESC, right_id)
			  FROM ssk_join(%L, %L, 0.8, recall => 0.9)) r WHERE rank <= 2$$, :sides), 'top keeps the best that were found');

\set pairs 'SELECT * FROM ssk_pairs(''SELECT id, body FROM texts ORDER BY id'', 0.8, recall => 0.9)'
CREATE TABLE found AS :pairs;
SET parallel_setup_cost = 0;
SET max_parallel_workers_per_gather = 1;
SET ssk.vector_path = avx2;
SELECT finds($$SELECT * FROM ssk_pairs('SELECT id, body FROM texts', 0.8, recall => %s)$$, 0.9, 'with a worker');
SET max_parallel_workers_per_gather = 0;
SELECT agrees(:'pairs', 'TABLE found', 'AVX2 finds the same pairs');
SET ssk.vector_path = portable;
SELECT agrees(:'pairs', 'TABLE found', 'so does the portable path');
RESET ssk.vector_path;
SET ssk.max_memory = '8MB';
SELECT finds($$SELECT * FROM ssk_pairs('SELECT id, body FROM texts', 0.8, recall => %s)$$, 0.9, 'in less memory than the sketches take');
RESET ssk.max_memory;

CREATE TABLE windows AS
SELECT id, ssk_cluster(body, 0.8) OVER w AS exact, ssk_cluster(body, 0.8, recall => 0.9) OVER w AS cluster,
	ssk_redundant(body, 0.8) OVER w AS is_redundant, ssk_redundant(body, 0.8, recall => 0.9) OVER w AS seems_redundant
FROM texts WINDOW w AS (ORDER BY id);
SELECT is_empty('SELECT FROM windows GROUP BY cluster HAVING count(DISTINCT exact) > 1', 'a cluster lies within an exact one');
SELECT ok(avg((a.cluster = b.cluster)::int) BETWEEN 0.9 AND 0.9999, 'and most pairs share one')
FROM ssk_pairs('SELECT id, body FROM texts', 0.8) JOIN windows a ON a.id = left_id JOIN windows b ON b.id = right_id;
SELECT ok(avg(seems_redundant::int) BETWEEN 0.9 AND 0.9999, 'most redundant rows are marked') FROM windows WHERE is_redundant;

SELECT agrees(format($$SELECT * FROM ssk_pairs('SELECT id, body FROM texts WHERE id <= %s', 0.7, %L, recall => 0.1)$$, size, kernel),
	format($$SELECT * FROM ssk_pairs('SELECT id, body FROM texts WHERE id <= %s', 0.7, %L)$$, size, kernel), description)
FROM (VALUES (1000, 'auto', 'a small join is exact'), (8000, 'lp', 'as is one under a kernel without shingles')) v(size, kernel, description);

SELECT refuses(format($$SELECT ssk_pairs('SELECT 1, ''a''', 0.8, recall => %L)$$, recall), '22023', 'recall')
FROM unnest('{0, -1, 1.01, NaN, NULL}'::float8[]) recall;
SELECT refuses($$SELECT ssk_join('SELECT 1, ''a''', 'SELECT 1, ''a''', top => 1, recall => 0.9)$$, '22023', 'needs a threshold');
SELECT refuses($$SELECT ssk_cluster('a', 0.8, recall => i / 3.0) OVER () FROM generate_series(1, 2) i$$, '22023', 'recall.*same');

SELECT ok(e.pairs BETWEEN n / 2 AND 2 * n AND input_rows = 43154 AND seconds > 0, 'an estimate of two queries has about their pairs')
FROM (VALUES (:sides)) q(a, b), ssk_estimate('join', a, threshold => 0.8, right_query => b, recall => 0.9) e,
	LATERAL (SELECT count(*) FROM ssk_join(a, b, 0.8)) c(n);
SELECT refuses($$SELECT ssk_estimate('join', 'SELECT 1, ''a''', threshold => 0.8)$$, '22023', 'right_query');
SELECT refuses($$SELECT ssk_estimate('gram', 'SELECT 1, ''a''', recall => 0.8)$$, '22023', 'recall');

SELECT * FROM finish();
