#!/bin/bash
# The check of the sources' layers fails on each kind of fault.
# shellcheck source=test/scripts/lib/tap.sh
source test/scripts/lib/tap.sh

copy=$(mktemp -d)
verdict() {
	cp -r src/. "$copy"
	echo "$2" >>"$copy/$1"
	scripts/layers "$copy" | cut -d ' ' -f 2-
	rm -r "${copy:?}"/*
}

is "$(verdict kernel/kernel.c '#include "text/text.h"')" "" "an earlier folder may be used"
is "$(verdict text/text.c '#include "kernel/kernel.h"')" "kernel/kernel.h comes later than text/" "a later one may not"
is "$(verdict bound/search.c '#include "postgres.h"')" "bound/ must build without a server" "nor may the server, early on"
is "$(verdict match/goal.c '#include "kernel/kinds.h"')" "only kernel/ knows the kinds" "nor the kinds"
is "$(verdict text/sort.c '')" "it has the name of base/sort.c" "names are unique"
rmdir "$copy"
done_testing
