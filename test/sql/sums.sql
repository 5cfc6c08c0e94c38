-- Sums of kernels, and runs of words. The terms' own values are checked by brute force in test/c.
\ir lib/support.sql
SELECT * FROM no_plan();

SELECT close_to(ssk_similarity('to be or not', 'Not to  be!', 'word(n=1..2)'), (3 / sqrt(4 * 3) + 1 / sqrt(3 * 2)) / 2,
	'word(n=1..2) is the mean over words and pairs of words');
SELECT close_to(ssk_similarity('be', 'to be', 'word(n=1..2)'), 1 / sqrt(2) / sqrt(2), 'one word has no pairs');
SELECT results_eq($$SELECT subsequence FROM ssk_explain('a, b -- c', 'a b c', 'word(n=2, clean=none)') ORDER BY 1$$,
	'{a b,b c}'::text[], 'a run is spelt with single spaces');
SELECT close_to(ssk_similarity('a a a b', 'a', 'word(sublinear=true, normalized=false)'), 1 + ln(3), 'sublinear');

CREATE TABLE texts AS SELECT id, random_text(id, id % 40, 'abc D, ') AS body FROM generate_series(1, 60) id;
CREATE TABLE sums (first text, weight float8, second text, divisor float8);
INSERT INTO sums VALUES ('word', 0.5, 'span(n=2..4)', 1.5), ('ngram(clean=none)', 3, 'lp', 4),
	('ssk(n=4)', 0.1, 'word(n=1..2)', 1.1), ('word(normalized=false)', 2, 'distinct(n=2)', 1);
CREATE VIEW expected AS
SELECT format('%s + %s * %s', first, weight, second)::ssk_kernel AS kernel, a.id AS i, b.id AS j, a.body AS s, b.body AS t,
	(ssk_similarity(a.body, b.body, first) + weight * ssk_similarity(a.body, b.body, second)) / divisor AS value
FROM sums, texts a, texts b;

SELECT ok(bool_and(is_close(ssk_similarity(s, t, kernel), value)), kernel || ' is the weighted sum')
FROM expected GROUP BY kernel;
SELECT ok(bool_and(is_close(cells[i][j], value)), kernel || ': so is its matrix')
FROM expected JOIN (SELECT kernel, ssk_gram(s, kernel ORDER BY i) AS cells FROM expected WHERE j = 1 GROUP BY 1) g USING (kernel)
GROUP BY kernel;
SELECT ok(bool_and(is_close(cells[j], value)) AND count(*) = 600, kernel || ': and its rows against other columns')
FROM (SELECT DISTINCT kernel FROM expected) k
CROSS JOIN ssk_gram_rows('SELECT id, body FROM texts WHERE id > 50', 'SELECT id, body FROM texts ORDER BY id', kernel) r(i, cells)
JOIN expected USING (kernel, i) GROUP BY kernel;
SELECT ok(bool_and(is_close((SELECT coalesce(sum(contribution), 0) FROM ssk_explain(s, t, kernel, NULL)), value)),
	kernel || ': its explanation adds up')
FROM expected WHERE i > 50 AND j < 20 GROUP BY kernel;

SELECT is(ARRAY[ssk_similarity(body, body, kernel), (ssk_gram(body, kernel))[1][1]], '{1,1}', 'equal texts give exactly 1')
FROM (VALUES ('some text', '0.1 * word + 0.7 * span + 0.3 * lp'::ssk_kernel)) v(body, kernel) GROUP BY body, kernel;
SELECT is(ssk_similar('a b c', 'a b d', 0.4, 'word + word(n=2)'), true, 'ssk_similar takes a sum');

SELECT close_to(ssk_similarity('abc d', 'ab d', ssk_idf(body, 'word(idf=true) + 0.5 * span')::text::ssk_kernel),
	(ssk_similarity('abc d', 'ab d', ssk_idf(body, 'word')) + 0.5 * ssk_similarity('abc d', 'ab d', 'span')) / 1.5,
	'ssk_idf fits the terms that ask for it')
FROM texts;

SELECT refuses($$SELECT ssk_similarity('a', 'b', 'span + word(idf=true)')$$, '22023', 'ssk_idf');
SELECT refuses(statement, '22023', 'sum') FROM unnest(ARRAY[
	$$SELECT ssk_pairs('SELECT id, body FROM texts', 0.5, 'word + span')$$,
	$$SELECT ssk_cluster(body, 0.5, 'word + span') OVER () FROM texts$$,
	$$SELECT ssk_phrase_similarity('a', 'b', 'word + span')$$,
	$$SELECT ssk_clean('a', '2 * word')$$,
	$$CREATE INDEX ON texts USING ssk (body) WITH (kernel = 'word + span')$$]) statement;
SELECT refuses($$SELECT (repeat('word + ', 16) || 'word')::ssk_kernel$$, '54000', '16');

SELECT * FROM finish();
