-- What training gives with no options, or with one that says what is wanted.
\ir lib/support.sql
\i test/scripts/lib/topics.sql
SELECT * FROM no_plan();

CREATE FUNCTION kernel_of(model ssk_model) RETURNS text RETURN ssk_model_info(model) ->> 'kernel';
CREATE FUNCTION accuracy(model ssk_model, source regclass) RETURNS numeric LANGUAGE plpgsql AS $$
DECLARE share numeric;
BEGIN
	EXECUTE format('SELECT avg((ssk_predict($1, body) = label::text)::int) FROM %s WHERE id %% 4 = 0', source) INTO share USING model;
	RETURN share;
END $$;

CREATE TABLE few (body, label) AS VALUES ('claim your free prize now', 'spam'), ('win a free cash prize', 'spam'),
	('see you at lunch', 'ham'), ('running late for dinner', 'ham'), ('can you call mum', 'ham'), ('home by six', 'ham');

SELECT ok(bool_and(ssk_predict(model, format(padded, repeat(padding, times))) = 'spam'), format('padding with %L changes nothing', padding))
FROM (SELECT ssk_train(body, label, 'auto', options) FROM few, unnest(ARRAY['{}', '{"probability": true}']::jsonb[]) options
	GROUP BY options) m(model),
	unnest(ARRAY['claim your free prize now %s', '%s claim your free prize now']) padded,
	unnest(ARRAY['-', 'x', '=*', ' ', '. ', 'e']) padding, unnest('{20, 2000}'::int[]) times
GROUP BY padding;

SELECT is(ARRAY[ssk_predict(model, 'a free prize'), ssk_predict(model, 'late for lunch')], '{spam,ham}', 'four rows are enough')
FROM (SELECT ssk_train(body, label) FROM few WHERE body !~ 'mum|six') m(model);

-- Sets that need one thing each: long runs, letter case, single characters.
CREATE TABLE dna AS
SELECT id, id / 4 % 2 AS label,
	overlay(random_text(id, 80, 'acgt') PLACING CASE WHEN id / 4 % 2 = 1 THEN 'gattaca' ELSE 'gattacgttaca' END FROM 1 + pick(60, id)) AS body
FROM generate_series(1, 1600) id;
CREATE TABLE shouting AS
SELECT id, id / 4 % 2 AS label, CASE WHEN id / 4 % 2 = 1 THEN upper(body) ELSE body END AS body FROM topics;
CREATE TABLE chinese AS
SELECT id, id / 4 % 2 AS label, random_text(id, 6, '的一是了我不人在他有这个上们来到时大地为子中你说生国年着就那和要') ||
	random_text(-id, 1, CASE WHEN id / 4 % 2 = 1 THEN '好美香快' ELSE '差慢脏冷' END) ||
	random_text(id + 999, 5, '她出也得里后自以会家可下而过天去能对小多') AS body
FROM generate_series(1, 600) id;
CREATE TABLE chosen AS
SELECT 'dna' AS name, ssk_train(body, label) AS model FROM dna WHERE id % 4 > 0
UNION ALL SELECT 'shouting', ssk_train(body, label) FROM shouting WHERE id % 4 > 0
UNION ALL SELECT 'chinese', ssk_train(body, label) FROM chinese WHERE id % 4 > 0;

SELECT cmp_ok(accuracy(model, name::regclass), '>', 0.9, 'auto learns ' || name) FROM chosen;
SELECT is(ARRAY[kernel_of(model) ~ '\.\.7', kernel_of(model) ~ 'clean=none'], ARRAY[name = 'dna', name = 'shouting'],
	name || ' gets the terms that it needs')
FROM chosen WHERE name <> 'chinese';

SELECT is(md5(ssk_train(body, label, kernel, options ORDER BY id DESC)::text), min(digest), 'what auto chose trains the same model again')
FROM (SELECT kernel_of(model), ssk_model_info(model) -> 'options', md5(model::text) FROM chosen WHERE name = 'dna' OFFSET 0) c(kernel, options, digest), dna
WHERE id % 4 > 0;
SELECT ok(ssk_model_info(ssk_train(body, label, 'auto', '{"cost": 7, "min_df": 3}')) -> 'options' @> '{"cost": 7, "min_df": 3}',
	'it keeps the options that are given')
FROM topics;
SELECT is(ssk_model_info(ssk_train(body, label, 'auto', '{"solver": "libsvm"}')) ->> 'solver', 'libsvm', 'and the solver') FROM topics;

SELECT ok((ssk_model_info(model) -> 'features')::int BETWEEN 1 AND 150 AND accuracy(model, 'topics') > 0.6, 'max_features under ' || kernel)
FROM (SELECT kernel, ssk_train(body, label, kernel, '{"max_features": 150}') FROM topics, unnest('{auto,span,lp}'::text[]) kernel
	WHERE is_training GROUP BY 1) m(kernel, model);
SELECT set_eq($$SELECT subsequence FROM (SELECT ssk_train(b, l, 'word', '{"min_df": 2}')
		FROM (VALUES ('a b b', 1), ('a c', 1), ('f d', 2), ('e d', 2)) v(b, l)) m(model), ssk_features(model, NULL)$$,
	'{a,d}'::text[], 'min_df counts rows');

-- Probabilities and coverage.

