-- ssk_pairs and ssk_join against plain SQL over ssk_similarity.
\ir include/match.psql
SELECT no_plan();

CREATE TABLE t AS SELECT * FROM make_rows(50, 70);

CREATE FUNCTION best(top int, threshold float8) RETURNS text RETURN format(
	'SELECT a::bigint, b::bigint, similarity FROM (
		SELECT *, row_number() OVER (PARTITION BY a ORDER BY similarity DESC, b) AS place
		FROM scores WHERE a <= 60 AND b > 60 AND similarity >= %L) ranked
	 WHERE place <= %s', threshold, top);

CREATE FUNCTION check_kernel(kernel text) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
	join_call constant text := 'SELECT * FROM ssk_join(''SELECT id, body FROM t WHERE id <= 60'',
		''SELECT id, body FROM t WHERE id > 60 ORDER BY id'', %L, %L, %L)';
	threshold float8;
BEGIN
	PERFORM score_all('t', kernel);
	RETURN NEXT agrees(format(join_call, NULL, 1, kernel), best(1, 0), kernel || ': top 1');
	RETURN NEXT agrees(format(join_call, NULL, 7, kernel), best(7, 0), kernel || ': top 7');
	RETURN NEXT agrees(format(join_call, NULL, 2e9::int, kernel), best(999, 0), kernel || ': all');
	IF kernel LIKE '%normalized=false%' THEN
		RETURN;
	END IF;
	RETURN NEXT agrees(format(join_call, 0.5, 2, kernel), best(2, 0.5), kernel || ': top 2 over 0.5');
	RETURN NEXT agrees(format(join_call, 0.7, NULL, kernel), best(999, 0.7), kernel || ': over 0.7');

	FOR threshold IN
		SELECT unnest('{1, 0.8, 0.4, 1e-300}'::float8[]) UNION
		SELECT unnest(percentile_disc(ARRAY[0.1, 0.5, 0.9]) WITHIN GROUP (ORDER BY similarity))
		FROM scores WHERE similarity BETWEEN 0.3 AND 1
	LOOP
		RETURN NEXT agrees(
			format('SELECT * FROM ssk_pairs(''SELECT id, body FROM t ORDER BY id'', %L, %L)',
				threshold, kernel),
			format('SELECT * FROM scores WHERE similarity >= %L', threshold),
			format('%s: pairs at %s', kernel, threshold));
	END LOOP;
END $$;

SELECT check_kernel(kernel) FROM kernels;
SELECT check_kernel(kind || '(normalized=false' || options || ')')
FROM (VALUES ('span', ', n=2..4'), ('span', ', lambda=1e-30'), ('lp', ''), ('ssk', ', n=4'),
	('ngram', ', idf=true'), ('distinct', ', n=2')) v (kind, options);

-- Enough rows for many tiles and a learnt bucket map; every 60th is checked against all.
CREATE TABLE big AS SELECT * FROM make_rows(2400, 70);
CREATE TABLE probed AS
SELECT a.id AS a, b.id AS b, a.block = b.block AS same_block, ssk_similarity(a.body, b.body) AS similarity
FROM big a, big b WHERE a.id % 60 = 0;
DELETE FROM probed WHERE (similarity > 0.05) IS NOT TRUE AND a NOT IN
	(SELECT a FROM probed GROUP BY a HAVING count(*) FILTER (WHERE similarity > 0.05) < 3);

SELECT always_agrees(
	$$SELECT * FROM ssk_pairs('SELECT id, body FROM big ORDER BY id', 0.55) WHERE left_id % 60 = 0$$,
	'SELECT a, b, similarity FROM probed WHERE a < b AND similarity >= 0.55', 'many pairs');
SELECT always_agrees(
	$$SELECT * FROM ssk_pairs('SELECT id, body, block FROM big ORDER BY id', 0.7)
	  WHERE left_id % 60 = 0$$,
	'SELECT a, b, similarity FROM probed WHERE a < b AND same_block AND similarity >= 0.7', 'blocks');
