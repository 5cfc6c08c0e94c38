#!/bin/bash
# The index under writes from several connections, after kill -9, and on a standby.
source test/scripts/lib/tap.sh

server_create primary "autovacuum = off" "shared_buffers = 2MB" \
	"max_parallel_workers_per_gather = 0" "wal_consistency_checking = generic" "wal_keep_size = 1GB"
sql_on primary "CREATE EXTENSION ssk"
sql_on primary <test/scripts/lib/index.sql
sql_on primary >/dev/null <<'SQL'
SELECT setseed(0.1);
CREATE SEQUENCE ids;
CREATE TABLE texts (id int DEFAULT nextval('ids'), body text, note int);
CREATE INDEX ON texts USING ssk (body);
CREATE UNLOGGED TABLE scratch AS SELECT 1 AS id, 'soon lost' AS body;
CREATE INDEX ON scratch USING ssk (body) WITH (kernel = 'ngram');

CREATE PROCEDURE churn(seed float8, rounds int) LANGUAGE plpgsql AS $$
BEGIN
	PERFORM setseed(seed);
	FOR round IN 1..rounds LOOP
		INSERT INTO texts (body) SELECT random_text() FROM generate_series(1, 12);
		UPDATE texts SET body = random_text()
			WHERE id = ANY (ARRAY(SELECT id FROM texts ORDER BY random() LIMIT 3 FOR UPDATE SKIP LOCKED));
		UPDATE texts SET note = round
			WHERE id = ANY (ARRAY(SELECT id FROM texts ORDER BY random() LIMIT 3 FOR UPDATE SKIP LOCKED));
		DELETE FROM texts
			WHERE id = ANY (ARRAY(SELECT id FROM texts ORDER BY random() LIMIT 8 FOR UPDATE SKIP LOCKED));
		IF round % 7 = 0 THEN ROLLBACK; ELSE COMMIT; END IF;
	END LOOP;
END
$$;
SQL
standby_create standby primary

# disagreements SERVER [TABLE [KERNEL]]: prints how many queries differ, under one snapshot.
disagreements() {
	sql_on "$1" "BEGIN ISOLATION LEVEL REPEATABLE READ" \
		"SELECT count(*) FROM disagreements('${2:-texts}', '${3:-auto}', some_queries('${2:-texts}', 4))"
}

# start_writers SEED ROUNDS: three writers and a vacuum, whose ids go in $writers.
start_writers() {
	local writer
	writers=()
	for writer in 1 2 3; do
		sql_on primary "CALL churn(0.$1$writer, $2)" 2>>"$SCRATCH/errors" &
		writers+=($!)
	done
	for _ in $(seq "$(($2 / 5))"); do
		echo "VACUUM (INDEX_CLEANUP on) texts; SELECT pg_sleep(0.02);"
	done >"$SCRATCH/vacuums.sql"
	sql_on primary <"$SCRATCH/vacuums.sql" >/dev/null 2>>"$SCRATCH/errors" &
	writers+=($!)
}

finish_writers() {
	local writer status=0
	for writer in "${writers[@]}"; do wait "$writer" || status=1; done
	return $status
}

start_writers 1 100
wait_until is_true primary "SELECT count(*) > 100 FROM texts"
is "$(disagreements primary)" 0 "scans agree while others write"
sql_on primary "CREATE INDEX CONCURRENTLY ON texts USING ssk (body) WITH (kernel = 'word')"
ok "no writer failed" finish_writers
is "$(disagreements primary)" 0 "scans agree afterwards"
is "$(disagreements primary texts word)" 0 "so do those of an index built meanwhile"
standby_catch_up standby primary
is "$(disagreements standby)" 0 "and those of a standby"

for crash in 2 3; do
	mark=$(sql_on primary "SELECT last_value + 600 FROM ids")
	start_writers "$crash" 5000
	wait_until is_true primary "SELECT last_value > $mark FROM ids"
	server_crash primary
	finish_writers || true
	server_start primary
	is "$(disagreements primary)" 0 "scans agree after kill -9"
done

sql_on primary "CALL churn(0.4, 20)" "VACUUM texts" "CALL churn(0.5, 20)"
is "$(disagreements primary)" 0 "and after more writes"
standby_catch_up standby primary
is "$(disagreements standby)/$(disagreements standby texts word)" 0/0 "the standby has followed"

sql_on primary "INSERT INTO scratch SELECT id, body FROM texts LIMIT 200"
is "$(disagreements primary scratch ngram)" 0 "an unlogged index starts again, with its kernel"

# An open cursor goes on into further passes after its rows were changed and others vacuumed.
ordered="SELECT coalesce(body <~> 'tale sheet', 2) FROM texts ORDER BY body <~> 'tale sheet'"
expected=$(sql_on primary "SET enable_indexscan = off" "$ordered")
ok "there are rows for a second pass" test "$(wc -l <<<"$expected")" -gt 600
is "$(
	sql_on primary "SET enable_sort = off" "BEGIN" "DECLARE near CURSOR FOR $ordered" "FETCH 5 FROM near" \
		"\\! psql -Xq -h $(server_host primary) -d postgres -c 'CALL churn(0.6, 20)' -c 'VACUUM texts'" "FETCH ALL FROM near" | md5sum
)" "$(md5sum <<<"$expected")" "a cursor keeps to its snapshot"

done_testing
