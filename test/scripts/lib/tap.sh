# shellcheck shell=bash
# Support for script tests: TAP assertions, SQL, and servers of their own.
#
# A test starts in the checkout's root, with PG* set to a fresh database that
# has the extension. $SCRATCH and any servers it makes go away when it ends.

set -euo pipefail
# shellcheck source=scripts/servers.sh
source scripts/servers.sh

SCRATCH=$(mktemp -d /tmp/ssk-test.XXXXXX)
chmod 755 "$SCRATCH"
tests_run=0

clean_up() {
	local directory
	for directory in "$SSK_SANDBOX"/*/; do
		case $(basename "$directory") in root | main) continue ;; esac
		server_stop "$(basename "$directory")" immediate 2>/dev/null || true
		rm -rf "$directory"
	done
	rm -rf "$SCRATCH"
}
trap clean_up EXIT

# install_release SCRIPT PLACE: with its default kernel as that release's own library read it.
install_release() {
	local edit=''
	[[ $1 != *--0.1.0.sql ]] || edit="s/DEFAULT 'auto'/DEFAULT 'auto(clean=fold)'/"
	sed "$edit" "$1" | install -m 644 /dev/stdin "$2"
}

# ok DESCRIPTION COMMAND...: passes if the command succeeds.
ok() {
	tests_run=$((tests_run + 1))
	if "${@:2}"; then echo "ok $tests_run - $1"; else echo "not ok $tests_run - $1"; fi
}

diag() {
	printf '%s\n' "$@" | sed 's/^/# /'
}

# is GOT EXPECTED DESCRIPTION
is() {
	ok "$3" test "$1" = "$2"
	[[ $1 == "$2" ]] || diag "     got: $1" "expected: $2"
}

# like GOT REGEX DESCRIPTION
like() {
	ok "$3" matches "$1" "$2"
	matches "$1" "$2" || diag "     got: $1" "expected: /$2/"
}

matches() {
	[[ $1 =~ $2 ]]
}

# skip REASON
skip() {
	ok "# SKIP $1" true
}

done_testing() {
	echo "1..$tests_run"
}

# sql [STATEMENT...]: runs them, or else standard input, and prints bare rows.
sql() {
	local statement arguments=()
	for statement; do arguments+=(-c "$statement"); done
	psql -XqAt -v ON_ERROR_STOP=1 "${arguments[@]}"
}

# sql_on SERVER [STATEMENT...]: the same in that server's postgres database.
sql_on() {
	PGHOST=$(server_host "$1") PGDATABASE=postgres sql "${@:2}"
}

# wait_until COMMAND...: retries for up to 30 seconds.
wait_until() {
	local deadline=$((SECONDS + 30))
	until "$@"; do
		((SECONDS < deadline)) || return 1
		sleep 0.05
	done
}

# is_true SERVER QUERY
is_true() {
	[[ $(sql_on "$1" "$2") == t ]]
}

# standby_create NAME PRIMARY: a running hot standby.
standby_create() {
	server_directory "$1"
	as_server_user "$PG_BINDIR/pg_basebackup" -h "$(server_host "$2")" -D "$SSK_SANDBOX/$1/data" \
		--write-recovery-conf --checkpoint=fast --no-sync
	server_configure "$1" "unix_socket_directories = '$(server_host "$1")'"
	server_start "$1"
}

# standby_catch_up NAME PRIMARY: waits until it has replayed all that is committed.
standby_catch_up() {
	wait_until is_true "$1" \
		"SELECT pg_last_wal_replay_lsn() >= '$(sql_on "$2" 'SELECT pg_current_wal_lsn()')'"
}

# server_crash NAME: kill -9 for all its processes. server_start then recovers.
server_crash() {
	local postmaster children
	postmaster=$(head -1 "$SSK_SANDBOX/$1/data/postmaster.pid")
	kill -STOP "$postmaster"
	read -ra children <"/proc/$postmaster/task/$postmaster/children" || true
	kill -KILL "$postmaster" "${children[@]}"
	wait_until none_running "$postmaster" "${children[@]}"
	# Until it is reaped, the dead postmaster would seem to hold these.
	rm -f "$SSK_SANDBOX/$1"/{.s.PGSQL.*.lock,data/postmaster.pid}
}

none_running() {
	local pid
	for pid; do
		if grep -qs '^State:\s*[^Z[:space:]]' "/proc/$pid/status"; then return 1; fi
	done
}
