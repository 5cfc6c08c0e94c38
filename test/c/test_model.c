/*
 * Models: neither collapsing nor a lexicon changes a score, the stored form is
 * checked in full, and calibration works.
 */
#include <math.h>
#include <string.h>

#include "kernel/similarity.h"
#include "kernel/fit.h"
#include "learn/attribution.h"
#include "learn/interpret.h"
#include "learn/library.h"
#include "learn/scorer.h"
#include "learn/train.h"
#include "learn/update.h"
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
	"word(n=1..3, sublinear=true, idf=true, clean=none)",
	"span(n=1..2, sublinear=true)",
	"word + 0.3 * ssk(n=4) + 2 * lp",
	"ngram(n=1..6, clean=none) + 0.5 * word(n=2, idf=true)",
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
	int32_t length = RandomBetween(0, RandomBetween(0, 1) ? 5 : 60);
	SskText text =
		RandomText(length, RandomBetween(0, 9) > 0 ? 'a' : 0x9000, SSK_MIN(letters, most_letters));

	for (int32_t i = RandomBetween(1, 9); i < text.length; i += RandomBetween(1, 9))
		((SskChar *) text.chars)[i] = RandomBetween(0, 5) > 0 ? ' ' : ',';
	return text;
}

static SskBody
BodyOf(SskText text)
{
	SskBody body = {.columns = 1};

	body.bytes = SskTextToUtf8(text, &body.size);
	return body;
}

static void
AddExamples(SskExamples *examples, SskLearningTask task, int labels, int rows)
{
	for (int i = 0; i < rows; i++)
	{
		SskText label = {&(SskChar){'A' + i % labels}, 1};

		if (SskTaskHasLabels(task))
			SskExamplesAddLabelled(examples, BodyOf(SomeText()),
								   &(SskChar){SskExamplesLabel(examples, label)}, 1);
		else
			SskExamplesAdd(examples, BodyOf(SomeText()),
						   task == SSK_REGRESSION ? RandomFraction() : 1);
	}
}

static SskWriter
Stored(SskModel model)
{
	SskWriter writer = {0};

	SskModelWrite(&model, &writer);
	return writer;
}

static SskModel *
Opened(SskWriter stored)
{
	SskReader reader = SskReaderOpen(stored.bytes, stored.size, "ssk_model");
	SskModel *model = SskModelRead(&reader);

	SskModelCheck(model);
	return model;
}

static const double *
Decisions(SskScorer *scorer, SskBody body)
{
	SskScorerLoad(scorer, body);
	return SskScorerDecisions(scorer);
}

static SskPrepared *
Prepared(const SskKernel *kernel, SskBody body)
{
	SskPrepared *prepared = SskPreparedCreate(kernel);

	SskPrepare(prepared, SskCleanColumn(body, 0, kernel->clean, &(SskTextBuffer){0}));
	return prepared;
}

/* In trial 0, one of the rows. */
static SskBody
Probe(const SskDataSet *data, int trial)
{
	SskBody known = SskDataSetBody(data, RandomBetween(0, data->text_count - 1), &(void *){NULL});
	SskText text = SskCleanColumn(known, 0, SSK_CLEAN_NONE, &(SskTextBuffer){0});

	return BodyOf(trial % 2 ? SomeText() : RandomEdit(text, trial % 3));
}

