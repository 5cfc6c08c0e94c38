#!/bin/bash
# Indexes that 0.1.0 built give right answers and take writes, and the update rebuilds them if need be.
source test/scripts/lib/tap.sh

fixtures=test/data/release_0.1.0
declare -A kernels=([auto]=auto [word]=word [words]='ngram(n=2, clean=words)' [ngram]=ngram [span]=span) files

# The fixtures have no checksums.
server_create released "ignore_checksum_failure = on"
export PGOPTIONS='-c client_min_messages=error'
script=$SSK_SANDBOX/root$("$PG_CONFIG" --sharedir)/extension/ssk--0.1.0.sql
install_release test/releases/ssk--0.1.0.sql "$script"
sql_on released "CREATE EXTENSION ssk VERSION '0.1.0'" "\\i $fixtures/indexed.sql" '\i test/scripts/lib/index.sql'
rm "$script"

file_of() {
	sql_on released "SELECT pg_relation_filepath('$1_index')"
}

for index in "${!kernels[@]}"; do files[$index]=$(file_of "$index"); done
server_stop released
for index in "${!kernels[@]}"; do
	gzip -dc "$fixtures/${index}_index.gz" >"$SSK_SANDBOX/released/data/${files[$index]}"
done
server_start released

# wrong_answers KERNEL: with the index wherever the planner can be made to take it.
wrong_answers() {
	sql_on released "SET enable_seqscan = off; SET jit = off" "
		SELECT count(*) FROM (SELECT body AS q FROM indexed WHERE body IS NOT NULL) AS queries
		WHERE ARRAY(SELECT id FROM indexed WHERE ssk_similar(body, q, 0.6, '$1') ORDER BY id)
			<> ARRAY(SELECT id FROM indexed WHERE (ssk_similarity(body, q, '$1') >= 0.6) IS TRUE ORDER BY id)
		OR ARRAY(SELECT body <~> ssk_query(q, '$1') FROM indexed ORDER BY 1)
			<> ARRAY(SELECT 1 - ssk_similarity(body, q, '$1') FROM indexed ORDER BY 1)"
}

sql_on released "INSERT INTO indexed VALUES (11, '三〇二室'), (12, 'Crème brûlée')" \
	"DELETE FROM indexed WHERE id = 10" "VACUUM indexed"
for index in "${!kernels[@]}"; do
	is "$(wrong_answers "${kernels[$index]}")" 0 "before the update, $index answers rightly"
done

sql_on released "CREATE TABLE names AS VALUES ('café'), ('cafe')" "CREATE UNIQUE INDEX ON names (ssk_clean(column1))"
like "$(sql_on released "ALTER EXTENSION ssk UPDATE" 2>&1 || true)" 'could not rebuild index.*names.*drop the index' \
	"the update refuses to leave an index on an expression stale"
sql_on released "DROP TABLE names"

sql_on released "CREATE INDEX cleaned ON indexed (ssk_clean(body))" "ALTER EXTENSION ssk UPDATE"
is "$(sql_on released "SET enable_seqscan = off" "SELECT id FROM indexed WHERE ssk_clean(body) = 'creme brulee'")" 12 \
	"an index on an expression follows the new default"
is "$(sql_on released "SET enable_seqscan = off" "EXPLAIN SELECT FROM indexed ORDER BY body <~>> 'cream'" | grep -c auto_index)" 1 \
	"the old operator class serves phrases"
rebuilt=()
for index in auto word words ngram span; do
	[[ $(file_of "$index") == "${files[$index]}" ]] || rebuilt+=("$index")
	is "$(sql_on released "SELECT count(*) FROM disagreements('indexed', '${kernels[$index]}',
		ARRAY(SELECT body FROM indexed WHERE body IS NOT NULL))")" 0 "after it, $index is used and exact"
done
is "${rebuilt[*]}" "auto word words" "only the indexes that needed it were rebuilt"
done_testing
