-- Training, scoring and explaining. test/scripts/solvers.sh checks the numbers against other tools.
\i test/scripts/lib/topics.sql
SELECT * FROM no_plan();

CREATE TABLE settings (name text, kernel ssk_kernel, options jsonb);
INSERT INTO settings VALUES
	('span', 'span', '{}'),
	('lp', 'lp', '{"probability": true}'),
	('ssk', 'ssk(n=2..3)', '{}'),
	('long ssk', 'ssk(n=4)', '{"probability": true}'),
	('distinct', 'distinct(n=4)', '{}'),
	('idf', 'span(n=4, gap=1, idf=true)', '{"cost": 4}'),
	('word', 'word(idf=true)', '{"solver": "liblinear", "probability": true}'),
	('auto', 'auto', '{"probability": true}'),
	('sum', 'word(idf=true) + 0.5 * span(n=2..4)', '{}'),
	('mixed sum', 'word(n=1..2) + ssk(n=4)', '{}'),
	('linear', 'ngram(n=1..3)', '{"solver": "liblinear", "class_weight": "balanced"}');

CREATE TABLE models AS
SELECT name, ssk_train(body, label, kernel, options) AS three,
	ssk_train(body, label = 'music', kernel, options) AS two
FROM settings, topics WHERE is_training GROUP BY name;

SELECT cmp_ok(avg((ssk_predict(three, body) = label)::int), '>', 0.65, name || ' learns the topics')
FROM models, topics WHERE NOT is_training GROUP BY name;

-- The same rows give the same model.

SELECT is(ssk_train(body, label, kernel, options ORDER BY md5(id::text))::text,
	(SELECT three::text FROM models m WHERE m.name = s.name), name || ' ignores the order of rows')
FROM settings s, topics WHERE is_training GROUP BY name;

SELECT is(ssk_train_regression(body, target ORDER BY id)::text,
	ssk_train_regression(body, target ORDER BY id DESC)::text, 'so does regression')
FROM topics;

SELECT isnt(ssk_score(ssk_train(body, label = 'food', 'span', '{"solver": "liblinear"}'), 'soup'),
	ssk_score(ssk_train(body, label = 'food', 'span', '{"solver": "liblinear", "seed": 1}'), 'soup'),
	'the seed reaches the solver')
FROM topics;

