#include "link/compare.h"

/* Unequal values that the kernel cannot tell apart. */
#define MOST_UNEQUAL 0.999

/* Quantities are alike in step with the logarithm of their distance, down to this share of the
 * spread. */
#define NEAREST_SHARE 1e-3
#define MOST_BY_QUANTITY 0.95

/* So many ratios can be multiplied without overflow. */
#define RATIOS_PER_LOG 8

SskComparer *
SskComparerCreate(const SskLinker *linker)
{
	SskComparer *comparer = SSK_NEW_ZERO(SskComparer, 1);
	SskKernel kernel = SskComparingKernel();

	comparer->linker = linker;
	for (int side = 0; side < 2; side++)
	{
		comparer->sides[side].value = SskPreparedCreate(&kernel);
		if (linker->weighs_rows)
			comparer->sides[side].row = SskPreparedCreate(&linker->kernel);
	}
	return comparer;
}

void
SskComparerFree(SskComparer *comparer)
{
	for (SskComparedRecord *own = comparer->sides; own < comparer->sides + 2; own++)
	{
		SskPreparedFree(own->value);
		if (own->row != NULL)
			SskPreparedFree(own->row);
		SskFree(own->room.bytes);
		SskFree(own->value_buffer.chars);
		SskFree(own->row_buffer.chars);
	}
	SskFree(comparer);
}

void
SskComparerSet(SskComparer *comparer, int side, const SskCell *record)
{
	SskCheckInterrupts();
	comparer->sides[side].cells = record;
	comparer->sides[side].has_row = false;
	memset(comparer->sides[side].counts, 0, sizeof(int32_t) * comparer->linker->column_count);
}

void
SskComparerLoad(SskComparer *comparer, int side, const SskRecordSet *set, int32_t record)
{
	SskComparerSet(comparer, side, SskRecordAt(set, record, &comparer->sides[side].room));
}

static double
UnequalSimilarity(SskComparer *comparer, int32_t column)
{
	SskComparedRecord *a = &comparer->sides[0];
	SskComparedRecord *b = &comparer->sides[1];
	double similarity;

	SskPrepare(a->value, SskValueText(a->cells, column, &a->value_buffer));
	SskPrepare(b->value, SskValueText(b->cells, column, &b->value_buffer));
	similarity = SskSimilarity(a->value, b->value);
	if (a->cells[column].has_quantity && b->cells[column].has_quantity)
	{
		double distance =
			fabs(SskValueQuantity(a->cells, column) - SskValueQuantity(b->cells, column)) /
			comparer->linker->columns[column].spread;

		if (distance < 1)
			similarity =
				fmax(similarity, fmin(log(distance) / log(NEAREST_SHARE), MOST_BY_QUANTITY));
	}
	return SSK_MIN(similarity, MOST_UNEQUAL);
}

static int32_t
CountOf(SskComparer *comparer, int side, int32_t column)
{
	SskComparedRecord *own = &comparer->sides[side];

	if (own->counts[column] == 0)
		own->counts[column] = SskValueCount(comparer->linker, column, own->cells[column].hash);
	return own->counts[column];
}

static SskAgreement
CompareColumn(SskComparer *comparer, int32_t column)
{
	const SskLinker *linker = comparer->linker;
	const SskCell *a = comparer->sides[0].cells;
	const SskCell *b = comparer->sides[1].cells;
	int level = 0;

	if (!SskIsKnown(linker, a, column) || !SskIsKnown(linker, b, column))
		return (SskAgreement){SSK_UNKNOWN, 0};
	if (SskValuesEqual(a, b, column))
	{
		comparer->similarities[column] = 1;
		return (SskAgreement){SSK_EQUAL, CountOf(comparer, 0, column)};
	}
	comparer->similarities[column] = UnequalSimilarity(comparer, column);
	for (int next = 1; next < SSK_LEVELS; next++)
		level += comparer->similarities[column] >= SskLevelStarts[next];
	if (linker->columns[column].ratios[level] <= 1)
		return (SskAgreement){level, 0};
	return (SskAgreement){level,
						  SSK_MAX(CountOf(comparer, 0, column), CountOf(comparer, 1, column))};
}

void
SskCompareColumns(SskComparer *comparer)
{
	for (int32_t column = 0; column < comparer->linker->column_count; column++)
		comparer->agreements[column] = CompareColumn(comparer, column);
}

/* To be near a value is worth no more than to equal it. */
static double
OwnRatio(const SskLinker *linker, int32_t column, SskAgreement agreement)
{
	const SskLinkerColumn *own = &linker->columns[column];
	double equal;

	if (agreement.level == SSK_UNKNOWN)
		return 1;
	if (agreement.level != SSK_EQUAL && agreement.count == 0)
		return own->ratios[agreement.level];
	equal = own->equal_share / SskValueShare(linker, column, agreement.count);
	equal = SSK_MAX(equal, 1);
	return agreement.level == SSK_EQUAL ? equal : SSK_MIN(own->ratios[agreement.level], equal);
}

