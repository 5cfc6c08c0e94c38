-- Stored values must open in every later release: never regenerate their files.
-- Damaged ones must be refused, or be harmless.
\ir lib/support.sql
SELECT * FROM no_plan();

CREATE TABLE models (name text, model ssk_model, body text, label text, score float8, probability float8);
CREATE TABLE binary_models (name text, model ssk_model);
CREATE TABLE kernels (kernel ssk_kernel);
\copy models FROM 'test/data/format1/models.txt'
\copy binary_models FROM 'test/data/format1/models.bin' (FORMAT binary)
\copy kernels FROM 'test/data/format1/kernels.txt'
\copy kernels FROM 'test/data/format1/kernels.bin' (FORMAT binary)

CREATE VIEW both_forms AS
SELECT 'text' AS form, * FROM models
UNION ALL SELECT 'binary', name, b.model, body, label, score, probability FROM models JOIN binary_models b USING (name);

SELECT is(count(*), 14::bigint, 'the models open in both forms') FROM both_forms;
SELECT ok(ssk_predict(model, body) = m.label AND is_close(s.score, m.score)
			AND (m.probability IS NULL OR is_close(s.probability, m.probability)),
		  format('the %s model, from %s, predicts as it did', name, form))
FROM both_forms m, LATERAL (SELECT * FROM ssk_scores(model, body) LIMIT 1) s
WHERE name NOT IN ('regression', 'one_class');
SELECT close_to(ssk_score(model, body), score, format('the %s model, from %s, scores as it did', name, form))
FROM both_forms WHERE name IN ('regression', 'one_class');

CREATE TABLE toasted_models (name text, model ssk_model);
CREATE TABLE toasted_scores (name text, body text, label text, score float8, probability float8);
\copy toasted_models FROM 'test/data/release_0.1.0/models.bin' (FORMAT binary)
\copy toasted_scores FROM 'test/data/release_0.1.0/scores.txt'
SELECT is(count(*), 12::bigint, 'every form of model is there, too large for its row')
FROM toasted_models WHERE pg_column_size(model) > 3000;
SELECT ok(bool_and(is_close(s.score, t.score) AND (t.probability IS NULL OR is_close(s.probability, t.probability))),
		  format('the model of %s scores as in 0.1.0', name))
FROM toasted_models JOIN toasted_scores t USING (name)
LEFT JOIN LATERAL (SELECT * FROM ssk_scores(model, body) UNION ALL SELECT * FROM ssk_scores(model::text::ssk_model, body)) s
	ON s.label IS NOT DISTINCT FROM t.label
GROUP BY name;

CREATE TABLE second_models (name text, model ssk_model);
CREATE TABLE second_scores (name text, body text[], label text, score float8, probability float8);
\copy second_models FROM 'test/data/format2/models.bin' (FORMAT binary)
\copy second_scores FROM 'test/data/format2/scores.txt'
SELECT is(count(*), 8::bigint, 'the models of format 2 open') FROM second_models WHERE model::text LIKE '2:%';
SELECT ok(bool_and((is_close(s.score, t.score) AND (t.probability IS NULL OR is_close(s.probability, t.probability))) IS TRUE),
		  format('the %s model of format 2 scores as it did', name))
FROM second_models JOIN second_scores t USING (name)
LEFT JOIN LATERAL ssk_scores(model::text::ssk_model, body) s ON s.label IS NOT DISTINCT FROM t.label
GROUP BY name;

-- Among its seven rows, two have "win" and one has "win cash".
CREATE TABLE sums (kernel ssk_kernel);
\copy sums FROM 'test/data/format2/kernels.txt'
\copy sums FROM 'test/data/format2/kernels.bin' (FORMAT binary)
SELECT is(count(*), 2::bigint, 'a fitted sum keeps its weights in both forms') FROM sums
WHERE is_close(ssk_similarity('win cash', 'win CASH', kernel), (ln(8 / 2.0) + 1) ^ 2 + 2 * (ln(8 / 3.0) + 1) ^ 2);

