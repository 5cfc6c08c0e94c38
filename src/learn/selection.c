/*
 * Words and runs of up to five characters suit most texts about as well as any
 * other mix. So those are the start, and a change is kept only if it lowers the
 * loss on held-out rows clearly. That is judged on a sample,
 * and on two labels: more are pooled into two halves.
 */
#include "learn/selection.h"

#include <math.h>

#include "base/pilot.h"
#include "learn/holdout.h"

/* The sample: a share of the texts, within limits. A third of it is held out. */
#define SAMPLE_SHARE 0.3
#define LEAST_SAMPLE 600
#define MOST_SAMPLE 4000
#define MOST_SAMPLE_BYTES 6e5
#define MEMORY_PER_SAMPLE_BYTE 150
#define FOLDS 3
#define LEAST_HELD_OUT 30

/* A change must lower the loss by this share, and by this many standard errors. */
#define LEAST_GAIN 0.035
#define LEAST_ERRORS 1.5

/* With this many rows, and for each label, a feature of a single row only adds noise. */
#define MANY_ROWS 1000
#define MANY_LABEL_ROWS 10

/* max_features grows with the rows, and is what a small ssk.max_memory has room for. */
#define BYTES_PER_FEATURE 500
#define LEAST_FEATURES 400000
#define MOST_FEATURES 2000000
#define FEATURES_PER_ROW 2

#define USUAL_COST 2

/* One class has no loss to judge by. Smooth features keep new texts near the old. */
#define ONE_CLASS_KERNEL "span(sublinear=true)"

enum
{
	WORDS,
	SHORT_RUNS,
	MIDDLE_RUNS,
	LONG_RUNS,
	CASED_RUNS,
	GAPPED,
	TERMS,
	COST = TERMS
};

#define RUNS "ngram(binary=true, idf=true, n="

static const char *const all_terms =
	"word(n=1..2, sublinear=true, idf=true) + 0.6 * " RUNS "1..3) + 0.4 * " RUNS "4..5) + "
	"0.4 * " RUNS "6..7) + 0.4 * " RUNS "2..3, clean=none) + "
	"0.4 * span(n=3, gap=1, sublinear=true, idf=true)";

/* A factor on each term's weight, and one on the cost. */
typedef struct Mix
{
	double factors[TERMS + 1];
} Mix;

typedef struct Change
{
	int what;
	double factor;
} Change;

static const Change changes[] = {{LONG_RUNS, 1}, {CASED_RUNS, 1}, {GAPPED, 1}, {SHORT_RUNS, 0},
								 {WORDS, 0.25},	 {COST, 3},		  {COST, 0.25}};

typedef struct Trial
{
	SskSplit split;
	SskProblem problem;
	SskOptions options;
	float *plain_factors; /* the problem's, with every term at its own weight */
	double *class_weights;
	int32_t count;
	double *losses;
} Trial;

/* Makes the sample's labels two, by giving each to the half that has fewer rows so far. */
static void
PoolLabels(SskDataSet *sample)
{
	static const SskChar ids[2] = {1, 2};
	static SskText sets[2] = {{&ids[0], 1}, {&ids[1], 1}};
	SskRow *rows = SSK_NEW(SskRow, sample->row_count);
	int32_t counts[2] = {0, 0};
	int half = 0;

	for (int32_t i = 0; i < sample->row_count; i++)
	{
		int32_t place;

		if (i > 0 && sample->rows[i].target != sample->rows[i - 1].target)
			half = counts[1] < counts[0];
		place = half == 0 ? counts[0] : sample->row_count - 1 - counts[1];
		rows[place] = sample->rows[i];
		rows[place].target = half;
		counts[half]++;
	}
	SskFree(sample->rows);
	sample->rows = rows;
	sample->labels = sample->sets = sets;
	sample->label_count = sample->set_count = 2;
}

