-- Support for the index's tests: seeded texts, and index scans set against sequential ones.

CREATE FUNCTION random_letters(alphabet text, size int) RETURNS text LANGUAGE sql AS $$
	SELECT coalesce(string_agg(substr(alphabet, 1 + floor(random() * length(alphabet))::int, 1), ''), '')
	FROM generate_series(1, size)
$$;

-- Words come from a small stock, so that many texts are somewhat alike.
CREATE FUNCTION random_words(size int, stock int) RETURNS text LANGUAGE sql AS $$
	SELECT string_agg(left(translate(md5(word::text), '0123456789', 'etaoinshrl'), 2 + word % 7), ' ')
	FROM (SELECT floor(stock * random() ^ 2)::int FROM generate_series(1, size)) AS words (word)
$$;

CREATE FUNCTION random_text() RETURNS text LANGUAGE sql AS $$
	SELECT CASE floor(random() * 40)
		WHEN 0 THEN NULL
		WHEN 1 THEN random_letters('aB ', floor(random() * 4)::int)
		WHEN 2 THEN repeat('a', floor(random() * 30)::int)
		WHEN 3 THEN random_letters('ab', floor(random() * 24)::int)
		WHEN 4 THEN random_letters('ACGT', 10 + floor(random() * 60)::int)
		WHEN 5 THEN random_letters('абвгдеЖЗ ', floor(random() * 40)::int)
		WHEN 6 THEN random_letters(U&'\4E00\4E80\4F00\4E01\6587\FB01\00DF\+01F600', floor(random() * 20)::int)
		WHEN 7 THEN random_words(3, 20) || U&'\+0EFFFD' -- unassigned
		WHEN 8 THEN random_words(40 + floor(random() * 30)::int, 200)
		WHEN 9 THEN random_words(10 + floor(random() ^ 4 * 900)::int, 200)
		WHEN 10 THEN upper(random_words(2, 5)) || '  '
		ELSE random_words(1 + floor(random() * 16)::int, 60)
	END
$$;

-- The first column of a query's one row, with scans forced to be of one kind.
CREATE FUNCTION forced(scan text, query text) RETURNS text LANGUAGE plpgsql
SET enable_seqscan = off SET enable_indexscan = off SET enable_bitmapscan = off SET jit = off AS $$
DECLARE
	result text;
BEGIN
	PERFORM set_config('enable_' || scan, 'on', true);
	EXECUTE 'EXPLAIN (FORMAT json) ' || query INTO result;
	IF (scan = 'seqscan') <> (result !~ '"Index Cond": "[^"]*<~~?[ )]|"Order By"') THEN
		RAISE 'not a %: %', scan, result;
	END IF;
	EXECUTE query INTO result;
	RETURN result;
END
$$;

-- The queries on a table (id, body) whose answer depends on the kind of scan.
CREATE FUNCTION disagreements(tab regclass, kernel text, queries text[], as_phrases boolean DEFAULT false)
RETURNS SETOF text
LANGUAGE plpgsql AS $$
DECLARE
	q text;
	query text;
	expected text;
	edge float8;
	distance text := CASE WHEN as_phrases THEN '<~>>' ELSE '<~>' END;
	prefix text := CASE WHEN as_phrases THEN 'ssk_phrase' ELSE 'ssk' END;
BEGIN
	FOREACH q IN ARRAY queries LOOP
		-- All rows in order: each once, and the distances as they come.
		query := format('SELECT md5(array_agg(d)::text || sum(hashint4(id))) FROM (SELECT id, '
			'body %s ssk_query(%L, %L) AS d FROM %s ORDER BY d) AS s', distance, q, kernel, tab);
		IF forced('indexscan', query) IS DISTINCT FROM forced('seqscan', query) THEN
			RETURN NEXT query;
		END IF;

		-- A threshold that some row meets exactly is the hardest.
		EXECUTE format('SELECT s FROM %s, %s_similarity(body, %L, %L) AS s WHERE s > 0 '
			'ORDER BY s DESC OFFSET 4 LIMIT 1', tab, prefix, q, kernel) INTO edge;
		FOREACH edge IN ARRAY ARRAY[coalesce(edge, 1), 0.7] LOOP
			query := format('SELECT array_agg(id ORDER BY id) FROM %s '
				'WHERE %s_similar(body, %L, %L, %L)', tab, prefix, q, edge, kernel);
			expected := forced('seqscan', query);
			IF forced('indexscan', query) IS DISTINCT FROM expected
				OR forced('bitmapscan', query) IS DISTINCT FROM expected THEN
				RETURN NEXT query;
			END IF;
		END LOOP;
	END LOOP;
END
$$;

-- Texts to search for: odd ones, and some rows as they are and a little changed.
CREATE FUNCTION some_queries(tab regclass, size int) RETURNS text[] LANGUAGE plpgsql AS $$
DECLARE
	picked text[];
BEGIN
	EXECUTE format('SELECT array_agg(CASE WHEN id %% 2 = 0 THEN body ELSE overlay(body PLACING ''x'' '
		'FROM 5) END) FROM (SELECT * FROM %s WHERE length(body) < 400 ORDER BY md5(id::text) LIMIT %s) AS s',
		tab, size) INTO picked;
	RETURN picked || ARRAY['', 'aaaaaaaaa'];
END
$$;