/* Against the definition: the sum over support vectors of coefficient times kernel value. */
static void
CheckSupport(const char *name, int labels)
{
	SskSum kernel = SskSumParse(name, NULL);
	SskOptions options = SskOptionsDefault(SSK_CLASSIFICATION);
	SskExamples examples = {0};
	SskDataSet data;
	SskProblem problem;
	SskSolution solution;
	SskScorer *scorer;

	AddExamples(&examples, SSK_CLASSIFICATION, labels, ROWS);
	options.cost = 1;
	data = SskDataSetMake(&examples, 0);
	problem = SskProblemMake(SSK_SOLVER_LIBSVM, &kernel, &data, &options);
	solution = SskSolve(&problem, &data, &options);
	scorer = SskScorerCreate(Opened(Stored(SskTrain(&examples, &kernel, &options))));
	for (int trial = 0; trial < 40; trial++)
	{
		/* Under ssk, the first has too many features to list. */
		SskBody body =
			trial == 0 && labels == 2 ? BodyOf(RandomText(250, 'a', 400)) : Probe(&data, trial);
		const double *got = Decisions(scorer, body);
		double expected[6];

		memcpy(expected, solution.svm.intercepts, sizeof(double) * solution.svm.function_count);
		for (int32_t t = 0; t < kernel.count; t++)
		{
			const SskModelTerm *term = &problem.terms[t];
			SskPrepared *probe = Prepared(&term->kernel, body);
			SskPrepared *support = SskPreparedCreate(&term->kernel);

			for (int32_t i = 0; i < data.text_count; i++)
			{
				SskPrepare(support, term->support[i]);
				SskWeightsApply(&solution.weights, i,
								SskTermShare(&kernel, t) * SskSimilarity(probe, support), expected);
			}
		}
		for (int32_t f = 0; f < solution.svm.function_count; f++)
			TapExpect(fabs(got[f] - expected[f]) < 1e-8, "%s, %zu bytes: %.12g, not %.12g", name,
					  body.size, got[f], expected[f]);
	}
}

static double
VectorProduct(SskTermWork sides[2], const SskBody bodies[2])
{
	double product = 0;

	for (int side = 0; side < 2; side++)
	{
		SskTermLoad(&sides[side], bodies[side]);
		SskTermVectorize(&sides[side]);
	}
	for (int32_t i = 0; i < sides[0].vector.count; i++)
		for (int32_t k = 0; k < sides[1].vector.count; k++)
			if (sides[0].vector.indexes[i] == sides[1].vector.indexes[k])
				product += sides[0].vector.values[i] * sides[1].vector.values[k];
	return product;
}

/*
 * A lexicon's vectors multiply to the kernel's value, if one text was among the
 * rows. Where unknown features do not count, both must have been.
 */
static void
CheckLexicon(const char *name, int32_t min_df)
{
	SskSum kernel = SskSumParse(name, NULL);
	SskOptions options = SskOptionsDefault(SSK_CLASSIFICATION);
	SskExamples examples = {0};
	SskDataSet data;
	SskProblem problem;

	AddExamples(&examples, SSK_CLASSIFICATION, 2, ROWS);
	options.min_df = min_df;
	data = SskDataSetMake(&examples, 0);
	problem = SskProblemMake(SSK_SOLVER_LIBLINEAR, &kernel, &data, &options);
	for (int32_t t = 0; t < kernel.count; t++)
	{
		SskKernel fitted = kernel.terms[t].kernel;
		SskFitter fitter = SskFitBegin(&fitted);
		SskTermWork sides[2] = {SskTermWorkMake(&problem.terms[t]),
								SskTermWorkMake(&problem.terms[t])};

		for (int32_t i = 0; i < ROWS; i++)
			SskFitAdd(fitter,
					  Prepared(&fitted, SskExampleBody(&examples, i, &(void *){NULL}))->text);
		SskFitEnd(fitter, &fitted);
		for (int trial = 0; trial < 60; trial++)
		{
			SskBody bodies[2] = {Probe(&data, 0), Probe(&data, min_df > 0 ? 0 : trial)};
			double expected =
				SskSimilarity(Prepared(&fitted, bodies[0]), Prepared(&fitted, bodies[1]));
			double got = VectorProduct(sides, bodies);

			TapExpect(fabs(got - expected) <= (fitted.idf ? 1e-3 : 1e-6) * fmax(expected, 1),
					  "%s: %.9g, not %.9g", name, got, expected);
		}
	}
}

typedef struct Comparison
{
	SskScorer *scorer;
	const SskDataSet *data;
	int32_t functions;
} Comparison;

static void
CompareDecisions(void *argument, int32_t row, const double *expected)
{
	const Comparison *comparison = argument;
	const double *got = Decisions(
		comparison->scorer,
		SskDataSetBody(comparison->data, comparison->data->rows[row].text, &(void *){NULL}));

	for (int32_t f = 0; f < comparison->functions; f++)
		TapExpect(fabs(got[f] - expected[f]) < 2e-4, "%d functions: %g, not %g",
				  comparison->functions, got[f], expected[f]);
}

