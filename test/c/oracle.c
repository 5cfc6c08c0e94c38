/* What each kind and option means, on top of the enumeration and the programs. */
#include <math.h>
#include <stdlib.h>

#include "oracle.h"

/* Listing and sorting one occurrence costs about as much as this many cells of a program. */
#define STEPS_PER_OCCURRENCE 150

static bool
HasLambda(const SskKernel *kernel)
{
	return kernel->kind == SSK_KIND_SSK || kernel->kind == SSK_KIND_LP ||
		   kernel->kind == SSK_KIND_SPAN;
}

/* How many characters an occurrence may skip; under lp, two occurrences together. */
static int32_t
Gap(const SskKernel *kernel, int32_t n)
{
	switch (kernel->kind)
	{
		case SSK_KIND_LP:
			return (kernel->theta == SSK_DEFAULT_THETA ? 3 * n : kernel->theta) - 2 * n;
		case SSK_KIND_SPAN:
			return kernel->gap;
		case SSK_KIND_NGRAM:
		case SSK_KIND_WORD:
			return 0;
		default:
			return ORACLE_ANY_GAP;
	}
}

static int32_t
DistinctCharacters(SskText text, int32_t enough)
{
	int32_t distinct = 0;

	for (int32_t i = 0; i < text.length && distinct < enough; i++)
	{
		int32_t first = 0;

		while (text.chars[first] != text.chars[i])
			first++;
		distinct += first == i;
	}
	return distinct;
}

long double
OracleLongness(SskText text)
{
	long double equal = 0;
	long double letters;

	if (text.length >= 1000)
		return 1;
	for (int32_t i = 0; i < text.length; i++)
		for (int32_t j = 0; j < i; j++)
			equal += text.chars[i] == text.chars[j];
	if (text.length < 2)
		return 0;
	letters = text.length * (text.length - 1) / 2.0L / fmaxl(equal, 1);
	return fminl(fmaxl(log2l(text.length / fminl(120, fmaxl(16, letters * letters))) / 3, 0), 1);
}

static double
EnumerationCost(const SskKernel *kernel, int32_t n, SskText text)
{
	double occurrences = text.length;
	int32_t gap = SSK_MIN(Gap(kernel, n), text.length - n);

	if (n == SSK_ALL_LENGTHS)
		return STEPS_PER_OCCURRENCE * exp2(text.length);
	for (int32_t k = 1; k < n; k++)
		occurrences *= (double) (SSK_MAX(gap, 0) + k) / k;
	return STEPS_PER_OCCURRENCE * occurrences;
}

static bool
SkipsFreely(const SskKernel *kernel, int32_t n, SskText s, SskText t)
{
	return Gap(kernel, n) >=
		   (kernel->kind == SSK_KIND_LP ? s.length + t.length : SSK_MAX(s.length, t.length));
}

static double
ProgramCost(const SskKernel *kernel, int32_t n, SskText s, SskText t)
{
	double cells = (double) s.length * t.length;
	double letters = SSK_MAX(1, DistinctCharacters(s, 30));
	int32_t gap = Gap(kernel, n);

	if (kernel->kind == SSK_KIND_WORD || kernel->binary || kernel->idf || kernel->damped ||
		kernel->sublinear)
		return INFINITY;
	if (kernel->kind == SSK_KIND_DISTINCT)
		return cells * SSK_MAX(n, 1) * letters * 2;
	if (SkipsFreely(kernel, n, s, t))
		return cells * n * 4;
	return cells +
		   cells / letters * n * (SSK_MIN(gap, s.length) + 1.0) * (SSK_MIN(gap, t.length) + 1.0);
}

static bool
Enumerates(const Oracle *oracle, int32_t n, SskText s, SskText t)
{
	const SskKernel *kernel = &oracle->kernel;
	double program = ProgramCost(kernel, n, s, t);

	if (oracle->method == ORACLE_CHEAPER)
		return EnumerationCost(kernel, n, s) + EnumerationCost(kernel, n, t) <= program;
	return oracle->method == ORACLE_ENUMERATION || isinf(program);
}

OracleText *
OracleTexts(const SskText *texts, int32_t count)
{
	OracleText *result = SSK_NEW_ZERO(OracleText, count);

	for (int32_t i = 0; i < count; i++)
		result[i].text = texts[i];
	return result;
}

const OracleTerms *
OracleList(const Oracle *oracle, int32_t n, OracleText *text)
{
	const SskKernel *kernel = &oracle->kernel;

	if (!text->lists[n].terms)
		text->lists[n] = kernel->kind == SSK_KIND_WORD
							 ? OracleWords(text->text, n)
							 : OracleOccurrences(text->text, n, Gap(kernel, n));
	return &text->lists[n];
}