/* Of two columns that say the same, the one that holds the other gives way, or else the weaker. */
void
SskColumnRatios(const SskLinker *linker, const SskAgreement *agreements, double *ratios)
{
	double repeated[SSK_MAX_COLUMNS];

	for (int32_t column = 0; column < linker->column_count; column++)
	{
		ratios[column] = OwnRatio(linker, column, agreements[column]);
		repeated[column] = 0;
	}
	for (int32_t i = 0; i < linker->dependence_count; i++)
	{
		const SskDependence *dependence = &linker->dependences[i];
		int32_t a = dependence->columns[0];
		int32_t b = dependence->columns[1];
		bool agree = ratios[a] > 1;
		int32_t weaker = (ratios[a] < ratios[b]) == agree ? a : b;
		double share = agree ? dependence->in_agreement : dependence->in_disagreement;

		if ((ratios[a] - 1) * (ratios[b] - 1) <= 0)
			continue;
		if (dependence->in_disagreement > 0 &&
			linker->columns[a].holds_others != linker->columns[b].holds_others)
			weaker = linker->columns[a].holds_others ? a : b;
		repeated[weaker] = SSK_MAX(repeated[weaker], share);
	}
	for (int32_t column = 0; column < linker->column_count; column++)
	{
		double share = repeated[column];

		if (share > 0)
			ratios[column] = ratios[column] > 1 ? 1 / (share + (1 - share) / ratios[column])
												: share + (1 - share) * ratios[column];
	}
}

double
SskSumOfLogs(const double *ratios, int32_t count)
{
	double sum = 0;

	for (int32_t first = 0; first < count; first += RATIOS_PER_LOG)
	{
		double product = 1;

		for (int32_t i = first; i < SSK_MIN(count, first + RATIOS_PER_LOG); i++)
			product *= ratios[i];
		sum += log(product);
	}
	return sum;
}

void
SskCorrectionFactors(SskAgreement agreement, double similarity, double factors[SSK_CORRECTIONS])
{
	bool is_known = agreement.level != SSK_UNKNOWN;

	factors[SSK_IF_KNOWN] = is_known;
	factors[SSK_BY_SIMILARITY] = is_known ? 2 * similarity - 1 : 0;
	factors[SSK_IF_EQUAL] = agreement.level == SSK_EQUAL;
}

static double
CorrectionOf(const SskLinker *linker, int32_t column, SskAgreement agreement, double similarity)
{
	double factors[SSK_CORRECTIONS];
	double sum = 0;

	SskCorrectionFactors(agreement, similarity, factors);
	for (int i = 0; i < SSK_CORRECTIONS; i++)
		sum += factors[i] * linker->columns[column].corrections[i];
	return sum;
}

SskText
SskComparedRow(SskComparer *comparer, int side)
{
	SskComparedRecord *own = &comparer->sides[side];

	if (!own->has_row)
		SskPrepare(own->row,
				   SskRowText(comparer->linker, own->cells, &own->row_buffer, &own->value_buffer));
	own->has_row = true;
	return own->row->text;
}

static double
WeighRows(SskComparer *comparer)
{
	const SskComparedRecord *sides = comparer->sides;

	comparer->row_similarity = -1;
	if (SskComparedRow(comparer, 0).length == 0 || SskComparedRow(comparer, 1).length == 0)
		return 0;
	comparer->row_similarity = SskSimilarity(sides[0].row, sides[1].row);
	return SskRowWeight(comparer->linker, comparer->row_similarity);
}

double
SskCompare(SskComparer *comparer)
{
	const SskLinker *linker = comparer->linker;
	double ratios[SSK_MAX_COLUMNS];
	double sum = linker->prior;

	if (!linker->weighs_rows || linker->labels > 0)
		SskCompareColumns(comparer);
	for (int32_t column = 0; linker->labels > 0 && column < linker->column_count; column++)
		sum += CorrectionOf(linker, column, comparer->agreements[column],
							comparer->similarities[column]);
	if (linker->weighs_rows)
		return sum + WeighRows(comparer);
	SskColumnRatios(linker, comparer->agreements, ratios);
	return sum + linker->gain * SskSumOfLogs(ratios, linker->column_count);
}

double
SskExplainPair(SskComparer *comparer, double *weights)
{
	const SskLinker *linker = comparer->linker;
	double row_weight = linker->weighs_rows ? WeighRows(comparer) : 0;

	SskCompareColumns(comparer);
	if (!linker->weighs_rows)
		SskColumnRatios(linker, comparer->agreements, weights);
	for (int32_t column = 0; column < linker->column_count; column++)
		weights[column] = CorrectionOf(linker, column, comparer->agreements[column],
									   comparer->similarities[column]) +
						  (linker->weighs_rows ? 0 : linker->gain * log(weights[column]));
	if (!SskHasRowWeight(linker))
		weights[0] += row_weight;
	return row_weight;
}

double
SskLoneWeight(const SskLinker *linker, int32_t column, SskAgreement agreement)
{
	double similarity = agreement.level == SSK_EQUAL;
	double weight = CorrectionOf(linker, column, agreement, similarity);

	if (!linker->weighs_rows)
		return weight + linker->gain * log(OwnRatio(linker, column, agreement));
	return weight + (SskHasRowWeight(linker) ? 0 : SskRowWeight(linker, similarity));
}
