#!/bin/bash
# Models, linkers, kernels and indexes survive pg_dump, binary COPY and a change of encoding.
source test/scripts/lib/tap.sh

user=owner_$$
sql "CREATE ROLE $user LOGIN CREATEDB"
ordinary() { PGUSER=$user "$@"; }

# inside DATABASE [STATEMENT...]
inside() {
	PGDATABASE=${user}_$1 ordinary sql "${@:2}"
}

# create DATABASE [ENCODING]
create() {
	ordinary createdb --template=template0 --locale=C --encoding="${2:-UTF8}" "${user}_$1"
}

create source
inside source <<'SQL'
CREATE SCHEMA tools;
CREATE EXTENSION ssk SCHEMA tools;
SET search_path = public, tools;
CREATE TABLE mail AS
SELECT i AS id, (ARRAY['Gagnez £', 'Déjeuner à ', 'Größe µ '])[1 + i % 3] || md5(i::text) AS body,
	   (ARRAY['indésirable', 'légitime', 'a "b" \ c'])[1 + i % 3] AS label
FROM generate_series(1, 60) i;
CREATE INDEX ON mail USING ssk (body);
CREATE INDEX ON mail USING ssk (body) WITH (kernel = 'ngram(n=2..3, clean=words)');
CREATE INDEX ON mail (ssk_similarity(body, 'gagnez', 'lp'));
CREATE VIEW nearest AS SELECT id FROM mail ORDER BY body <~> ssk_query('déjeuner à c4ca', 'ngram(n=2..3, clean=words)') LIMIT 1;

CREATE TABLE kernels (id serial, kernel ssk_kernel DEFAULT 'lp(n=4)');
INSERT INTO kernels (kernel) VALUES (DEFAULT), ('distinct(n=all)'), ('ssk(n=4, lambda=0.30000000000000004)');
INSERT INTO kernels (kernel) SELECT ssk_idf(body) FROM mail;
CREATE TABLE probes AS SELECT id, ssk_query('déjeuner à 8 h', kernel) AS probe FROM kernels;

CREATE TABLE models (id serial, model ssk_model);
INSERT INTO models (model) SELECT ssk_train(body, label, kernel, '{"probability": true}') FROM mail, kernels GROUP BY kernel;
INSERT INTO models (model) SELECT ssk_train(body, label, 'word', '{"solver": "liblinear"}') FROM mail;
INSERT INTO models (model) SELECT ssk_train_one_class(body) FROM mail;
CREATE TABLE regressions AS SELECT 1 AS id, ssk_train_regression(body, id) AS model FROM mail;
CREATE TABLE linkers AS SELECT ssk_train_linker('SELECT id, body AS "größe", md5(label || id / 6) FROM mail') AS linker
	UNION ALL SELECT ssk_train_linker('SELECT id, body, label FROM mail', labels => 'VALUES (1, 4, true), (1, 2, false)');
SQL

answers() {
	inside "$1" <<'SQL'
SET search_path = public, tools;
SELECT m.id, mail.id, ssk_predict(model, body), s.* FROM models m, mail, ssk_scores(model, body) s WHERE mail.id < 7 ORDER BY 1, 2, s.label;
SELECT md5(model::text), ssk_model_info(model) -> 'labels' FROM models ORDER BY id;
SELECT ssk_score(model, body) FROM regressions, mail ORDER BY mail.id;
SELECT md5(kernel::text), ssk_similarity('Größe µ', 'grösse 5', kernel) FROM kernels ORDER BY id;
SELECT 'déjeuner' <~> probe FROM probes ORDER BY id;
SELECT md5(linker::text), e.* FROM linkers, ssk_explain_link(linker, ROW('Größe µ', 'a'), ROW('grösse 5', 'a')) e ORDER BY 1, field COLLATE "C";
SET enable_seqscan = off;
BEGIN;
TABLE nearest;
SELECT id FROM mail WHERE ssk_similar(body, 'gagnez £', 0.2) ORDER BY id;
SELECT pg_get_indexdef(indexrelid), pg_stat_get_xact_numscans(indexrelid) > 0 FROM pg_index WHERE indrelid = 'mail'::regclass ORDER BY 1;
SQL
}
answers source >"$SCRATCH/expected"
is "$(grep -c 'USING ssk.*|t$' "$SCRATCH/expected")" 2 "the questions use both indexes"

# same_answers DATABASE DESCRIPTION
same_answers() {
	is "$(answers "$1" | diff "$SCRATCH/expected" -)" '' "$2"
}

ordinary pg_dump "${user}_source" >"$SCRATCH/plain"
ordinary pg_dump --format=custom "${user}_source" >"$SCRATCH/custom"

create plain
inside plain <"$SCRATCH/plain" >/dev/null
same_answers plain "a plain dump restores, as an ordinary user"

create custom
ordinary pg_restore --exit-on-error --dbname="${user}_custom" "$SCRATCH/custom"
same_answers custom "so does a custom one"

create latin1 LATIN1
inside latin1 <"$SCRATCH/plain" >/dev/null
same_answers latin1 "and into another encoding"

# copy_binary FROM TO
copy_binary() {
	local table
	for table in kernels probes models regressions linkers; do
		inside "$1" "COPY $table TO STDOUT (FORMAT binary)" |
			inside "$2" "TRUNCATE $table" "COPY $table FROM STDIN (FORMAT binary)"
	done
}
copy_binary source latin1
same_answers latin1 "binary COPY carries them into another encoding"
copy_binary latin1 plain
same_answers plain "and back"

for database in source plain custom latin1; do dropdb "${user}_$database"; done
sql "DROP ROLE $user"
done_testing
