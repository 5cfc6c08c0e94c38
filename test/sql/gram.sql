-- ssk_gram, ssk_gram_rows and ssk_idf, and the query arguments that they share with other functions.
\ir lib/support.sql
SELECT * FROM no_plan();

CREATE TABLE texts AS
SELECT i AS id, random_text(i, i * i % 41, 'abcDé ') AS body FROM generate_series(1, 20) i
UNION ALL VALUES (21, ''), (22, 'ab'), (23, 'AB'), (24, ' ');
CREATE TABLE kernels (kernel ssk_kernel);
INSERT INTO kernels VALUES ('span'), ('lp'), ('ssk'), ('ngram(n=1..3)'), ('word'), ('distinct(n=all)'),
	('lp(n=6, theta=20, normalized=false)'), ('ssk(n=4, clean=none)');

SELECT is(count(*) FILTER (WHERE is_close(k[a.id][b.id], ssk_similarity(a.body, b.body, kernel))), 24 * 24::bigint,
		  'ssk_gram has the values of ' || kernel::text)
FROM (SELECT kernel, ssk_gram(body, kernel ORDER BY id) AS k FROM texts, kernels GROUP BY kernel) g, texts a, texts b
GROUP BY kernel;
SELECT is(ssk_gram(body ORDER BY id), ssk_gram(body, 'span' ORDER BY id), 'its default is span') FROM texts;
SELECT is(array_dims(ssk_gram(body)), '[1:1][1:1]', 'one text gives one cell') FROM texts WHERE id = 5;
SELECT is(ssk_gram(body), NULL, 'no rows give NULL') FROM texts WHERE false;
SELECT results_eq('SELECT array_length(ssk_gram(body) OVER (ORDER BY id), 2) FROM texts',
				  'SELECT generate_series(1, 24)', 'it works over a growing window');
SELECT refuses($$SELECT ssk_gram(body) FROM (VALUES ('confidential'), (NULL)) v(body)$$, '22', 'null.*HINT: \w');
SELECT refuses($$SELECT ssk_gram(body, 'auto') FROM texts$$, '22023', 'auto.*HINT: .*span');
SELECT refuses($$SELECT ssk_gram(body, NULL) FROM texts$$, '22', 'kernel');
SELECT refuses($$SELECT ssk_gram(body, kernel) FROM texts, kernels$$, '22023', 'kernel');

SELECT is(count(*) FILTER (WHERE is_close(k[b.id], ssk_similarity(a.body, b.body, kernel))), 24 * 24::bigint,
		  'square ssk_gram_rows has the values of ' || kernel::text)
FROM kernels, ssk_gram_rows('SELECT id, body FROM texts ORDER BY id', kernel => kernel) r
	JOIN texts a USING (id), texts b
GROUP BY kernel;
SELECT is(count(*) FILTER (WHERE is_close(k[8 - b.id], ssk_similarity(a.body, b.body, kernel)) AND cardinality(k) = 7),
		  24 * 7::bigint, 'rectangular ssk_gram_rows has the values of ' || kernel::text)
FROM kernels, ssk_gram_rows('SELECT id, body FROM texts',
							'SELECT id, body FROM texts WHERE id <= 7 ORDER BY id DESC', kernel) r
	JOIN texts a USING (id), texts b
GROUP BY kernel;
SELECT results_eq($$SELECT * FROM ssk_gram_rows(query => $q$VALUES (7, 'abc'), (8, NULL), (5, 'xyz')$q$)$$,
				  $$VALUES (7::bigint, '{1, 0}'::float8[]), (5, '{0, 1}')$$, 'it skips NULL texts and keeps the order');
SELECT is_empty($$SELECT * FROM ssk_gram_rows('SELECT id, body FROM texts WHERE false')$$, 'no rows give none');
SELECT is(count(*), 24::bigint, 'no columns give empty rows')
FROM ssk_gram_rows('SELECT id, body FROM texts', columns_query => 'SELECT 1, NULL::text') WHERE k = '{}';
SELECT refuses($$SELECT * FROM ssk_gram_rows('SELECT id, body FROM texts', kernel => 'auto')$$, '22023', 'auto');

