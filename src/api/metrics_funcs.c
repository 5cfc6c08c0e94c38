/* The aggregate ssk_metrics. */
#include "pg/aggregate.h"
#include "pg/json.h"
#include "pg/text_cast.h"

#include "base/sort.h"
#include "kernel/explain.h"
#include "learn/metrics.h"

#define MAX_LABELS 100000

typedef struct Confusion
{
	SskVocabulary labels;
	SskTally cells; /* rows, by a two-character key: the actual and the predicted label's id + 1 */
	int64 skipped;	/* rows with a NULL */
} Confusion;

typedef struct Cell
{
	int32 actual; /* labels by their rank in byte order */
	int32 predicted;
	int64 rows;
} Cell;

static SskChar
LabelChar(Confusion *confusion, SskText label)
{
	int32 id = SskVocabularyAdd(&confusion->labels, label);

	if (id == MAX_LABELS)
		SskError(SSK_OVER_LIMIT, "It judges classes. For regression, compare the numbers in SQL.",
				 "ssk_metrics takes at most %d labels", MAX_LABELS);
	return (SskChar) id + 1;
}

static void
AddRows(Confusion *confusion, SskText actual, SskText predicted, double rows)
{
	SskChar key[2];

	key[0] = LabelChar(confusion, actual);
	key[1] = LabelChar(confusion, predicted);
	SskTallyAdd(&confusion->cells, (SskText){key, 2}, rows);
}

static int32
LabelOfCell(const Confusion *confusion, int32 cell, int side)
{
	SskChar room[SSK_MAX_PACKED_LENGTH];

	return (int32) SskVocabularySpell(&confusion->cells.vocabulary, cell, room).chars[side] - 1;
}

PG_FUNCTION_INFO_V1(ssk_metrics_step);
Datum
ssk_metrics_step(PG_FUNCTION_ARGS)
{
	Confusion *confusion = SSK_STATE_ARGUMENT(0);
	SskTextCast **casts = fcinfo->flinfo->fn_extra;
	SskText actual;
	SskText predicted;

	if (confusion == NULL)
		confusion = SskStateCreate(fcinfo, sizeof(Confusion));
	if (PG_ARGISNULL(1) || PG_ARGISNULL(2))
	{
		confusion->skipped++;
		PG_RETURN_POINTER(confusion);
	}
	if (casts == NULL)
	{
		casts = MemoryContextAlloc(fcinfo->flinfo->fn_mcxt, 2 * sizeof(SskTextCast *));
		casts[0] = SskTextCastOfArgument(fcinfo, 1);
		casts[1] = SskTextCastOfArgument(fcinfo, 2);
		fcinfo->flinfo->fn_extra = casts;
	}
	actual = SskLabelText(casts[0], PG_GETARG_DATUM(1));
	predicted = SskLabelText(casts[1], PG_GETARG_DATUM(2));
	SskStateEnter(confusion);
	AddRows(confusion, actual, predicted, 1);
	SskStateLeave(confusion);
	PG_RETURN_POINTER(confusion);
}

/* The rows skipped; then each cell as its two labels and its rows. */
PG_FUNCTION_INFO_V1(ssk_metrics_serialize);
Datum
ssk_metrics_serialize(PG_FUNCTION_ARGS)
{
	const Confusion *confusion = SSK_STATE_ARGUMENT(0);
	SskChar room[SSK_MAX_PACKED_LENGTH];
	SskWriter writer = {0};

	SskWriteNumber(&writer, confusion->skipped);
	for (int32 cell = 0; cell < confusion->cells.vocabulary.count; cell++)
	{
		SskCheckInterrupts();
		for (int side = 0; side < 2; side++)
			SskTextWrite(
				SskVocabularySpell(&confusion->labels, LabelOfCell(confusion, cell, side), room),
				&writer);
		SskWriteDouble(&writer, confusion->cells.amounts[cell]);
	}
	return SskStateBytes(&writer);
}

PG_FUNCTION_INFO_V1(ssk_metrics_deserialize);
Datum
ssk_metrics_deserialize(PG_FUNCTION_ARGS)
{
	SskReader reader = SskStateReader(fcinfo);
	Confusion *confusion = palloc0(sizeof(Confusion));
	SskTextBuffer buffers[2] = {{0}};

	confusion->skipped = (int64) SskReadNumber(&reader, PG_INT64_MAX);
	while (reader.next < reader.end)
	{
		SskText actual = SskTextRead(&reader, &buffers[0]);
		SskText predicted = SskTextRead(&reader, &buffers[1]);

		SskCheckInterrupts();
		AddRows(confusion, actual, predicted, SskReadDouble(&reader));
	}
	PG_RETURN_POINTER(confusion);
}

