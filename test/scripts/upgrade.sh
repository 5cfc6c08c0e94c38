#!/bin/bash
# Updating from any released version gives the same objects as a fresh install.
# shellcheck source=test/scripts/lib/tap.sh
source test/scripts/lib/tap.sh
shopt -s nullglob

scripts=$SSK_SANDBOX/root$("$PG_CONFIG" --sharedir)/extension
current=$(sql "SELECT extversion FROM pg_extension WHERE extname = 'ssk'")

# Only --binary-upgrade makes pg_dump spell out an extension's members.
definitions() {
	pg_dump --binary-upgrade --schema-only | grep -Ev '^(--|\\|$)|binary_upgrade_(set_next|create_empty)'
}

# differences_after_update INSTALL_SCRIPT VERSION: prints how the result differs from a fresh install.
differences_after_update() {
	local installed=$scripts/ssk--$2.sql update="ALTER EXTENSION ssk UPDATE"
	if [[ $2 == "$current" ]]; then
		installed=$scripts/ssk--released.sql update=""
		set -- "$1" released
	fi
	install_release "$1" "$installed"
	sql "DROP EXTENSION ssk" "CREATE EXTENSION ssk VERSION '$2'" "$update" 2>&1 || true
	rm "$installed"
	definitions | diff - "$SCRATCH/fresh" || true
}

definitions >"$SCRATCH/fresh"

for release in test/releases/ssk--*.sql; do
	version=$(basename "${release##*--}" .sql)
	is "$(differences_after_update "$release" "$version")" "" "$version updates to $current"
done

install_release test/releases/ssk--0.1.0.sql "$scripts/ssk--0.1.0.sql"
sql "DROP EXTENSION ssk" "CREATE EXTENSION ssk VERSION '0.1.0'" "CREATE VIEW duplicates AS
	SELECT count(*) + max(c) AS total FROM ssk_pairs('SELECT i, ''same'' FROM generate_series(1, 3) i', 0.8),
		(SELECT ssk_cluster('same', 0.8) OVER ()) w(c)"
rm "$scripts/ssk--0.1.0.sql"
is "$(sql "TABLE duplicates" "ALTER EXTENSION ssk UPDATE" "TABLE duplicates" "DROP VIEW duplicates" | xargs)" "4 4" \
	"a view of functions that gain arguments works before and after the update"

# The comparison itself, on an invented release in which one function differed.
function='ssk_similarity(text, text, ssk_kernel)'
cat "$scripts/ssk--$current.sql" - >"$SCRATCH/old.sql" <<<"ALTER FUNCTION $function STABLE;"
update_with() {
	install -m 644 /dev/stdin "$scripts/ssk--old--$current.sql" <<<"$1"
	differences_after_update "$SCRATCH/old.sql" old
	rm "$scripts/ssk--old--$current.sql"
}
is "$(update_with "ALTER FUNCTION $function IMMUTABLE;")" "" "a complete upgrade script passes"
like "$(update_with "")" 'STABLE.*IMMUTABLE' "one that forgets a change is caught"
like "$(differences_after_update "$SCRATCH/old.sql" old)" 'no update path' "a missing one is caught"
like "$(differences_after_update "$SCRATCH/old.sql" "$current")" 'STABLE.*IMMUTABLE' \
	"a change to a released version is caught"
done_testing
