#!/bin/bash
# A character is a Unicode code point, whatever the database's encoding.
source test/scripts/lib/tap.sh

# in_encoding ENCODING [STATEMENT...]
in_encoding() {
	PGDATABASE=${PGDATABASE}_$1 sql "${@:2}"
}

encodings=(LATIN1 WIN1252 EUC_JP SQL_ASCII)
for encoding in "${encodings[@]}"; do
	createdb --template=template0 --encoding="$encoding" --locale=C "${PGDATABASE}_$encoding"
	in_encoding "$encoding" 'CREATE EXTENSION ssk'
done

is "$(in_encoding LATIN1 <<'SQL'
CREATE EXTENSION pgtap;
\i test/sql/lib/support.sql
SELECT count(*)
FROM generate_series(1, 60) i, random_text(i, i % 11, 'aéÉÿ£') s, random_text(-i, 4 + i % 7, 'aéÉÿ£') t
WHERE is_close(ssk(s, t, 1 + i % 3, 0.7), enumerated(s, t, 1 + i % 3, 0.7))
  AND is_close(ssk_lp(s, t, 2, 0.001, 6), enumerated(s, t, 2, 0.001, 6));
SQL
)" 60 "values in LATIN1 equal the enumeration"

# same_as_utf8 ENCODING TEXT TEXT
same_as_utf8() {
	local query="SELECT ssk_similarity('$2', '$3', kernel), ssk_similarity('$2', '$3', kernel::text || ''),
			'$2' <~> ssk_query('$3', kernel), (ssk_gram(body, 'span'))[1][2], ssk_idf(body)
		FROM unnest('{auto, ssk(clean=none), lp, word, distinct(n=all)}'::ssk_kernel[]) kernel,
			unnest(ARRAY['$2', '$3']) body
		GROUP BY kernel ORDER BY kernel"

	is "$(in_encoding "$1" "$query")" "$(sql "$query")" "$1 gives the bits that UTF8 does"
}
same_as_utf8 LATIN1 'Größe ÉTÉ 5µm ½' 'GRÖSSE été 5 µm'
same_as_utf8 WIN1252 'ŒUVRE 10€ Ÿ™' 'œuvre 10 € ÿtm'
same_as_utf8 EUC_JP '東京タワー ＡＢＣ' '東京ﾀﾜｰ abc'
same_as_utf8 SQL_ASCII 'Größe 😀 ÉTÉ' 'grösse 😀 été'

is "$(in_encoding LATIN1 "SELECT ssk_clean('GRÖßE É', 'span'), length(ssk_clean('É'))")" 'grösse é|1' \
	"cleaned text comes back in the database's encoding"

# Folding turns LATIN1's micro sign into a Greek letter, which LATIN1 lacks.
is "$(in_encoding LATIN1 "SELECT * FROM ssk_explain('éµm', 'ÉµM', 'span')")" 'é\u03BCm|1' \
	"a character that the encoding lacks comes back as an escape"
is "$(in_encoding LATIN1 "SELECT ssk_clean('µµ ½'), ssk_clean('')")" '\u03BC\u03BC 1\u20442|' "wherever it stands"

like "$(in_encoding SQL_ASCII '\set VERBOSITY verbose' "SELECT ssk_similarity(E'caf\\351', 'cafe')" 2>&1)" \
	'^ERROR:  22' "in SQL_ASCII, bytes that are not UTF-8 are an error"

# plans_despite ENCODING BYTES: bytes that are no text stay behind in the statistics.
plans_despite() {
	is "$(in_encoding "$1" <<SQL
CREATE TABLE customers WITH (autovacuum_enabled = off) AS
SELECT 'customer ' || i AS body FROM generate_series(1, 200) i;
INSERT INTO customers SELECT 'caf' || convert_from('$2', '$1') || i % 30 / 20 * i FROM generate_series(1, 90) i;
ANALYZE customers;
DELETE FROM customers WHERE body LIKE 'caf%';
SELECT count(*) FROM customers WHERE ssk_similar(body, 'Customer 12', 1);
SELECT count(*) FROM customers WHERE body = 'none' AND ssk_similar(body, convert_from('$2', '$1'), 0.3);
SQL
	)" $'1\n0' "in $1, planning passes over texts that cannot be decoded"
}
plans_despite SQL_ASCII '\351'
plans_despite WIN1252 '\201'

like "$(in_encoding LATIN1 "SELECT ssk_train(b, b, 'span', '{\"class_weight\": {\"indésirable\": 2}}')
	FROM unnest('{a,b}'::text[]) b" 2>&1)" 'label "indésirable"' "an error spells a label as it was given"
like "$(in_encoding EUC_JP "SELECT ssk_train(b, b, 'span', jsonb_build_object('class_weight',
	jsonb_build_object(k || repeat('東', 900), 2))) FROM unnest('{a,b}'::text[]) b, concat('x') k" 2>&1)" \
	'label "x(東)+'$'\n' "and cuts a long one between characters"

for encoding in "${encodings[@]}"; do dropdb "${PGDATABASE}_$encoding"; done
done_testing