/* Each count of labels takes other loops, and many leave most rows of weights short. */
static void
CheckPacking(int labels)
{
	SskSum kernel = SskSumParse("word + ngram(n=1..5, idf=true)", NULL);
	SskOptions options = SskOptionsDefault(SSK_CLASSIFICATION);
	SskExamples examples = {0};
	SskDataSet data;
	SskProblem problem;
	SskSolution solution;
	SskScorer *scorer;

	AddExamples(&examples, SSK_CLASSIFICATION, labels, 3 * labels);
	options.cost = 1;
	options.solver = SSK_SOLVER_LIBLINEAR;
	data = SskDataSetMake(&examples, 0);
	problem = SskProblemMake(options.solver, &kernel, &data, &options);
	solution = SskSolve(&problem, &data, &options);
	scorer = SskScorerCreate(Opened(Stored(SskTrain(&examples, &kernel, &options))));
	for (SskActivePath = SSK_PATH_PORTABLE; SskActivePath <= SskBestPath(); SskActivePath++)
		SskProblemTest(&problem, &solution, &data, CompareDecisions,
					   &(Comparison){scorer, &data, solution.svm.function_count});
	SskActivePath = SskBestPath();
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
	SskBody body = BodyOf(SomeText());
	int32_t outcome;

	Decisions(scorer, body);
	outcome = SskScorerVerdict(scorer).order[0];
	SskScorerCoverage(scorer);
	SskExplainOutcome(model, body, outcome, 2, Ignore, NULL);
	SskShareAmongWords(model, body, outcome, &(int64_t){0});
}

static void
CheckForm(const char *name, SskLearningTask task, SskSolver solver, int labels)
{
	SskSum kernel = SskSumParse(name, NULL);
	SskOptions options = SskOptionsDefault(task);
	SskExamples examples = {0};
	SskWriter stored;
	SskWriter again = {0};

	AddExamples(&examples, task, labels, 2 * labels);
	options.solver = solver;
	options.probability = SskTaskHasLabels(task);
	stored = Stored(SskTrain(&examples, &kernel, &options));
	if (!SskModelKeepsSupport(Opened(stored)) && task != SSK_ONE_CLASS)
	{
		SskExamples more = {0};

		SskUpdateBegin(Opened(stored), &more);
		AddExamples(&more, task, labels, 3);
		stored = Stored(SskUpdate(Opened(stored), &more));
	}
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
		uint64_t mark = TestMemoryMark();
		SskSum sum = SskSumParse(kernels[i], NULL);

		for (int round = 0; round < 4; round++)
		{
			most_letters = round < 2 ? 5 : 300;
			CheckSupport(kernels[i], round % 2 ? 3 + round : 2);
			if (SskSumIsLinear(&sum))
				CheckLexicon(kernels[i], round % 2);
		}
		TapVerdict("%s scores as its definition says", kernels[i]);
		TestMemoryRelease(mark);
	}
	for (int labels = 2; labels < 70; labels += 1 + labels / 3)
		CheckPacking(labels);
	TapVerdict("weights of 16 bits give the solver's scores");
	CheckForm("span(n=2)", SSK_CLASSIFICATION, SSK_SOLVER_LIBSVM, 3);
	CheckForm("lp(n=2)", SSK_ONE_CLASS, SSK_SOLVER_LIBSVM, 3);
	CheckForm("ssk(n=4)", SSK_CLASSIFICATION, SSK_SOLVER_LIBSVM, 3);
	CheckForm("word(idf=true)", SSK_CLASSIFICATION, SSK_SOLVER_LIBLINEAR, 3);
	CheckForm("ngram(n=2..3)", SSK_REGRESSION, SSK_SOLVER_LIBLINEAR, 3);
	CheckForm("auto", SSK_CLASSIFICATION, SSK_SOLVER_AUTO, 20);
	CheckForm("auto", SSK_TAGGING, SSK_SOLVER_AUTO, 2);
	CheckForm("word + lp(n=2)", SSK_TAGGING, SSK_SOLVER_AUTO, 3);
	CheckCalibration();
	CheckLayouts();
	return TapDone();
}