static void
AddLoss(void *argument, SskRow row, int32_t predicted, const double *scores)
{
	Trial *trial = argument;
	int32_t label = (int32_t) row.target;

	if (trial->options.task == SSK_REGRESSION)
		trial->losses[trial->count++] = pow((scores[0] - row.target) / trial->class_weights[0], 2);
	else
		trial->losses[trial->count++] =
			trial->class_weights[label] * pow(fmax(1 - scores[label], 0), 2);
}

/* A new array: the loss of each held-out row. */
static double *
Losses(Trial *trial, const Mix *mix)
{
	SskProblem *problem = &trial->problem;
	SskOptions options = trial->options;
	SskSolution solution;
	double total = 0;
	int32_t input = 0;

	for (int32_t t = 0; t < problem->kernel.count; t++)
		total += SskTermShare(&problem->kernel, t) * mix->factors[t % TERMS];
	for (int32_t t = 0; t < problem->kernel.count; t++)
	{
		float root = (float) sqrt(mix->factors[t % TERMS] / total);

		for (int32_t end = input + SskTermRowCount(&problem->terms[t]); input < end; input++)
			problem->factors[input] = trial->plain_factors[input] * root;
	}
	options.cost *= mix->factors[COST];
	trial->count = 0;
	trial->losses = SSK_NEW(double, trial->split.test.row_count);
	solution = SskSplitSolve(&trial->split, problem, &options);
	SskSplitTest(&trial->split, problem, &solution, AddLoss, trial);
	return trial->losses;
}

static bool
IsBetter(const double *before, const double *after, int32_t count)
{
	double total = 0;
	double gain = 0;
	double squares = 0;

	for (int32_t i = 0; i < count; i++)
	{
		total += before[i];
		gain += before[i] - after[i];
		squares += pow(before[i] - after[i], 2);
	}
	return gain > LEAST_GAIN * total &&
		   gain > LEAST_ERRORS * sqrt(fmax(squares - gain * gain / count, 0));
}

static void
TryChanges(Trial *trial, Mix *best, bool has_cost)
{
	size_t size = sizeof(float) * trial->problem.input_count;
	bool changed[TERMS + 1] = {[COST] = has_cost};
	double *least;

	trial->plain_factors = SskCopy(SskAlloc(size), trial->problem.factors, size);
	least = Losses(trial, best);
	for (const Change *change = changes; change < changes + SSK_LENGTH_OF(changes); change++)
	{
		Mix mix = *best;
		double *losses;

		if (changed[change->what])
			continue;
		mix.factors[change->what] = change->factor;
		losses = Losses(trial, &mix);
		changed[change->what] = IsBetter(least, losses, trial->count);
		SskFree(changed[change->what] ? least : losses);
		if (changed[change->what])
		{
			*best = mix;
			least = losses;
		}
	}
	SskFree(least);
	SskFree(trial->plain_factors);
}

static void
Improve(Mix *mix, const SskSum *terms, const SskDataSet *data, SskOptions options, bool has_cost)
{
	double texts = fmin(fmax(SAMPLE_SHARE * data->text_count, LEAST_SAMPLE), MOST_SAMPLE);
	double bytes = fmin(MOST_SAMPLE_BYTES, (double) SskMaxMemory() / MEMORY_PER_SAMPLE_BYTE);
	SskDataSet sample = SskDataSetSample(data, (int32_t) fmin(texts, SskTextsWithin(data, bytes)));
	Trial trial = {.options = options};
	int32_t *folds;

	if (options.task != SSK_REGRESSION)
	{
		trial.options.task = SSK_CLASSIFICATION;
		trial.options.class_weight_count = 0;
		PoolLabels(&sample);
	}
	folds = SskDealFolds(&sample, FOLDS);
	trial.split = SskSplitMake(&sample, trial.options.task, folds, 0);
	if (sample.text_count >= FOLDS * LEAST_HELD_OUT &&
		trial.split.training.label_count == sample.label_count)
	{
		trial.class_weights = SskClassWeights(&sample, &trial.options);
		if (options.task == SSK_REGRESSION)
			SSK_RESIZE(trial.class_weights, 1)[0] = SskTargetSpread(&sample);
		trial.problem =
			SskProblemMake(SSK_SOLVER_LIBLINEAR, terms, &trial.split.training, &trial.options);
		TryChanges(&trial, mix, has_cost);
		SskProblemFree(&trial.problem);
		SskFree(trial.class_weights);
	}
	SskSplitFree(&trial.split);
	SskFree(folds);
	SskFree(sample.rows);
}

