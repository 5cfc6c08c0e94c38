-- The index finds the phrases that a sequential scan does.
\ir ../scripts/lib/index.sql
SELECT * FROM no_plan();
SELECT setseed(0.25) \gset

CREATE TABLE texts AS SELECT id, random_text() AS body FROM generate_series(1, 900) AS id;
CREATE INDEX ON texts USING ssk (body);
CREATE TABLE phrases AS
SELECT array_agg(overlay(substr(body, 1 + id % 7, 2 + id % 23) PLACING left('x', id % 2) FROM 4 FOR id % 2))
	|| ARRAY['', 'a', 'ea', U&'\4E00', 'абв', random_words(30, 200)] AS queries
FROM texts WHERE id % 45 = 0 AND body IS NOT NULL;
SELECT is_empty($$ SELECT disagreements('texts', 'auto', queries, true) FROM phrases $$, 'phrases');
SET ssk.vector_path = avx2;
SELECT is_empty($$ SELECT disagreements('texts', 'auto', queries[:4], true) FROM phrases $$, 'with AVX2');
RESET ssk.vector_path;

CREATE FUNCTION same(query text, description text) RETURNS text
RETURN is(forced('indexscan', query), coalesce(forced('seqscan', query), 'some rows'), description);

SELECT same(format('SELECT array_agg(d) FROM (SELECT body <~>> %1$L AS d FROM texts WHERE ssk_similar(body, %1$L, 0.3) ORDER BY d) s', q),
			'a whole text as the condition and the same as a phrase for the order'),
	   same(format('SELECT array_agg(d) FROM (SELECT body <~> %1$L AS d FROM texts WHERE ssk_phrase_similar(body, %1$L, 0.6) ORDER BY d) s', q),
			'and the other way round'),
	   same(format('SELECT array_agg(d) FROM (SELECT body <~>> %L AS d FROM texts WHERE id %% 9 = 0 ORDER BY d LIMIT 30) s', q),
			'a filter that takes several passes')
FROM random_words(2, 60) AS q \g (format=unaligned fieldsep='\n')

-- A phrase lies across the cut between two pieces in some of these.
CREATE TABLE documents AS
SELECT id, overlay(filler PLACING ' ' || phrase || ' ' FROM 1300 + id * 3) AS body
FROM left(random_words(900, 300), 3500) AS filler, (VALUES ('zebra quagga vixen'), (repeat('wombat quokka 12 ', 20) || 'jay')) v(phrase),
	generate_series(1, 220) AS id;
CREATE INDEX ON documents USING ssk (body);
SELECT is(forced('bitmapscan', format('SELECT count(*) FROM documents WHERE ssk_phrase_similar(body, %L, 1)', phrase)), '220',
		  format('a phrase of %s characters is found at any place', length(phrase)))
FROM (VALUES ('zebra quagga vixen'), (repeat('wombat quokka 12 ', 20) || 'jay')) v(phrase);

CREATE TABLE ties AS SELECT id, (ARRAY['the end', 'theory ', 'other'])[1 + id % 3] || id % 50 AS body FROM generate_series(1, 9000) AS id;
CREATE INDEX ON ties USING ssk (body);
SELECT is_empty($$ SELECT disagreements('ties', 'auto', '{the, theo}', true) $$, 'thousands of rows that tie');

SELECT throws_like($$ SELECT forced('indexscan', 'SELECT 1 FROM texts WHERE ssk_phrase_similar(''a b'', body, 0.5)') $$,
				   'not a indexscan%', 'an index on the phrase is of no use');
CREATE TABLE by_span AS TABLE ties;
CREATE INDEX ON by_span USING ssk (body) WITH (kernel = 'span');
SELECT throws_like($$ SELECT forced('indexscan', 'SELECT 1 FROM by_span WHERE ssk_phrase_similar(body, ''a'', 0.5, ''span'')') $$,
				   'not a indexscan%', 'nor is one with another kind of kernel');

SELECT * FROM finish();
