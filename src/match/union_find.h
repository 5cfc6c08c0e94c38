/* Disjoint sets of row numbers. A row's parent is never above it. */
#ifndef SSK_UNION_FIND_H
#define SSK_UNION_FIND_H

#include "base/host.h"

/* Makes each row a set of its own. */
SSK_INLINE int32_t *
SskUnionFindInit(int32_t *parents, int32_t count)
{
	for (int32_t row = 0; row < count; row++)
		parents[row] = row;
	return parents;
}

SSK_INLINE int32_t
SskUnionFindRoot(int32_t *parents, int32_t row)
{
	while (parents[row] != row)
	{
		parents[row] = parents[parents[row]];
		row = parents[row];
	}
	return row;
}

SSK_INLINE void
SskUnionFindMerge(int32_t *parents, int32_t a, int32_t b)
{
	a = SskUnionFindRoot(parents, a);
	b = SskUnionFindRoot(parents, b);
	parents[SSK_MAX(a, b)] = SSK_MIN(a, b);
}

#endif
