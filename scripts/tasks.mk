# Targets that run the extension from the checkout, on a throwaway cluster.
# docs/development.md describes them.

export PG_CONFIG
MAKEFLAGS += --no-print-directory

# File names reach the scripts through the environment, never as shell or make syntax.
override CSV := $(value CSV)
export CSV DATA_SETS
WITH_DATA = DATA="$$DATA_SETS"

.PHONY: setup demo cluster-demo psql test bench experiments lint format fuzz arm64 arm64-objects deb dist

setup:
	@scripts/setup build

demo:
	@scripts/setup python
	@scripts/cluster run /usr/bin/python3 examples/demo/run.py

cluster-demo:
	@scripts/setup python plproxy
	@examples/cluster/run

psql:
	@scripts/setup build
	@scripts/cluster run psql

test:
	@scripts/setup test python plproxy deb
	@test/run $(ONLY)

bench:
	@scripts/setup bench weka
	@$(WITH_DATA) bench/run $(ONLY)

experiments:
	@scripts/setup bench plots
	@$(WITH_DATA) scripts/cluster run examples/experiments/run $(ONLY)

deb:
	@scripts/setup deb
	@scripts/package/deb $(EXTVERSION)

dist:
	@scripts/package/dist $(EXTVERSION)

FUZZ_SECONDS = 60
fuzz:
	@scripts/setup fuzz
	@scripts/fuzz $(FUZZ_SECONDS)

arm64:
	@scripts/setup arm64 test
	@scripts/arm64

lint: export LINT_CFLAGS = -DSSK_ASSERTIONS $(SSK_CPPFLAGS) $(SSK_CFLAGS)
lint: export LINT_AVX2 = -DSSK_SIMD_AVX2 $(AVX2_FLAGS)
lint: export LINT_AVX512 = -DSSK_SIMD_AVX512 $(AVX512_FLAGS)
lint:
	@scripts/setup lint
	@scripts/lint $(FILES)

format:
	@scripts/setup lint
	@scripts/lint --format $(FILES)

# The C tests and fuzzers link the folders that need no server.
CORE_SOURCES := $(filter $(addprefix src/,base/% text/% features/% kernel/% gram/% bound/% match/% learn/% link/%), \
	$(SOURCES)) \
	$(filter-out test/c/test_% test/c/fuzz_%,$(wildcard test/c/*.c))
SANITIZE = -DSSK_ASSERTIONS -DSSK_UNROLLED= -g -O2 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all
COMPILE_TEST = $(CC) $(SSK_CPPFLAGS) $(SSK_CFLAGS) $(SANITIZE) $(COPT)
COMPILE_FUZZER = clang $(SSK_CPPFLAGS) $(SSK_CFLAGS) $(SANITIZE) -fsanitize=fuzzer-no-link
$(eval $(call compile_rules,build/sanitized,COMPILE_TEST))
$(eval $(call compile_rules,build/fuzzing,COMPILE_FUZZER))
COMPILE_TIMED = $(CC) $(SSK_CPPFLAGS) $(SSK_CFLAGS) -O3
$(eval $(call compile_rules,build/timed,COMPILE_TIMED))
COMPILE_ARM64 = aarch64-linux-gnu-gcc $(SSK_CPPFLAGS) -isystem $(includedir_server) -DSSK_ASSERTIONS -O2 $(SSK_CFLAGS) -Werror
$(eval $(call compile_rules,build/arm64,COMPILE_ARM64))
.SECONDARY:

build/test_%: build/sanitized/test/c/test_%.o $(call objects,build/sanitized,$(CORE_SOURCES))
	$(CC) $(SANITIZE) -o $@ $^ $(SSK_LIBS)

build/fuzz_%: build/fuzzing/test/c/fuzz_%.o $(call objects,build/fuzzing,$(CORE_SOURCES))
	clang $(SANITIZE) -fsanitize=fuzzer -o $@ $^ $(SSK_LIBS)

ARM64_LIBRARIES = build/debian-arm64/root/usr/lib/aarch64-linux-gnu
build/arm64/test_%: build/arm64/test/c/test_%.o $(CORE_SOURCES:%.c=build/arm64/%.o)
	aarch64-linux-gnu-gcc -o $@ $^ -L$(ARM64_LIBRARIES) -Wl,-rpath-link,$(ARM64_LIBRARIES) $(SSK_LIBS)

arm64-objects: $(SOURCES:%.c=build/arm64/%.o)

build/costs: build/timed/bench/costs.o $(call objects,build/timed,$(CORE_SOURCES))
	$(CC) -o $@ $^ $(SSK_LIBS)
