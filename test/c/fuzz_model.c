/* Any bytes are refused or make a model that can be written, scored and explained. */
#include <stdlib.h>

#include "learn/interpret.h"
#include "learn/scorer.h"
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
	SskSvm svm = SskOutcomeSvm(model);
	SskTextBuffer buffer = {0};
	SskText text = SskCleanText("abc abd \xC3\xA9", 10, model->kernel.clean, &buffer);
	SskScorer *scorer = SskScorerCreate(model);
	const double *decisions = SskScorerDecisions(scorer, text);
	int32_t outcome = SskScorerOutcome(scorer);
	double *by_label = SSK_NEW(double, SskOutcomeCount(model));
	SskWriter writer = {0};

	SskLabelScores(&svm, decisions, outcome, by_label);
	if (svm.sigmoids != NULL)
	{
		SskLabelProbabilities(&svm, decisions, by_label);
		if (!(by_label[outcome] >= -1e-9 && by_label[outcome] <= 1 + 1e-9))
			abort();
	}
	SskModelWrite(model, &writer);
	SskExplainOutcome(model, text, outcome, 3, Ignore, NULL);
	SskListFeatures(model, 3, Ignore, NULL);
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
