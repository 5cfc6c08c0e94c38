-- The functions of two texts, and the rules that all functions follow.
\ir lib/support.sql
SELECT * FROM no_plan();

CREATE TABLE kernels (kernel ssk_kernel);
INSERT INTO kernels VALUES ('auto'), ('span'), ('lp'), ('ssk'), ('ngram'), ('word'), ('distinct'),
	('distinct(n=all)'), ('span(n=1..4)'), ('lp(n=6, theta=20)'), ('ssk(n=5, lambda=0.001)');
CREATE TABLE texts AS
SELECT i AS id, random_text(i, i * i % 97, 'abcde fg') AS body FROM generate_series(1, 14) i;

-- Defaults and argument names
SELECT close_to(ssk('abcxd', 'abdcd'), enumerated('abcxd', 'abdcd', 3, 0.5), 'ssk''s defaults');
SELECT close_to(ssk_lp(t => 'abxxcxd', s => 'axbdxcd', theta => NULL),
				enumerated('abxxcxd', 'axbdxcd', 3, 0.5, 9), 'a NULL theta is 3n');
SELECT is(ssk_norm('Abc', 'abc', lambda => 1, n => 3), 0::float8, 'ssk_norm takes texts as given');
SELECT is(ssk_lp_norm('Abc', 'abc'), 0::float8, 'so does ssk_lp_norm');
SELECT is(ssk_similarity(s => 'kernel', t => 'colonel'), ssk_similarity('kernel', 'colonel', kernel => 'auto'),
		  'the default is auto');
SELECT is('kernel' <~> 'colonel', 1 - ssk_similarity('kernel', 'colonel'), '<~> is 1 minus the similarity');
SELECT is(count(*), 0::bigint, '<~> follows the kernel in ssk_query')
FROM kernels, texts WHERE body <~> ssk_query('abc de', kernel) <> 1 - ssk_similarity(body, 'abc de', kernel);
SELECT is(ssk_similarity('abcd'::varchar, 'abce'::varchar), ssk_similarity('abcd', 'abce'), 'varchar is text');

-- Cleaning
SELECT is(ssk_clean(E' \tStraße\u00a0\n ＡＢ ﬁ. ', 'span'), 'strasse ab fi.', 'clean=fold');
SELECT is(ssk_clean(' A  b ', 'span(clean=none)'), ' A  b ', 'clean=none');
SELECT is(ssk_clean(E'E\u0301cole, no.42!', 'span(clean=words)'), ' école no 42 ', 'clean=words');
SELECT is(ssk_clean(' ?!  :-) ', 'span(clean=words)'), '?! :-)', 'a text without words keeps its fold form');
SELECT is(ssk_clean('One, two', 'word'), ' one two ', 'word sees words');
SELECT is(ssk_similarity('One, two two', 'one; Two two', 'word(clean=none, normalized=false)'), 2::float8,
		  'word(clean=none) takes the same runs without folding');
SELECT is(ssk_similarity(':-) ?', ':-) !', 'word'), 0.5::float8, 'pieces without letters are words too');

-- Equal texts, and texts without features
SELECT is(count(*), 0::bigint, 'texts that are equal after cleaning give exactly 1')
FROM kernels, (SELECT body FROM texts UNION VALUES ('a'), ('ab'), ('?')) t
WHERE ssk_similarity(body, ' ' || upper(body), kernel) <> 1;
SELECT is(count(*), 0::bigint, 'a blank text gives 0 against any, even itself')
FROM kernels, (SELECT body FROM texts UNION VALUES (''), (E' \t')) t WHERE ssk_similarity(' ', body, kernel) <> 0;
SELECT is(ARRAY[ssk_norm('ab', 'ab'), ssk_norm('ab', 'abc'), ssk_norm('ab', 'ba'), ssk('ab', 'ab'), ssk_lp('', '')],
		  '{1, 0, 0, 0, 0}', 'a text shorter than n is its own only feature, when normalized');
SELECT close_to(ssk_similarity('ab', 'abc', 'ngram(n=1..3)'), (2 / sqrt(2 * 3) + 1 / sqrt(1 * 2)) / sqrt(2 * 3),
				'a range counts the lengths that each text is long enough for');

