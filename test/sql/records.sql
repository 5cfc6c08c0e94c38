-- Deduplicating and linking rows whose entities are known, because they are made here.
\ir lib/support.sql
\ir include/match.psql
SELECT * FROM no_plan();
SET max_parallel_workers_per_gather = 0;

CREATE FUNCTION messy(value text) RETURNS text VOLATILE
RETURN CASE pick(10) WHEN 1 THEN NULL WHEN 2 THEN edit(value, 1) ELSE value END;

-- One to four rows of each person. Surnames follow Zipf's law from Smith down, and a postcode tells the town.
CREATE TABLE people AS
WITH persons AS MATERIALIZED (
	SELECT entity, phrase(1) || 'a' AS given,
		   (SELECT CASE WHEN rank = 1 THEN 'smith' ELSE random_text(rank, 7, 'abcdefghiklmnoprstu') END FROM int4(floor(2000 ^ (entity / 1500.0))) rank) AS surname,
		   date '1940-01-01' + pick(25000) AS born, pick(600) AS place
	FROM generate_series(1, 1500) entity)
SELECT row_number() OVER (ORDER BY md5(entity || ' ' || copy))::int AS id, entity, messy(given) AS given, messy(surname) AS surname,
	   CASE WHEN pick(10) > 1 THEN born END AS born, messy(left(md5(place::text), 6)) AS postcode,
	   messy(random_text(place / 10, 8, 'abcdefghiklmnoprstu')) AS town
FROM persons, generate_series(0, entity % 4) copy;
CREATE VIEW entered AS SELECT id, given, surname, born, postcode, town FROM people ORDER BY id;

CREATE FUNCTION f1(query text, linker ssk_linker DEFAULT NULL) RETURNS float8
RETURN (WITH d AS MATERIALIZED (SELECT d.entity AS found, p.entity FROM ssk_dedupe(query, linker => linker) d JOIN people p USING (id))
		SELECT 2 * (SELECT sum(n * n - n) FROM (SELECT count(*) FROM d GROUP BY found, entity) s (n))
			/ (SELECT sum(n * n - n) FROM (SELECT count(*) FROM d GROUP BY found UNION ALL SELECT count(*) FROM d GROUP BY entity) s (n)));

CREATE TABLE found AS SELECT * FROM ssk_dedupe('TABLE entered');
CREATE TABLE kept AS SELECT ssk_train_linker('TABLE entered') AS linker;
CREATE FUNCTION chance(linker ssk_linker, a entered, b entered) RETURNS float8
RETURN ssk_link_probability(linker, ROW(a.given, a.surname, a.born, a.postcode, a.town), ROW(b.given, b.surname, b.born, b.postcode, b.town));

SELECT cmp_ok(f1('TABLE entered'), '>', 0.97::float8, 'people are found with no options');
SELECT cmp_ok(count(probability), '<', 15::bigint, 'without duplicates, under 1% are merged, though postcode and town agree')
FROM ssk_dedupe('SELECT DISTINCT ON (entity) id, given, surname, born, postcode, town FROM people ORDER BY entity, id');
SELECT agrees('SELECT id, entity, probability IS NULL FROM found',
	'SELECT id, min(id) OVER w, count(*) OVER w = 1 FROM entered LEFT JOIN found USING (id) WINDOW w AS (PARTITION BY entity)',
	'each row comes once, with the first of its group, and with a probability unless alone');
SELECT ok(bool_and(is_close(probability, mean)), 'that is the mean of its pairs')
FROM (SELECT f.probability, avg(chance(linker, a, b)) AS mean
	  FROM kept, found f JOIN found g ON g.entity = f.entity AND g.id <> f.id JOIN entered a ON a.id = f.id JOIN entered b ON b.id = g.id
	  GROUP BY f.id, f.probability) means;
SELECT agrees($$SELECT d.* FROM kept, ssk_dedupe('TABLE entered', linker => linker::text::ssk_linker) d$$, 'TABLE found',
	'a stored linker is the one that the call would learn');
SELECT agrees($$SELECT id, min(id) OVER (PARTITION BY entity), probability FROM ssk_dedupe('SELECT * FROM entered ORDER BY md5(id::text)')$$,
	'TABLE found', 'the order of the rows makes no difference');
