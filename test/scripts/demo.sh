#!/bin/bash
# The demo reads a file as people save it, or says what is wrong with it.
# shellcheck source=test/scripts/lib/tap.sh
source test/scripts/lib/tap.sh

sample=examples/demo/sample.csv

# demo: runs on standard input.
demo() {
	cat >"$SCRATCH/input.csv"
	CSV=$SCRATCH/input.csv /usr/bin/python3 examples/demo/run.py 2>&1 || echo "failed"
}

output=$(CSV='' /usr/bin/python3 examples/demo/run.py)
like "$output" 'FREE cru1se[^|]*\| spam' "the sample's model catches disguised spam"
like "$output" 'lunch after the meeting[^|]*\| ham' "and lets a plain message pass"
like "$output" 'Congratulations!! .*Congratulations! ' "near-duplicates are listed"
like "$output" ' 1 \| M\. Okafor.* 9 \| Hannah' "customers are grouped"

expected=$(demo <$sample)
like "$expected" 'accuracy[-+[:space:]]+20 \| +(18|19|20) \|' "every fifth row is held out, and most are right"

same() { is "$(demo)" "$expected" "$1"; }
same "CRLF" < <(sed 's/$/\r/' $sample)
same "a byte-order mark" < <(printf '\xef\xbb\xbf' && cat $sample)
same "header case and spaces" < <(sed '1s/.*/Label , BODY/' $sample)
same "column order" < <(sed -E 's/^([a-z]+),(.*)/\2,\1/' $sample)
same "extra columns" < <(sed 's/.*/id,&,note/' $sample)
same "empty rows" < <(sed 's/.*/\n&\n,/' $sample)
same "semicolons" < <(sed 's/,/;/' $sample)
same "tabs" < <(sed 's/,/\t/' $sample)
same "quoted names" < <(sed '1s/.*/"label";"body"/; 2,$s/,/;/' $sample)
same "a title above the header" < <(printf 'The 5" label, and body of "mail\n;\nsep=;\n' && sed 's/,/;/' $sample)
is "$(sed $'s/^ham/l\xc3\xa9gal/; 2~2s/^l\xc3\xa9gal/le\xcc\x81gal/' $sample | demo)" "$(sed $'s/^ham/l\xc3\xa9gal/' $sample | demo)" \
	"a label in two Unicode forms"

refused() { like "$(demo)" "$2.*failed" "$1"; }
refused "an empty file" 'is empty' </dev/null
refused "a missing column" "one 'body'" < <(sed '1s/body/text/' $sample)
refused "another delimiter" 'commas, semicolons or tabs' < <(sed 's/,/|/' $sample)
refused "another encoding" 'not UTF-8' < <(iconv -t latin1 $sample)
refused "an unquoted comma" 'line 102 has 3 field' < <(cat $sample - <<<'ham,yes, please')
refused "an unclosed quote" 'line 102 is not valid CSV' < <(cat $sample - <<<'ham,"yes')
refused "one label" 'one label' < <(grep -v ^spam $sample)
refused "a label spelled two ways" "line 102 has the label 'Spam'" < <(cat $sample - <<<'Spam,win')
like "$(cat $sample - <<<'ham,' | demo)" 'Skipped 1 row.* line 102' "a row without a body is reported"

like "$(cat $sample - <<<$'odd,"\'); DROP TABLE messages; --\n\\.\n\\quit\n:sample"\nlast,row' | demo)" \
	'last +\| +1 .*odd +\| +1 .*Find duplicates' "a text that looks like SQL or psql stays text"

# shellcheck disable=SC2016
name='it'\''s "$(error make)" `false` $HOME; #.csv'
cp $sample "$SCRATCH/$name"
is "$(MAKEFLAGS='' make -s demo CSV="$SCRATCH/$name" 2>&1)" "$expected" "so does the file's name, through make"
done_testing
