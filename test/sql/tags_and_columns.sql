-- Any number of labels for a row, and any number of texts.
\ir lib/support.sql
\i test/scripts/lib/topics.sql
SELECT * FROM no_plan();

CREATE TABLE tagged AS
SELECT *, ARRAY(SELECT word FROM unnest('{opera,rain,soup}'::text[]) word WHERE body ~ word) || '{all}'::text[] AS tags FROM topics;
CREATE TABLE taggers AS
SELECT kernel, ssk_train_tags(body, tags, kernel, '{"probability": true, "cost": 10}') AS model
FROM tagged, unnest('{auto,word,lp}'::text[]) kernel WHERE is_training GROUP BY 1;

SELECT cmp_ok(avg((ssk_tags(model, body) @> tags AND ssk_tags(model, body) <@ tags)::int), '>', 0.85, kernel || ' learns tags')
FROM taggers, tagged WHERE NOT is_training GROUP BY kernel;
SELECT ok(bool_and(ssk_tags(model, body) = ARRAY(SELECT label FROM ssk_scores(model, body) WHERE score > 0)
		AND (SELECT count(*) = 4 AND bool_and(probability BETWEEN 0 AND 1) FROM ssk_scores(model, body))),
	'the tags are those with a positive score, best first')
FROM taggers, tagged;
SELECT is(ssk_model_info(model) -> 'label_rows', (SELECT jsonb_object_agg(tag, count)
	FROM (SELECT unnest(tags), count(*) FROM tagged WHERE is_training GROUP BY 1) c(tag, count)), 'each tag''s rows are counted')
FROM taggers WHERE kernel = 'auto';
SELECT is(ARRAY(SELECT e.label || ':' || word FROM ssk_explain_words(model, 'soup in rain', 1) e ORDER BY 1 OFFSET 1),
	'{rain:rain,soup:soup}', 'each tag of a text is explained')
FROM taggers WHERE kernel = 'auto';

SELECT is(md5(ssk_train_tags(body, tags || NULL::text || tags ORDER BY id DESC)::text), md5(ssk_train_tags(body, tags)::text),
	'repeats, NULL elements and the order of rows change nothing')
FROM tagged;
SELECT is(ARRAY[ssk_tags(model, 'seven')::text, ssk_tags(model, 'none')::text], '{"{7}","{}"}', 'one tag, of any type, and rows without any')
FROM (SELECT ssk_train_tags(b, t) FROM (VALUES ('seven', ARRAY[7]), ('none', '{}'), ('skipped', NULL)) v(b, t)) m(model);
SELECT refuses($$SELECT ssk_train_tags(body, '{}'::text[]) FROM topics$$, '22023', 'no tag');
SELECT refuses($$SELECT ssk_tags(ssk_train(body, label), 'a') FROM topics$$, '22023', 'ssk_train_tags');

-- Only the column that a word is in tells the label.
CREATE TABLE mail AS
SELECT id, id / 4 % 2 AS label, CASE id / 4 % 2 WHEN 0 THEN ARRAY['urgent ' || body, body] ELSE ARRAY[body, 'urgent ' || body] END AS parts
FROM topics;
CREATE TABLE models AS
SELECT kernel, ssk_train(parts, label, kernel) AS model FROM mail, unnest('{auto,span,ssk(n=4)}'::text[]) kernel WHERE id % 4 > 0 GROUP BY 1;

SELECT is(avg((ssk_predict(model, parts) = label::text)::int), 1.0, kernel || ' keeps the columns apart')
FROM models, mail WHERE id % 4 = 0 GROUP BY kernel;
SELECT is(ssk_score(model, ARRAY['urgent', NULL]), ssk_score(model, ARRAY['urgent', '']::varchar[]), 'a NULL element is an empty column')
FROM models;
SELECT is((SELECT format('%s %s %s', word, start, field) FROM ssk_explain_words(model, ARRAY['rain', 'so urgent'], 1)), 'urgent 4 2',
	'a word comes with its column')
FROM models;
SELECT ok(bool_and(is_close((SELECT sum(contribution) FROM ssk_explain_prediction(model, parts, NULL)) * (2 * label - 1)
	+ (ssk_model_info(model) -> 'intercept')::float8, (SELECT score FROM ssk_scores(model, parts) s WHERE s.label = '1'))),
	'all columns add up to the score')
FROM models, mail WHERE id <= 8;
SELECT is(ssk_coverage(model, ARRAY['violin', 'привет']), 0.5::float8, 'coverage is over all columns') FROM models WHERE kernel = 'auto';
SELECT is(md5(ssk_train(ARRAY[body], label)::text), md5(ssk_train(body, label)::text), 'one element is a plain text') FROM topics;
SELECT is(ARRAY[ssk_tags(ssk_train_tags(parts, ARRAY[label]), '{urgent,rain}'::text[])::text,
		(ssk_score(ssk_train_regression(parts, label), '{rain,urgent}'::text[]) > 0.5)::text,
		ssk_predict(ssk_train_one_class(parts), '{qq,zz}'::text[])], '{"{0}",true,false}', 'every task takes columns')
FROM mail;
SELECT is(accuracy, 1::float8, 'so does cross-validation') FROM ssk_cross_validate('SELECT parts, label FROM mail', '{auto}');
SELECT is(input_rows, 200::bigint, 'and the estimate') FROM ssk_estimate('train', 'SELECT parts, label FROM mail');

SELECT refuses($$SELECT ssk_predict(model, 'confidential') FROM models$$, '22023', '2 columns.*1');
SELECT refuses($$SELECT ssk_train(parts[1:1 + id % 2], label) FROM mail$$, '22023', 'elements');
SELECT refuses(format('SELECT ssk_train(%s, label) FROM mail', body), '22023', 'one dimension')
FROM unnest(ARRAY[$$'{}'::text[]$$, 'ARRAY[parts, parts]', $$array_fill('a'::text, '{101}')$$]) body;

SELECT * FROM finish();
