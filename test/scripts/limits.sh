#!/bin/bash
# Input past a stated limit is refused at once, and below it memory grows only as the job needs.
source test/scripts/lib/tap.sh

sql '\i test/data/sized_calls.sql' '\i test/data/backend.sql'
sql "CREATE TABLE too_long AS
	 SELECT * FROM (VALUES (1, 'short'), (2, repeat('confidential', 1398102))) v(id, body)" \
	"CREATE TABLE small_model AS SELECT ssk_train(body, label) AS model FROM sample WHERE id <= 10"

# capped MEGABYTES STATEMENT...: in a backend that the system allows no more memory than that.
capped() {
	rm -f "$SCRATCH/pid"
	{
		echo "SET statement_timeout = 5000; SET jit = off; SELECT pg_backend_pid() \\g $SCRATCH/pid"
		wait_until test -s "$SCRATCH/pid"
		as_server_user prlimit --pid "$(<"$SCRATCH/pid")" --data=$(($1 << 20))
		printf '%s;\n' "${@:2}"
	} | psql -XqAt -v VERBOSITY=verbose 2>&1
}

# refused REGEX STATEMENT...: not by the timeout, nor by the cap.
refused() {
	local said
	said=$(capped "${cap:-200}" "${@:2}")
	like "$said" "^ERROR:  $1" "refused: $(tr -s '[:space:]' ' ' <<<"${*:2}")"
	is "$(grep -o '^HINT\|confidential' <<<"$said")" HINT "  with a hint, and quoting no text"
}

long_text='54000: .*16777216'
rows="'SELECT id, body FROM too_long'"
for call in "ssk(body, 'a')" "ssk_similarity('a', body)" "ssk_clean(body, 'word')" 'ssk_gram(body)' 'ssk_idf(body)' \
	'ssk_cluster(body, 0.5) OVER ()' 'ssk_train(body, id)' 'ssk_predict((TABLE small_model), body)'; do
	refused "$long_text" "SELECT $call IS NULL FROM too_long"
done
refused "$long_text" "SELECT count(*) FROM ssk_pairs($rows, 0.5)"
refused "$long_text" "SELECT count(*) FROM ssk_gram_rows($rows)"
refused "$long_text" 'CREATE INDEX ON too_long USING ssk (body)'
cap=300 refused "$long_text" "SELECT length(ssk_clean(repeat(U&'\\FDFA', 1000000)))"
is "$(capped 400 "SELECT ssk_similarity(repeat('ab', 8388608), 'ab', 'ngram(n=2, normalized=false)')")" \
	8388608 "a text of exactly 16 Mi characters is accepted"
is "$(capped 1000 "SELECT count(*) FROM ssk_pairs('SELECT i, repeat(''ab'', 8388608) FROM generate_series(1, 2) i', 1)")" \
	1 "even with the padding of auto"

for kernel in 'ssk(n=6)' 'lp(n=12, theta=60)' 'span(n=10, gap=20)' 'distinct(n=all)'; do
	refused '54000: .*steps' "SELECT ssk_similarity(s, t, '$kernel') FROM pair"
done
refused '54000: .*steps' "SELECT ssk_gram(body, 'ssk(n=6)') FROM pair, unnest(ARRAY[s, t]) body"

wide='span(n=8, gap=8)'
patterns='(54000|22023): .*2,?000'
refused "$patterns" "SELECT ssk_idf(body, '$wide') FROM sample"
refused "$patterns" "CREATE INDEX ON sample USING ssk (body) WITH (kernel = '$wide')"
refused "$patterns" "SELECT ssk_train(body, label, '$wide', '{\"solver\": \"liblinear\"}') FROM sample"

# The first has 2^60 subsequences; the second, over 10^8.
refused '54000: .*10000000' \
	"SELECT * FROM (SELECT string_agg(chr(19968 + i), '') FROM generate_series(1, 60) i) v(s),
		ssk_explain(s, s, 'distinct(n=all)')"
refused '54000: .*10000000' \
	"SELECT * FROM (SELECT string_agg(chr(19968 + i), '') FROM generate_series(1, 1000) i) v(s), ssk_explain(s, s, 'ssk')"

refused '54000: .*11585' 'SELECT cardinality(ssk_gram(body)) FROM sample'
needs='54000: .*needs .*[0-9] ?[MG]B'
refused "$needs" "SET ssk.max_memory = '100MB'" 'SELECT cardinality(ssk_gram(body)) FROM sample WHERE id <= 9000'
refused "$needs" "SELECT ssk_train(body, label, 'lp') IS NULL FROM sample"
refused "$needs" "SELECT count(*) FROM ssk_cross_validate('SELECT body, label FROM sample', '{lp}')"
refused "$needs" "SET ssk.max_memory = '4MB'" 'SELECT ssk_similarity(s, t) FROM pair'

like "$(capped 100 'SELECT cardinality(ssk_gram(body)) FROM sample WHERE id <= 9000' "SELECT ssk_norm('a', 'a')")" \
	'^ERROR:  53200.*1$' "where the system gives less than ssk.max_memory, that is an ordinary error"
like "$(capped 200 "SET temp_file_limit = '1MB'" \
	"SELECT count(*) FROM ssk_gram_rows('SELECT id, body FROM sample WHERE id <= 1500')" "SELECT 'left:' || leftovers()")" \
	'^ERROR:  53400.*left:$' "so is a matrix past temp_file_limit, which leaves no file"

# peak_kb STATEMENT: by how much it makes a new backend's address space grow.
peak_kb() {
	sql 'SET max_parallel_workers_per_gather = 0; SET max_parallel_maintenance_workers = 0; SET jit = off' \
		"SELECT ssk('a', 'a'), process_kb('VmSize') FROM sample LIMIT 1" "$1" "SELECT process_kb('VmPeak')" |
		awk -F'|' 'NR == 1 { before = $2 } END { print $1 - before }'
}

at_most() {
	ok "$3" test "$1" -le "$2"
	(($1 <= $2)) || diag "$1 kB is more than $2 kB"
}

for kernel in ssk 'ssk(n=6)' 'ssk(n=32)' lp 'lp(n=6, theta=20)' span auto 'ngram(n=1..5)' distinct 'distinct(n=all)'; do
	at_most "$(peak_kb "SELECT ssk_similarity(substr(s, 1, 1500), substr(t, 1, 1500), '$kernel') FROM pair")" \
		4882 "a pair of 1,500 characters takes under 5 MB with $kernel"
done

at_most "$(peak_kb "SELECT cardinality(ssk_gram(left(body, 5), 'ngram')) FROM sample WHERE id <= 3200")" \
	$((3200 * 3200 * 8 * 3 / 2 / 1024)) "a matrix is not copied on its way out"

while IFS='|' read -r name size power statement; do
	usual=$(peak_kb "${statement//\$1/$size}")
	at_most "$(peak_kb "${statement//\$1/$((10 * size))}")" $((3 * 10 ** power * usual / 2 + 4096)) \
		"at ten times the size, memory grows as the job does: $name"
done < <(sql 'SELECT name, size, memory_power, statement FROM sized_calls ORDER BY id')

done_testing