CREATE TABLE probable AS
SELECT kernel, options, ssk_train(body, label, kernel, options || '{"probability": true}') AS model
FROM topics, unnest('{auto,span,ssk(n=4)}'::text[]) kernel,
	unnest(ARRAY['{}', '{"class_weight": "balanced"}', '{"class_weight": {"music": 9}}']::jsonb[]) options
WHERE is_training GROUP BY 1, 2;

SELECT ok(bool_and(ssk_predict(model, body) = (SELECT label FROM ssk_scores(model, body) ORDER BY probability DESC LIMIT 1)),
	format('the predicted label is the most probable, %s %s', kernel, options))
FROM probable, (SELECT body FROM topics UNION ALL SELECT 'привет всем друзьям ' || left(body, 5) FROM topics UNION ALL VALUES (''), ('恭喜')) t
GROUP BY kernel, options;
SELECT is((SELECT label || ' ' || (probability > 0.5) FROM ssk_scores(model, 'claim your free prize now', 1)), 'spam true', 'even on four rows')
FROM (SELECT ssk_train(body, label, 'span', '{"probability": true}') FROM few WHERE body !~ 'mum|six') m(model);

SELECT ok(bool_and(ssk_coverage(model, body) = 0 AND is_close(probability, share)), 'no coverage gives the labels'' shares, ' || kernel)
FROM probable, unnest(ARRAY['', ' ', '恭喜您中奖了', 'добрый день, друзья!']) body, ssk_scores(model, body)
JOIN (SELECT label, count(*) / 150.0::float8 FROM topics WHERE is_training GROUP BY 1) s(label, share) USING (label)
GROUP BY kernel;
SELECT is(ARRAY[ssk_coverage(model, 'violin piano'), ssk_coverage(model, 'violin привет'), ssk_coverage(model, 'violin жжжжжжжжжжжж')],
	'{1, 0.5, 0.75}', 'coverage is the share of known letters, ' || kernel)
FROM probable WHERE options = '{}';

-- 150 labels, each with three telling words, among others that tell nothing.
CREATE TABLE many AS
SELECT id, id / 4 % 150 AS label,
	(SELECT string_agg(left(md5(CASE WHEN pick(5, id, i) < 2 THEN id / 4 % 150 * 3 + pick(3, i, id) ELSE pick(450, id, i, 0) END::text), 5), ' ')
	 FROM generate_series(1, 5) i) AS body
FROM generate_series(1, 9000) id;
CREATE TABLE many_model AS SELECT ssk_train(body, label, 'auto', '{"probability": true}') AS model FROM many WHERE id % 4 > 0;
SELECT cmp_ok(sum(abs(gap)) / sum(count), '<', 0.04::float8, 'probabilities are calibrated with 150 labels')
FROM (SELECT count(*), sum(probability - (s.label = t.label::text)::int) AS gap
	FROM many_model, many t, ssk_scores(model, body, 1) s WHERE id % 4 = 0 GROUP BY floor(probability * 5)) bins;

-- Ten rare rows among a thousand, whose telling words differ from row to row.
CREATE TABLE rare AS
SELECT id, is_rare,
	(SELECT string_agg(left(md5((CASE WHEN is_rare AND i <= 6 THEN 1000 + pick(40, id, i) ELSE pick(300, id, i) END)::text), 6), ' ')
	 FROM generate_series(1, 14) i) AS body
FROM generate_series(1, 1600) id, LATERAL (SELECT id <= 10 OR id > 1400) r(is_rare);
SELECT ok(avg(ssk_predict(model, body)::boolean::int) FILTER (WHERE is_rare) > 0.8
		AND avg(ssk_predict(model, body)::boolean::int) FILTER (WHERE NOT is_rare) < 0.1,
	format('"balanced" finds a rare label, %s, %s', kernel, solver))
FROM (SELECT kernel, solver, ssk_train(body, is_rare, kernel::ssk_kernel, jsonb_build_object('class_weight', 'balanced', 'solver', solver))
	FROM rare, (VALUES ('auto', 'auto'), ('span', 'libsvm'), ('span', 'liblinear')) v(kernel, solver)
	WHERE id <= 1010 GROUP BY 1, 2) m(kernel, solver, model), rare
WHERE id > 1010 GROUP BY kernel, solver;

-- Regression.

SELECT ok(bool_and(abs((ssk_score(scaled, body) - 5 * unit) / unit - ssk_score(plain, body)) < 0.02),
	format('%s fits the same in units of %s', kernel, unit))
FROM (SELECT kernel, unit, ssk_train_regression(body, target, kernel), ssk_train_regression(body, (target + 5) * unit, kernel)
	FROM topics, unnest('{auto,span,lp}'::text[]) kernel, unnest('{1e-9, 1e3, 1e200}'::float8[]) unit
	WHERE is_training GROUP BY 1, 2) m(kernel, unit, plain, scaled), topics
GROUP BY kernel, unit;
SELECT ok(ssk_score(model, 'gold watch') > 700 AND ssk_score(model, 'paper clip') < 200, 'two rows far apart are told apart')
FROM (SELECT ssk_train_regression(b, y) FROM (VALUES ('gold watch', 900), ('paper clip', 1)) v(b, y)) m(model);

SELECT * FROM finish();