PG_FUNCTION_INFO_V1(ssk_metrics_combine);
Datum
ssk_metrics_combine(PG_FUNCTION_ARGS)
{
	Confusion *confusion = SSK_STATE_ARGUMENT(0);
	const Confusion *other = SSK_STATE_ARGUMENT(1);
	SskChar rooms[2][SSK_MAX_PACKED_LENGTH];

	if (other == NULL)
		SSK_RETURN_STATE(confusion);
	if (confusion == NULL)
		confusion = SskStateCreate(fcinfo, sizeof(Confusion));
	confusion->skipped += other->skipped;
	SskStateEnter(confusion);
	for (int32 cell = 0; cell < other->cells.vocabulary.count; cell++)
	{
		SskCheckInterrupts();
		AddRows(confusion,
				SskVocabularySpell(&other->labels, LabelOfCell(other, cell, 0), rooms[0]),
				SskVocabularySpell(&other->labels, LabelOfCell(other, cell, 1), rooms[1]),
				other->cells.amounts[cell]);
	}
	SskStateLeave(confusion);
	PG_RETURN_POINTER(confusion);
}

static int
CompareActual(const void *a, const void *b, void *argument)
{
	return ((const Cell *) a)->actual - ((const Cell *) b)->actual;
}

/* Ranks make the result independent of the order of rows, to the last bit. */
static Cell *
SortedCells(const Confusion *confusion, const int32 *order)
{
	int32 count = confusion->cells.vocabulary.count;
	int32 *ranks = SSK_NEW(int32, confusion->labels.count);
	Cell *cells = SSK_NEW(Cell, count);

	for (int32 rank = 0; rank < confusion->labels.count; rank++)
		ranks[order[rank]] = rank;
	for (int32 i = 0; i < count; i++)
		cells[i] = (Cell){ranks[LabelOfCell(confusion, i, 0)], ranks[LabelOfCell(confusion, i, 1)],
						  (int64) confusion->cells.amounts[i]};
	SskSort(cells, count, sizeof(Cell), CompareActual, NULL);
	return cells;
}

static void
PushLabelKey(JsonbParseState **json, const Confusion *confusion, int32 label)
{
	SskChar room[SSK_MAX_PACKED_LENGTH];

	SskCheckInterrupts();
	SskPushText(json, WJB_KEY, SskVocabularySpell(&confusion->labels, label, room));
}

static void
PushCounts(JsonbParseState **json, SskLabelCounts counts, int64 rows)
{
	SskPushNumberField(json, "precision", SskPrecision(counts));
	SskPushNumberField(json, "recall", SskRecall(counts));
	SskPushNumberField(json, "f1", SskF1(counts));
	SskPushNumberField(json, "support", (double) counts.actual);
	SskPushNumberField(json, "true_positives", (double) counts.correct);
	SskPushNumberField(json, "false_positives", (double) (counts.predicted - counts.correct));
	SskPushNumberField(json, "false_negatives", (double) (counts.actual - counts.correct));
	SskPushNumberField(json, "true_negatives",
					   (double) (rows - counts.actual - counts.predicted + counts.correct));
}

PG_FUNCTION_INFO_V1(ssk_metrics_final);
Datum
ssk_metrics_final(PG_FUNCTION_ARGS)
{
	const Confusion *confusion = SSK_STATE_ARGUMENT(0);
	const int32 *order = SskVocabularyOrder(&confusion->labels);
	const Cell *cell = SortedCells(confusion, order);
	const Cell *end = cell + confusion->cells.vocabulary.count;
	SskLabelCounts *counts = SSK_NEW_ZERO(SskLabelCounts, confusion->labels.count);
	JsonbParseState *json = NULL;
	SskMetrics metrics;
	int64 rows = 0;

	for (const Cell *each = cell; each < end; each++)
	{
		rows += each->rows;
		counts[each->actual].actual += each->rows;
		counts[each->predicted].predicted += each->rows;
		counts[each->actual].correct += each->actual == each->predicted ? each->rows : 0;
	}
	metrics = SskMetricsOfCounts(counts, confusion->labels.count);

	pushJsonbValue(&json, WJB_BEGIN_OBJECT, NULL);
	SskPushNumberField(&json, "rows", (double) rows);
	SskPushNumberField(&json, "skipped", (double) confusion->skipped);
	if (rows > 0)
	{
		SskPushNumberField(&json, "accuracy", metrics.accuracy);
		SskPushNumberField(&json, "macro_f1", metrics.macro_f1);
	}
	SskPushString(&json, WJB_KEY, "labels");
	pushJsonbValue(&json, WJB_BEGIN_OBJECT, NULL);
	for (int32 rank = 0; rank < confusion->labels.count; rank++)
	{
		PushLabelKey(&json, confusion, order[rank]);
		pushJsonbValue(&json, WJB_BEGIN_OBJECT, NULL);
		PushCounts(&json, counts[rank], rows);
		SskPushString(&json, WJB_KEY, "predicted_as");
		pushJsonbValue(&json, WJB_BEGIN_OBJECT, NULL);
		for (; cell < end && cell->actual == rank; cell++)
		{
			PushLabelKey(&json, confusion, order[cell->predicted]);
			SskPushNumber(&json, WJB_VALUE, (double) cell->rows);
		}
		pushJsonbValue(&json, WJB_END_OBJECT, NULL);
		pushJsonbValue(&json, WJB_END_OBJECT, NULL);
	}
	pushJsonbValue(&json, WJB_END_OBJECT, NULL);
	PG_RETURN_JSONB_P(JsonbValueToJsonb(pushJsonbValue(&json, WJB_END_OBJECT, NULL)));
}