CREATE TABLE linkers (name text, linker ssk_linker, probabilities float8[]);
CREATE TYPE customer AS (name text, born date, street text, credit numeric);
\copy linkers FROM 'test/data/format1/linkers.txt'
\copy linkers FROM 'test/data/format1/linkers.bin' (FORMAT binary)
SELECT is(count(*) FILTER (WHERE is_close(ssk_link_probability(linker, ('Zoë Smith', '1950-03-01', '1 Mill Lane', 10.5)::customer, other), expected)),
		  6::bigint, format('the linker of %s scores as it did, in both forms', linkers.name))
FROM linkers, LATERAL (VALUES (('zoe smith', '1950-03-02', NULL, 10.50)::customer, probabilities[1]),
	(('Zoë Smyth', '1900-01-01', '1 Mill Lane', 11)::customer, probabilities[2]), (('李四', NULL, '9 Quay', -3)::customer, probabilities[3])) v (other, expected)
GROUP BY linkers.name;

-- Both kernels were fitted to nine rows.
CREATE FUNCTION squared_idf(df int) RETURNS float8 RETURN (ln(10.0 / (1 + df)) + 1) ^ 2;
SELECT is(count(*), 2::bigint, 'the fitted word kernel keeps its weights in both forms') FROM kernels
WHERE is_close(ssk_similarity('win win bug zzz', 'Win bug zzz', kernel), 2 * squared_idf(2) + squared_idf(3) + squared_idf(0));
SELECT is(count(*), 2::bigint, 'so does the fitted span kernel') FROM kernels
WHERE is_close(ssk_similarity('fé 😀', 'fé 😀', kernel), 0.25 ^ 4 * (squared_idf(3) + squared_idf(2) + squared_idf(1)));

CREATE FUNCTION damage(source text, seed int) RETURNS text
RETURN overlay(source PLACING random_text(seed, seed % 3, 'AABQfg/+89=:, )é')
			   FROM 1 + abs(hashint4(seed) % length(source)) FOR (ARRAY[seed % 3, seed % 3, seed % 3, 4, 9999])[1 + seed % 5]);

-- 'used', 'refused', or else what went wrong.
CREATE FUNCTION outcome(query text, source text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	answer float8;
BEGIN
	EXECUTE query INTO answer USING source;
	RETURN CASE WHEN abs(answer) < 'Infinity' THEN 'used' ELSE format('%s gives %s', source, answer) END;
EXCEPTION WHEN data_exception OR program_limit_exceeded THEN
	RETURN 'refused';
END $$;

SELECT is(array_agg(DISTINCT outcome(query, damage(source, seed))), '{refused, used}',
		  format('a damaged %s is refused, or gives a finite answer', type))
FROM (SELECT 'ssk_model', model::text,
			 $$SELECT sum(score) + (SELECT count(*) FROM ssk_features($1::ssk_model)) + length(ssk_model_info($1::ssk_model)::text)
			   FROM ssk_scores($1::ssk_model, 'win a café bug')$$
	  FROM (SELECT model FROM models UNION ALL SELECT model FROM second_models WHERE name IN ('tags', 'many labels')) m
	  UNION SELECT 'ssk_linker', linker::text, $$SELECT ssk_link_probability($1::ssk_linker, ROW('a', NULL, 'b', 1), ROW('a', NULL, 'c', 2))$$ FROM linkers
	  UNION SELECT 'ssk_kernel', kernel::text, $$SELECT ssk_similarity('win a café', 'win café', $1::ssk_kernel)$$ FROM kernels
	  UNION SELECT 'ssk_probe', ssk_query('win', kernel)::text, $$SELECT 'win a café' <~> $1::ssk_probe$$ FROM kernels)
		v(type, source, query),
	 generate_series(1, 400) seed
GROUP BY type;

SELECT refuses($$SELECT ('3' || substr(model::text, 2))::ssk_model FROM models$$, '22P02', 'format|version');

SELECT * FROM finish();
