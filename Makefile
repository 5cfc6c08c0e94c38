# Builds and installs the extension with PGXS. The targets that need no
# installed copy (demo, psql, test, bench...) are in scripts/tasks.mk.

EXTENSION = ssk
MODULE_big = ssk
EXTVERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" ssk.control)

DATA_built = build/ssk--$(EXTVERSION).sql
REGRESS = $(sort $(basename $(notdir $(wildcard sql/*.sql))))
REGRESS_OPTS = --load-extension=ssk --encoding=UTF8 --no-locale --outputdir=build/regress
EXTRA_CLEAN = build

# PGXS reads DATA as files to install; on our command line it names data sets.
DATA_SETS := $(value DATA)
override DATA = $(wildcard sql/upgrade/ssk--*--*.sql)

# No fused multiply-add unless the source asks for it: every vector path must
# round alike.
SSK_CPPFLAGS = -Isrc -D_GNU_SOURCE -DSSK_LIBLINEAR=$(LIBLINEAR)
SSK_CFLAGS = -ffp-contract=off -fno-math-errno -Wall -Wextra -Wno-unused-parameter
SSK_LIBS = -lutf8proc -lsvm -ldl -lm
AVX2_FLAGS = -mavx2 -mfma -mbmi -mbmi2 -mpopcnt
AVX512_FLAGS = -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vnni \
	-mfma -mbmi -mbmi2 -mpopcnt -mprefer-vector-width=512

# Loaded by this name when first needed; src/learn/liblinear.c says why.
LIBLINEAR := $(shell objdump -p "$$(cc -print-file-name=liblinear.so 2>/dev/null)" 2>/dev/null | sed -n 's/ *SONAME *//p')

PG_CONFIG ?= pg_config
PGXS := $(wildcard $(shell $(PG_CONFIG) --pgxs 2>/dev/null))
MACHINE := $(shell uname -m)
SOURCES := $(sort $(wildcard src/*/*.c src/*/*/*.c))

# $(call objects,DIR,SOURCES): on x86-64, each NAME.simd.c gives three.
objects = $(2:%.c=$(1)/%.o) $(if $(filter x86_64,$(MACHINE)), \
	$(foreach isa,avx2 avx512,$(patsubst %.c,$(1)/%.$(isa).o,$(filter %.simd.c,$(2)))))

# $(call compile_rules,DIR,VARIABLE): compiles into DIR with the command in VARIABLE.
define compile_rules
$(1)/%.o: %.c Makefile
	@mkdir -p $$(@D)
	$$($(2)) -MMD -MP -c -o $$@ $$<
$(1)/%.avx2.o: %.c Makefile
	@mkdir -p $$(@D)
	$$($(2)) -DSSK_SIMD_AVX2 $$(AVX2_FLAGS) -MMD -MP -c -o $$@ $$<
$(1)/%.avx512.o: %.c Makefile
	@mkdir -p $$(@D)
	$$($(2)) -DSSK_SIMD_AVX512 $$(AVX512_FLAGS) -MMD -MP -c -o $$@ $$<
-include $$(wildcard $(1)/*/*/*.d $(1)/*/*/*/*.d)
endef

# $(call record,TEXT): a recipe that touches its target only when TEXT changes.
record = @mkdir -p $(@D); echo '$(1)' | cmp -s - $@ || echo '$(1)' > $@

.PHONY: all FORCE
all:

ifeq ($(PGXS),)
all install installcheck:
	@echo "PostgreSQL's development files were not found with '$(PG_CONFIG)'." >&2
	@echo "Run 'make setup' to install them, or set PG_CONFIG." >&2; exit 1
clean:
	rm -rf $(EXTRA_CLEAN)
else

OBJDIR := build/pg$(shell $(PG_CONFIG) --version | sed 's/[^ ]* \([0-9]*\).*/\1/')-$(MACHINE)$(if $(SSK_ASSERTIONS),-assertions)
OBJS = $(call objects,$(OBJDIR),$(SOURCES))
SHLIB_LINK = -Wl,-Bsymbolic $(SSK_LIBS)
override with_llvm = no

include $(PGXS)

# A PostgreSQL built elsewhere, such as conda-forge's, can name a compiler, a
# warning and a header that this machine lacks.
ifeq ($(shell command -v $(firstword $(CC))),)
CC = gcc
override CFLAGS := $(filter-out -Wmissing-variable-declarations,$(CFLAGS))
override CPPFLAGS += -idirafter build/include
$(OBJS): | build/include/xlocale.h
build/include/xlocale.h:
	$(call record,#include <locale.h>)
endif

PAGE_BYTES := $(shell sed -n 's/^.define BLCKSZ //p' $(includedir_server)/pg_config.h)
COMPILE_MODULE = $(CC) $(SSK_CPPFLAGS) -isystem $(includedir_server) $(CPPFLAGS) $(CFLAGS) \
	-DSSK_PAGE_BYTES=$(PAGE_BYTES) $(if $(SSK_ASSERTIONS),-DSSK_ASSERTIONS) \
	-O3 -fno-semantic-interposition $(SSK_CFLAGS)
$(eval $(call compile_rules,$(OBJDIR),COMPILE_MODULE))

# Relink when a source goes away or PG_CONFIG names another server.
$(shlib): build/objects.list
build/objects.list: FORCE
	$(call record,$(OBJS))

SECTIONS := $(sort $(wildcard sql/install/*.sql))
$(DATA_built): $(SECTIONS) sql/install
	@mkdir -p $(@D)
	awk 'FNR == 1 && NR > 1 { print "" } { print }' $(SECTIONS) > $@

installcheck: | build/regress
build/regress:
	mkdir -p $@
endif

include scripts/tasks.mk
