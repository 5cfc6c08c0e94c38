/*
 * Models: collapsing changes no score, the stored form is checked in full, and
 * calibration works.
 */
#include <math.h>
#include <string.h>

#include "kernel/similarity.h"
#include "learn/interpret.h"
#include "learn/library.h"
#include "learn/scorer.h"
#include "learn/train.h"
#include "testing.h"

#define ROWS 24

static const char *const kernels[] = {
	"span",
	"span(n=1..3, gap=1, lambda=0.9)",
	"span(n=2, normalized=false)",
	"span(n=4, gap=2, idf=true)",
	"span(lambda=1e-200)",
	"ngram(binary=true)",
	"ngram(n=2..9, idf=true)",
	"word",
	"lp",
	"lp(n=2, theta=30)",
	"ssk",
	"ssk(n=2..3, lambda=0.9, normalized=false)",
	"distinct(n=2..3)",
	"ssk(n=4)",
	"distinct(n=2)",
	"distinct(n=all)",
};

/* Models of few letters are scored by a table, the others by hashing. */
static int32_t most_letters = 300;

/* Mostly a few letters, now and then many, or too few characters for a feature. */
static SskText
SomeText(void)
{
	static const int32_t alphabets[] = {2, 4, 4, 4, 20, 90, 300};
	int32_t letters = RANDOM_CHOICE(alphabets);

	return RandomText(RandomBetween(0, RandomBetween(0, 1) ? 5 : 60), 'a',
					  SSK_MIN(letters, most_letters));
}

static SskExamples
SomeExamples(SskLearningTask task, int labels, int rows)
{
	SskExamples examples = {0};

	for (int i = 0; i < rows; i++)
	{
		SskChar label = 'A' + i % labels;

		if (task == SSK_CLASSIFICATION)
			SskExamplesAddLabelled(&examples, SomeText(), (SskText){&label, 1});
		else
			SskExamplesAdd(&examples, SomeText(), task == SSK_REGRESSION ? RandomFraction() : 1);
	}
	return examples;
}

static SskWriter
Stored(const SskExamples *examples, const SskKernel *kernel, const SskOptions *options)
{
	SskModel model = SskTrain(examples, kernel, options);
	SskWriter writer = {0};

	SskModelWrite(&model, &writer);
	return writer;
}

static SskModel *
Opened(SskWriter stored)
{
	SskReader reader = SskReaderOpen(stored.bytes, stored.size, "ssk_model");

	return SskModelRead(&reader);
}

/* Against the definition: the sum over support vectors of coefficient times kernel value. */
static void
CheckScores(const char *name, int labels)
{
	SskKernel unfitted = SskKernelParse(name, NULL);
	SskOptions options = SskOptionsDefault(SSK_CLASSIFICATION);
	SskExamples examples = SomeExamples(SSK_CLASSIFICATION, labels, ROWS);
	SskDataSet data = SskDataSetMake(&examples);
	SskKernel kernel = SskKernelFitRows(&unfitted, &data);
	SskProblem problem = SskProblemMake(SSK_SOLVER_LIBSVM, &kernel, &data);
	SskSvm svm = SskSolve(&problem, &data, &options);
	SskScorer *scorer = SskScorerCreate(Opened(Stored(&examples, &unfitted, &options)));
	SskPrepared *probe = SskPreparedCreate(&kernel);
	SskPrepared *support = SskPreparedCreate(&kernel);

	for (int trial = 0; trial < 60; trial++)
	{
		SskText known = data.texts[RandomBetween(0, data.text_count - 1)];
		SskText text = trial % 2 ? SomeText() : RandomEdit(known, trial % 3);
		const double *got;
		double expected[6];

		/* Under ssk, this has too many features to list. */
		if (trial == 0 && labels == 2)
			text = RandomText(250, 'a', 400);
		got = SskScorerDecisions(scorer, text);
		memcpy(expected, svm.intercepts, sizeof(double) * svm.weights.function_count);
		SskPrepare(probe, text);
		for (int32_t i = 0; i < data.text_count; i++)
		{
			SskPrepare(support, data.texts[i]);
			SskWeightsApply(&svm.weights, i, SskSimilarity(probe, support), expected);
		}
		for (int32_t f = 0; f < svm.weights.function_count; f++)
			TapExpect(fabs(got[f] - expected[f]) < 1e-8, "%s, %d characters: %.12g, not %.12g",
					  name, text.length, got[f], expected[f]);
	}
}

static void
Ignore(void *argument, int32_t outcome, SskText subsequence, double amount)
{
}

static void
Open(void *stored)
{
	Opened(*(SskWriter *) stored);
}

static void
Use(void *stored)
{
	const SskModel *model = Opened(*(SskWriter *) stored);
	SskScorer *scorer = SskScorerCreate(model);
	SskText text = RandomText(8, 'a', 4);

	SskScorerDecisions(scorer, text);
	SskExplainOutcome(model, text, SskScorerOutcome(scorer), 2, Ignore, NULL);
}

