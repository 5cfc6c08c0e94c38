-- What auto is for: the texts that it must match, and those that it must tell apart.
\ir lib/support.sql
SELECT * FROM no_plan();

CREATE TABLE cases (kind text, a text, b text, at_least float8, at_most float8, above text);
\copy cases FROM 'test/data/similarity_cases.csv' (FORMAT csv, HEADER)
SELECT ok(s BETWEEN coalesce(at_least, 0) AND coalesce(at_most, 1) AND s > coalesce(ssk_similarity(a, above), -1),
		  format('%s: "%s" and "%s"', kind, a, b))
FROM cases, ssk_similarity(coalesce(a, ''), coalesce(b, '')) s;

-- The manual's definition, for texts too short to have any longness.
CREATE FUNCTION damped(s text, n int) RETURNS TABLE (subsequence text, weight float8)
BEGIN ATOMIC
	SELECT subsequence, CASE WHEN w > 1 THEN 1 + ln(w) / 2 ELSE w END
	FROM (SELECT subsequence, sum(0.5::float8 ^ (span - n)) FROM occurrences(' ' || s || ' ', n)
		  WHERE span <= n + 1 AND subsequence <> '  ' GROUP BY 1) sums (subsequence, w);
END;
CREATE FUNCTION product(s text, t text, n int) RETURNS float8
RETURN (SELECT coalesce(sum(a.weight * b.weight), 0) FROM damped(s, n) a JOIN damped(t, n) b USING (subsequence));
SELECT close_to(ssk_similarity(s, t), avg(product(s, t, n) / sqrt(product(s, s, n) * product(t, t, n))),
				format('"%s" and "%s" by the definition', s, t))
FROM (VALUES ('a', 'b'), ('a b', 'x b c'), ('smith', 'smyth'), ('banana', 'ana nab'), ('1000000', '1000')) v(s, t), generate_series(2, 3) n
GROUP BY s, t;

SELECT is(ssk_clean(given), cleaned, description) FROM (VALUES
	('Łódź, Ørsted — Đức!', 'lodz orsted duc', 'loose drops accents and strokes, and punctuation'),
	('Ἀθῆναι Ёлка', 'αθηναι елка', 'in Greek and Cyrillic too'),
	(U&'e\0301\0323x İı', 'ex ii', 'and marks that stay apart, and the dot of i'),
	('C++ C# 5€ ≠ 👍', 'c++ c# 5€ ≠ 👍', 'symbols stay'),
	('ばし कि ข้าว 한글', 'ばし कि ข้าว 한글', 'and so do marks that make another word'),
	(' ?!  :-) ', '?! :-)', 'punctuation alone keeps its fold form'),
	(U&'\00AD ', '', 'a text can be blank')) v(given, cleaned, description);
SELECT is(ssk_similarity('Café, Bar', 'cafe bar', 'lp(clean=loose)'), 1::float8, 'any kernel takes clean=loose');
SELECT cmp_ok(ssk_similarity('Café', 'cafe', 'auto(clean=fold)'), '<', 1::float8, 'and auto any cleaning');

-- Length
CREATE TABLE sources AS
SELECT name, random_text(1, 6000, alphabet) AS s, random_text(2, 6000, alphabet) AS t
FROM (VALUES ('DNA', 'acgt'), ('digits', '0123456789'), ('letters', 'eeeetttaaooiinnsshrdlcumwfgypb      ')) v(name, alphabet);
CREATE TABLE scores AS
SELECT name, n, ssk_similarity(left(s, n), left(t, n)) AS unrelated,
	ssk_similarity(left(s, n), left(regexp_replace(s, '(.{49}).', '\1x', 'g'), n)) AS edited,
	ssk_similarity(left(s, n), left(regexp_replace(s, '(.{9}).', '\1x', 'g'), n)) AS spoilt
FROM sources, (SELECT generate_series(50, 1100) UNION VALUES (3000), (6000)) lengths (n);
SELECT cmp_ok(min(edited), '>', 0.75::float8, name || ': one error in 50 keeps a high score') FROM scores GROUP BY name;
SELECT cmp_ok(max(unrelated), '<', CASE name WHEN 'letters' THEN 0.5 ELSE 0.75 END::float8, name || ': unrelated texts score low')
FROM scores GROUP BY name;
SELECT cmp_ok(max(unrelated), '<', 0.1::float8, 'and long DNA next to nothing') FROM scores WHERE name = 'DNA' AND n > 300;
SELECT cmp_ok(max(greatest(abs(a.unrelated - b.unrelated), abs(a.edited - b.edited), abs(a.spoilt - b.spoilt))), '<',
			  0.04::float8, 'one more character moves a score little')