SELECT agrees($$SELECT id::bigint, entity::bigint, probability FROM ssk_dedupe_as(NULL::text, 'SELECT id::text, given, surname, born, postcode, town FROM entered')$$,
	'TABLE found', 'nor does the type of the ids');
SELECT always_agrees($$SELECT * FROM ssk_dedupe('TABLE entered')$$, 'TABLE found', 'ssk_dedupe');
SELECT cmp_ok((SELECT count(DISTINCT entity) FROM ssk_dedupe('TABLE entered', 0.9999)), '>', count(DISTINCT entity),
	'a higher threshold merges less') FROM found;

-- What a value is worth.
CREATE FUNCTION weights(linker ssk_linker, a anyelement, b anyelement, fields text DEFAULT '^[^(]') RETURNS float8 LANGUAGE plpgsql AS $$
BEGIN
	RETURN (SELECT sum(weight) FROM ssk_explain_link(linker, a, b) WHERE field ~ fields);
END $$;
CREATE TYPE person AS (given text, surname text, born date, postcode text, town text);
CREATE FUNCTION surnames(a text, b text) RETURNS float8
RETURN (SELECT weights(linker, (NULL, a, NULL, NULL, NULL)::person, (NULL, b, NULL, NULL, NULL)::person) FROM kept);
SELECT cmp_ok(surnames('zwingli', 'Zwingli'), '>', surnames('smith', 'smith') + 3, 'a rare value counts for more than a common one');
SELECT cmp_ok(surnames('zwingli', 'zwingly'), '>', 0::float8, 'a similar one counts');
SELECT cmp_ok(surnames('zwingli', 'smith'), '<', 0::float8, 'another counts against');
SELECT is(array_agg(surnames('zwingli', unknown) + surnames(unknown, unknown)), '{0,0,0,0}', 'an unknown one counts for nothing')
FROM unnest(ARRAY[NULL, ' ', 'N/A', '-']) unknown;
SELECT ok(bool_and(abs(1 / (1 + exp(-total)) - expected) < 1e-12 AND similar_as_auto), 'the weights add up to the log-odds, from the similarities of auto')
FROM (SELECT sum(weight) AS total, min(chance(linker, a, b)) AS expected,
			 bool_and(field <> 'surname' OR similarity IS NOT DISTINCT FROM ssk_similarity(a.surname, b.surname)) AS similar_as_auto
	  FROM kept, found f JOIN entered a USING (id) JOIN entered b ON b.id = f.entity + f.id % 2,
		   ssk_explain_link(linker, ROW(a.given, a.surname, a.born, a.postcode, a.town), ROW(b.given, b.surname, b.born, b.postcode, b.town))
	  WHERE f.id < 300 GROUP BY f.id) pairs;
SELECT ok(bool_and(chance(linker, a, b) = chance(linker, b, a)), 'a pair has no order')
FROM kept, found f JOIN entered a USING (id) JOIN entered b ON b.id = f.entity;
SELECT is(array_agg(c ->> 'name') FILTER (WHERE (c -> 'agreement')::float8 > 1 AND (c -> 'disagreement')::float8 < -1),
	'{given,surname,born,postcode,town}', 'ssk_linker_info says what each column is worth')
FROM kept, jsonb_array_elements(ssk_linker_info(linker) -> 'columns') c;

CREATE VIEW filled AS SELECT id, given, coalesce(surname, 'Not Given') AS surname, coalesce(born, '1900-01-01') AS born,
	coalesce(postcode, 'xx000') AS postcode, town FROM entered;
SELECT is(array_agg(weight), '{0,0}', 'a placeholder that fills many rows counts neither for nor against')
FROM ssk_explain_link(ssk_train_linker('TABLE filled'), ROW(NULL, NULL, '1900-01-01', 'xx000', NULL), ROW(NULL, NULL, '1900-01-01', 'c4ca42', NULL))
WHERE field IN ('born', 'postcode');
SELECT cmp_ok(f1('TABLE filled'), '>', 0.97::float8, 'and does no harm');