CREATE FUNCTION plan_of(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE plan json;
BEGIN EXECUTE 'EXPLAIN (FORMAT json) ' || query INTO plan; RETURN plan; END $$;

CREATE TABLE parted (LIKE topics) PARTITION BY HASH (id);
CREATE TABLE even PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE odd PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO parted SELECT * FROM topics;
ANALYZE parted, topics;
SET enable_partitionwise_aggregate = on;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
\set train 'SELECT ssk_train(body, label, ''word(idf=true)'', ''{"class_weight": {"food": 2}}'') AS a, ssk_train_regression(body, target) AS b, ssk_train_one_class(body) FILTER (WHERE id = 7) AS c FROM '
SELECT matches(plan_of(:'train' || 'parted'), 'Gather.*"Partial Mode": "Partial"',
	'the aggregates run in parallel parts');
CREATE TABLE in_parts AS :train parted;
SELECT matches(plan_of($$SELECT count(*) FROM parted
	WHERE ssk_predict((SELECT three FROM models LIMIT 1), body) = label$$),
	'Gather.*ssk_predict', 'scoring runs in parallel plans');
RESET ALL;
SELECT is((SELECT p::text FROM in_parts p), (SELECT w::text FROM (:train topics) w),
	'and their parts combine to the same models');

SELECT is(count(DISTINCT model::text), 1::bigint, 'a window may finish the same state again')
FROM (SELECT ssk_train(body, label) OVER (ORDER BY id < 0 ROWS BETWEEN 50 PRECEDING AND 50 FOLLOWING)
	FROM topics WHERE id <= 12) w(model);

-- Scores.

SELECT ok(bool_and((ssk_score(two, body) > 0) = ssk_predict(two, body)::boolean),
	'a positive score means the last label')
FROM models, topics;

SELECT ok(bool_and(labels[1] = ssk_predict(three, body) AND cardinality(labels) = 3
		AND scores[1] >= scores[2] AND scores[2] >= scores[3]),
	'ssk_scores lists every label, the predicted one first')
FROM models, topics,
	LATERAL (SELECT array_agg(label), array_agg(score) FROM ssk_scores(three, body)) s(labels, scores);

SELECT ok(bool_and(score = ssk_score(two, body) * CASE s.label WHEN 'true' THEN 1 ELSE -1 END),
	'two labels have opposite scores')
FROM models, topics, ssk_scores(two, body) s;

SELECT ok(bool_and(CASE WHEN options ? 'probability' THEN abs(total - 1) < 1e-9 ELSE total IS NULL END),
	'probabilities add up to 1, or are NULL unless trained for')
FROM models JOIN settings USING (name), topics,
	LATERAL (SELECT sum(probability) FROM ssk_scores(three, body)) s(total);

SELECT ok(bool_and(abs(chance - share) < 0.15), 'liblinear''s probabilities are calibrated')
FROM (SELECT avg(probability), avg((s.label = t.label)::int)
	FROM models, topics t, ssk_scores(three, body) s WHERE name = 'word' AND NOT is_training
	GROUP BY probability > 0.5) bins(chance, share);

SELECT results_eq($$SELECT s.* FROM models, ssk_scores(three, 'rain and opera', top => 2) s$$,
	$$SELECT s.* FROM models, LATERAL (SELECT * FROM ssk_scores(three, 'rain and opera', NULL) LIMIT 2) s$$,
	'top keeps the best labels');

SELECT is(ssk_score(ssk_train(body, id % 2, 'span', '{"solver": "liblinear", "probability": true}'), 'rain'),
	ssk_score(ssk_train(body, id % 2, 'span', '{"solver": "liblinear"}'), 'rain'),
	'asking for probabilities changes no score')
FROM topics;

-- Explanations.

CREATE TABLE probes (body text);
INSERT INTO probes VALUES ('violin and piano'), ('Rain, snow; RAIN'), ('soup'), ('żółw 🎻 opera 汉字'),
	(repeat('storm cloud ', 30));

SELECT ok(bool_and(abs((ssk_model_info(two) ->> 'intercept')::float8 - ssk_score(two, body) +
		(SELECT coalesce(sum(contribution * CASE label WHEN 'true' THEN 1 ELSE -1 END), 0)
		 FROM ssk_explain_prediction(two, body, NULL))) < 1e-9),
	name || ': contributions and the intercept add up to the score')
FROM models, probes GROUP BY name;

SELECT ok(bool_and(abs((SELECT coalesce(sum(contribution), 0) FROM ssk_explain_prediction(three, body, NULL))
		- (SELECT sum(contribution) FROM ssk_explain_words(three, body, NULL))) < 1e-9),
	name || ': the words share all that the subsequences add')
FROM models, probes GROUP BY name;

SELECT is(ARRAY(SELECT word || '@' || start FROM ssk_explain_words(three, ' (Straße)  ǅ—VIOLIN, 汉字 x2!', NULL) ORDER BY start),
	'{Straße@3,ǅ@12,VIOLIN@14,汉@22,字@23,x2@25}', name || ': words are as the text has them')
FROM models;
SELECT is((SELECT e.label || ' ' || word FROM ssk_explain_words(three, 'qqq ﬃ (Melody)  zzz Melody', 1) e), 'music Melody',
	name || ': the telling word comes first')
FROM models;

SELECT results_eq(
	$$SELECT e.* FROM models, ssk_explain_prediction(three, 'violin and piano', 4) e$$,
	$$SELECT e.* FROM models, LATERAL (SELECT * FROM ssk_explain_prediction(three, 'violin and piano', NULL)
		ORDER BY contribution DESC, subsequence COLLATE "C" LIMIT 4) e$$,
	'top keeps the largest contributions');

SELECT results_eq(
	$$SELECT f.* FROM models, ssk_features(three, 5) f WHERE label = 'music'$$,
	$$SELECT f.* FROM models, LATERAL (SELECT * FROM ssk_features(three, NULL) WHERE label = 'music'
		ORDER BY weight DESC, subsequence COLLATE "C" LIMIT 5) f$$,
	'top keeps the largest weights');

SELECT ok(bool_and(strpos(CASE label
		WHEN 'food' THEN 'apple pear bread cheese salad onion butter soup garlic honey'
		WHEN 'music' THEN 'violin piano melody chord rhythm choir guitar opera tempo drum'
		ELSE 'storm cloud winter sunny frost thunder breeze rain humid snow' END, subsequence) > 0)
		AND count(*) = 9, 'a label''s best words are its topic''s')
FROM models, ssk_features(three, 3) WHERE name = 'word';

-- A text of exactly n characters is its own only feature, with the value 1.
SELECT ok(bool_and(abs(ssk_score(two, subsequence) - (ssk_model_info(two) ->> 'intercept')::float8
		- weight) < 1e-9), name || ': a feature''s weight is what it adds to a score')
FROM models, ssk_features(two, 50)
WHERE name IN ('span', 'lp', 'long ssk', 'distinct', 'idf') AND label = 'true' AND subsequence !~ ' '
GROUP BY name;

SELECT is(f.subsequence, 'x' || f.label, 'ssk_features recovers a planted subsequence')
FROM (SELECT ssk_train(md5(i::text) || 'x' || chr(113 + i % 3), chr(113 + i % 3), 'distinct(n=2)')
	FROM generate_series(1, 60) i) m(model),
	LATERAL (SELECT * FROM ssk_features(model, 20) WHERE subsequence LIKE 'x_') f;

-- Labels and information.

CREATE TYPE mood AS ENUM ('sad', 'glad');
CREATE DOMAIN flag AS boolean;
SELECT unnest(ARRAY[
	is(ssk_model_info(ssk_train(b, l)) -> 'labels', '["false", "true"]', 'boolean labels'),
	is(ssk_model_info(ssk_train(b, l::flag)) -> 'labels', '["false", "true"]', 'a domain'),
	is(ssk_model_info(ssk_train(b, l::int + 9)) -> 'labels', '["10", "9"]', 'numbers, in byte order'),
	is(ssk_model_info(ssk_train(b, m)) -> 'labels', '["glad", "sad"]', 'an enum'),
	is(ssk_model_info(ssk_train(b, m::text::char(9))) -> 'labels', '["glad", "sad"]', 'padding goes'),
	is(ssk_model_info(ssk_train(b, repeat('É', 20 * l::int))) -> 'labels',
		jsonb_build_array('', repeat('É', 20)), 'empty and long labels, as given')])
FROM (VALUES ('good', true, 'glad'::mood), ('poor', false, 'sad')) v(b, l, m);

SELECT is(ssk_model_info(three) - '{features,unicode}'::text[], jsonb_build_object(
	'format', 2, 'task', 'classification', 'kernel', 'ngram(n=1..3)'::ssk_kernel::text,
	'solver', 'liblinear', 'scheme', 'one_vs_rest', 'rows', 150, 'labels', '{food,music,weather}'::text[],
	'label_rows', (SELECT jsonb_object_agg(label, count)
		FROM (SELECT label, count(*) FROM topics WHERE is_training GROUP BY 1) c),
	'options', '{"cost": 1, "seed": 0, "solver": "liblinear", "probability": false,
		"class_weight": "balanced"}'::jsonb), 'ssk_model_info')
FROM models WHERE name = 'linear';

SELECT is(ssk_model_info(three) ? 'stored_texts', name IN ('long ssk', 'distinct', 'mixed sum'),
	name || ' says whether it holds training text')
FROM models;

SELECT is(ssk_model_info(ssk_train(i::text, i % labels, kernel::ssk_kernel)) ->> 'solver', solver,
	format('%s rows, %s labels and %s go to %s', count, labels, kernel, solver))
FROM (VALUES (64, 16, 'span', 'libsvm'), (64, 17, 'span', 'liblinear'), (64, 17, 'lp', 'libsvm'),
	(10001, 2, 'word', 'liblinear')) v(count, labels, kernel, solver), generate_series(1, count) i
GROUP BY count, labels, kernel, solver;

SELECT is(ssk_score(ssk_train(body, id % 2, fitted), 'rain'),
	ssk_score(ssk_train(body, id % 2, 'span(idf=true)'), 'rain'), 'idf comes from the training rows')
FROM topics, (SELECT ssk_idf(body, 'span') FROM topics) k(fitted);

-- Awkward input.

SELECT ok(ssk_train(body, label) IS NULL, 'no rows give NULL') FROM topics WHERE false;
SELECT ok(ssk_train(body, NULL::text) IS NULL AND ssk_train_one_class(NULL) IS NULL,
	'and so do only NULLs') FROM topics;
SELECT is(ssk_model_info(ssk_train(nullif(body, (SELECT body FROM topics WHERE id = 1)), nullif(id % 3, 0))) -> 'rows',
	'133', 'NULL texts and labels are skipped') FROM topics;
SELECT ok(ssk_predict(two, NULL) IS NULL AND ssk_score(NULL, 'a') IS NULL
	AND NOT EXISTS (SELECT FROM ssk_scores(two, NULL))
	AND NOT EXISTS (SELECT FROM ssk_explain_prediction(two, NULL))
	AND NOT EXISTS (SELECT FROM ssk_features(NULL)), 'NULL in, nothing out')
FROM models WHERE name = 'span';

CREATE TABLE solvers (options jsonb);
INSERT INTO solvers VALUES ('{"solver": "libsvm"}'), ('{"solver": "liblinear"}');

SELECT is(ssk_predict(ssk_train(body, i = 1, 'span', options), body), 'false',
	format('equal texts %L give the commoner label, %s', body, options))
FROM solvers, unnest('{same,""}'::text[]) body, generate_series(1, 5) i GROUP BY options, body;

SELECT is(ssk_predict(ssk_train(body, body, 'span', options || '{"cost": 10}'), probe), probe,
	format('text %L, too short for features, is learnt as itself, %s', probe, options))
FROM solvers, unnest('{"",a,ab}'::text[]) body, unnest('{"",a,ab}'::text[]) probe GROUP BY options, probe;

SELECT is(ssk_predict(ssk_train(body, id = 1, 'span',
		options || '{"class_weight": "balanced", "probability": true}'),
	(SELECT body FROM topics WHERE id = 1)), 'true', 'a class of one row, ' || options::text)
FROM solvers, topics GROUP BY options;

SELECT ok(abs(ssk_score(ssk_train_regression(body, 1e6, 'span', options), 'rain') - 1e6) < 0.11,
	'a constant target far from 0, ' || options::text)
FROM solvers, topics GROUP BY options;

SELECT is(ssk_score(ssk_train(b, b, 'span(normalized=false)', options), 'xyz') IS NULL, false,
	'no text has features, ' || options::text)
FROM solvers, unnest('{a,b}'::text[]) b GROUP BY options;

SELECT is(ARRAY[ssk_predict(model, 'same text'), ssk_predict(model, 'other')], '{true,false}',
	format('one class of %s equal texts, nu %s', count, nu))
FROM (VALUES (1, 0.5), (7, 0.5), (7, 1)) v(count, nu), LATERAL (
	SELECT ssk_train_one_class('same text', 'span', jsonb_build_object('nu', nu + 0 * i))
	FROM generate_series(1, count) i) m(model);

SELECT results_eq(
	$$SELECT s.label, s.probability FROM (SELECT ssk_train_regression(body, target) FROM topics) m(model),
		ssk_scores(model, 'snow') s WHERE score = ssk_score(model, 'snow')$$,
	'VALUES (NULL::text, NULL::float8)', 'a regression has one score and no label');

-- Stored forms.

SELECT ok(bool_and(three::text LIKE '2:%' AND get_byte(ssk_model_send(three), 0) = 2),
	'both forms start with the format version') FROM models;
SELECT ok(bool_and(three::text::ssk_model::text = three::text), 'the text form reads back') FROM models;

-- Errors.

SELECT throws_ok(format('SELECT %s FROM topics', call), state, message, call) FROM (VALUES
	($$ssk_train(body, 'same')$$, '22023',
		'ssk_train needs two or more classes, but all rows have the same label'),
	($$ssk_train_regression(body, 'NaN')$$, '22023', 'target of ssk_train_regression must be finite, not NaN'),
	($$ssk_train_regression(body, '-inf')$$, '22023', NULL),
	($$ssk_train_regression(body, 1.7e308 * (id % 2 * 2 - 1), 'span', '{"cost": 1e308}')$$, '22003', NULL),
	($$ssk_train(body, label, 'auto(idf=true)')$$, '22023', 'kernel auto takes no options in training'),
	($$ssk_train(body, label, 'lp', '{"min_df": 2}')$$, '22023', NULL),
	($$ssk_train(body, label, 'span', '{"solver": "libsvm", "loss": "squared"}')$$, '22023', NULL),
	($$ssk_train(body, label, NULL)$$, '22023', NULL),
	($$ssk_train(body, label, 'span', NULL)$$, '22023', NULL),
	($$ssk_train(body, label, format('span(gap=%s)', id % 2))$$, '22023', NULL),
	($$ssk_train(body, label, 'span', jsonb_build_object('cost', id))$$, '22023',
		'options of ssk_train must be the same in every row'),
	($$ssk_train(body, label, 'lp', '{"solver": "liblinear"}')$$, '22023', NULL),
	($$ssk_train_one_class(body, 'span', '{"solver": "liblinear"}')$$, '22023', NULL),
	($$ssk_train_regression(body, id, 'span', '{"probability": true}')$$, '22023',
		'option "probability" needs two or more classes'),
	($$ssk_train(repeat(body, 9), label, 'distinct(n=all, normalized=false)')$$, '22003', NULL),
	($$ssk_score(ssk_train(body, label), 'a')$$, '22023',
		'model of ssk_score has 3 labels, and so no single score; see ssk_scores'),
	($$ssk_predict(ssk_train_regression(body, id), 'a')$$, '22023', NULL),
	($$ssk_features(ssk_train(body, label), 0)$$, '22023', 'top must be at least 1, not 0'),
	($$ssk_train(body, i) FROM generate_series(1, 10001) i, (SELECT 'a') t(body) --$$, '54000', NULL),
	($$''::ssk_model$$, '22P02', NULL),
	($$'1:'::ssk_model$$, '22P02', NULL),
	($$'1:AQ=='::ssk_model$$, '22P02', NULL),
	($$('1' || substr(ssk_train(body, label)::text, 2))::ssk_model$$, '22P02', NULL),
	($$left(ssk_train(body, label)::text, 4002)::ssk_model$$, '22P02', NULL),
	($$overlay(ssk_train(body, label)::text PLACING 'AAAA' FROM 3000)::ssk_model$$, '22P02', NULL)
) v(call, state, message);

SELECT throws_ok(format('SELECT ssk_train(body, label, ''span'', %L) FROM topics', options), '22023',
	message, 'options ' || options) FROM (VALUES
	('[]', 'options must be a JSON object'),
	('3', 'options must be a JSON object'),
	('{"C": 1}', 'options has the unknown key "C"'),
	('{"cost": 0}', 'option "cost" must be a finite number above 0, not 0'),
	('{"cost": "1"}', 'option "cost" must be a number, not "1"'),
	('{"cost": 1e400}', NULL),
	('{"nu": 1.5}', 'option "nu" must be above 0 and at most 1, not 1.5'),
	('{"epsilon": -1}', 'option "epsilon" must be at least 0, not -1'),
	('{"cost": -1}', NULL),
	('{"max_features": 0}', NULL),
	('{"loss": "log"}', NULL),
	('{"seed": 0.5}', NULL),
	('{"seed": -1}', NULL),
	('{"probability": 1}', 'option "probability" must be true or false, not 1'),
	('{"solver": "smo"}', NULL),
	('{"class_weight": [1]}', NULL),
	('{"class_weight": {"food": {}}}', NULL),
	('{"class_weight": {"food": -1}}', NULL),
	('{"class_weight": {"Food": 1}}', 'option "class_weight" has the label "Food", which no row has')
) v(options, message);

SELECT * FROM finish();
