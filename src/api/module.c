/*
 * Loading the library, and its settings.
 *
 * The other files of this folder hold the functions that sql/install/ names.
 * They check arguments, call the folders above, and turn results into values:
 * ssk_similarity(s, t), say, is in similarity_funcs.c, which cleans the two
 * texts with pg/text_datum.h and gives them to kernel/similarity.h.
 */
#include "pg/call.h"

#include <limits.h>

#include "utils/guc.h"

#include "base/dispatch.h"
#include "index/index.h"
#include "planner/bulk_join.h"
#include "planner/comparison.h"

PG_MODULE_MAGIC;

PGDLLEXPORT void _PG_init(void);

static int model_cache_kb = 256 * 1024;
static int widest_path = SSK_PATH_AVX512 + 1;

static const struct config_enum_entry path_names[] = {{"auto", SSK_PATH_AVX512 + 1, false},
													  {"avx512", SSK_PATH_AVX512, false},
													  {"avx2", SSK_PATH_AVX2, false},
													  {"portable", SSK_PATH_PORTABLE, false},
													  {NULL, 0, false}};

static void
AssignPath(int widest, void *extra)
{
	SskActivePath = (SskPath) Min(widest, (int) SskBestPath());
}

static void
AssignModelCache(int kilobytes, void *extra)
{
	SskStoredSetBudget((size_t) kilobytes * 1024);
}

void
_PG_init(void)
{
	DefineCustomIntVariable("ssk.max_memory",
							"The most memory that one call may use, with its workers and solver.",
							NULL, &SskMaxMemoryKb, SskMaxMemoryKb, 1024, MAX_KILOBYTES, PGC_SUSET,
							GUC_UNIT_KB, NULL, NULL, NULL);
	DefineCustomIntVariable(
		"ssk.model_cache", "The most memory that a connection keeps for models and fitted kernels.",
		NULL, &model_cache_kb, model_cache_kb, 0, MAX_KILOBYTES, PGC_SUSET, GUC_UNIT_KB, NULL,
		AssignModelCache, NULL);
	DefineCustomEnumVariable(
		"ssk.vector_path", "The widest vector instructions to use, if the processor has them.",
		NULL, &widest_path, widest_path, path_names, PGC_SUSET, 0, NULL, AssignPath, NULL);
	DefineCustomBoolVariable(
		"ssk.enable_bulk_join", "Lets the planner run a join on similar texts in bulk.", NULL,
		&SskEnableBulkJoin, SskEnableBulkJoin, PGC_USERSET, GUC_EXPLAIN, NULL, NULL, NULL);
	MarkGUCPrefixReserved("ssk");
	SskDefineIndexOptions();
	SskInstallComparisonHook();
	SskInstallBulkJoin();
}