CREATE TABLE scored AS
SELECT kernel, a.id AS a_id, b.id AS b_id, a.body AS s, b.body AS t, ssk_similarity(a.body, b.body, kernel) AS value
FROM kernels, texts a, texts b;
SELECT is(count(*), 0::bigint, 'K(s,t) and K(t,s) are the same bits')
FROM scored WHERE ssk_similarity(t, s, kernel) <> value;
SELECT is(count(*), 0::bigint, 'ssk_similar holds at a pair''s exact value and not just above it')
FROM scored WHERE value > 0 AND value < 0.999
	AND (NOT ssk_similar(s, t, value, kernel) OR ssk_similar(s, t, value * (1 + 3e-16), kernel));
SELECT is(count(*), 0::bigint, 'ssk_similar is the comparison of ssk_similarity')
FROM scored, unnest('{1e-300, 0.1, 0.5, 1}'::float8[]) threshold
WHERE ssk_similar(s, t, threshold, kernel) <> (value >= threshold);

-- Arguments that repeat and change
SELECT is(count(*), 0::bigint, 'no order of rows changes a value')
FROM (SELECT * FROM (SELECT * FROM scored ORDER BY hashtext(s || t || kernel::text)) shuffled
	  UNION ALL (SELECT * FROM scored ORDER BY kernel, b_id, a_id)
	  UNION ALL (SELECT * FROM scored ORDER BY a_id, b_id, kernel) OFFSET 0) reordered
WHERE ssk_similarity(s, t, kernel) <> value;
SELECT is(count(*), 0::bigint, 'parameters may change while the texts stay')
FROM generate_series(1, 3) n, unnest('{0.5, 0.5, 0.7}'::float8[]) lambda, generate_series(2 * n, 2 * n + 2) theta
WHERE NOT is_close(ssk_lp('abcabca', 'bacbcab', n, lambda, theta), enumerated('abcabca', 'bacbcab', n, lambda, theta));

CREATE FUNCTION wrong_values_in_a_loop() RETURNS int LANGUAGE plpgsql AS $$
DECLARE
	pair record;
	s text;
	t text;
	kernel ssk_kernel;
	wrong int := 0;
BEGIN
	FOR pair IN SELECT * FROM scored ORDER BY scored.kernel, a_id, b_id LOOP
		s := pair.s;
		t := pair.t;
		kernel := pair.kernel;
		wrong := wrong + (ssk_similarity(s, t, kernel) <> pair.value)::int
					   + (s <~> ssk_query(t, kernel) <> 1 - pair.value)::int;
	END LOOP;
	RETURN wrong;
END $$;
SELECT is(wrong_values_in_a_loop(), 0, 'PL/pgSQL variables may change under one call site');

CREATE FUNCTION around_an_error() RETURNS float8[] LANGUAGE plpgsql AS $$
DECLARE
	s text;
	answers float8[];
BEGIN
	FOREACH s IN ARRAY ARRAY['abc', repeat('abcdefgh', 200), 'abc', repeat('abcdefgh', 200), 'ab'] LOOP
		BEGIN
			answers := answers || ssk_similarity(s, s, 'distinct(n=all, normalized=false)');
		EXCEPTION WHEN numeric_value_out_of_range THEN
			answers := answers || -1::float8;
		END;
	END LOOP;
	RETURN answers;
END $$;
SELECT is(around_an_error(), '{7, -1, 7, -1, 3}', 'a raw value that overflows is an error, and the call site goes on');

CREATE TABLE documents (id int, body text);
INSERT INTO documents SELECT i, repeat('x', 3000) || random_text(i, 3000 * (i % 2) + 50, 'abcdefgh')
FROM generate_series(1, 4) i;
SELECT is(count(*), 0::bigint, 'compressed and out-of-line texts that begin alike are told apart')
FROM documents a, documents b
WHERE ssk_similarity(a.body, b.body, 'ngram(n=8)') <> ssk_similarity(b.body || '', a.body || '', 'ngram(n=8)')
   OR (ssk_similarity(a.body, b.body, 'ngram(n=8)') = 1) <> (a.id = b.id);

-- Underflow and overflow
SELECT close_to(ssk_norm('abcde', 'abcdx', 4, 1e-200), 0.5, 'a normalized value is right where the raw one underflows');
SELECT is(ssk('abcde', 'abcdx', 4, 1e-200), 0::float8, 'and the raw one is 0');
SELECT close_to(ssk_norm(repeat('a', 3600), repeat('a', 3500), 32, 1), 1,
				'a normalized value is right where the product of the two own values overflows');
