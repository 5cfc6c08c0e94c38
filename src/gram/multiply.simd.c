/* The product of sparse columns and dense rows behind Gram matrices. Lanes hold rows. */
#include "base/simd.h"
#include "gram/panel.h"

/* The sums kept in registers. */
#define VECTORS 12
#define UNROLLED _Pragma("GCC unroll 12")

#define COLUMNS_PER_CHECK 4096

SSK_INLINE void
MultiplyColumn(SskDoubles *sums, SskBlock block, int32_t column, const double *rows, int vectors)
{
	SskDoubles held[VECTORS];

	UNROLLED for (int v = 0; v < vectors; v++)
	{
		held[v] = sums[v];
	}
	for (int64_t k = block.starts[column]; k < block.starts[column + 1]; k++)
	{
		const SskDoubles *feature =
			(const SskDoubles *) (rows + (size_t) block.features[k] * SSK_PANEL_BATCH);
		SskDoubles value = SskBroadcast(block.values[k]);

		UNROLLED for (int v = 0; v < vectors; v++)
		{
			held[v] = SskMultiplyAdd(value, feature[v], held[v]);
		}
	}
	UNROLLED for (int v = 0; v < vectors; v++)
	{
		sums[v] = held[v];
	}
}

void
SSK_VARIANT(SskMultiplyBlock)(double *sums, SskBlock block, int32_t columns, const double *rows,
							  int32_t count)
{
	for (int32_t first = 0; first < columns; first += COLUMNS_PER_CHECK)
	{
		unsigned mode = SskFlushDenormals();

		for (int32_t row = 0; row < count; row += VECTORS * SSK_DOUBLE_LANES)
			for (int32_t column = first; column < SSK_MIN(first + COLUMNS_PER_CHECK, columns);
				 column++)
			{
				SskDoubles *at = (SskDoubles *) (sums + (size_t) column * SSK_PANEL_BATCH + row);

				/* Scoring brings one row at a time. */
				if (count <= SSK_DOUBLE_LANES)
					MultiplyColumn(at, block, column, rows, 1);
				else
					MultiplyColumn(at, block, column, rows + row, VECTORS);
			}
		SskRestoreDenormals(mode);
		SskCheckInterrupts();
	}
}
