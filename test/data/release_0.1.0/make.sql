-- Release 0.1.0 (commit b2b96e2) made this folder's files with this script. Never run it again.
CREATE TABLE training AS
SELECT id, id % 5 AS topic, (SELECT string_agg((ARRAY['win cash prize', 'lunch at noon', 'café ouvert', 'счёт оплачен',
	'天气 很好'])[1 + (id + word * (hashint4(id * 7 + word) % 4 = 0)::int) % 5] || ' ' || left(md5(id || ':' || word), 4), ', ')
	FROM generate_series(1, 3) word) AS body
FROM generate_series(1, 60) id;

CREATE TABLE models AS
SELECT name, ssk_train(body, topic % labels, kernel, options::jsonb) AS model FROM training, (VALUES
	('weights', 2, 'span(gap=1)', '{"probability": true}'),
	('weights by gap', 2, 'lp(n=2)', '{}'),
	('weights of all subsequences', 2, 'ssk(n=2)', '{}'),
	('hashed features with idf', 2, 'ngram(n=9, idf=true, clean=words)', '{"class_weight": "balanced"}'),
	('words', 2, 'word(idf=true, binary=true)', '{}'),
	('pairs', 3, 'ngram(n=1..2)', '{"probability": true}'),
	('against the rest', 5, 'ngram(n=2)', '{}'),
	('liblinear', 5, 'ngram(n=2)', '{"solver": "liblinear", "probability": true}'),
	('support vectors', 3, 'ssk(n=5)', '{"probability": true}')) v(name, labels, kernel, options)
GROUP BY name
UNION ALL SELECT 'regression', ssk_train_regression(body, topic, 'ngram') FROM training
UNION ALL SELECT 'regression by support vectors', ssk_train_regression(body, topic, 'distinct(n=4)') FROM training
UNION ALL SELECT 'one class', ssk_train_one_class(body, 'ngram') FROM training;
\copy models TO 'models.bin' (FORMAT binary)

CREATE TABLE scores AS SELECT name, body, s.* FROM models,
	unnest(ARRAY['Win a CASH prize 1a2b', 'café ouvert, lunch at noon', 'счёт оплачен 天气', 'x']) body, ssk_scores(model, body) s;
\copy scores TO 'scores.txt'

-- The first rows teach the index where to put features, and leave only that behind.
\ir indexed.sql
INSERT INTO indexed SELECT i, left(md5(i::text), 12) FROM generate_series(100, 6000) i;
REINDEX INDEX ngram_index;
DELETE FROM indexed WHERE id >= 100;
VACUUM indexed;
REINDEX INDEX auto_index;
REINDEX INDEX word_index;
REINDEX INDEX words_index;
-- Each NAME_index.gz is that index's file, with its Unicode version blanked.