static void
CheckForm(const char *name, SskLearningTask task, SskSolver solver)
{
	SskKernel kernel = SskKernelParse(name, NULL);
	SskOptions options = SskOptionsDefault(task);
	SskExamples examples = SomeExamples(task, 3, 6);
	SskWriter stored;
	SskWriter again = {0};

	options.solver = solver;
	options.probability = task == SSK_CLASSIFICATION;
	stored = Stored(&examples, &kernel, &options);
	SskModelWrite(Opened(stored), &again);
	TapOk(again.size == stored.size && memcmp(again.bytes, stored.bytes, stored.size) == 0,
		  "%s, %s, %s: reading and writing gives the same bytes", name, SskTaskName(task),
		  SskSolverName(solver));

	for (again.size = 0; again.size < stored.size; again.size += 1 + again.size / 40)
	{
		const TestError *error = TestCatch(Open, &again);

		TapExpect(error != NULL && error->code == SSK_MALFORMED, "cut at %zu", again.size);
	}
	TapVerdict("  any shorter input is malformed");

	for (int trial = 0; trial < 150; trial++)
	{
		uint64_t mark = TestMemoryMark();
		size_t before = TestMemoryUsed();
		int32_t reach = trial % 2 ? (int32_t) stored.size : SSK_MIN(150, (int32_t) stored.size);

		memcpy(again.bytes, stored.bytes, stored.size);
		again.bytes[RandomBetween(0, reach - 1)] = trial % 3 ? (uint8_t) RandomBits() : 0xFF;
		again.size = stored.size;
		TestMemoryPeak();
		TestCatch(Open, &again);
		TapExpect(TestMemoryPeak() - before < 100 * stored.size + 1000000, "trial %d", trial);
		TestCancelAfter(5000);
		TestCatch(Use, &again);
		TestCancelAfter(0);
		TestMemoryRelease(mark);
	}
	TapVerdict("  a changed byte brings no crash and no large allocation");
}

static void
CheckCalibration(void)
{
	const int count = 20000;
	const double pair_chances[3] = {0.3 / (0.5 + 0.3), 0.2 / (0.5 + 0.2), 0.2 / (0.3 + 0.2)};
	double *decisions = SSK_NEW(double, count);
	double *signs = SSK_NEW(double, count);
	double coupled[3];
	SskSigmoid fit;

	for (int i = 0; i < count; i++)
	{
		decisions[i] = 4 * RandomFraction() - 2;
		signs[i] = RandomFraction() < 1 / (1 + exp(0.5 - 2 * decisions[i])) ? 1 : -1;
	}
	fit = SskSigmoidFit(decisions, signs, count);
	TapOk(fabs(fit.slope - 2) < 0.15 && fabs(fit.shift + 0.5) < 0.1,
		  "Platt scaling recovers the sigmoid that drew the labels: %g, %g", fit.slope, fit.shift);

	for (int i = 0; i < count; i++)
	{
		decisions[i] = 1;
		signs[i] = i % 4 == 0 ? 1 : -1;
	}
	TapOk(fabs(SskSigmoidValue(SskSigmoidFit(decisions, signs, count), 1) - 0.25) < 1e-3,
		  "equal decision values give the labels' shares");

	SskCouplePairs(pair_chances, 3, coupled);
	TapOk(fabs(coupled[0] - 0.5) + fabs(coupled[1] - 0.3) + fabs(coupled[2] - 0.2) < 0.01,
		  "consistent chances of pairs give back their probabilities");
}

static void
RequireLibsvmLayout(void *versions)
{
	SskRequireLayout("libsvm", ((int *) versions)[0], ((int *) versions)[1], (int[]){313, 330, 0});
}

static void
CheckLayouts(void)
{
	TapOk(TestCatch(RequireLibsvmLayout, (int[]){324, 325}) == NULL,
		  "another version of a solver with the same structures is accepted");
	TapOk(TestCatch(RequireLibsvmLayout, (int[]){325, 330}) != NULL &&
			  TestCatch(RequireLibsvmLayout, (int[]){337, 324}) != NULL,
		  "one with other structures is refused");
}

int
main(void)
{
	RandomSeed(4);
	for (int i = 0; i < SSK_LENGTH_OF(kernels); i++)
	{
		for (int round = 0; round < 4; round++)
		{
			most_letters = round < 2 ? 5 : 300;
			CheckScores(kernels[i], round % 2 ? 3 + round : 2);
		}
		TapVerdict("%s scores as its support vectors do", kernels[i]);
	}
	CheckForm("span(n=2)", SSK_CLASSIFICATION, SSK_SOLVER_LIBSVM);
	CheckForm("lp(n=2)", SSK_ONE_CLASS, SSK_SOLVER_LIBSVM);
	CheckForm("ssk(n=4)", SSK_CLASSIFICATION, SSK_SOLVER_LIBSVM);
	CheckForm("word(idf=true)", SSK_CLASSIFICATION, SSK_SOLVER_LIBLINEAR);
	CheckForm("ngram(n=2..3)", SSK_REGRESSION, SSK_SOLVER_LIBLINEAR);
	CheckCalibration();
	CheckLayouts();
	return TapDone();
}
