-- The type ssk_kernel. sql/kernel.sql shows its printed forms and its errors in full.
\ir lib/support.sql
SELECT * FROM no_plan();

SELECT is(written::ssk_kernel::text, plain::ssk_kernel::text, format('%s is %s', to_json(written), plain)) FROM (VALUES
	('SPAN', 'span'),
	(E' \tspan ( ) \n', 'span'),
	('Span(N = 3 ,LAMBDA= .50, Gap =3, normalized=TRUE, clean=Fold, idf=False)', 'span'),
	('span(lambda=5e-1, n=3..3)', 'span'),
	('span(n = 1 .. 3)', 'span(n=1..3)'),
	('lp(theta=9)', 'lp'),
	('lp(theta=18, n=6)', 'lp(n=6)'),
	('ngram(n=3, binary=false)', 'ngram'),
	('distinct(N=ALL)', 'distinct(n=all)'),
	('word(clean=fold)', 'word(clean=words)'),
	('word(n=1, sublinear=false)', 'word'),
	('1 * span', 'span'),
	('word+.5e0*span(n=2..4)', '1 * word + 0.5 * span(n=2..4)'),
	('auto(clean=loose, idf=false)', 'auto')) v(written, plain);

SELECT is(ARRAY(SELECT option[1] FROM regexp_matches(kind::ssk_kernel::text, '(\w+)=', 'g') option ORDER BY 1),
		  options::text[], kind || ' prints with every option spelled out') FROM (VALUES
	('auto', '{clean}'),
	('distinct', '{clean, n, normalized}'),
	('lp', '{clean, lambda, n, normalized, theta}'),
	('ngram', '{binary, clean, idf, n, normalized}'),
	('span', '{clean, gap, idf, lambda, n, normalized}'),
	('ssk', '{clean, lambda, n, normalized}'),
	('word', '{binary, clean, idf, normalized}')) v(kind, options);
SELECT matches('word(clean=fold)'::ssk_kernel::text, 'clean=words', 'word prints clean=fold as words');

CREATE TABLE kernels (id serial, kernel ssk_kernel);
INSERT INTO kernels (kernel) VALUES ('auto'), ('auto(clean=none)'), ('auto(idf=true)'), ('word(clean=loose)'), ('ssk'), ('ssk(n=32)'), ('lp'), ('lp(n=1..3)'),
	('lp(theta=10)'), ('span'), ('span(gap=0)'), ('span(idf=true)'), ('span(normalized=false)'), ('ngram'),
	('ngram(binary=true)'), ('word'), ('word(clean=none)'), ('distinct'), ('distinct(n=all)'),
	('ssk(lambda=0.30000000000000004)'), ('ssk(lambda=0.3)'), ('ssk(lambda=1e-300)'),
	('word(n=2..3, sublinear=true)'), ('20 * word'), ('word + 0.1 * lp + 1e-9 * span');
INSERT INTO kernels (kernel) SELECT ssk_idf(body, 'word + 2 * span') FROM (VALUES ('one text'), ('two texts')) v(body);
INSERT INTO kernels (kernel) SELECT ssk_idf(body) FROM (VALUES ('one text'), ('two texts')) v(body);
INSERT INTO kernels (kernel) SELECT ssk_idf(body) FROM (VALUES ('one text'), ('😀 texts')) v(body);

SET extra_float_digits = -15;
SELECT is(count(*), 0::bigint, 'the text form keeps every bit, whatever the settings')
FROM kernels WHERE kernel::text::ssk_kernel <> kernel OR kernel::text::varchar::ssk_kernel::text <> kernel::text;
RESET extra_float_digits;
SELECT is(ssk_similarity('abcd', 'abce', 'ngram'::text), ssk_similarity('abcd', 'abce', 'ngram'::varchar),
		  'text and varchar cast implicitly');

SELECT is(count(*), 0::bigint, 'the comparisons are those of one total order')
FROM (SELECT kernel, rank() OVER (ORDER BY kernel), id FROM kernels) a,
	 (SELECT kernel, rank() OVER (ORDER BY kernel), id FROM kernels) b
