#!/bin/bash
# A solver that is cancelled, killed or out of memory is an ordinary error and leaves nothing behind.
source test/scripts/lib/tap.sh

# Random labels on nearly equal texts, at a huge cost, keep either solver busy for long.
sql "CREATE TABLE noise AS SELECT repeat('ab', i % 50) || translate(i::bit(12)::text, '01', 'ab') AS body,
	 get_byte(sha256(i::text::bytea), 0) % 16 AS label FROM generate_series(1, 2000) i"
slow() {
	echo "SELECT ssk_train(body, label, 'span', '{\"solver\": \"$1\", \"cost\": 1e9, \"probability\": true}')
		  IS NULL FROM noise"
}
quick="SELECT ssk_predict(ssk_train(b, b), 'abc') FROM unnest('{abc,xyz}'::text[]) b"
started=$(sql 'SELECT pg_postmaster_start_time()')

has_solver() {
	backend=$(head -1 "$SCRATCH/output")
	[[ -n $backend ]] && solver=$(xargs <"/proc/$backend/task/$backend/children") && [[ -n $solver ]]
}

# begin STATEMENT...: runs them in a session that goes on after an error, until it has a solver.
begin() {
	local statement arguments=()
	for statement; do arguments+=(-c "$statement"); done
	: >"$SCRATCH/output"
	psql -XqAt -v VERBOSITY=verbose -c 'SELECT pg_backend_pid()' "${arguments[@]}" >"$SCRATCH/output" 2>&1 &
	session=$!
	wait_until has_solver
}

# outcome REGEX DESCRIPTION
outcome() {
	wait "$session" || true
	like "$(<"$SCRATCH/output")" "$1" "$2"
	ok "  and no solver is left" wait_until none_running "$solver"
}

for library in libsvm liblinear; do
	begin "$(slow $library)" "$quick"
	sql "SELECT pg_cancel_backend($backend)" >/dev/null
	outcome '57014.*abc$' "$library can be cancelled, and the session trains again"

	for signal in KILL TERM SEGV; do
		begin "$(slow $library)" "$quick"
		kill -$signal "$solver"
		outcome '58000: the solver stopped early.*abc$' "SIG$signal for $library is an error"
	done
done

# Each pair of labels allocates, so a limit on data soon makes malloc fail.
begin "SELECT ssk_train(body, get_byte(sha256(body::bytea), 0), 'span',
	   '{\"solver\": \"libsvm\", \"cost\": 1000, \"probability\": true}') IS NULL FROM noise" "$quick"
as_server_user prlimit --pid "$solver" --data=4096
outcome '58000: the solver stopped early.*abc$' "a solver without memory is an error"

begin "$(slow libsvm)"
sql "SELECT pg_terminate_backend($backend)" >/dev/null
outcome 57P01 "a backend that is terminated"

# Counts what the backend holds before and after many timeouts.
census="\\! ls /proc/\$BACKEND/fd | wc -l; wc -w </proc/\$BACKEND/task/\$BACKEND/children"
counts=$({
	printf '%s\n' 'SELECT pg_backend_pid() AS pid \gset' '\setenv BACKEND :pid' \
		"SELECT FROM noise LIMIT 0; $quick \\g /dev/null" 'SET statement_timeout = 150;' "$(slow liblinear);" "$census"
	for _ in $(seq 10); do echo "$(slow liblinear);"; done
	echo "$census"
} | psql -XqAt 2>"$SCRATCH/errors" | xargs)
read -r files_before _ files_after children <<<"$counts"
is "$(grep -c 'statement timeout' "$SCRATCH/errors") $files_after $children" "11 $files_before 0" \
	"timeouts leave no file open and no process"

like "$(sql 'SET client_min_messages = warning' "SELECT ssk_train(body, label < 8, 'span', '{\"solver\": \"liblinear\", \"cost\": 1e4}') IS NULL
	FROM (TABLE noise LIMIT 300) n" 2>&1)" 'WARNING: .*limit of iterations' "a solver that stops short says so"

refusal() {
	sql "SET ssk.max_memory = '16MB'" "SELECT $1 FROM noise" 2>&1 || true
}
like "$(refusal "ssk_train(body, label, 'lp')")" 'needs.* [0-9]+ MB.*kernel .auto.' \
	"a matrix past the limit says how much it needs, and which kernel would do"
like "$(refusal "ssk_train(body, label, 'span')")" 'needs.* [0-9]+ MB.*solver "liblinear"' "or which solver"
is "$(refusal "ssk_train(body, label, 'span', '{\"solver\": \"liblinear\"}') IS NULL")" f \
	"which then does fit"

is "$(sql 'SELECT pg_postmaster_start_time()')" "$started" "the server is the same"
done_testing