SELECT always_agrees(
	$$SELECT * FROM ssk_join('SELECT id, body FROM big WHERE id % 60 = 0',
		'SELECT id, body FROM big ORDER BY id', top => 3)$$,
	'SELECT a, b, similarity FROM (
		SELECT *, row_number() OVER (PARTITION BY a ORDER BY similarity DESC, b) AS place
		FROM probed WHERE similarity > 0) ranked WHERE place <= 3', 'best of many');
SELECT always_agrees(
	$$SELECT * FROM ssk_join('SELECT id, body, block::int2 FROM big WHERE id % 60 = 0',
		'SELECT id, body, block::int8 FROM big', 0.3)$$,
	'SELECT a, b, similarity FROM probed WHERE same_block AND similarity >= 0.3', 'blocks in a join');

SELECT score_all('t', 'word(idf=true)');
SELECT always_agrees($$SELECT * FROM ssk_pairs('SELECT id, body FROM t ORDER BY id', 0.3, 'word(idf=true)')$$,
	'SELECT * FROM scores WHERE similarity >= 0.3', 'workers get the fitted weights');
SELECT agrees(
	$$SELECT * FROM ssk_pairs('SELECT id, body FROM t WHERE id < 70 ORDER BY id', 0.3,
		fitted('word(idf=true)', 't'))$$,
	'SELECT * FROM scores WHERE similarity >= 0.3 AND b < 70', 'a fitted kernel keeps its weights');

SELECT agrees(
	$$SELECT least(left_id, right_id), greatest(left_id, right_id), similarity
	  FROM generate_series(1, 3) part,
		ssk_pairs('SELECT id, body, block FROM big ORDER BY md5(id::text || ' || part || ')', 0.7,
			part => part, parts => 3)$$,
	$$SELECT * FROM ssk_pairs('SELECT id, body, block FROM big ORDER BY id', 0.7)$$,
	'parts share the pairs out, whatever the order of the rows');
SELECT ok(min(pairs) > max(pairs) / 2, 'parts are of like size')
FROM generate_series(1, 3) part, LATERAL (
	SELECT count(*) AS pairs FROM ssk_pairs('SELECT id, body FROM big', 0.7, 'auto', part, 3)) counted;

SELECT results_eq($$SELECT left_id, right_id FROM ssk_pairs('VALUES (9, ''abcd''), (2, ''abcd'')', 1)$$,
	'VALUES (9::bigint, 2::bigint)', 'the earlier row is on the left, whatever its id');
SELECT results_eq($$SELECT left_id, right_id FROM ssk_pairs('VALUES (NULL, ''abcd''), (2, ''abcd'')', 1)$$,
	'VALUES (NULL::bigint, 2::bigint)', 'a NULL id is returned');
SELECT is(count(*), 1::bigint, 'blocks are equal as their type has it')
FROM ssk_pairs($$VALUES (1, 'abcd', 1.0), (2, 'abcd', 1.00), (3, 'abcd', 2)$$, 1);
CREATE EXTENSION citext;
SELECT is((SELECT count(*) FROM ssk_pairs(rows, 1, 'span(clean=none)')) + (SELECT count(*) FROM ssk_join(rows, 'SELECT 1, ''abcd''', 1))
		+ (SELECT sum(k[2]) FROM ssk_gram_rows(rows, rows, 'ngram(clean=none)')) + (SELECT input_rows FROM ssk_estimate('gram', rows))
		+ (SELECT count(*) FROM ssk_cross_validate(format('SELECT b, i FROM (%s) r(i, b)', rows), '{span}', folds => 2)),
		(1 + 2 + 2 + 2 + 1)::float8, 'every query may return ' || type)
FROM unnest('{citext, char(9), name}'::text[]) type, format($$VALUES (1, 'abcd'::%1$s), (2, 'abcd '::char(5)::%1$s)$$, type) rows;

SELECT is(count(*), 1::bigint, 'text and varchar blocks meet')
FROM ssk_join($$VALUES (1, 'abcd', 'x'::varchar)$$, $$VALUES (2, 'abcd', 'x'), (3, 'abcd', 'y')$$, 1);
SELECT is_empty($$SELECT * FROM ssk_pairs('SELECT id, body FROM t WHERE false', 0.5)$$, 'no rows');
SELECT is_empty($$SELECT * FROM ssk_join('SELECT id, body FROM t', 'SELECT 1, NULL::text', top => 1)$$,
	'no right rows');
