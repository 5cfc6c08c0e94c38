\i test/scripts/lib/topics.sql
SELECT * FROM no_plan();

-- With a fold for each row, the folds are known, so training by hand must give the same result.
-- Fitting idf on a test row too would change these figures: each text has words of its own.
CREATE TABLE few AS
SELECT id, body || repeat(' ' || md5(id::text), id % 3) AS body, label FROM topics WHERE id <= 24
UNION ALL SELECT 0, 'the only one', 'single';

SELECT results_eq(
	format($$SELECT cost, round(accuracy::numeric, 9), round(macro_f1::numeric, 9)
		FROM ssk_cross_validate('SELECT body, label FROM few', ARRAY[%L], '{0.5, 8}', 25, %L)
		ORDER BY 1$$, kernel, options),
	format($$SELECT cost, round((m -> 'accuracy')::numeric, 9), round((m -> 'macro_f1')::numeric, 9)
		FROM (SELECT cost, ssk_metrics(label, (
				SELECT ssk_predict(ssk_train(body, label, %L, %L || jsonb_build_object('cost', cost)),
					test.body) FROM few WHERE id <> test.id))
			FROM few test, unnest('{0.5, 8}'::float8[]) cost GROUP BY 1) r(cost, m) ORDER BY 1$$,
		kernel, options),
	format('leaving one out, %s %s', kernel, options))
FROM (VALUES ('lp', '{}'), ('word(idf=true)', '{}'), ('ssk(n=4, clean=words)', '{"class_weight": "balanced"}'),
	('auto', '{}'), ('word + 2 * ngram', '{"max_features": 200}'), ('span', '{"solver": "liblinear"}'), ('ngram(idf=true)', '{"solver": "liblinear"}')) v(kernel, options);

SELECT results_eq(
	format($$SELECT round(rmse::numeric, 2), round(correlation::numeric, 2)
		FROM ssk_cross_validate_regression('SELECT body, target::numeric FROM topics WHERE id <= 30', ARRAY[%L], '{5}', 30,
			'{"epsilon": 1}')$$, kernel),
	format($$SELECT round(sqrt(avg((estimate - target) ^ 2))::numeric, 2), round(corr(estimate, target)::numeric, 2)
		FROM topics test, LATERAL (SELECT ssk_score(ssk_train_regression(body, target, %L, '{"cost": 5, "epsilon": 1}'), test.body)
			FROM topics WHERE id <= 30 AND id <> test.id) e(estimate) WHERE id <= 30$$, kernel),
	'leaving one out of a regression, ' || kernel)
FROM unnest('{auto,lp,word(idf=true)}'::text[]) kernel;
SELECT ok(count(*) >= 3 AND array_agg(rmse ORDER BY ordinality) = array_agg(rmse ORDER BY rmse) AND max(correlation) > 0.5,
	'regressions come least error first')
FROM ssk_cross_validate_regression('SELECT body, target FROM topics') WITH ORDINALITY;
SELECT is(ARRAY[rmse, correlation], '{0, 0}', 'a constant target gives no NaN')
FROM ssk_cross_validate_regression('SELECT body, 3 FROM few', '{auto}');
SELECT throws_ok($$SELECT ssk_cross_validate_regression('SELECT body, label FROM few')$$, '22023', NULL, 'a target is a number');

CREATE FUNCTION outcome(query text, seed int DEFAULT 0) RETURNS text[]
	RETURN ARRAY(SELECT format('%s %s %s %s', kernel, cost, accuracy, macro_f1)
		FROM ssk_cross_validate(query, '{span, "ngram(idf=true)"}', '{1, 4}', 3,
			jsonb_build_object('seed', seed)));

SELECT is(outcome('SELECT body, label FROM topics ORDER BY md5(id::text)'),
	outcome('SELECT body, label FROM topics'), 'the order of rows does not matter');
SELECT isnt(outcome('SELECT body, label FROM topics', 1), outcome('SELECT body, label FROM topics'),
	'the seed shuffles the folds');
SELECT is(outcome($$SELECT body, label FROM topics UNION ALL VALUES (NULL, 'food'), ('a', NULL)$$),
	outcome('SELECT body, label FROM topics'), 'NULLs are skipped');

SET max_parallel_workers_per_gather = 0;
CREATE TABLE alone AS SELECT outcome('SELECT repeat(body, 40), label FROM topics');
SET max_parallel_workers_per_gather = 2;
SELECT is(outcome('SELECT repeat(body, 40), label FROM topics'), (TABLE alone),
	'workers give the same result');

SELECT ok(count(*) >= 3 AND count(*) = count(DISTINCT kernel) AND bool_and((cost = 1 OR kernel = 'auto') AND seconds > 0) AND bool_or(kernel = 'auto')
		AND array_agg(accuracy ORDER BY ordinality) = array_agg(accuracy ORDER BY accuracy DESC)
		AND max(accuracy) > 0.7,
	'the default grid, best first')
FROM ssk_cross_validate('SELECT body, label FROM topics') WITH ORDINALITY;

-- A fold that took both rows of a label could not predict them.
SELECT is(min(accuracy), 1::float8, 'folds are stratified')
FROM generate_series(1, 10) seed, ssk_cross_validate(
	$$SELECT repeat(chr(97 + i / 2), 3 + i % 2), i / 2 FROM generate_series(0, 19) i$$, '{span}',
	folds => 2, options => jsonb_build_object('seed', seed));

SELECT is(accuracy, 0::float8, 'a fold with one label predicts that')
FROM ssk_cross_validate($$VALUES ('abc', true), ('abd', false)$$, '{span}', folds => 2);

SELECT is(cost, 3::float8, 'the option cost stands in for costs')
FROM ssk_cross_validate('SELECT body, label FROM few', '{span}', options => '{"cost": 3}');

SELECT throws_ok(format('SELECT * FROM ssk_cross_validate(%L%s)', query, arguments), '22023', message,
	query || arguments)
FROM (VALUES
	('SELECT body, label FROM few', ', folds => 26',
		'folds is 26, more than the 25 rows that have a text and a label'),
	('SELECT body, label FROM few LIMIT 0', '', NULL),
	('SELECT body, 1 FROM few', '',
		'ssk_cross_validate needs two or more classes, but all rows have the same label'),
	('SELECT body, label FROM few', ', folds => 1', 'folds must be at least 2, not 1'),
	('SELECT body, label FROM few', ', folds => NULL', NULL),
	('SELECT body, label FROM few', $$, '{}'$$, NULL),
	('SELECT body, label FROM few', $$, '{NULL}'$$, NULL),
	('SELECT body, label FROM few', $$, '{auto(idf=true)}'$$, NULL),
	('SELECT body, label FROM few', $$, costs => '{1, NaN}'$$, NULL),
	('SELECT body, label FROM few', $$, costs => '{2}', options => '{"cost": 3}'$$, NULL),
	('SELECT body, label FROM few', $$, options => '{"folds": 3}'$$, NULL)
) v(query, arguments, message);

SELECT * FROM finish();
