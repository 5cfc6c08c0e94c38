-- ssk_estimate. How near its times come is measured by bench/estimate.py.
\ir lib/support.sql
SELECT * FROM no_plan();

-- Every text stands twice, and resembles no other.
CREATE TABLE texts AS
SELECT i AS id, random_text(i / 2, 40, 'abcdefghijklmnopqrst') AS body, i % 4 < 2 AS label
FROM generate_series(0, 2999) i
UNION ALL VALUES (3000, NULL, true);

CREATE TABLE gram AS SELECT * FROM ssk_estimate('gram', 'SELECT id, body FROM texts');
SELECT is(input_rows, 3000::bigint, 'it counts the rows that have a text') FROM gram;
SELECT is(pairs, 3000 * 3001 / 2::bigint, 'a matrix has a value for each pair') FROM gram;
SELECT ok(bytes BETWEEN 3000 * 3000 * 8 AND 3 * 3000 * 3000 * 8, 'and takes little more than its cells') FROM gram;

SELECT ok(pairs BETWEEN 750 AND 3000, 'a join finds about the 1500 pairs that there are')
FROM ssk_estimate('pairs', 'SELECT id, body FROM texts', threshold => 0.8);

SELECT ok(input_rows = 3000 AND pairs IS NULL AND bytes > 3000 * 40, 'training has no pairs')
FROM ssk_estimate('train', 'SELECT body, label FROM texts');

SELECT ok(input_rows = rows AND seconds > 0 AND seconds < 'infinity' AND bytes > 0,
		  format('%s with %s has a cost for %s rows', task, kernel, rows))
FROM unnest('{span, lp, "ssk(n=4)", "distinct(n=all)", "word(idf=true)"}'::text[]) kernel,
	unnest('{1, 300}'::int[]) rows,
	(VALUES ('gram', 'id, body', NULL), ('pairs', 'id, body', 0.7), ('train', 'body, label', NULL))
		t(task, columns, threshold),
	ssk_estimate(task, format('SELECT %s FROM texts WHERE id < %s', columns, rows), kernel, threshold);

SELECT cmp_ok(bytes, '<', 100e6::bigint, 'copies of a few texts need no large matrix')
FROM ssk_estimate('train', 'SELECT md5((i % 500)::text), i % 2 FROM generate_series(1, 50000) i', 'lp');

SELECT results_eq($$SELECT input_rows, bytes, pairs FROM ssk_estimate('gram', 'SELECT id, body FROM texts WHERE false')$$,
				  'VALUES (0::bigint, 0::bigint, 0::bigint)', 'no rows cost nothing');

SELECT refuses($$SELECT ssk_estimate('sort', 'SELECT id, body FROM texts')$$, '22023', 'task.*sort.*HINT: .*gram');
SELECT refuses($$SELECT ssk_estimate('pairs', 'SELECT id, body FROM texts')$$, '22023', 'threshold');
SELECT refuses($$SELECT ssk_estimate('pairs', 'SELECT id, body FROM texts', threshold => 2)$$, '22023', 'threshold.*2');
SELECT refuses($$SELECT ssk_estimate('gram', 'SELECT id, body FROM texts', threshold => 0.5)$$, '22023', 'threshold');
SELECT refuses($$SELECT ssk_estimate('gram', 'SELECT id, body FROM texts', 'auto')$$, '22023', 'auto');
SELECT refuses($$SELECT ssk_estimate('train', 'SELECT id, body FROM texts')$$, '22023', 'column 1.*text');
SELECT refuses($$SELECT ssk_estimate('gram', NULL)$$, '22023', 'query');

SELECT * FROM finish();
