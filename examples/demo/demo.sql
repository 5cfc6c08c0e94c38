-- Trains a classifier, scores messages, lists duplicates and groups customers. run.py supplies the rows.
\pset pager off
\pset footer off

CREATE TEMP TABLE messages (id int, held_out boolean, label text, body text);
\copy messages FROM pstdin

\echo '1. Train a classifier on four rows in five: ssk_train(body, label)\n'

SELECT label,
       count(*) FILTER (WHERE NOT held_out) AS training_rows,
       count(*) FILTER (WHERE held_out) AS held_out_rows
FROM messages GROUP BY label ORDER BY count(*) DESC, label LIMIT 20;

CREATE TEMP TABLE models AS SELECT ssk_train(body, label) AS model FROM messages WHERE NOT held_out;

\echo '2. Test it on every fifth row: ssk_predict(model, body)\n'

SELECT count(*) AS held_out_rows, sum(is_correct) AS correct, round(avg(is_correct), 4) AS accuracy
FROM (SELECT (ssk_predict(model, body) = label)::int AS is_correct
      FROM messages, models WHERE held_out) AS results;

\echo '3. Score messages that it has not seen: ssk_scores(model, body)\n'

\if :sample
CREATE TEMP TABLE inbox (body) AS VALUES
    ('You have w0n a FREE cru1se! Call now to cla1m'),
    ('Shall we get lunch after the meeting?'),
    ('Verify your acount detials at my-bank.example'),
    ('I''ll be home late, could you feed the dog');
\else
CREATE TEMP TABLE inbox AS SELECT body FROM messages WHERE held_out ORDER BY id LIMIT 5;
\endif

SELECT left(body, 56) AS message, best.label AS prediction, round(best.score::numeric, 2) AS score
FROM inbox, models, LATERAL (SELECT * FROM ssk_scores(model, body) LIMIT 1) AS best;

\echo '4. Find duplicates: ssk_pairs(query, 0.8)\n'

CREATE TEMP TABLE texts AS SELECT min(id) AS id, body FROM messages GROUP BY body;
CREATE TEMP TABLE pairs AS SELECT * FROM ssk_pairs('SELECT id, body FROM texts ORDER BY id', 0.8);

SELECT (SELECT count(*) FROM messages) - (SELECT count(*) FROM texts) AS exact_repeats,
       (SELECT count(*) FROM pairs) AS similar_pairs;

SELECT round(similarity::numeric, 2) AS similarity,
       a.id || E'\n' || b.id AS "row",
       left(a.body, 90) || E'\n' || left(b.body, 90) AS first_similar_pairs
FROM pairs JOIN texts a ON a.id = left_id JOIN texts b ON b.id = right_id
ORDER BY left_id, right_id LIMIT 5;

\if :sample
\echo '5. Find the rows that are one customer: ssk_dedupe(query)\n'

CREATE TEMP TABLE customers (id int, name text, born date, street text, city text, phone text);
\copy customers FROM 'customers.csv' (FORMAT csv, HEADER)

SELECT entity, name, born, street, phone
FROM ssk_dedupe('SELECT * FROM customers ORDER BY id') JOIN customers USING (id) ORDER BY entity, id;
\endif