\set repeating '''SELECT *, concat_ws('''' '''', given, surname) AS whole, postcode AS again FROM entered'''
SELECT cmp_ok(abs(weights(ssk_train_linker(:repeating), a, a) - weights(linker, b, b)), '<', 1::float8, 'columns that repeat others add next to nothing')
FROM kept, (VALUES ('ulrich', 'zwingli', NULL::date, 'zz9', NULL, 'ulrich zwingli', 'zz9')) a (given, surname, born, postcode, town, whole, again),
	 (VALUES ('ulrich', 'zwingli', NULL::date, 'zz9', NULL)) b (given, surname, born, postcode, town);
SELECT cmp_ok(f1(:repeating), '>', 0.97::float8, 'and do no harm');
SELECT cmp_ok((ssk_linker_info(linker) #> '{columns, 3, repeats, town}')::float8, '>', 0.6::float8, 'a column that follows from another is noticed') FROM kept;

CREATE FUNCTION similarity_of(a anyelement, b anyelement) RETURNS float8 LANGUAGE plpgsql AS $$
BEGIN
	RETURN (SELECT min(similarity) FROM ssk_explain_link(ssk_train_linker(format(
		CASE WHEN pg_typeof(a) = 'interval'::regtype THEN 'SELECT i, i * %L::interval' WHEN pg_typeof(a) = 'numeric'::regtype THEN 'SELECT i, i * 100'
			 ELSE 'SELECT i, date ''1980-01-01'' + i * 100' END || ' FROM generate_series(1, 200) i', '1 hour')), ROW(a), ROW(b)));
END $$;
SELECT cmp_ok(similarity_of(9999.5, 10000.0), '>', 0.9::float8, 'numbers are compared as quantities');
SELECT cmp_ok(similarity_of(date '1999-12-31', '2000-01-01'), '>', 0.9::float8, 'so are dates');
SELECT cmp_ok(similarity_of(interval '9:59:59', '10:00'), '>', 0.9::float8, 'and times');
SELECT cmp_ok(similarity_of(date '1957-03-14', '1997-03-14'), '>', 0.6::float8, 'a mistyped date is still alike');
SELECT is(ARRAY[similarity_of(1.50, 1.5) = 1, similarity_of(-15.0, 15.0) = 1, similarity_of('NaN', 1.0) IS NULL, similarity_of(timestamp 'infinity', '2000-01-01') IS NULL],
	'{t,f,t,t}', 'equal numbers are equal however written, and only finite ones are known');
SELECT is(count(DISTINCT entity), 3::bigint, 'the ends of each type are taken')
FROM ssk_dedupe($$SELECT 0, * FROM generate_series(1, 2), (VALUES (1e400, '-1.7e308'::float8, date '5874897-12-31', timestamptz '4713-01-01 BC',
	interval '178000000 years', timetz '24:00+15', '{1}'::int[], '{"a": 1}'::json, true, '\x00'::bytea)) v WHERE generate_series = 1
	UNION ALL SELECT 1, 2, -1e400, '1.7e308', '4713-01-01 BC', '294276-12-31 23:59:59', '-178000000 years', '00:00', '{}', '[]', false, ''
	UNION ALL SELECT 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL$$);
\set moments '''SELECT id, given, born::timestamp AT TIME ZONE ''''UTC'''' + ''''3 h'''', id / 7::float8 FROM entered LIMIT 300'''
SELECT md5(ssk_train_linker(:moments)::text) AS usual \gset
SET DateStyle = German; SET TimeZone = 'Asia/Tokyo'; SET extra_float_digits = -5;
SELECT is(md5(ssk_train_linker(:moments)::text), :'usual', 'no setting for output changes a linker');
RESET DateStyle; RESET TimeZone; RESET extra_float_digits;

-- Each row shares three of its five values with the next, and so none with the third after it.
SELECT cmp_ok(max(size), '<=', 4::bigint, 'groups do not grow by chains') FROM (
	SELECT count(*) AS size FROM ssk_dedupe(
		'SELECT i, md5((i / 3)::text), md5(((i + 1) / 3 + 1000)::text), md5(((i + 2) / 3 + 2000)::text) FROM generate_series(1, 300) i') GROUP BY entity) s;

-- One column, and free text.
CREATE TABLE firms AS
WITH names AS MATERIALIZED (SELECT entity, phrase(4) AS name FROM generate_series(1, 60) entity)
SELECT row_number() OVER ()::int AS id, entity, edit(name, pick(3) - 1) AS name FROM names, generate_series(1, CASE WHEN entity = 1 THEN 1500 ELSE 5 END);
SELECT cmp_ok(count(*), '<', 9::bigint, 'a single column is enough, with an entity of many rows: under 0.5% are misplaced')
FROM (SELECT id, entity FROM ssk_dedupe('SELECT id, name FROM firms') EXCEPT SELECT id, min(id) OVER (PARTITION BY entity) FROM firms) wrong;
CREATE TABLE products AS
SELECT i AS id, family || ' ' || left(md5(i::text), 6) AS title, left(md5(i::text), 6) AS model, left(family, 4) AS brand
FROM (SELECT f, phrase(8) AS family FROM generate_series(1, 150) f OFFSET 0) families, generate_series(4 * f, 4 * f + 3) i;
\set shops '''SELECT id, title, model, brand FROM products'', ''SELECT id, overlay(title PLACING ''''qq'''' FROM 9 + id % 20), NULLIF(model, left(model, 5 + id % 2)), brand FROM products WHERE id % 7 > 0'''
SELECT is(ssk_linker_info(ssk_train_linker(:shops)) ->> 'weighs', 'whole rows', 'a catalogue is noticed');
SELECT agrees(format('SELECT left_id, right_id FROM ssk_link(%L, %L)', :shops), 'SELECT id, id FROM products WHERE id % 7 > 0',
	'its products are told from their siblings');
SELECT always_agrees(format('SELECT * FROM ssk_link(%L, %L)', :shops), format('SELECT * FROM ssk_link(%L, %L)', :shops), 'ssk_link of whole rows');

-- Two tables.
\set sides '''SELECT * FROM entered WHERE id <= 250'', ''SELECT * FROM entered WHERE id > 250'''
CREATE TABLE links AS SELECT * FROM ssk_link(:sides);
SELECT ok(count(DISTINCT left_id) = count(*) AND count(DISTINCT right_id) = count(*) AND min(probability) >= 0.5 AND max(probability) <= 1,
	'ssk_link returns no row twice') FROM links;
SELECT cmp_ok(count(*) FILTER (WHERE a.entity = b.entity) / greatest(count(*), (SELECT count(DISTINCT entity) FROM people
		WHERE id <= 250 AND entity IN (SELECT entity FROM people WHERE id > 250)))::float8, '>', 0.95::float8,
	'and finds a partner even where the other table has several')
FROM links JOIN people a ON a.id = left_id JOIN people b ON b.id = right_id;
SELECT always_agrees(format('SELECT * FROM ssk_link(%L, %L)', :sides), 'TABLE links', 'ssk_link');
CREATE TABLE every_pair AS SELECT * FROM (SELECT a.id AS left_id, b.id AS right_id, chance(linker, a, b)
	FROM kept, entered a, entered b WHERE a.id <= 60 AND b.id > 60 OFFSET 0) p WHERE chance >= 0.9;
SELECT agrees($$SELECT l.* FROM kept, ssk_link('SELECT * FROM entered WHERE id <= 60', 'SELECT * FROM entered WHERE id > 60', 0.9, false, linker) l$$,
	'TABLE every_pair', 'a stored linker finds the likely pairs of new rows, as comparing them all does');
SELECT results_eq($$SELECT left_id, right_id FROM ssk_link_as(NULL::text, 'SELECT ''l'' || i, ''ann'', ''lee'' FROM generate_series(1, 2) i',
	'SELECT ''r'' || i, ''Ann'', ''Lee'' FROM generate_series(1, 3) i')$$, $$VALUES ('l1', 'r1'), ('l2', 'r2')$$, 'of equal rows, the earlier win');
SELECT is(count(*), 6::bigint, 'unless all are wanted') FROM ssk_link('SELECT i, ''ann'', ''lee'' FROM generate_series(1, 2) i',
	'SELECT i, ''Ann'', ''Lee'' FROM generate_series(1, 3) i', one_to_one => false);

SELECT is(count(*), 1::bigint, 'a row with hundreds of likely partners gets one')
FROM ssk_link('SELECT id, name FROM firms WHERE entity = 1 AND id < 500',
	'SELECT 0, mode() WITHIN GROUP (ORDER BY name) FROM firms UNION ALL SELECT i, md5(i::text) FROM generate_series(1, 999) i');

-- Labels: here, a person at another postcode is to count as another customer.
CREATE TABLE judged AS
SELECT f.id AS left_id, f.entity AS right_id, a.postcode = b.postcode AS same, a AS left_row, b AS right_row
FROM found f JOIN entered a USING (id) JOIN entered b ON b.id = f.entity WHERE f.id <> f.entity;
\set labels '''SELECT left_id, right_id, same FROM judged WHERE left_id % 3 = 0'''
CREATE TABLE taught AS SELECT ssk_train_linker('TABLE entered', labels => :labels) AS linker;
SELECT cmp_ok(avg(((chance(linker, left_row, right_row) > 0.5) = same)::int), '>', 0.97, 'labels teach what the rows cannot')
FROM taught, judged WHERE left_id % 3 > 0;
SELECT cmp_ok(avg(((chance(linker, left_row, right_row) > 0.5) = same)::int), '<', 0.85, 'which the first linker did not know')
FROM kept, judged WHERE left_id % 3 > 0;
SELECT is(ssk_train_linker('SELECT id::text, given, surname, born, postcode, town FROM entered ORDER BY 2', labels => :labels || ' ORDER BY 2')::text,
	linker::text, 'in any order, with ids of any type') FROM taught;
SELECT is((ssk_linker_info(linker) -> 'labels')::bigint, (SELECT count(same) FROM judged WHERE left_id % 3 = 0), 'pairs not yet judged are skipped') FROM taught;
SELECT cmp_ok(f1('TABLE entered', ssk_train_linker('TABLE entered', labels => 'SELECT left_id, right_id, true FROM judged LIMIT 3')), '>', 0.97::float8,
	'a few labels of one kind do no harm');
SELECT is(ssk_train_linker('TABLE entered', labels => 'SELECT 1, 2, true WHERE false')::text, linker::text, 'none change nothing') FROM kept;

-- Edges.
SELECT is_empty(call, 'no rows: ' || call) FROM unnest(ARRAY[$$SELECT ssk_dedupe('TABLE entered LIMIT 0')$$, $$SELECT ssk_dedupe('SELECT 1, 2 LIMIT 0')$$,
	$$SELECT ssk_link('TABLE entered LIMIT 0', 'TABLE entered')$$, $$SELECT ssk_link('TABLE entered', 'TABLE entered LIMIT 0', 0.5, false)$$,
	$$SELECT ssk_link('SELECT 1, NULL', 'SELECT 2, NULL')$$]) call;
SELECT cmp_ok(f1('TABLE entered', ssk_train_linker('SELECT id, given, surname, born, postcode, town FROM people LIMIT 2000')), '>', 0.95::float8, 'a linker serves more rows than it saw');
SELECT is(array_agg(entity ORDER BY id), expected::bigint[], description)
FROM (VALUES ('one row', $$SELECT 7, 'ann', 'lee'$$, '{7}'),
	('equal rows', $$SELECT i, 'ann', 'lee' FROM generate_series(1, 3) i$$, '{1,1,1}'),
	('equal rows of one column', $$SELECT i, 'ann' FROM generate_series(1, 3) i$$, '{1,1,1}'),
	('blank rows', $$SELECT i, NULL, ' ' FROM generate_series(1, 3) i$$, '{1,2,3}'),
	('placeholders alone', $$VALUES (1, 'n/a'), (2, 'n/a'), (3, 'Acme'), (4, 'ACME')$$, '{1,2,3,3}'),
	('numbers alone', $$VALUES (1, 1234), (2, 1235), (3, 98), (4, 98)$$, '{1,2,3,3}'),
	('a NULL id', $$VALUES (NULL::int, 'ann lee'), (1, 'Ann Lee')$$, '{NULL,NULL}'),
	('long values', $$SELECT i, random_text(i / 2, 5000, 'abcdefghijklmnopqrstuvwxyz 中') FROM generate_series(1, 3) i$$, '{1,2,2}'))
	v (description, query, expected), ssk_dedupe(query)
GROUP BY description, expected;
SELECT cmp_ok(f1('SELECT *, NULL AS empty, ''x'' AS constant FROM entered'), '>', 0.97::float8, 'an empty column and a constant one do no harm');
CREATE FUNCTION wide(columns int) RETURNS text
RETURN (SELECT format('SELECT i, %s FROM generate_series(0, 199) i',
	string_agg(format('left(md5((CASE WHEN i %% 7 = %1$s %% 7 THEN i + 1000 ELSE i / 2 END)::text || %1$s), 8)', c), ', ')) FROM generate_series(1, columns) c);
SELECT agrees('SELECT id, entity FROM ssk_dedupe(wide(100))', 'SELECT i, i / 2 * 2 FROM generate_series(0, 199) i', '100 columns');
SELECT ok(input_rows = 3750 AND seconds > 0 AND bytes > 0, 'ssk_estimate knows ' || task)
FROM (VALUES ('dedupe', 'TABLE entered', NULL), ('link', :sides)) v (task, query, right_query), ssk_estimate(task, query, right_query => right_query);

CREATE TABLE dropped (id int, gone int, given text, surname text);
ALTER TABLE dropped DROP gone;
INSERT INTO dropped VALUES (1, 'ann', 'lee');
SELECT cmp_ok(ssk_link_probability(ssk_train_linker('SELECT 0, * FROM dropped'), d, d), '>', 0.9::float8, 'a table''s own row type serves') FROM dropped d;

SELECT refuses(format('SELECT ssk_dedupe(%L)', wide(101)), '54000', '100 columns');
SELECT refuses(call, '22023', pattern) FROM (VALUES
	($$SELECT ssk_dedupe('SELECT id FROM people')$$, 'returns 1 column'),
	($$SELECT ssk_dedupe('SELECT given, surname FROM people')$$, 'ssk_dedupe_as'),
	($$SELECT ssk_dedupe('DELETE FROM people RETURNING id, given')$$, 'single SELECT'),
	($$SELECT ssk_dedupe(NULL)$$, 'query of ssk_dedupe'),
	($$SELECT ssk_dedupe('TABLE entered', 0)$$, 'threshold'),
	($$SELECT ssk_dedupe('TABLE entered', 'NaN')$$, 'threshold'),
	($$SELECT ssk_link('TABLE entered', 'TABLE entered', NULL)$$, 'threshold'),
	($$SELECT ssk_link('TABLE entered', 'TABLE entered', one_to_one => NULL)$$, 'one_to_one'),
	($$SELECT ssk_link('SELECT id, given, town FROM people', 'SELECT id, given FROM people')$$, 'right_query has the columns \(given\), but left_query has \(given, town\)'),
	($$SELECT ssk_link('SELECT id, given, town FROM people', 'SELECT id, town, given FROM people')$$, '"town" where left_query has "given"'),
	($$SELECT ssk_link('SELECT id, born FROM people', 'SELECT id, town FROM people')$$, '"town" of right_query .* "born" of left_query is a date'),
	($$SELECT ssk_dedupe('SELECT id, given FROM people', linker => linker) FROM kept$$, 'linker has \(given, surname'),
	($$SELECT ssk_link_probability(linker, ROW('confidential'), ROW('b')) FROM kept$$, 'a has the columns'),
	($$SELECT ssk_explain_link(linker, ROW('a', 'b', NULL, 'c', 'd'), ROW('a', 'b', 5, 'c', 'd')) FROM kept$$, 'of b is a number'),
	($$SELECT ssk_train_linker('TABLE entered', labels => 'SELECT 1, 2, 1')$$, 'boolean'),
	($$SELECT ssk_train_linker('TABLE entered', labels => 'SELECT 1, -1, true')$$, 'right_id that query does not return'),
	($$SELECT ssk_train_linker('SELECT 1, given FROM people', labels => 'SELECT 1, 1, true')$$, 'more than once'),
	($$SELECT ssk_estimate('link', 'TABLE entered')$$, 'right_query'),
	($$SELECT ssk_estimate('dedupe', 'TABLE entered', 'span')$$, 'kernel')) v (call, pattern);
SET ssk.max_memory = '2MB';
SELECT refuses($$SELECT ssk_dedupe('SELECT i, md5(i::text) FROM generate_series(1, 200000) i')$$, '54000', 'ssk.max_memory');
RESET ssk.max_memory;

SELECT * FROM finish();