SELECT is_empty($$SELECT * FROM ssk_join('SELECT 1, NULL::text', 'SELECT id, body FROM t', top => 1)$$,
	'no left rows');

SELECT always_agrees(
	$$SELECT * FROM ssk_pairs_as(NULL::text,
		'SELECT repeat(id || '' '', 30), body FROM big ORDER BY id', 0.9)$$,
	$$SELECT repeat(left_id || ' ', 30) l, repeat(right_id || ' ', 30) r, similarity
	  FROM ssk_pairs('SELECT id, body FROM big ORDER BY id', 0.9)$$, 'text ids');
SELECT agrees(
	$$SELECT * FROM ssk_join_as(NULL::uuid, 'SELECT md5(id::text)::uuid, body FROM t',
		'SELECT md5(id::text)::uuid, body FROM t', 0.8)$$,
	'SELECT md5(a.id::text)::uuid, md5(b.id::text)::uuid, ssk_similarity(a.body, b.body)
	 FROM t a, t b WHERE (ssk_similarity(a.body, b.body) >= 0.8) IS TRUE', 'uuid ids');

SET ssk.max_memory = '2MB';
SELECT results_eq(
	$$SELECT count(*), count(DISTINCT left_id), max(right_id)
	  FROM ssk_join('SELECT i, ''same'' FROM generate_series(1, 40000) i',
		'SELECT i, ''same'' FROM generate_series(1, 40000) i', top => 2)$$,
	'VALUES (80000::bigint, 40000::bigint, 2::bigint)', 'copies that fill several tiles');
SELECT agrees(
	$$SELECT * FROM ssk_join('SELECT id, body FROM t', 'SELECT i, ''tea '' || md5(i::text) FROM generate_series(1, 3000) i', top => 1000)$$,
	$$SELECT id::bigint, b.* FROM t, LATERAL (SELECT i::bigint, s FROM generate_series(1, 3000) i,
		ssk_similarity(body, 'tea ' || md5(i::text)) s WHERE s > 0 ORDER BY s DESC, i LIMIT 1000) b$$,
	'a large top, whose matches do not fit at once');
SELECT agrees(
	$$SELECT * FROM ssk_join('SELECT i, md5(i::text) FROM generate_series(1, 150) i',
		'SELECT i, md5(i::text) FROM generate_series(1, 1500) i', top => 1200, kernel => 'ngram(n=1)')$$,
	$$SELECT a::bigint, b.* FROM generate_series(1, 150) a, LATERAL (SELECT i::bigint, ssk_similarity(md5(a::text), md5(i::text), 'ngram(n=1)') AS s
		FROM generate_series(1, 1500) i ORDER BY s DESC, i LIMIT 1200) b$$, 'one that every row reaches');
RESET ssk.max_memory;

CREATE TABLE documents AS SELECT id, phrase(3000) AS body FROM generate_series(1, 12) id;
INSERT INTO documents SELECT id + 100, edit(body, 100) FROM documents WHERE id <= 3;
INSERT INTO documents SELECT id + 1000, body FROM t WHERE id <= 3;
SELECT set_eq(
	$$SELECT left_id, right_id FROM ssk_pairs('SELECT * FROM documents ORDER BY id', 0.8)
	  WHERE left_id < 1000$$,
	'VALUES (1, 101), (2, 102), (3, 103)', 'of long documents, only the edited copies match');

-- Unrelated texts of like length, of which signatures rule out so few that a matrix bounds them.
CREATE TABLE unrelated AS
SELECT id, left(phrase(90), 400) AS body FROM generate_series(1, 110) id;
UPDATE unrelated SET body = (SELECT body FROM unrelated WHERE id = 70) WHERE id IN (5, 90);
UPDATE unrelated SET body = translate(body, 'eta ', '0123') WHERE id = 6;

CREATE FUNCTION check_unrelated(kernel text) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
	join_call constant text := 'SELECT * FROM ssk_join(''SELECT * FROM unrelated WHERE id <= 60'',
		''SELECT * FROM unrelated WHERE id > 60 ORDER BY id'', NULL, %s, %L)';
	threshold float8;
