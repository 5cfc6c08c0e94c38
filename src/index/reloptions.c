/* The options of CREATE INDEX. */
#include "index/index.h"

#include "access/reloptions.h"
#include "utils/rel.h"

typedef struct Options
{
	int32 varlena_header;
	int kernel; /* the offset of a string */
} Options;

static relopt_kind option_kind;

static SskKernel
ParseKernel(const char *source)
{
	char *weights = NULL;
	SskKernel kernel = SskKernelParse(source, &weights);

	if (weights != NULL)
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("an ssk index cannot be given a fitted kernel"),
			errhint(
				"Give idf=true alone: the build fits the weights, and ssk_index_kernel returns them."));
	if (!SskKernelIsIndexable(&kernel))
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("an ssk index cannot use kernel %s", SskKernelFormat(&kernel, NULL)),
			errhint(
				"Use auto, or a normalized span, ngram or word kernel with at most %d patterns a position.",
				SSK_MAX_PATTERNS));
	return kernel;
}

static void
ValidateKernel(const char *source)
{
	if (source != NULL)
		ParseKernel(source);
}

void
SskDefineIndexOptions(void)
{
	option_kind = add_reloption_kind();
	add_string_reloption(option_kind, "kernel", "The kernel whose searches the index serves", NULL,
						 ValidateKernel, AccessExclusiveLock);
}

bytea *
SskIndexOptions(Datum options, bool validate)
{
	static const relopt_parse_elt table[] = {
		{.optname = "kernel", .opttype = RELOPT_TYPE_STRING, .offset = offsetof(Options, kernel)}};

	return build_reloptions(options, validate, option_kind, sizeof(Options), table,
							lengthof(table));
}

SskKernel
SskIndexKernelOption(Relation index)
{
	const Options *options = (const Options *) index->rd_options;

	if (options == NULL || options->kernel == 0)
		return SskComparingKernel();
	return ParseKernel((const char *) options + options->kernel);
}
