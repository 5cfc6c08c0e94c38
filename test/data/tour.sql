-- Uses everything once and prints the results. The psql variable ssk names the extension's schema.
-- All texts here fit in LATIN1.
CREATE TEMP TABLE mail (id int, body text, label text);
INSERT INTO mail
SELECT i, (ARRAY['Gagnez £' || i || ' très vite, répondez', 'Déjeuner à ' || i || ' h, ça va?'])[1 + i % 2],
	   (ARRAY['indésirable', 'légitime'])[1 + i % 2]
FROM generate_series(1, 20) i;
\set rows '''SELECT id, body FROM pg_temp.mail ORDER BY id'''
\set keyed '''SELECT chr(64 + id), body FROM pg_temp.mail ORDER BY id'''
\set labelled '''SELECT body, label FROM pg_temp.mail'''

SELECT :ssk.ssk('été', 'étés'), :ssk.ssk_norm('été', 'étés'), :ssk.ssk_lp('été', 'étés'),
	   :ssk.ssk_lp_norm('été', 'étés'), :ssk.ssk_similarity('ÉTÉ', 'étés'), :ssk.ssk_similar('ÉTÉ', 'étés', 0.3),
	   :ssk.ssk_clean('GRÖßE'), 'été' OPERATOR(:ssk.<~>) 'étés',
	   'été' OPERATOR(:ssk.<~>) :ssk.ssk_query('étés', 'ngram'::text);
SELECT :ssk.ssk_phrase_similarity('un été chaud', 'etes'), :ssk.ssk_phrase_similar('un été chaud', 'etes', 0.5),
	   'un été' OPERATOR(:ssk.<~>>) 'et', m.* FROM :ssk.ssk_phrase_match('Déjà, un été chaud', 'etes') m;
SELECT * FROM :ssk.ssk_explain('Déjà vu', 'déjà lu');
SELECT DISTINCT kernel::text:::ssk.ssk_kernel FROM unnest('{span, lp, SPAN}'::text[]) kernel ORDER BY 1;

SELECT :ssk.ssk_gram(body ORDER BY id), :ssk.ssk_idf(body, 'word') FROM mail WHERE id < 4;
SELECT * FROM :ssk.ssk_gram_rows(:rows) LIMIT 1;
SELECT * FROM :ssk.ssk_pairs(:rows, 0.9) ORDER BY 1, 2;
SELECT * FROM :ssk.ssk_pairs_as(NULL::text, :keyed, 0.9) ORDER BY 1, 2;
SELECT * FROM :ssk.ssk_join(:rows, :rows, top => 2) ORDER BY 1, 2;
SELECT * FROM :ssk.ssk_join_as(NULL::text, :keyed, :keyed, 0.9) ORDER BY 1, 2;
SELECT :ssk.ssk_cluster(body, 0.7) OVER w, :ssk.ssk_redundant(body, 0.7) OVER w FROM mail WINDOW w AS (ORDER BY id);
SELECT * FROM :ssk.ssk_components('VALUES (1, 2), (3, 2)');
SELECT * FROM :ssk.ssk_components_as(NULL::text, 'VALUES (''é'', ''a'')');
SELECT * FROM :ssk.ssk_dedupe('SELECT id, body, label, id % 4 FROM pg_temp.mail ORDER BY id');
SELECT * FROM :ssk.ssk_dedupe_as(NULL::text, :keyed);
SELECT * FROM :ssk.ssk_link(:rows, :rows);
SELECT * FROM :ssk.ssk_link_as(NULL::text, :keyed, :keyed, 0.99, false);
SELECT :ssk.ssk_link_probability(l, ROW('été'), ROW('étés')), :ssk.ssk_linker_info(l), e.*
FROM :ssk.ssk_train_linker('SELECT id, body AS "déjà" FROM pg_temp.mail', labels => 'VALUES (1, 3, false)') l,
	 :ssk.ssk_explain_link(l, ROW('été'), ROW('étés')) e;

CREATE INDEX ON mail USING ssk (body);
CREATE INDEX ON mail USING ssk (body) WITH (kernel = 'ngram');
SET enable_seqscan = off;
SELECT id FROM mail WHERE :ssk.ssk_similar(body, 'déjeuner à 11 h, ça va', 0.85) ORDER BY id;
SELECT id FROM mail ORDER BY body OPERATOR(:ssk.<~>) :ssk.ssk_query('déjeuner à 17 h', 'ngram') LIMIT 1;
SELECT id FROM mail WHERE :ssk.ssk_phrase_similar(body, 'à 11 h', 0.9);
SELECT :ssk.ssk_index_kernel('pg_temp.mail_body_idx');
SELECT pg_stat_get_xact_numscans(indexrelid) > 0 AS index_used FROM pg_index WHERE indrelid = 'mail'::regclass;
RESET enable_seqscan;

CREATE TEMP TABLE models AS
SELECT :ssk.ssk_train(body, label, 'span', '{"probability": true}') AS classes,
	   :ssk.ssk_train(body, label, 'word(idf=true)', '{"solver": "liblinear", "class_weight": {"légitime": 2}}') AS linear,
	   :ssk.ssk_train_regression(body, id) AS regression, :ssk.ssk_train_one_class(body) AS one_class
FROM mail;
SELECT md5(classes::text), md5(linear::text), :ssk.ssk_predict(classes, 'très vite'),
	   :ssk.ssk_predict(linear, 'ça va'), :ssk.ssk_score(regression, 'à 12 h'), :ssk.ssk_predict(one_class, 'zzz'),
	   :ssk.ssk_model_info(linear) -> 'options'
FROM models;
SELECT s.* FROM models, :ssk.ssk_scores(classes, 'répondez') s;
SELECT e.* FROM models, :ssk.ssk_explain_prediction(classes, 'répondez', 3) e;
SELECT f.* FROM models, :ssk.ssk_features(linear, 3) f;
SELECT e.label, word, contribution FROM models, :ssk.ssk_explain_words(classes, 'très vite, répondez', 2) e;
SELECT :ssk.ssk_coverage(classes, 'répondez vite'), md5(:ssk.ssk_update(classes, 'à bientôt', 'légitime')::text) FROM models GROUP BY 1;
SELECT :ssk.ssk_tags(:ssk.ssk_train_tags(ARRAY[body, 'é'], ARRAY[label]), ARRAY['répondez', 'é']) FROM mail;
SELECT rmse FROM :ssk.ssk_cross_validate_regression('SELECT body, id FROM pg_temp.mail', '{auto}', folds => 2);
SELECT kernel, accuracy FROM :ssk.ssk_cross_validate(:labelled, folds => 2) ORDER BY 1;
SELECT :ssk.ssk_metrics(label, 'légitime'), :ssk.ssk_auc(id, label = 'légitime') FROM mail;
SELECT * FROM :ssk.ssk_roc('SELECT id / 8, id % 2 = 0 FROM pg_temp.mail');
SELECT input_rows FROM :ssk.ssk_estimate('pairs', :rows, threshold => 0.9);
