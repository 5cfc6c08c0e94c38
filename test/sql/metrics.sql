-- ssk_auc, ssk_roc and ssk_metrics. The expected values are scikit-learn 1.2's.
\ir lib/support.sql
SELECT * FROM no_plan();

CREATE TABLE many AS
SELECT (i * 37 % 23) / 4.0::float8 - 2 + 1.5 * (i % 3 = 0)::int AS score, i % 3 = 0 AS truth
FROM generate_series(1, 200) i;
CREATE TABLE few AS
SELECT * FROM unnest('{0.9, 0.8, 0.8, 0.7, 0.5, 0.5, 0.5, 0.2, -1, -1, NULL, 3}'::float8[],
					 '{t, t, f, t, f, t, f, f, t, f, t, NULL}'::boolean[]) v(score, truth);

SELECT close_to(ssk_auc(score, truth), 0.7438941655359566, 'ssk_auc counts a tie as a half') FROM many;
SELECT close_to(ssk_auc(score, truth), 0.68, 'and skips NULL') FROM few;
SELECT is(ssk_auc(score, truth), 0.5::float8, 'zero ties with minus zero')
FROM (VALUES (0::float8, true), ('-0', false)) v(score, truth);
SELECT is(ssk_auc(score, true), NULL, 'it is NULL with one class') FROM few;
SELECT is(ssk_auc(score, truth), NULL, 'and with no rows') FROM few WHERE false;
SELECT is((array_agg(auc ORDER BY score))[1], 0.68::float8, 'it works over a growing window')
FROM (SELECT score, ssk_auc(score, truth) OVER (ORDER BY score DESC) AS auc FROM few) w;
SELECT refuses(format('SELECT ssk_auc(%L, truth) FROM few', score), '22023', 'score')
FROM unnest('{NaN, Infinity}'::text[]) score;

SELECT results_eq(
	$$SELECT threshold, round(recall::numeric, 9), round(false_positive_rate::numeric, 9), round(ppv::numeric, 9),
			 round(f1::numeric, 9) FROM ssk_roc('TABLE few')$$,
	$$VALUES (0.9::float8, 0.2, 0, 1, 0.333333333), (0.8, 0.4, 0.2, 0.666666667, 0.5), (0.7, 0.6, 0.2, 0.75, 0.666666667),
			 (0.5, 0.8, 0.6, 0.571428571, 0.666666667), (0.2, 0.8, 0.8, 0.5, 0.615384615), (-1, 1.0, 1.0, 0.5, 0.666666667)$$,
	'ssk_roc has a row for each distinct score');
SELECT is(array_agg(count), '{2, 2, 2}', 'a score may be any kind of number')
FROM unnest('{int, real, numeric}'::text[]) type,
	 LATERAL (SELECT count(*) FROM ssk_roc(format('VALUES (1::%s, true), (0, false)', type))) r;
SELECT is_empty($$SELECT * FROM ssk_roc('SELECT * FROM few WHERE false')$$, 'no rows give none');
SELECT is(count(*), 0::bigint, 'one class gives no NaN')
FROM unnest('{true, false}'::text[]) truth, ssk_roc(format('SELECT score, %s FROM few', truth))
WHERE 'NaN' IN (recall, false_positive_rate, ppv, f1);
SELECT refuses(format('SELECT * FROM ssk_roc(%L)', query), '22023|42804', pattern) FROM (VALUES
	('SELECT score FROM few', '\(score, truth\)'),
	('SELECT truth, truth FROM few', 'query.*boolean'),
	('SELECT score, score FROM few', 'query.*boolean'),
	($$SELECT 'NaN'::float8, true$$, 'score')) v(query, pattern);

-- One label is never predicted, and one is never right.
CREATE TABLE predictions AS
SELECT labels[1 + i % 4] AS actual,
	   CASE WHEN i % 7 < 4 AND i % 4 <> 3 THEN labels[1 + i % 4] ELSE labels[('{1, 2, 3, 5}'::int[])[1 + i * i / 3 % 4]] END AS predicted
FROM generate_series(1, 200) i, (SELECT ARRAY['ham', 'spam', 'news', 'work', 'é "x"']) v(labels)
UNION ALL VALUES (NULL, 'ham'), ('ham', NULL);
CREATE TABLE report AS SELECT ssk_metrics(actual, predicted) AS m FROM predictions;

SELECT close_to((m -> 'accuracy')::float8, 0.465, 'accuracy, without the NULL rows') FROM report;
SELECT close_to((m -> 'macro_f1')::float8, 0.3545374381330897, 'macro F1, over every label seen') FROM report;
SELECT set_eq(
	$$SELECT key, round(l.precision, 9) AS p, round(recall, 9) AS r, round(f1, 9) AS f,
			 ARRAY[support, true_positives, false_positives, false_negatives, true_negatives], predicted_as
	  FROM report, jsonb_each(m -> 'labels'), jsonb_to_record(value)
		l("precision" numeric, recall numeric, f1 numeric, support int, true_positives int, false_positives int,
		  false_negatives int, true_negatives int, predicted_as jsonb)$$,
	$$VALUES ('ham', 0.384615385, 0.7, 0.496453901, ARRAY[50, 35, 56, 15, 94], '{"ham": 35, "spam": 15}'::jsonb),
			 ('spam', 0.508771930, 0.58, 0.542056075, '{50, 29, 28, 21, 122}', '{"ham": 15, "spam": 29, "é \"x\"": 6}'),
			 ('news', 1, 0.58, 0.734177215, '{50, 29, 0, 21, 150}', '{"ham": 8, "spam": 13, "news": 29}'),
			 ('work', 0, 0, 0, '{50, 0, 0, 50, 150}', '{"ham": 33, "é \"x\"": 17}'),
			 ('é "x"', 0, 0, 0, '{0, 0, 23, 0, 177}', '{}')$$,
	'each label''s scores and confusion counts');
SELECT is(ssk_metrics(truth, truth::text) -> 'accuracy', '1', 'a label is its cast to text') FROM few;
SELECT is(ARRAY[m -> 'rows', m -> 'skipped'], '{200, 2}', 'rows with a NULL are counted apart') FROM report;
SELECT is(ssk_metrics(actual, NULL::text), '{"rows": 0, "skipped": 202, "labels": {}}', 'even if all have one') FROM predictions;
SELECT is(ssk_metrics(actual, predicted), NULL, 'no rows give NULL') FROM predictions WHERE false;

CREATE TABLE copies AS SELECT many.* FROM many, generate_series(1, 100);
CREATE TABLE copied_predictions AS SELECT predictions.* FROM predictions, generate_series(1, 100);
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
SET parallel_leader_participation = off;
CREATE TABLE in_parallel AS SELECT ssk_auc(score, truth) AS auc FROM copies;
SELECT close_to(auc, 0.7438941655359566, 'parallel workers give the same area') FROM in_parallel;
CREATE TABLE report_in_parallel AS SELECT ssk_metrics(actual, predicted) AS m FROM copied_predictions;
SELECT close_to((m -> 'macro_f1')::float8, 0.3545374381330897, 'and the same macro F1') FROM report_in_parallel;
SELECT is(m -> 'skipped', '200', 'and skip as many') FROM report_in_parallel;

SELECT * FROM finish();