static int
CompareSpellings(const void *a, const void *b)
{
	return OracleCompare(((const OracleTerm *) a)->spelling, ((const OracleTerm *) b)->spelling);
}

long double
OracleIdf(const Oracle *oracle, int32_t n, SskText feature)
{
	OracleTerm wanted = {.spelling = feature};
	int32_t frequency = 0;
	int32_t rows = 0;

	if (!oracle->kernel.idf)
		return 1;
	for (int32_t row = 0; row < oracle->row_count; row++)
	{
		const OracleTerms *list = OracleList(oracle, n, &oracle->rows[row]);

		rows += oracle->rows[row].text.length > 0;
		frequency += list->count > 0 && bsearch(&wanted, list->terms, list->count,
												sizeof(OracleTerm), CompareSpellings);
	}
	return logl((1.0L + rows) / (1 + frequency)) + 1;
}

static long double
Damped(const SskKernel *kernel, const OracleTerm *terms, int32_t count)
{
	long double weight = 0;

	if (OracleCompare(terms->spelling, (SskText){(SskChar[]){' ', ' '}, 2}) == 0)
		return 0;
	for (int32_t i = 0; i < count; i++)
		weight += terms[i].amount * __builtin_powil(kernel->lambda, terms[i].skipped);
	return weight > 1 ? 1 + logl(weight) / 2 : weight;
}

static long double
Sublinear(const SskKernel *kernel, int32_t n, const OracleTerm *terms, int32_t count)
{
	long double lambda = HasLambda(kernel) ? kernel->lambda : 1;
	long double weight = 0;

	for (int32_t i = 0; i < count; i++)
		weight += terms[i].amount * __builtin_powil(lambda, terms[i].skipped);
	return (weight > 1 ? 1 + logl(weight) : weight) * __builtin_powil(lambda, n);
}

/* The sum over all pairs of occurrences of one subsequence, whose terms start at a and b. */
static long double
SumOverOccurrences(const SskKernel *kernel, int32_t n, const OracleTerm *a, int32_t a_count,
				   const OracleTerm *b, int32_t b_count)
{
	long double sum = 0;

	if (kernel->binary || kernel->kind == SSK_KIND_DISTINCT)
		return 1;
	if (kernel->sublinear)
		return Sublinear(kernel, n, a, a_count) * Sublinear(kernel, n, b, b_count);
	if (kernel->damped)
		return Damped(kernel, a, a_count) * Damped(kernel, b, b_count);
	for (int32_t i = 0; i < a_count; i++)
		for (int32_t j = 0; j < b_count; j++)
		{
			int32_t skipped = a[i].skipped + b[j].skipped;

			if (kernel->kind != SSK_KIND_LP || skipped <= Gap(kernel, n))
				sum += a[i].amount * b[j].amount *
					   (HasLambda(kernel) ? __builtin_powil(kernel->lambda, 2 * n + skipped) : 1);
		}
	return sum;
}

static int32_t
SameSpellings(const OracleTerms *list, int32_t first)
{
	int32_t end = first + 1;

	while (end < list->count && CompareSpellings(&list->terms[first], &list->terms[end]) == 0)
		end++;
	return end - first;
}

/* The raw value for one length. Appends each subsequence's share, times scale, to any `shares`. */
static long double
Enumerate(const Oracle *oracle, int32_t n, OracleText *s, OracleText *t, long double scale,
		  OracleTerms *shares)
{
	const OracleTerms *a = OracleList(oracle, n, s);
	const OracleTerms *b = OracleList(oracle, n, t);
	long double sum = 0;

	for (int32_t i = 0, j = 0; i < a->count && j < b->count;)
	{
		int order = CompareSpellings(&a->terms[i], &b->terms[j]);
		int32_t a_count = order <= 0 ? SameSpellings(a, i) : 0;
		int32_t b_count = order >= 0 ? SameSpellings(b, j) : 0;

		if (order == 0)
		{
			long double idf = OracleIdf(oracle, n, a->terms[i].spelling);
			long double share = idf * idf *
								SumOverOccurrences(&oracle->kernel, n, &a->terms[i], a_count,
												   &b->terms[j], b_count);

			sum += share;
			if (shares && share > 0)
				OracleAppend(shares, (OracleTerm){a->terms[i].spelling, 0, scale * share});
		}
		i += a_count;
		j += b_count;
	}
	return sum;
}

