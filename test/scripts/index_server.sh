#!/bin/bash
# The index beside the rest of a server: cancels, progress, pg_trgm and postgres_fdw.
source test/scripts/lib/tap.sh

sql <<'SQL'
CREATE TABLE texts AS
	SELECT id, repeat(md5(id::text), 4) || ' klmnopqrstuvwxyz' AS body FROM generate_series(1, 20000) AS id;
ANALYZE texts;
SQL

# cancelled STATEMENT: prints its SQLSTATE under a timeout, then shows that the session lives on.
cancelled() {
	psql -XqAt -v VERBOSITY=sqlstate -c "SET enable_seqscan = off; SET jit = off; SET ssk.enable_bulk_join = off" \
		-c "SET statement_timeout = '100ms'" -c "$1" -c "SELECT 'alive'" 2>&1 | tr -s ' \n' ' '
}

slow_build="CREATE INDEX slow ON texts USING ssk (body) WITH (kernel = 'span(n=5, gap=8)')"
is "$(cancelled "$slow_build")" "ERROR: 57014 alive " "a build can be cancelled"

sql "$slow_build" 2>/dev/null &
builder=$!
has_progress() {
	[[ $(sql "SELECT pg_cancel_backend(pid) FROM pg_stat_progress_create_index
		WHERE datname = current_database() AND phase = 'building index: summarizing texts'
		AND tuples_done > 0 AND tuples_total = 20000 AND blocks_total > 0") == t ]]
}
ok "a build shows its progress" wait_until has_progress
wait "$builder" || true
is "$(sql "SELECT to_regclass('slow') IS NULL")" t "and leaves no index when cancelled"

sql "CREATE INDEX ON texts USING ssk (body)"
is "$(cancelled "SELECT count(*) FROM texts a JOIN texts b ON ssk_similar(b.body, a.body || 'x', 1)")" \
	"ERROR: 57014 alive " "searches can be cancelled"
is "$(cancelled "SELECT count(*) FROM texts a,
	LATERAL (SELECT FROM texts ORDER BY body <~> a.body LIMIT 1) b")" \
	"ERROR: 57014 alive " "so can ordered scans"

# The other session holds its lock until its input ends.
first_two="SELECT id FROM texts ORDER BY body <~> repeat(md5('77'), 4) LIMIT 2"
mapfile -t nearest < <(sql "SET enable_indexscan = off" "$first_two")
coproc holder { sql; }
echo "SET enable_seqscan = off; BEGIN; ${first_two%2}1 FOR UPDATE;" >&"${holder[1]}"
read -r locked <&"${holder[0]}"
is "$locked $(sql "SET enable_seqscan = off" "${first_two%2}1 FOR UPDATE SKIP LOCKED")" "${nearest[*]}" \
	"SKIP LOCKED takes the nearest row that is free"
echo 'COMMIT; \q' >&"${holder[1]}"
wait

wanted=$(sql "SELECT body FROM texts WHERE id = 77")
sql "CREATE EXTENSION pg_trgm" "CREATE INDEX ON texts USING gin (body gin_trgm_ops) WHERE id < 100"
is "$(sql "SELECT id FROM texts WHERE id < 100 AND body % '$wanted' AND ssk_similar(body, '$wanted', 0.9)
	ORDER BY body <~> '$wanted', body <-> '$wanted'")" 77 "pg_trgm works beside it"

# The remote session has only pg_catalog on its search path.
sql <<SQL
CREATE EXTENSION postgres_fdw;
CREATE SERVER loopback FOREIGN DATA WRAPPER postgres_fdw
	OPTIONS (host '$PGHOST', port '$PGPORT', dbname '$PGDATABASE', extensions 'ssk');
CREATE USER MAPPING FOR CURRENT_USER SERVER loopback OPTIONS (user '$PGUSER');
CREATE FOREIGN TABLE remote (id int, body text) SERVER loopback OPTIONS (table_name 'texts');
CREATE VIEW scans AS SELECT pg_stat_get_xact_numscans('texts_body_idx'::regclass) AS scans;
CREATE FOREIGN TABLE remote_scans (scans bigint) SERVER loopback OPTIONS (table_name 'scans');
SQL
is "$(sql BEGIN "SELECT id FROM remote WHERE ssk_similar(body, '$wanted', 0.9)" \
	"SELECT id FROM remote ORDER BY body <~> '$wanted' LIMIT 1" "TABLE remote_scans" | xargs)" \
	"77 77 2" "postgres_fdw uses the remote index for both"

done_testing