/* Leaves out the terms without weight, and joins runs whose lengths meet and weigh the same. */
static void
ApplyMix(SskSum *sum, const Mix *mix)
{
	int32_t count = 0;

	for (int t = 0; t < TERMS; t++)
	{
		SskTerm term = sum->terms[t];

		if (mix->factors[t] == 0)
			continue;
		term.weight *= mix->factors[t];
		if ((t == MIDDLE_RUNS || t == LONG_RUNS) && mix->factors[t] == mix->factors[t - 1])
		{
			term.weight += sum->terms[--count].weight;
			term.kernel.n_min = sum->terms[count].kernel.n_min;
		}
		term.weight = round(term.weight * 100) / 100;
		sum->terms[count++] = term;
	}
	sum->count = count;
}

static SskOptions
LinearOptions(SskOptions options, const SskDataSet *data)
{
	double rows = data->row_count * SskPilotScale();
	bool is_regression = options.task == SSK_REGRESSION;

	if (options.squared_loss == SSK_NOT_GIVEN)
		options.squared_loss = SSK_YES;
	if (options.supervised == SSK_NOT_GIVEN)
		options.supervised = SSK_YES;
	if (options.min_df == 0)
		options.min_df = rows >= MANY_ROWS && rows >= MANY_LABEL_ROWS * data->label_count ? 2 : 1;
	if (options.max_features == 0)
		options.max_features =
			(int32_t) fmin(fmin(fmax(FEATURES_PER_ROW * rows, LEAST_FEATURES), MOST_FEATURES),
						   (double) SskMaxMemory() / BYTES_PER_FEATURE);
	if (options.squared_loss == SSK_YES && options.cost == SSK_NO_NUMBER)
		options.cost = USUAL_COST;
	if (options.squared_loss == SSK_YES && is_regression && options.epsilon == SSK_NO_NUMBER)
		options.epsilon = 0;
	return SskSettleOptions(&options, data);
}

static SskSum
Select(const SskDataSet *data, SskOptions *options, bool tries)
{
	SskOptions linear;
	SskSum sum;
	Mix mix = {{[WORDS] = 1, [SHORT_RUNS] = 1, [MIDDLE_RUNS] = 1, [COST] = 1}};
	bool for_libsvm = options->solver == SSK_SOLVER_LIBSVM;

	if (options->task == SSK_ONE_CLASS)
		return SskSumParse(ONE_CLASS_KERNEL, NULL);
	linear = LinearOptions(*options, data);
	sum = SskSumParse(all_terms, NULL);
	if (tries)
	{
		double share = SAMPLE_SHARE * SskPilotScale();
		bool is_capped = share * data->text_count > MOST_SAMPLE ||
						 share * data->examples->bytes > MOST_SAMPLE_BYTES;
		SskGrowth before = SskPilotStep(is_capped ? SSK_FIXED : SSK_BY_TEXTS);

		Improve(&mix, &sum, data, linear, options->cost != SSK_NO_NUMBER || for_libsvm);
		SskPilotStep(before);
	}
	ApplyMix(&sum, &mix);
	linear.cost *= mix.factors[COST];
	if (!for_libsvm)
		*options = linear;
	return sum;
}

SskSum
SskSelect(const SskDataSet *data, SskOptions *options)
{
	return Select(data, options, true);
}

SskSum
SskUsualSelection(const SskDataSet *data, SskOptions *options)
{
	return Select(data, options, false);
}
