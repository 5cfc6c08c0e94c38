#include "join/link_labels.h"

#include "catalog/pg_type.h"

#include "features/vocabulary.h"
#include "pg/query.h"

#define SAME_COLUMN 2
#define NO_ROW (-1)

struct SskLinkLabels
{
	bool has_two_sides;
	SskVocabulary ids[2]; /* with one side, only the first */
	int32 *rows[2];		  /* by an id's number there */
	SskWriter pairs;	  /* of SskLabelledPair, with those numbers */
};

SskLinkLabels *
SskLinkLabelsRead(Datum sql, bool has_two_sides)
{
	SskLinkLabels *labels = SSK_NEW_ZERO(SskLinkLabels, 1);
	SskQuery *query = SskQueryOpen(sql, "labels", "(left_id, right_id, same)", 3, 3);
	SskTextCast *casts[2] = {SskTextCastCreate(SskQueryType(query, 0)),
							 SskTextCastCreate(SskQueryType(query, 1))};

	if (SskQueryType(query, SAME_COLUMN) != BOOLOID)
		SskQueryRefuseType(query, SAME_COLUMN, "boolean", NULL);
	labels->has_two_sides = has_two_sides;
	while (SskQueryNext(query))
	{
		SskLabelledPair pair;
		Datum values[3];
		bool nulls[3];

		SskQueryRow(query, values, nulls);
		if (nulls[0] || nulls[1] || nulls[SAME_COLUMN])
			continue;
		for (int side = 0; side < 2; side++)
			pair.records[side] = SskVocabularyAdd(&labels->ids[side && has_two_sides],
												  SskLabelText(casts[side], values[side]));
		pair.same = DatumGetBool(values[SAME_COLUMN]);
		SskWriteBytes(&labels->pairs, &pair, sizeof(pair));
	}
	SskQueryClose(query);
	for (int side = 0; side < 2; side++)
	{
		labels->rows[side] = SSK_NEW(int32, labels->ids[side].count);
		for (int32 id = 0; id < labels->ids[side].count; id++)
			labels->rows[side][id] = NO_ROW;
	}
	return labels;
}

static const char *
QueryName(bool right)
{
	return right ? "right_query" : "query";
}

void
SskLinkLabelsNote(SskLinkLabels *labels, SskText id, bool right, int32 row)
{
	int32 number = SskVocabularyFind(&labels->ids[right], id);

	if (number == SSK_NOT_FOUND)
		return;
	if (labels->rows[right][number] != NO_ROW)
		SskError(SSK_BAD_PARAMETER, "Give each row an id of its own.",
				 "labels has an id that %s returns more than once", QueryName(right));
	labels->rows[right][number] = row;
}

void
SskLinkLabelsFit(const SskLinkLabels *labels, SskLinker *linker, const SskRecordSet *set)
{
	SskLabelledPair *pairs = (SskLabelledPair *) labels->pairs.bytes;
	size_t count = labels->pairs.size / sizeof(SskLabelledPair);
	int32 *records = SSK_NEW(int32, set->row_count);

	for (int32 record = 0; record < set->count; record++)
		for (int32 i = set->starts[record]; i < set->starts[record + 1]; i++)
			records[set->rows[i]] = record;
	for (SskLabelledPair *pair = pairs; pair < pairs + count; pair++)
		for (int side = 0; side < 2; side++)
		{
			bool right = side && labels->has_two_sides;
			int32 row = labels->rows[right][pair->records[side]];

			if (row == NO_ROW)
				SskError(SSK_BAD_PARAMETER,
						 "Join the labels to the table, to leave out those of other rows.",
						 "labels has a %s that %s does not return", side ? "right_id" : "left_id",
						 QueryName(right));
			pair->records[side] = records[row];
		}
	SskFree(records);
	if (count > 0)
		SskFitLabels(linker, set, pairs, count);
}
