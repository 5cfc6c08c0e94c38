-- A whole ordered scan equals a sort, and its rows keep their identity.
\ir ../scripts/lib/index.sql
SELECT * FROM no_plan();
SELECT setseed(0.25) \gset

CREATE TABLE texts (id int, family text, body text);
INSERT INTO texts
SELECT i, 'repetitive', 'what a great goal go' || repeat('o', i % 7) || 'al ' || repeat('ha', i % 5) || repeat('!', i % 11)
FROM generate_series(1, 3000) i
UNION ALL SELECT 3000 + i, 'cyrillic', 'какой красивый го' || repeat('о', i % 7) || 'л ' || repeat('ха', i % 5) || repeat('!', i % 11)
FROM generate_series(1, 3000) i
UNION ALL SELECT 6000 + i, 'tied', (ARRAY['Your order has been shipped', 'YOUR ORDER HAS BEEN SHIPPED', 'Ваш заказ отправлен'])[1 + i / 4000]
FROM generate_series(1, 11000) i
UNION ALL SELECT 20000 + i, 'mixed', concat(random_letters('aб文 ', 8), random_text()) FROM generate_series(1, 1200) i
UNION ALL SELECT 30000 + i, 'null', NULL FROM generate_series(1, 700) i;
CREATE INDEX ON texts USING ssk (body);
DELETE FROM texts WHERE id % 13 = 0;
UPDATE texts SET family = 'moved' WHERE id % 17 = 0;

CREATE TABLE queries (q) AS VALUES ('what a great goal goooooal haha!!!!!!'), ('какой красивый гооооол хаха!!!!!!'),
	('your order was shipped'), ('Your order has been shipped'), ('ваш заказ'), ('aб文 aб'), ('zzzzzz');

-- The distances as they come, and each row once.
CREATE FUNCTION sorts(distances text, condition text, description text) RETURNS text
BEGIN ATOMIC
	SELECT is(forced('indexscan', query), coalesce(forced('seqscan', query), 'some rows'), description)
	FROM format('SELECT md5(array_agg(d)::text) || count(*) || sum(hashint4(id)) FROM (SELECT id, ROW(%1$s) AS d '
		'FROM texts WHERE %2$s ORDER BY %1$s) AS s', distances, condition) query;
END;

SELECT sorts(format('body <~> %L', q), 'true', 'by ' || q) FROM queries;
SELECT sorts(format('body <~> %L', q), format('id %% 3 = 0 AND ssk_similar(body, %L, 0.1)', left(q, 12)),
	'with filters, by ' || q) FROM queries WHERE q <> 'zzzzzz';

SET ssk.max_memory = '1MB';
SET work_mem = '64kB';
SELECT sorts(format('body <~> %L', q), 'true', 'in little memory, by ' || q) FROM queries;
SELECT sorts(distances, 'true', 'by ' || distances) FROM (VALUES
	($$body <~> 'order', body <~> 'goal haha'$$),
	($$body <~> (SELECT NULL::text), body <~> 'goal haha'$$),
	($$body <~> 'order', body <~> (SELECT NULL::text), body <~> 'гол'$$),
	($$body <~> 'your order', body <~> ssk_query('Your', (SELECT 'ngram(clean=none)'::ssk_kernel))$$),
	($$body <~> ssk_query('goal', (SELECT 'ngram(n=1, normalized=false)'::ssk_kernel))$$)) v(distances);
RESET ssk.max_memory;
RESET work_mem;

SELECT is(forced('indexscan', query), forced('seqscan', query), format('rescans that stop after %s rows', size))
FROM unnest('{1, 700, 9000}'::int[]) size,
	format('SELECT md5(array_agg(ARRAY(SELECT body <~> q FROM texts ORDER BY 1 LIMIT %s)::text)::text) '
		'FROM unnest(%L::text[]) q', size, ARRAY(TABLE queries) || NULL::text) query;

CREATE TABLE jobs (id int, body text, taken bool DEFAULT false);
INSERT INTO jobs SELECT i, 'message number ' || md5(i::text) FROM generate_series(1, 5000) i;
CREATE VIEW nearest AS SELECT ctid AS tid, id FROM jobs ORDER BY body <~> 'message number c4ca4238a0' LIMIT 3;
CREATE TABLE expected AS TABLE nearest;
CREATE INDEX ON jobs USING ssk (body);
SELECT pg_relation_size('jobs') AS size \gset

SELECT is(forced('indexscan', 'SELECT array_agg(n) FROM nearest n'), (SELECT array_agg(e)::text FROM expected e),
	'rows have their ctid');
SELECT is(forced('indexscan', format('SELECT array_agg(id) FROM (SELECT id FROM jobs '
		'ORDER BY body <~> %L LIMIT 3 %s) AS s', 'message number c4ca4238a0', locking)),
	(SELECT array_agg(id)::text FROM expected), locking)
FROM unnest('{FOR UPDATE, FOR SHARE, FOR UPDATE SKIP LOCKED}'::text[]) locking;
SELECT is(pg_relation_size('jobs'), :size::bigint, 'locking adds no page to the table');

SET enable_seqscan = off;
BEGIN;
DECLARE next_job CURSOR FOR SELECT FROM jobs ORDER BY body <~> 'message number c4ca4238a0';
MOVE 2 IN next_job;
UPDATE jobs SET taken = true WHERE CURRENT OF next_job;
COMMIT;
SELECT results_eq('SELECT id FROM jobs WHERE taken', 'SELECT id FROM expected OFFSET 1 LIMIT 1', 'WHERE CURRENT OF');
DELETE FROM jobs WHERE ctid IN (SELECT tid FROM nearest);
SELECT set_eq('SELECT generate_series(1, 5000) EXCEPT SELECT id FROM jobs', 'SELECT id FROM expected', 'deleting by ctid');

SELECT * FROM finish();
