/*
 * The argument `labels`: pairs of ids that a user has judged. Ids are of any type,
 * and are known by their text. It is read first, so that only its rows are noted.
 */
#ifndef SSK_LINK_LABELS_H
#define SSK_LINK_LABELS_H

#include "pg/text_cast.h"

#include "link/link_fit.h"

typedef struct SskLinkLabels SskLinkLabels;

extern SskLinkLabels *SskLinkLabelsRead(Datum sql, bool has_two_sides);
extern void SskLinkLabelsNote(SskLinkLabels *labels, SskText id, bool right, int32 row);

/* After the last row. */
extern void SskLinkLabelsFit(const SskLinkLabels *labels, SskLinker *linker,
							 const SskRecordSet *set);

#endif