-- Of three rows, two have the word a, one has b, one has c and none has d.
CREATE TABLE corpus AS SELECT * FROM (VALUES (1, 'a a b'), (2, 'A c'), (3, NULL), (4, 'e')) v(id, body);
CREATE TABLE fitted AS SELECT ssk_idf(body, 'word(normalized=false)') AS kernel FROM corpus;
SELECT close_to(ssk_similarity('a a b d', 'a b b b d', kernel),
				2 * (ln(4 / 3.0) + 1) ^ 2 + 3 * (ln(4 / 2.0) + 1) ^ 2 + (ln(4.0) + 1) ^ 2,
				'ssk_idf weighs by ln((1+N)/(1+df)) + 1 and skips NULL') FROM fitted;
SELECT matches(ssk_idf(body)::text, '^span\(.*idf=true', 'its default is span, and it sets idf') FROM corpus;
SELECT is(ssk_idf(body ORDER BY id), ssk_idf(body ORDER BY id DESC), 'the order of rows does not matter') FROM texts;
SELECT is(ssk_idf(body, (TABLE fitted)), ssk_idf(body, 'word(normalized=false)'), 'a fitted kernel is fitted anew')
FROM texts;
SELECT close_to((ssk_gram(body, 'word(idf=true, normalized=false)' ORDER BY id))[1][2], 2 * (ln(4 / 3.0) + 1) ^ 2,
				'ssk_gram takes the weights from its own rows') FROM corpus WHERE body IS NOT NULL;
SELECT close_to(k[1], 2 * (ln(4 / 3.0) + 1) ^ 2, 'a rectangular matrix takes them from its columns')
FROM ssk_gram_rows($$SELECT 1, 'a'$$, 'SELECT * FROM corpus ORDER BY id', 'word(idf=true, normalized=false)');
SELECT close_to((ssk_gram('d', kernel))[1][1], (ln(4.0) + 1) ^ 2, 'a fitted kernel keeps its own') FROM fitted;
SELECT refuses(format('SELECT ssk_idf(body, %L) FROM texts', kernel), '22023|54000', 'HINT: \w')
FROM unnest('{lp, ssk, distinct, "span(n=10, gap=10)"}'::text[]) kernel;

CREATE TABLE many AS SELECT random_text(i, 20, 'abcdefgh') AS body FROM generate_series(1, 3000) i;
CREATE TABLE serial_fit AS SELECT ssk_idf(body) FROM many;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
SET parallel_leader_participation = off;
CREATE TABLE parallel_fit AS SELECT ssk_idf(body) FROM many;
SET max_parallel_workers_per_gather = 0;
SELECT ok((TABLE parallel_fit) = (TABLE serial_fit), 'parallel workers fit the same kernel');

-- Query arguments
CREATE DOMAIN title AS varchar(20);
SELECT is(array_agg(id), '{9007199254740993}', 'a query may end in a semicolon and return domains')
FROM ssk_gram_rows($$WITH w AS (SELECT 9007199254740993, 'abc'::title) TABLE w; $$);
SELECT is(array_agg(id), '{-3}', 'any integer is an id') FROM ssk_gram_rows($$SELECT -3::smallint, 'abc'$$);
SELECT refuses(format('SELECT * FROM ssk_gram_rows(%L)', query), state, pattern) FROM (VALUES
	('', '22023', 'query.*SELECT'),
	('texts', '42601|22023', ''),
	('DELETE FROM texts RETURNING id, body', '22023', 'query.*SELECT'),
	('WITH gone AS (DELETE FROM texts RETURNING id, body) TABLE gone', '22023|0A000', 'SELECT'),
	('SELECT id, body INTO copied FROM texts', '22023', 'query.*SELECT'),
	('SELECT id, body FROM texts; DROP TABLE texts', '22023', 'query.*SELECT'),
	('SHOW ALL', '22023', 'query.*SELECT'),
	('SELECT body FROM texts', '22023|42804', 'query.*\(id, text\)'),
	('SELECT id, body, id, id FROM texts', '22023|42804', 'query.*\(id, text\)'),
	('SELECT id, id FROM texts', '22023|42804', 'query.*integer.*text'),
	($$SELECT 'confidential', body FROM texts$$, '22023|42804', 'query.*integer'),
	('SELECT id, body FROM nowhere', '42P01', 'nowhere'),
	('SELECT 1 / (id - 20), body FROM texts', '22012', '')) v(query, state, pattern);
SELECT refuses($$SELECT * FROM ssk_gram_rows('TABLE texts', 'SELECT 1')$$, '22023|42804', 'columns_query');
SELECT is(count(*), 24::bigint, 'no refused query has changed anything') FROM texts;

SELECT * FROM finish();
