#!/bin/bash
# Indexes of format 1, as first written, still open; damaged and unknown ones are refused.
source test/scripts/lib/tap.sh

# The fixtures have no checksums, and their Unicode version is blank.
server_create stored "ignore_checksum_failure = on" "client_min_messages = error"
export PGOPTIONS='-c client_min_messages=error'
sql_on stored "CREATE EXTENSION ssk"
sql_on stored <test/scripts/lib/index.sql
sql_on stored <test/data/index_format_1.sql
sql_on stored "CREATE TABLE damaged AS TABLE texts" "CREATE INDEX damaged_index ON damaged USING ssk (body)" \
	"CREATE TABLE future AS TABLE texts" "CREATE INDEX future_index ON future USING ssk (body)"

sql_on stored "CREATE TABLE unicode AS TABLE texts" "CREATE INDEX unicode_index ON unicode USING ssk (body)" \
	"CREATE TABLE newer AS TABLE texts" "CREATE INDEX newer_index ON newer USING ssk (body)"

declare -A files
for index in auto word damaged future unicode newer; do
	files[$index]=$SSK_SANDBOX/stored/data/$(sql_on stored "SELECT pg_relation_filepath('${index}_index')")
done

# overwrite FILE OFFSET [TEXT]: by default, sets one byte to 127.
overwrite() {
	printf %s "${3:-$'\177'}" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

server_stop stored
for index in auto word; do
	gzip -dc "test/data/index_format_1_$index.gz" >"${files[$index]}"
done
overwrite "${files[damaged]}" $((8192 + 24 + 7)) # the size of the first signature
overwrite "${files[future]}" $((24 + 4))         # the format version
overwrite "${files[unicode]}" $((24 + 8)) 01     # the Unicode version
overwrite "${files[newer]}" $((24 + 8)) 99
server_start stored

is "$(sql_on stored "SET enable_seqscan = off" "INSERT INTO texts VALUES (100, 'B')" \
	"SELECT count(*) FROM texts WHERE ssk_similar(body, 'b', 1)")" 2 "stored indexes open, and take writes"

# search TABLE: prints the answer or the error.
search() {
	sql_on stored "SET enable_seqscan = off" \
		"SELECT count(*) FROM $1 WHERE ssk_similar(body, 'b', 1)" 2>&1 || true
}

like "$(search damaged)" 'has a damaged page.*REINDEX' "a damaged page is an error"
like "$(search future)" 'has format 127.*REINDEX' "so is an unknown format"
sql_on stored "REINDEX TABLE damaged" "REINDEX TABLE future"
is "$(search damaged) $(search future)" "1 1" "REINDEX mends both"

recorded_unicode() {
	sql_on stored CHECKPOINT
	dd if="${files[unicode]}" bs=1 skip=$((24 + 8)) count=16 status=none | tr -d '\0'
}
sql_on stored "INSERT INTO unicode VALUES (100, 'plain')"
like "$(recorded_unicode)" '^01' "a row of ASCII leaves the index open to older Unicode tables"
sql_on stored "INSERT INTO unicode VALUES (101, 'café')"
is "$(recorded_unicode)" "$(sql "SELECT ssk_model_info(ssk_train_one_class('a')) ->> 'unicode'")" \
	"any other records the tables that cleaned it"
is "$(sql_on stored "SET enable_seqscan = off" "EXPLAIN SELECT FROM newer WHERE ssk_similar(body, 'b', 1)" \
	"EXPLAIN SELECT FROM newer ORDER BY body <~> 'b'" | grep -c newer_index) $(search newer)" "0 1" \
	"older tables than the recorded ones do without the index"

done_testing