BEGIN
	PERFORM score_all('unrelated', kernel);
	RETURN NEXT agrees(format(join_call, 1, kernel), best(1, 0), kernel || ': top 1 of unrelated');
	RETURN QUERY SELECT always_agrees(format(join_call, 3, kernel), best(3, 0),
		kernel || ': top 3 of unrelated');
	IF kernel NOT LIKE '%normalized=false%' THEN
		threshold := percentile_disc(0.95) WITHIN GROUP (ORDER BY similarity) FROM scores;
		RETURN NEXT agrees(
			format('SELECT * FROM ssk_pairs(''TABLE unrelated ORDER BY id'', %L, %L)', threshold, kernel),
			format('SELECT * FROM scores WHERE similarity >= %L', threshold),
			kernel || ': pairs of unrelated');
	END IF;
END $$;

SELECT check_unrelated(kernel) FROM unnest(ARRAY['auto', 'span', 'lp', 'ssk(n=2)',
	'ngram(n=2..3, idf=true)', 'span(normalized=false, lambda=1e-53)']) kernel;

SELECT throws_ok(call, state, NULL, description) FROM (VALUES
	($$SELECT ssk_pairs('SELECT id, body FROM t', 0)$$, '22023', 'a threshold of 0'),
	($$SELECT ssk_pairs('SELECT id, body FROM t', 'NaN')$$, '22023', 'a threshold of NaN'),
	($$SELECT ssk_pairs('SELECT id, body FROM t', NULL)$$, '22023', 'a NULL threshold'),
	($$SELECT ssk_pairs(NULL, 0.5)$$, '22023', 'a NULL query'),
	($$SELECT ssk_pairs('SELECT id, body FROM t', 0.5, 'span(normalized=false)')$$, '22023',
		'a threshold on raw values'),
	($$SELECT ssk_pairs('SELECT id, body FROM t', 0.5, part => 3, parts => 2)$$, '22023', 'a bad part'),
	($$SELECT ssk_join('SELECT id, body FROM t', 'SELECT id, body FROM t')$$, '22023',
		'neither threshold nor top'),
	($$SELECT ssk_join('SELECT id, body FROM t', 'SELECT id, body FROM t', top => 0)$$, '22023', 'top 0'),
	($$SELECT ssk_join('TABLE t', 'SELECT id, body FROM t', 0.5)$$, '22023', 'a block on one side')
) v (call, state, description);

CREATE FUNCTION complaint(call text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	hint text;
BEGIN
	EXECUTE call;
	RETURN 'no error';
EXCEPTION WHEN OTHERS THEN
	GET STACKED DIAGNOSTICS hint = PG_EXCEPTION_HINT;
	RETURN SQLERRM || ' ' || hint;
END $$;

SELECT matches(complaint(call), advice, 'the error says: ' || advice) FROM (VALUES
	($$SELECT ssk_pairs('SELECT gen_random_uuid(), body FROM t', 0.5)$$, 'ssk_pairs_as\(NULL::uuid'),
	($$SELECT ssk_pairs_as(NULL::uuid, 'SELECT id, body FROM t', 0.5)$$, 'pass NULL::integer'),
	($$SELECT ssk_pairs('SELECT id, id FROM t', 0.5)$$, 'text'),
	($$SELECT ssk_pairs('SELECT body FROM t', 0.5)$$, '\(id, text\)'),
	($$SELECT ssk_pairs('DELETE FROM t RETURNING id, body', 0.5)$$, 'SELECT'),
	($$SELECT ssk_pairs('SELECT id, body, ''1''::json FROM t', 0.5)$$, 'Cast the block'),
	($$SELECT ssk_join('TABLE t', 'SELECT id, body, body FROM t', 0.5)$$, 'to one type')
) v (call, advice);

SELECT * FROM finish();
