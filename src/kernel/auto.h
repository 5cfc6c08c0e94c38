/*
 * The definition of auto. Its main view is span(n=2..3, gap=1), damped, on a text
 * with a space at each end. Unrelated texts share ever more of those features as
 * they grow, so it moves over to its long view, the different runs of ten
 * characters. A text's longness says how far, and a pair takes the greater:
 *
 *		English, up to 120 characters	0		the main view alone
 *		at 340							0.5		half way to the smaller of the two views
 *		from 960						1		the smaller of the two
 *
 * With fewer letters, as in DNA, that starts sooner.
 */
#ifndef SSK_AUTO_H
#define SSK_AUTO_H

#include "base/dispatch.h"
#include "kernel/normalize.h"

/* The main view has one part for pairs of characters, then one for triples. */
#define SSK_MAIN_PARTS 2

/* Longness starts to rise between these lengths, and reaches 1 at this many times that. */
#define SSK_ALWAYS_SHORT 16
#define SSK_USUALLY_SHORT 120
#define SSK_LONGNESS_SPAN 8

extern SskKernel SskAutoView(const SskKernel *kernel, SskView view);

/* Of a text of that length, with that many pairs of positions that hold equal characters. */
extern double SskAutoLongness(int32_t length, int64_t coincidences);

/* Of a feature of the long view, given a byte for each character, of which these bits count. */
SSK_INLINE uint64_t
SskNgramHash(const uint8_t *ngram, uint8_t bits)
{
	uint64_t mask = bits * UINT64_C(0x0101010101010101);
	uint64_t head;
	uint64_t tail;

	memcpy(&head, ngram, sizeof(head));
	memcpy(&tail, ngram + SSK_LONG_N - sizeof(tail), sizeof(tail));
	return (head & mask) * UINT64_C(0x9E3779B97F4A7C15) +
		   (tail & mask) * UINT64_C(0xD6E8FEB86659FD93);
}

/* The values of one part for two texts. */
typedef struct SskProducts
{
	double selves[2];
	double shared;
} SskProducts;

SSK_INLINE double
SskProductsCosine(SskProducts products)
{
	return SskNormalize((SskBigFloat){products.shared, 0}, (SskBigFloat){products.selves[0], 0},
						(SskBigFloat){products.selves[1], 0});
}

/*
 * All that auto needs for two texts, without listing features: four times as
 * fast on titles. The long view's products are set only if wanted. Returns false
 * if the texts have too many different characters.
 */
#define SSK_LONGEST_COUNTED 2000

SSK_DECLARE_VARIANTS(bool, SskAutoProducts,
					 (SskText a, SskText b, bool with_long_view,
					  SskProducts products[SSK_MAIN_PARTS + 1]));

#endif
