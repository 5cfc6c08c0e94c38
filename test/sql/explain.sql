-- ssk_explain for two texts.
\ir lib/support.sql
SELECT * FROM no_plan();

SELECT results_eq($$SELECT * FROM ssk_explain('cat', 'cart', 'ssk(n=2, normalized=false)')$$,
				  $$VALUES ('ca', 0.5::float8 ^ 4), ('at', 0.5 ^ 5), ('ct', 0.5 ^ 7)$$,
				  'each shared subsequence has its part, largest first');
SELECT results_eq($$SELECT subsequence, contribution FROM ssk_explain('é b a a', 'A, B, É', 'word(normalized=false)', top => 2)$$,
				  $$VALUES ('a', 2::float8), ('b', 1)$$, 'top keeps the largest');
SELECT is(count(*), 10::bigint, 'top is 10 by default') FROM ssk_explain('lambda pruning', 'lambda prunning');
SELECT results_eq($$SELECT * FROM ssk_explain('ab', 'AB', 'span')$$, $$VALUES ('ab', 1::float8)$$,
				  'a text without features explains itself');
SELECT is_empty($$SELECT * FROM ssk_explain('abc', 'xyz')$$, 'texts that share nothing have no rows');
SELECT is_empty($$SELECT * FROM ssk_explain(NULL, 'xyz')$$, 'nor has NULL');

CREATE TABLE pairs AS
SELECT s, overlay(s PLACING 'xy' FROM length / 2) AS t
FROM unnest('{4, 9, 14, 40, 400}'::int[]) length, random_text(length, length, 'abcdef g') s;
CREATE TABLE kernels (kernel ssk_kernel, longest int);
INSERT INTO kernels VALUES ('auto', 400), ('span', 400), ('lp', 400), ('ssk', 400), ('ngram(n=1..5)', 400),
	('word', 400), ('distinct', 400), ('distinct(n=all)', 14), ('ssk(n=5, normalized=false)', 40),
	('lp(n=6, theta=20)', 40), ('span(n=2..4, clean=words)', 400);
INSERT INTO kernels SELECT ssk_idf(s), 400 FROM pairs;

SELECT is(count(*) FILTER (WHERE NOT is_close(total, ssk_similarity(s, t, kernel)) OR rises OR repeats), 0::bigint,
		  'with top => NULL the parts add up under ' || left(kernel::text, 60))
FROM kernels JOIN pairs ON length(s) <= longest,
	 LATERAL (SELECT coalesce(sum(contribution), 0), bool_or(contribution > previous), count(DISTINCT subsequence) < count(*)
			  FROM (SELECT *, lag(contribution) OVER () AS previous FROM ssk_explain(s, t, kernel, top => NULL)) e)
		AS _(total, rises, repeats)
GROUP BY kernel;

SELECT refuses($$SELECT * FROM ssk_explain('confidential', 'b', top => -1)$$, '22023', 'top.*-1');
SELECT refuses($$SELECT * FROM ssk_explain('confidential', 'b', 'span(idf=true)')$$, '22023', 'ssk_idf');

SELECT * FROM finish();