static long double
Raw(const Oracle *oracle, int32_t n, OracleText *s, OracleText *t)
{
	const SskKernel *kernel = &oracle->kernel;

	if (Enumerates(oracle, n, s->text, t->text))
		return Enumerate(oracle, n, s, t, 1, NULL);
	if (kernel->kind == SSK_KIND_DISTINCT)
		return OracleDistinct(s->text, t->text, n);
	if (kernel->kind != SSK_KIND_NGRAM && SkipsFreely(kernel, n, s->text, t->text))
		return OracleAllSubsequences(s->text, t->text, n, kernel->lambda);
	return OracleWindows(s->text, t->text, n, HasLambda(kernel) ? kernel->lambda : 1,
						 Gap(kernel, n), kernel->kind == SSK_KIND_LP);
}

static long double
Self(const Oracle *oracle, int32_t n, OracleText *text)
{
	if (text->selves[n] == 0)
		text->selves[n] = Raw(oracle, n, text, text);
	return text->selves[n];
}

#define FOR_EACH_LENGTH(n, kernel) for (int32_t n = (kernel)->n_min; (n) <= (kernel)->n_max; (n)++)

static int32_t
LengthsWithFeatures(const Oracle *oracle, OracleText *text)
{
	int32_t lengths = 0;

	FOR_EACH_LENGTH(n, &oracle->kernel)
	{
		lengths += Self(oracle, n, text) > 0;
	}
	return lengths;
}

static long double
Bilinear(const Oracle *oracle, OracleText *s, OracleText *t, long double factor,
		 OracleTerms *shares)
{
	bool normalized = oracle->kernel.normalized;
	long double lengths =
		normalized ? LengthsWithFeatures(oracle, s) * LengthsWithFeatures(oracle, t) : 1;
	long double sum = 0;

	if (lengths == 0)
	{
		if (OracleCompare(s->text, t->text) != 0 || s->text.length == 0)
			return 0;
		if (shares)
			OracleAppend(shares, (OracleTerm){s->text, 0, factor});
		return factor;
	}
	FOR_EACH_LENGTH(n, &oracle->kernel)
	{
		long double divisor =
			normalized ? sqrtl(Self(oracle, n, s)) * sqrtl(Self(oracle, n, t) * lengths) : 1;

		if (divisor > 0)
			sum += (shares ? Enumerate(oracle, n, s, t, factor / divisor, shares)
						   : Raw(oracle, n, s, t)) /
				   divisor;
	}
	return factor * sum;
}

static long double
Value(const Oracle *oracle, OracleText *s, OracleText *t, OracleTerms *shares)
{
	Oracle span = *oracle;
	Oracle ngram = {
		.kernel = {
			.kind = SSK_KIND_NGRAM, .n_min = 10, .n_max = 10, .binary = true, .normalized = true}};
	long double longness;

	if (oracle->kernel.kind != SSK_KIND_AUTO)
		return Bilinear(oracle, s, t, 1, shares);
	span.kernel = (SskKernel){.kind = SSK_KIND_SPAN,
							  .n_min = 2,
							  .n_max = 3,
							  .lambda = 0.5,
							  .gap = 1,
							  .normalized = true,
							  .damped = true,
							  .idf = oracle->kernel.idf};
	longness = fmaxl(OracleLongness(s->text), OracleLongness(t->text));
	if (longness == 0 || Bilinear(&ngram, s, t, 1, NULL) >= Bilinear(&span, s, t, 1, NULL))
		return Bilinear(&span, s, t, 1, shares);
	return Bilinear(&ngram, s, t, longness, shares) +
		   (longness < 1 ? Bilinear(&span, s, t, 1 - longness, shares) : 0);
}

long double
OracleValue(const Oracle *oracle, OracleText *s, OracleText *t)
{
	return Value(oracle, s, t, NULL);
}

OracleTerms
OracleExplain(const Oracle *oracle, OracleText *s, OracleText *t)
{
	OracleTerms shares = {0};

	Value(oracle, s, t, &shares);
	return shares;
}

double
OracleCost(const Oracle *oracle, SskText s, SskText t)
{
	const SskKernel *kernel = &oracle->kernel;
	SskText pairs[][2] = {{s, t}, {s, s}, {t, t}};
	double steps = 0;

	if (kernel->kind == SSK_KIND_AUTO)
		return 11.0 * STEPS_PER_OCCURRENCE * (s.length + t.length);
	FOR_EACH_LENGTH(n, kernel)
	{
		for (int i = 0; i < (kernel->normalized ? 3 : 1); i++)
		{
			SskText a = pairs[i][0];
			SskText b = pairs[i][1];

			if (!Enumerates(oracle, n, a, b))
				steps += ProgramCost(kernel, n, a, b);
			else if (i == 0)
				steps += EnumerationCost(kernel, n, a) + EnumerationCost(kernel, n, b);
			else if (!Enumerates(oracle, n, s, t))
				steps += EnumerationCost(kernel, n, a);
		}
	}
	return steps;
}