FROM scores a JOIN scores b USING (name) WHERE b.n = a.n + 1 AND a.n >= 150;
SELECT close_to(sum(contribution), ssk_similarity(a, b), 'an explanation adds up, between the two views too')
FROM (SELECT left(s, 400), left(s, 200) || left(t, 200) FROM sources WHERE name = 'letters') v(a, b),
	ssk_explain(a, b, top => NULL) GROUP BY a, b;

-- Blank texts
CREATE TABLE notes (id int, body text);
INSERT INTO notes VALUES (1, ''), (2, ' '), (3, ''), (4, 'note'), (5, 'Note.'), (6, NULL);
SELECT results_eq(format($$SELECT left_id::int, right_id::int FROM ssk_pairs('TABLE notes', 0.01, %L)$$, kernel),
				  'VALUES (4, 5)', kernel || ' pairs no blank rows')
FROM unnest('{auto, span, word, "auto(idf=true)"}'::text[]) kernel;
SELECT is(array_agg(DISTINCT left_id), '{4, 5}', 'they have no best match') FROM ssk_join('TABLE notes', 'TABLE notes', top => 9);
SELECT is(array_agg((c, r) ORDER BY id)::text, '{"(1,f)","(2,f)","(3,f)","(4,f)","(4,t)","(5,f)"}',
		  'each is a cluster of its own, and never redundant')
FROM (SELECT id, ssk_cluster(body, 0.8) OVER w AS c, ssk_redundant(body, 0.8) OVER w AS r FROM notes WINDOW w AS (ORDER BY id)) w;
SELECT is(ssk_idf(body, 'auto'), ssk_idf(body, 'auto') FILTER (WHERE id IN (4, 5)), 'idf does not count them') FROM notes;
SELECT is(ssk_gram(body ORDER BY id), '{{0, 0, 0}, {0, 0, 0}, {0, 0, 1}}', 'their cells are 0') FROM notes WHERE id IN (1, 3, 4);
SELECT is_empty($$SELECT * FROM ssk_explain('', '')$$, 'and nothing explains that');

-- Joins of texts of every longness, which neither view bounds well alone.
CREATE TABLE mixed AS
SELECT row_number() OVER () AS id, regexp_replace(substr(s, 1 + i % 5 * 3, 30 + i * i % 1000), format('(.{%s}).', 5 + i % 60), '\1x', 'g') AS body
FROM sources, generate_series(1, 90) i;
CREATE TABLE kernels AS SELECT 'auto'::ssk_kernel AS kernel UNION ALL SELECT ssk_idf(body, 'auto') FROM mixed;
CREATE TABLE all_pairs AS
SELECT kernel = 'auto' AS is_plain, a.id AS left_id, b.id AS right_id, ssk_similarity(a.body, b.body, kernel) AS similarity
FROM kernels, mixed a, mixed b WHERE a.id < b.id;
SELECT is((SELECT array_agg(p::text ORDER BY left_id, right_id) FROM ssk_pairs('SELECT * FROM mixed ORDER BY id', threshold, kernel) p),
		  (SELECT array_agg((left_id, right_id, similarity)::text ORDER BY left_id, right_id) FROM all_pairs
		   WHERE similarity >= threshold AND is_plain = (kernel = 'auto')), format('%s at %s', kernel, threshold))
FROM unnest('{auto, "auto(idf=true)"}'::ssk_kernel[]) kernel, unnest('{0.15, 0.4, 0.6, 0.85}'::float8[]) threshold;
SELECT set_eq($$SELECT left_id, similarity FROM ssk_join('SELECT * FROM mixed WHERE id % 2 = 1', 'SELECT * FROM mixed WHERE id % 2 = 0', top => 1)$$,
			  $$SELECT CASE left_id % 2 WHEN 1 THEN left_id ELSE right_id END, max(similarity) FROM all_pairs
				WHERE is_plain AND (left_id + right_id) % 2 = 1 GROUP BY 1$$, 'and their best matches');

SELECT * FROM finish();
