-- ssk_update.
\ir lib/support.sql
\i test/scripts/lib/topics.sql
SELECT * FROM no_plan();

-- Each text gets two words of its own, as most real ones have.
UPDATE topics SET body = body || format(' %s %s', random_text(id, 7, 'bcdfgklmnprstvz'), random_text(-id, 7, 'bcdfgklmnprstvz'));
CREATE TABLE corrections AS
SELECT body, CASE label WHEN 'food' THEN 'music' ELSE 'food' END AS label FROM topics WHERE id % 20 = 0;
CREATE TABLE models AS
SELECT kernel || ' ' || options AS name, ssk_train(body, label, kernel::ssk_kernel, options::jsonb) AS model
FROM topics, (VALUES ('auto', '{}'), ('auto', '{"probability": true}'), ('span', '{}'), ('lp', '{}'), ('word(idf=true) + ngram(n=9)', '{}'),
	('ngram(idf=true)', '{"solver": "liblinear"}'), ('word(normalized=false)', '{"solver": "liblinear"}')) v(kernel, options)
WHERE is_training GROUP BY 1;
CREATE TABLE updated AS SELECT name, ssk_update(model, body, label) AS later FROM models, corrections GROUP BY name;

SELECT ok(bool_and(ssk_predict(later, body) = label), name || ' learns the corrections') FROM updated, corrections GROUP BY name;
SELECT cmp_ok(count(*) FILTER (WHERE ssk_predict(model, body) = label AND ssk_predict(later, body) <> label), '<=', 3::bigint,
	name || ' keeps what it knew')
FROM models JOIN updated USING (name), topics WHERE id % 20 > 0 GROUP BY name;
SELECT is(md5(ssk_update(model, body, label ORDER BY body DESC)::text), min(md5(later::text)), name || ' ignores the order of rows')
FROM models JOIN updated USING (name), corrections GROUP BY name;
SELECT is((ssk_model_info(later::text::ssk_model) -> 'rows')::int, 160, 'the rows are counted') FROM updated;

SELECT ok(bool_and(ssk_predict(again, body) = label), name || ': a correction can be taken back')
FROM (SELECT name, ssk_update(later, body, label) AS again FROM updated, topics WHERE id % 20 = 0 GROUP BY name) u, topics
WHERE id % 20 = 0 GROUP BY name;
SELECT is(ssk_predict(ssk_update(model, body, 'music'), 'my new theremin'), 'music', 'new words carry over to other texts')
FROM models, unnest(ARRAY['a theremin', 'theremin solo', 'theremin']) body WHERE name = 'auto {}';
SET client_min_messages = error;
SELECT is(ssk_predict(ssk_update(model, 'soup', label), 'violin piano'), 'music', 'rows that contradict each other do no harm')
FROM models, unnest('{food,weather}'::text[]) label GROUP BY name;
RESET client_min_messages;
SELECT is(md5(ssk_update(model, NULL, 'food')::text), min(md5(model::text)), 'a row with a NULL changes nothing') FROM models GROUP BY name;

SELECT ok(abs(ssk_score(ssk_update(model, 'violin lessons', 77), 'violin lessons') - 77) < 1, 'a regression learns a number')
FROM (SELECT ssk_train_regression(body, target) FROM topics) m(model);
SELECT set_eq($$SELECT unnest(ssk_tags(ssk_update(model, ARRAY['violin lessons', 'x'], ARRAY['food', 'weather']), ARRAY['violin lessons', 'x']))
	FROM (SELECT ssk_train_tags(ARRAY[body, body], ARRAY[label]) FROM topics) m(model)$$,
	'{food,weather}'::text[], 'tags are learnt, and columns');
SELECT is(ssk_predict(ssk_update(model, 'xylophone', true), 'xylophone'), 'true', 'and what is typical')
FROM (SELECT ssk_train_one_class(body) FROM topics) m(model);
SELECT is((ssk_model_info(ssk_update(model, body, label)) -> 'features')::int, 500, 'max_features still holds')
FROM (SELECT ssk_train(body, label, 'auto', '{"max_features": 500}') FROM topics) m(model), corrections;

CREATE TABLE old_models (name text, model ssk_model);
\copy old_models FROM 'test/data/release_0.1.0/models.bin' (FORMAT binary)
SELECT is(ssk_predict(ssk_update(model, 'entirely new words', label)::text::ssk_model, 'entirely new words'), min(label),
	name || ' of format 1 learns')
FROM old_models, LATERAL (SELECT label FROM ssk_scores(model, 'entirely new words') OFFSET 1 LIMIT 1) rival
WHERE NOT ssk_model_info(model) ? 'stored_texts' GROUP BY name;

SELECT refuses($$SELECT ssk_update(model, 'a', 'confidential') FROM models WHERE name = 'auto {}'$$, '22023', 'label');
SELECT refuses($$SELECT ssk_update(model, 'a', 'food') FROM models$$, '22023', 'same in every row');
SELECT refuses($$SELECT ssk_update(NULL, 'a', 'food')$$, '22023', 'model');
SELECT refuses($$SELECT ssk_update(model, ARRAY['a', 'b'], 'food') FROM models WHERE name = 'auto {}'$$, '22023', 'column');
SELECT refuses($$SELECT ssk_update(model, 'a', 'food') FROM (SELECT ssk_train(body, label, 'ssk(n=4)') FROM topics) m(model)$$,
	'22023', 'training texts');

SELECT * FROM finish();
