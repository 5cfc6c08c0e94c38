/* Any bytes are refused or make a model that can be written, scored, explained and updated. */
#include <math.h>
#include <stdlib.h>

#include "learn/attribution.h"
#include "learn/interpret.h"
#include "learn/scorer.h"
#include "learn/update.h"
#include "testing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void
Ignore(void *argument, int32_t outcome, SskText subsequence, double amount)
{
}

static void
Use(void *argument)
{
	const SskModel *model = SskModelRead(argument);
	SskWriter bytes = {0};
	SskBody body = {.columns = model->columns};
	SskScorer *scorer;
	SskVerdict verdict;
	SskExamples more = {0};
	SskModel updated;

	SskModelCheck(model);
	for (int32_t column = 0; column < model->columns; column++)
		SskWriteBytes(&bytes, "abc abd \xC3\xA9", 11);
	body.bytes = (const char *) bytes.bytes;
	body.size = bytes.size - 1;

	scorer = SskScorerCreate(model);
	SskScorerLoad(scorer, body);
	SskScorerDecisions(scorer);
	verdict = SskScorerVerdict(scorer);
	if (verdict.probabilities != NULL &&
		!(fabs(verdict.probabilities[verdict.order[0]] - 0.5) <= 0.5 + 1e-9))
		abort();
	SskScorerCoverage(scorer);
	SskModelWrite(model, &(SskWriter){0});
	SskExplainOutcome(model, body, verdict.order[0], 3, Ignore, NULL);
	SskShareAmongWords(model, body, verdict.order[0], &(int64_t){0});
	SskListFeatures(model, 3, Ignore, NULL);

	SskUpdateBegin(model, &more);
	if (more.labels.count > 0)
		SskExamplesAddLabelled(&more, body, &(SskChar){1}, 1);
	else
		SskExamplesAdd(&more, body, 1);
	updated = SskUpdate(model, &more);
	SskModelWrite(&updated, &(SskWriter){0});
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	uint64_t mark = TestMemoryMark();
	SskReader reader = SskReaderOpen(data, size, "ssk_model");

	/* A forged kernel can be costly to apply; that work only has to be cancellable. */
	TestLimitMemory((size_t) 64 << 20);
	TestCancelAfter(20000);
	TestCatch(Use, &reader);
	TestCancelAfter(0);
	TestMemoryRelease(mark);
	return 0;
}
