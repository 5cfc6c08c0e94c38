/*
 * The weights of all subsequences of length 2 or 3 over a small alphabet, as a
 * dense array. It gives ssk in time linear in the lengths of the texts.
 */
#ifndef SSK_CUBE_H
#define SSK_CUBE_H

#include "base/dispatch.h"
#include "base/simd.h"

#define SSK_CUBE_MAX_N 3
#define SSK_CUBE_MAX_ALPHABET 256

/* Rows are padded to whole vectors of the widest path. */
#define SSK_CUBE_PADDING 8

typedef struct SskCube
{
	int32_t n;
	double lambda;
	int32_t size;  /* of the alphabet */
	int32_t width; /* the size, padded */
	int32_t depth; /* rows for each second character: the width, or 1 if n is 2 */
	double *cells; /* [second][third][first] */
	void *memory;

	/* Or NULL. By second character: -1, or how many of its positions are kept instead of weights.
	 */
	int32_t *columns;
} SskCube;

SSK_INLINE int32_t
SskCubeWidth(int32_t size)
{
	return (size + SSK_CUBE_PADDING - 1) / SSK_CUBE_PADDING * SSK_CUBE_PADDING;
}

SSK_INLINE SskCube
SskCubeCreate(int32_t n, double lambda, int32_t size)
{
	SskCube cube = {n,	  lambda, size, SskCubeWidth(size), n == 3 ? SskCubeWidth(size) : 1,
					NULL, NULL,	  NULL};

	cube.memory =
		SskAllocZero((size_t) size * cube.depth * cube.width * sizeof(double) + SSK_CACHE_LINE);
	cube.cells = SskAlignUp(cube.memory);
	return cube;
}

SSK_INLINE double *
SskCubeRow(const SskCube *cube, int32_t second, int32_t third)
{
	return cube->cells + ((size_t) second * cube->depth + third) * cube->width;
}

/* A kept position's `before` is a column of its second character's rows; its `after` is so many
 * further. */
SSK_INLINE int32_t
SskCubeMostColumns(const SskCube *cube)
{
	return cube->width / 2 / SSK_CUBE_PADDING * SSK_CUBE_PADDING;
}

/* Before adding a text, if the cube is only for a product with another. `room` has a number for
 * each code. */
SSK_INLINE void
SskCubeKeepRare(SskCube *cube, const int32_t *codes, int32_t length,
				int32_t room[SSK_CUBE_MAX_ALPHABET + 1])
{
	memset(room, 0, sizeof(int32_t) * (cube->size + 1));
	for (int32_t i = 0; i < length; i++)
		room[codes[i]]++;
	for (int32_t code = 0; code < cube->size; code++)
		room[code] = cube->n == 3 && room[code] <= SskCubeMostColumns(cube) ? 0 : -1;
	cube->columns = room;
}

/* Texts are given as codes (alphabet.h). Characters outside the alphabet only take up room. */
SSK_DECLARE_VARIANTS(void, SskCubeAdd, (SskCube * cube, const int32_t *codes, int32_t length));

/* The product with another text's cube, which is never stored; given NULL, with itself. */
SSK_DECLARE_VARIANTS(double, SskCubeProduct,
					 (const SskCube *cube, const int32_t *codes, int32_t length));

#endif
