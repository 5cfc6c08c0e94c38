#!/bin/bash
# Joins with workers and temporary files, when they are cancelled or something fails.
# shellcheck source=test/scripts/lib/tap.sh
source test/scripts/lib/tap.sh

sql "CREATE TABLE t AS SELECT i AS id, md5(i::text) || md5(i || 'x') AS body FROM generate_series(1, 20000) i"

# Every pair is tested, so this runs until it is stopped.
endless="SELECT count(*) FROM ssk_pairs('SELECT id, body FROM t', 0.99, 'distinct(n=all)')"
workers="FROM pg_stat_activity WHERE backend_type = 'parallel worker' AND datname = current_database()"
leader="FROM pg_stat_activity WHERE backend_type = 'client backend' AND application_name = 'endless'"
data=$(sql "SHOW data_directory")

has_workers() { [[ $(sql "SELECT count(*) $workers") == "$1" ]]; }
temporary_files() { find "$data/base/pgsql_tmp" -mindepth 1 2>/dev/null | wc -l; }
has_files() { (($(temporary_files) > 0)); }

# start_endless SETTING: its messages, then the result of a later query, go to $SCRATCH/out.
start_endless() {
	PGAPPNAME=endless psql -XqAt -c "SET $1" -c "SET client_min_messages = notice" -c "$endless" \
		-c "SELECT 'still here'" >"$SCRATCH/out" 2>&1 &
}

# ends_with REGEX DESCRIPTION
ends_with() {
	wait $! || true
	like "$(cat "$SCRATCH/out")" "$1.*still here" "$2"
	ok "and leaves no worker" wait_until has_workers 0
	is "$(temporary_files)" 0 "and no file"
}

start_endless "max_parallel_workers_per_gather = 3"
ok "a large join starts the workers that it may" wait_until has_workers 3
ok "and reports its progress" wait_until grep -q "NOTICE.*ssk_pairs" "$SCRATCH/out"
sql "SELECT pg_cancel_backend(pid) $leader" >/dev/null
ends_with "canceling statement" "a cancel stops it"

start_endless "max_parallel_workers_per_gather = 1"
wait_until has_workers 1
sql "SELECT pg_terminate_backend(pid) $workers" >/dev/null
ends_with "terminating" "losing a worker is an error, not a short result"

start_endless "max_parallel_workers_per_gather = 0; SET ssk.max_memory = '4MB'"
ok "beyond ssk.max_memory a join uses files" wait_until has_files
ok "and no worker if none is allowed" has_workers 0
sql "SELECT pg_cancel_backend(pid) $leader" >/dev/null
ends_with "canceling statement" "a cancel stops it"

start_endless "temp_file_limit = '1MB'; SET ssk.max_memory = '4MB'"
ends_with "temp_file_limit" "a full temporary file limit is an error"

twice="SELECT count(*) FROM ssk_pairs('SELECT id, body FROM t UNION ALL SELECT -id, body FROM t', 0.9)"
is "$(sql "SET max_parallel_workers = 0" "$twice")" 20000 "a join works without workers"
is "$(sql "SET temp_file_limit = 0" "SET work_mem = '64MB'" "$twice")" 20000 "or without files"
is "$(sql "CREATE TABLE found (pairs bigint)" "INSERT INTO found $twice" "TABLE found")" 20000 \
	"and with workers under an INSERT"

endless="SELECT count(*) FROM ssk_pairs('SELECT i, md5(body || i) || md5(i || body) FROM t, generate_series(1, 50) i', 0.8)"
start_endless "max_parallel_workers_per_gather = 0"
wait_until grep -q NOTICE "$SCRATCH/out"
sql "SELECT pg_cancel_backend(pid) $leader" >/dev/null
ends_with "^NOTICE: +ssk_pairs: about [0-9]+ s for all pairs, or [0-9]+ s for 99%.*recall => 0.99" \
	"a long join first says what recall would save"

# While the join waits for their locks, row 1 changes but still matches, and row 2 no longer does.
sql "CREATE TABLE u AS SELECT id, body, false AS seen FROM t WHERE id <= 300" "ANALYZE t, u"
locking="SELECT u.id, seen FROM t JOIN u ON ssk_similar(t.body, u.body, 0.9) FOR UPDATE OF u"
like "$(sql "EXPLAIN $locking")" "ssk bulk join" "a join that locks rows runs in bulk"
coproc holder { sql; }
echo "BEGIN; UPDATE u SET seen = true, body = CASE id WHEN 1 THEN body || 'x' ELSE 'other' END WHERE id <= 2; SELECT 1;" >&"${holder[1]}"
read -r _ <&"${holder[0]}"
sql "$locking" >"$SCRATCH/locked" &
is_waiting() { [[ $(sql "SELECT count(*) FROM pg_locks WHERE NOT granted") != 0 ]]; }
wait_until is_waiting
echo 'COMMIT; \q' >&"${holder[1]}"
wait
is "$(sort -n "$SCRATCH/locked" | head -2 | xargs) $(wc -l <"$SCRATCH/locked")" "1|t 3|f 299" "and rechecks those that changed"

done_testing