WHERE ARRAY[a.kernel < b.kernel, a.kernel <= b.kernel, a.kernel = b.kernel, a.kernel <> b.kernel,
			a.kernel >= b.kernel, a.kernel > b.kernel]
   <> ARRAY[a.rank < b.rank, a.rank <= b.rank, a.id = b.id, a.id <> b.id, a.rank >= b.rank, a.rank > b.rank];

CREATE VIEW groups AS
SELECT kernel, count(*) FROM (SELECT kernel FROM kernels UNION ALL SELECT kernel::text::ssk_kernel FROM kernels) k
GROUP BY kernel;
SET enable_hashagg = off;
SELECT is(count(*), 28::bigint, 'kernels group by sorting') FROM groups WHERE count = 2;
RESET enable_hashagg;
SET enable_sort = off;
SELECT is(count(*), 28::bigint, 'and by hashing') FROM groups WHERE count = 2;
RESET enable_sort;
CREATE UNIQUE INDEX ON kernels (kernel);
SELECT throws_ok($$INSERT INTO kernels (kernel) VALUES ('LP(theta=9)')$$, '23505', NULL, 'a kernel can be a key');

SELECT refuses(format('SELECT %L::ssk_kernel', written), '22P02') FROM unnest(ARRAY[
	'', ' ', '(n=3)', 'span(', 'span(n', 'span(n=', 'span(n=3', 'span(n=3,)', 'span(,n=3)', 'span(n=3 gap=1)',
	'span(n=3))', 'span n=3', 'span(n=3) x', 'span(3)', 'span(n==3)', 'span +', '+ span', '2 span', 'span * 2', '2 * 3 * span']) written;
SELECT refuses(format('SELECT %L::ssk_kernel', written), '22P02|22023', pattern) FROM (VALUES
	('spam', 'spam.*HINT: .*span'), ('span(size=3)', 'size.*HINT: .*gap'), ('span(n=3, n=4)', '\mn\M'),
	('span(n=three)', '\mn\M'), ('span(n=2.5)', '\mn\M'), ('span(n=1..)', '\mn\M'), ('span(n=..3)', '\mn\M'),
	('span(n=99999999999999999999)', '\mn\M'), ('span(n=4294967299)', '\mn\M'), ('span(gap=4294967299)', 'gap'),
	('span(lambda=half)', 'lambda'), ('span(lambda=0.5x)', 'lambda'), ('span(lambda=nan)', 'lambda'),
	('span(lambda=1e-999)', 'lambda'), ('span(idf=maybe)', 'idf'), ('span(clean=lower)', 'clean.*fold'),
	('span(weights=AAAA)', ''), ('span(idf=true, weights=AAAA)', ''), ('span(idf=true, weights=!)', '')) v(written, pattern);
SELECT refuses(format('SELECT %L::ssk_kernel', written), '22023', pattern) FROM (VALUES
	('span(n=0)', '\mn\M.*0'), ('distinct(n=0)', '\mn\M.*0'), ('distinct(n=0..0)', '\mn\M'), ('span(n=33)', '\mn\M.*33'),
	('span(n=-1)', '\mn\M.*-1'), ('span(n=3..2)', '\mn\M'), ('span(n=1..33)', '\mn\M'), ('span(n=all)', '\mn\M'),
	('ssk(lambda=0)', 'lambda.*0'), ('ssk(lambda=1.01)', 'lambda.*1\.01'), ('span(gap=-1)', 'gap.*-1'),
	('lp(theta=5)', 'theta.*5'), ('lp(theta=0)', 'theta.*0'), ('lp(n=1..3, theta=9)', 'theta'),
	('ssk(theta=9)', 'theta'), ('lp(gap=1)', 'gap'), ('lp(idf=true)', 'idf'), ('ssk(idf=true)', 'idf'),
	('span(binary=true)', 'binary'), ('ngram(lambda=0.5)', 'lambda'), ('lp(sublinear=true)', 'sublinear'),
	('0 * word', 'weight'), ('-1 * word + span', 'weight'), ('auto + word', 'auto'), ('2 * auto', 'auto'),
	('distinct(lambda=0.5)', 'lambda'), ('auto(n=3)', '\mn\M'), ('auto(normalized=false)', 'normalized')) v(written, pattern);

SELECT * FROM finish();
