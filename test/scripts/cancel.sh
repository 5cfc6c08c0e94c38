#!/bin/bash
# Every long call can be cancelled and leaves nothing behind. bench/cancel.py measures how quickly.
source test/scripts/lib/tap.sh

# Generous, for a busy machine; each call would run for far longer.
PATIENCE='3 seconds'

# With a low, fixed threshold, malloc hands blocks back at once, so that sizes can be compared.
MALLOC_MMAP_THRESHOLD_=8192 server_create cancelling 'jit = off' 'client_min_messages = warning' 'max_wal_size = 4GB'
server_use cancelling
sql 'CREATE EXTENSION ssk' '\i test/data/long_calls.sql' '\i test/data/backend.sql'
mapfile -t names < <(sql 'SELECT name FROM long_calls ORDER BY id')

# interrupted ID SETUP: psql's commands to run that call, and to print how it ended.
interrupted() {
	cat <<-SQL
		SELECT clock_timestamp() AS started \gset
		$2
		SELECT statement FROM long_calls WHERE id = $1 \gexec
		\set failed :ERROR
		RESET statement_timeout;
		SELECT :'failed', clock_timestamp() < :'started'::timestamptz + '$PATIENCE', leftovers();
	SQL
}

cancel_soon='\! (sleep 0.25; psql -XqAt -c "SELECT pg_cancel_backend($'"BACKEND)\" >/dev/null) &"

# Shared mappings and malloc's blocks show in the size of the address space.
# The cache of models is emptied, as what it holds depends on where a call was cancelled.
footprint="SET ssk.model_cache = 0; RESET ssk.model_cache;
	SELECT process_kb('VmSize'), sum(total_bytes)::bigint / 1024, (SELECT count(*) FROM pg_ls_dir('/proc/self/fd'))
	FROM pg_backend_memory_contexts;"

{
	printf '%s\n' 'SELECT pg_backend_pid() AS pid \gset' '\setenv BACKEND :pid'
	for id in $(seq ${#names[@]}); do interrupted "$id" "$cancel_soon"; done
	echo "$footprint"
	for round in {0..199}; do
		interrupted $((1 + round % ${#names[@]})) "SET statement_timeout = $((15 + round / 4));"
	done
	echo "$footprint"
} >"$SCRATCH/session.sql"
mapfile -t lines < <(psql -XqAt -f "$SCRATCH/session.sql" 2>"$SCRATCH/errors")

for i in "${!names[@]}"; do
	is "${lines[i]}" 'true|t|' "cancelled, leaving no process or file: ${names[i]}"
done
is "$(printf '%s\n' "${lines[@]:${#names[@]}+1:200}" | sort | uniq -c | xargs)" '200 true|t|' \
	"so are 200 calls in a row, by statement_timeout"
is "$(sed '/^CONTEXT/d; s/^psql:[^ ]* //' "$SCRATCH/errors" | uniq -c | xargs)" \
	"${#names[@]} ERROR: canceling statement due to user request 200 ERROR: canceling statement due to statement timeout" \
	"each failed for that reason, and nothing else is reported"

IFS='|' read -ra before <<<"${lines[${#names[@]}]}"
IFS='|' read -ra after <<<"${lines[-1]}"
like "${before[*]} ${after[*]}" '^([0-9]+ ?){6}$' "the backend lives"
ok "its address space is no larger" test "${after[0]}" -le $((before[0] + 2048))
ok "nor are its memory contexts" test "${after[1]}" -le $((before[1] + 64))
ok "it has no more open files" test "${after[2]}" -le $((before[2] + 4))
[[ -z ${VERBOSE:-} ]] || diag "kB, kB and files before: ${before[*]}; after: ${after[*]}"
done_testing
