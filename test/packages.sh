#!/bin/bash
# Each way of getting ssk installs outside the checkout and runs the README.
# The archive holds the last commit.
# shellcheck source=test/scripts/lib/tap.sh
source test/scripts/lib/tap.sh

unset SSK_ASSERTIONS # as users build it

# runs_readme COMMAND...: on a new copy of PostgreSQL, into which the command installs ssk.
runs_readme() {
	local output
	output=$(
		sandbox_create
		trap sandbox_destroy EXIT
		"$@" && server_create packaged && server_use packaged && test/run-one README.md
	) && grep -q '^ok 1 - ' <<<"$output" && ! grep '^not ok' <<<"$output" >&2
}

unpack_deb() {
	dpkg-deb --extract "$1" "$SSK_SANDBOX/root"
}

like "$(PGOPTIONS='' make -s installcheck 2>&1)" 'All [0-9]+ tests passed' "make installcheck passes"

if [[ $PG_BINDIR == /usr/lib/postgresql/* ]]; then
	deb=$(make -s deb)
	ok "apt can meet the package's dependencies" apt-get -qq --simulate install "./$deb"
	depends=$(dpkg-deb --field "$deb" Depends)
	like "$depends" "postgresql-[0-9]+ \(>= $("$PG_CONFIG" --version | cut -d' ' -f2)\)" \
		"they rule out servers older than its headers"
	like "$depends" 'liblinear[0-9]+ \(<< .*libsvm[0-9]+ \((<<|>=) 3.30\)' "and solvers with other structures"
	like "$(dpkg-deb --field "$deb" Maintainer)" '.+ <.+@.+>$' "its maintainer has an address"
	ok "the Debian package runs the README" runs_readme unpack_deb "$deb"
else
	skip "this PostgreSQL is not from a Debian package"
fi

if [[ -e .git ]]; then
	archive=$(make -s dist)
	/usr/bin/python3 -m zipfile --extract "$archive" "$SCRATCH"
	unpacked=$SCRATCH/$(basename "$archive" .zip)
	is "$(/usr/bin/python3 -c 'import json, sys; print(json.load(sys.stdin)["version"])' <"$unpacked/META.json")" \
		"$(sql "SELECT extversion FROM pg_extension WHERE extname = 'ssk'")" \
		"META.json has the extension's version"
	ok "the source archive runs the README" runs_readme sandbox_install "$unpacked"
else
	skip "this is not a git checkout"
fi
done_testing