-- With m characters that occur once each, there are 2^m - 1 subsequences.
SELECT close_to(ssk_similarity(s, left(s, 1090), 'distinct(n=all)'), 2 ^ -5.0, 'and where the raw one overflows')
FROM (SELECT string_agg(chr(19968 + i), '') FROM generate_series(1, 1100) i) v(s);

-- NULL
SELECT is(num_nonnulls(ssk(NULL, 'a'), ssk_norm('a', NULL), ssk_lp(NULL, 'a'), ssk_lp_norm('a', NULL),
					   ssk_lp('a', 'a', NULL), ssk_lp_norm('a', 'a', 1, NULL),
					   ssk_similarity(NULL, 'a'), ssk_similarity('a', 'a', NULL), ssk_similar('a', NULL, 0.5),
					   ssk_similar('a', 'a', NULL), NULL::text <~> 'a'::text, 'a' <~> ssk_query(NULL, 'span'),
					   ssk_clean(NULL)), 0, 'NULL gives NULL');

-- Errors name the argument and its value, give a hint, and never quote a text.
SELECT refuses(format('SELECT %s', call), '22023', pattern) FROM (VALUES
	($$ssk('confidential', 'b', 0)$$, '\mn\M.*0'),
	($$ssk_norm('confidential', 'b', 33)$$, '\mn\M.*33'),
	($$ssk_lp('confidential', 'b', -1)$$, '\mn\M.*-1'),
	($$ssk_lp('confidential', 'b', 2147483647)$$, '\mn\M.*2147483647'),
	($$ssk('confidential', 'b', 3, 0)$$, 'lambda.*0'),
	($$ssk('confidential', 'b', 3, 1.5)$$, 'lambda.*1\.5'),
	($$ssk('confidential', 'b', 3, 'NaN')$$, 'lambda.*nan'),
	($$ssk_lp('confidential', 'b', 3, 'Infinity')$$, 'lambda.*inf'),
	($$ssk_lp('confidential', 'b', 3, 0.5, 5)$$, 'theta.*5'),
	($$ssk_lp_norm('confidential', 'b', 3, 0.5, 0)$$, 'theta.*0'),
	($$ssk_lp('confidential', 'b', 3, 0.5, -9)$$, 'theta.*-9'),
	($$ssk_similar('confidential', 'b', 0)$$, 'threshold.*0'),
	($$ssk_similar('confidential', 'b', 80)$$, 'threshold.*80'),
	($$ssk_similar('confidential', 'b', 'NaN')$$, 'threshold.*nan'),
	($$ssk_similar('confidential', 'b', 0.5, 'span(normalized=false)')$$, 'normalized.*HINT: \w'),
	($$ssk_similarity('confidential', 'b', 'span(idf=true)')$$, 'idf.*HINT: .*ssk_idf'),
	($$ssk_similar('confidential', 'b', 0.5, 'word(idf=true)')$$, 'idf.*HINT: .*ssk_idf'),
	($$'confidential' <~> ssk_query('b', 'ngram(idf=true)')$$, 'idf.*HINT: .*ssk_idf')) v(call, pattern);
SELECT close_to(ssk_lp('abcxd', 'abdcd', theta => 2147483647), ssk('abcxd', 'abdcd'), 'the largest theta prunes nothing');

-- Functions of values can be indexed, run in workers and be shipped to other servers.
SELECT is_empty($$
	SELECT oid::regprocedure FROM pg_proc
	WHERE proname IN ('ssk', 'ssk_norm', 'ssk_lp', 'ssk_lp_norm', 'ssk_similarity', 'ssk_similar', 'ssk_query',
					  'ssk_clean', 'ssk_explain') AND (provolatile <> 'i' OR proparallel <> 's')
$$, 'they are immutable and parallel safe');

SELECT is(ssk_clean(given, 'word'), cleaned, description) FROM (VALUES
	('三〇一室', ' 三〇一室 ', 'the Chinese zero is part of a word'),
	('ክፍል ፫, ❷', ' ክፍል ፫ ❷ ', 'so is every other number'),
	(U&'ฉัน\200Bกิน', ' ฉัน กิน ', 'a zero-width space divides words')) v(given, cleaned, description);
SELECT is(ssk_similarity('三〇一室', '三〇〇一室', kernel), 0::float8, 'rooms 301 and 3001 differ under ' || kernel)
FROM unnest('{word, word(clean=none)}'::text[]) kernel;
SELECT is(ssk_clean(U&'a\200Bb', 'span'), 'ab', 'folding alone still deletes that space');

SELECT * FROM finish();
