/*
 * Each of two steps makes the smallest change of the weights that fits the new
 * rows, as in passive-aggressive learning.
 *
 * The first is for rows that look like a fair sample, as the model gets most of
 * them right. It learns as training does, at a cost that is their share of all rows.
 *
 * The second gets the rest right. The old rows cannot object,
 * so a change costs more the commoner its feature is: it goes to the features that
 * few other texts have, and most of all to those that the model lacked.
 */
#include "learn/update.h"

#include <math.h>

#include "learn/problem.h"

#define LEAST_SAMPLE 20
#define MOST_MISJUDGED 0.8
#define SAMPLE_COST 4

/* A wide margin carries over to like texts. With many rows, it would also move unlike ones. */
#define LEAST_MARGIN 0.1
#define MOST_MARGIN 0.6
#define CORRECTION_COST 2000

/*
 * Factors on the features in the second step, as in census.h. A known one's is this times a power
 * of its idf, as a share of the highest. A new one's is a power of its length, up to that of a pair
 * of words.
 */
#define KNOWN_FACTOR 0.1
#define RARITY_POWER 4
#define RARE_LENGTH 12.0
#define LENGTH_POWER 3

/*
 * Where unknown features do not count in a norm, new ones get this share of the
 * highest idf, so that they change other texts' norms little; and under 1, which
 * tells them from the others at the next update.
 */
#define ADDED_IDF_SHARE 0.2

typedef struct Update
{
	const SskModel *old;
	SskDataSet data;
	SskProblem problem;
	SskSolution before; /* the weights so far, in the new terms' rows */
	float *rarities;	/* factors, by those rows */
	SskWeightEntry *entries;
	size_t entry_count;
	int64_t room; /* for more features */
	double margin;
	double *starts;
	int32_t misjudged;
} Update;

void
SskUpdateBegin(const SskModel *model, SskExamples *examples)
{
	if (SskModelKeepsSupport(model))
		SskError(SSK_BAD_PARAMETER, "Train again on all rows, or with the kernel 'auto'.",
				 "model of ssk_update holds training texts instead of weights");
	for (int32_t label = 0; label < SskOutcomeSvm(model).label_count; label++)
	{
		SskChar id = SskExamplesLabel(examples, SskOutcomeName(model, label));

		SskCheckInterrupts();
		SskVocabularyAdd(&examples->sets, (SskText){&id, 1});
	}
}

/* The new rows' features that the term lacks, as far as there is room. */
static SskVocabulary
FindNewFeatures(Update *update, const SskModelTerm *term)
{
	SskTermWork work = SskTermWorkMake(term);
	SskVocabulary all = {0};
	SskVocabulary lacking = {0};

	for (int32_t text = 0; text < update->data.text_count; text++)
	{
		void *copy;

		SskCheckInterrupts();
		SskTermLoad(&work, SskDataSetBody(&update->data, text, &copy));
		SskVectorizeAdding(work.prepared, SSK_LEFT, &all, &work.vector);
		SskFree(copy);
	}
	for (int32_t id = 0; id < all.count && update->room > 0; id++)
	{
		SskChar room[SSK_MAX_PACKED_LENGTH];
		SskText feature = SskVocabularySpell(&all, id, room);

		SskCheckInterrupts();
		if (SskTermFind(term, feature) == SSK_NOT_FOUND)
		{
			SskVocabularyAdd(&lacking, feature);
			update->room--;
		}
	}
	SskVocabularyFree(&all);
	SskTermWorkFree(&work);
	return lacking;
}

static void
MoveRow(Update *update, const SskModelTerm *term, int32_t row, int32_t to)
{
	SskWeightEntry *entries = update->entries + update->entry_count;
	int32_t count = SskTermRow(term, row, entries);

	SskCheckInterrupts();
	for (int32_t i = 0; i < count; i++)
		entries[i].row = to;
	update->entry_count += count;
}

static double
NewFactor(SskText feature)
{
	return pow(fmin(feature.length / RARE_LENGTH, 1), LENGTH_POWER);
}

/* Each of the next two gives the term its new features, whose rows start at `first`. */
static void
ExtendLexicon(Update *update, const SskModelTerm *old, const SskVocabulary *lacking,
			  SskModelTerm *term, int32_t first)
{
	const SskLexicon *lexicon = &old->lexicon;
	SskLexeme *lexemes = SskLexiconList(lexicon, lacking->count);
	float *factors = update->rarities + first;
	const uint16_t one = SskRoundIdf(1);
	uint16_t highest = SSK_MAX(lexicon->unseen_idf, one);
	uint16_t added;
	SskTextBuffer buffer = {0};
	SskWriter spellings = {0};

	for (int32_t row = 0; row < lexicon->count; row++)
		highest = SSK_MAX(highest, lexicon->idf[row]);
	SskWriteBytes(&spellings, lexicon->spellings, lexicon->spelling_bytes);
	added = lexicon->unseen_idf > 0 ? lexicon->unseen_idf
									: (uint16_t) fmin(ADDED_IDF_SHARE * highest, one - 1);
	for (int32_t id = 0; id < lacking->count; id++)
	{
		lexemes[lexicon->count + id] =
			(SskLexeme){.key = lacking->keys[id], .spelling = spellings.size, .idf = added};
		if (lacking->keys[id] >= SSK_KEY_HASHED)
			SskTextWrite(SskVocabularySpell(lacking, id, NULL), &spellings);
	}
	term->lexicon =
		SskLexiconMake(lexemes, lexicon->count + lacking->count, &spellings, lexicon->unseen_idf);
	for (int32_t i = 0; i < term->lexicon.count; i++)
	{
		double share = (double) lexemes[i].idf / highest;

		if (i < lexicon->count && lexemes[i].idf >= one)
			factors[lexemes[i].row] = (float) (KNOWN_FACTOR * pow(share, RARITY_POWER));
		else
			factors[lexemes[i].row] = (float) (NewFactor(SskLexemeSpell(lexemes[i], spellings.bytes,
																		spellings.size, &buffer)) /
											   share);
		if (i < lexicon->count)
			MoveRow(update, old, i, first + lexemes[i].row);
	}
	SskFree(buffer.chars);
	SskFree(spellings.bytes);
	SskFree(lexemes);
}

static void
ExtendVocabulary(Update *update, const SskModelTerm *old, const SskVocabulary *lacking,
				 SskModelTerm *term, int32_t first)
{
	int32_t *ids = SSK_NEW(int32_t, SSK_MAX(old->features.count, lacking->count));
	int32_t known = SskTermRowCount(old);

	term->features = (SskVocabulary){0};
	SskVocabularyAddAll(&term->features, &old->features, ids);
	SskVocabularyAddAll(&term->features, lacking, ids);
	for (int32_t row = 0; row < SskTermRowCount(term); row++)
		update->rarities[first + row] = row < known ? (float) KNOWN_FACTOR : 1;
	for (int32_t row = 0; row < known; row++)
		MoveRow(update, old, row, first + row);
	SskFree(ids);
}

static void
ExtendTerms(Update *update)
{
	const SskModel *old = update->old;
	SskProblem *problem = &update->problem;
	size_t weights = 0;
	int64_t first = 0;

	update->room = old->options.max_features > 0 ? old->options.max_features : INT64_MAX;
	for (int32_t t = 0; t < old->term_count; t++)
	{
		update->room -= SskTermFeatureCount(&old->terms[t]);
		weights += SskTermWeightBound(&old->terms[t]);
	}
	update->entries = SSK_NEW(SskWeightEntry, weights);
	for (int32_t t = 0; t < old->term_count; t++)
	{
		SskModelTerm *term = &problem->terms[t];
		SskVocabulary lacking = FindNewFeatures(update, &old->terms[t]);
		int64_t end = first + SskTermRowCount(&old->terms[t]) +
					  (int64_t) lacking.count * SskKernelSlots(&old->terms[t].kernel);

		if (end > INT32_MAX / 4)
			SskError(SSK_OVER_LIMIT, "Train again, with the option max_features.",
					 "the model would have more than %d features", INT32_MAX / 4);
		*term = old->terms[t];
		SSK_RESIZE(update->rarities, end);
		(term->inputs == SSK_LEXICON ? ExtendLexicon : ExtendVocabulary)(
			update, &old->terms[t], &lacking, term, (int32_t) first);
		SskVocabularyFree(&lacking);
		first = end;
	}
	update->before.weights = SskWeightsFromEntries(update->entries, update->entry_count,
												   (int32_t) first, old->svm.function_count);
	SskFree(update->entries);
}

/* Makes the mean square of the rows 1, so that the cost means the same under any kernel. */
static void
ScaleFactors(SskProblem *problem)
{
	SskStoreCursor cursor = {.store = &problem->store};
	double squares = 0;

	for (int32_t text = 0; text < problem->store.text_count; text++)
	{
		int32_t count;
		const SskStoredEntry *entries = SskStoredVector(&cursor, text, &count);

		SskCheckInterrupts();
		for (int32_t i = 0; i < count; i++)
			squares += pow((double) entries[i].value * problem->factors[entries[i].row], 2);
	}
	for (int32_t input = 0; input < problem->input_count && squares > 1e-60; input++)
		problem->factors[input] *= (float) sqrt(problem->store.text_count / squares);
	SskFree(cursor.copy);
}

/*
 * The solver aims at 1 and -1, so it gets the scores in units of the margin. For a
 * correction against the rest, they count from between the row's own label and its
 * best rival.
 */
static void
SetStarts(void *argument, int32_t index, const double *decisions)
{
	const Update *update = argument;
	const SskSvm *svm = &update->before.svm;
	int32_t own = (int32_t) (svm->label_count > 0 ? update->data.rows[index].target : 0);
	double *starts = update->starts + (size_t) index * svm->function_count;
	double middle = 0;

	if (update->margin < 1 && !svm->by_pairs && !svm->has_tags)
	{
		double best = -HUGE_VAL;

		for (int32_t label = 0; label < svm->label_count; label++)
			best = label != own ? fmax(best, decisions[label]) : best;
		middle = (best + decisions[own]) / 2;
	}
	for (int32_t function = 0; function < svm->function_count; function++)
		starts[function] = (decisions[function] - middle) / update->margin;
}

static void
CountMisjudged(void *argument, int32_t index, const double *decisions)
{
	Update *update = argument;
	const SskSvm *svm = &update->before.svm;
	SskRow row = update->data.rows[index];
	int32_t *votes = SSK_NEW(int32_t, svm->label_count);
	int32_t best = SskDecide(svm, decisions, votes);

	update->misjudged += svm->label_count > 0 && !SskRowHasLabel(&update->data, row, best);
	SskFree(votes);
}

/* Uses up the problem's factors. */
static void
Step(Update *update, double margin, double cost)
{
	SskLearningTask task = update->old->options.task;
	SskOptions options = SskOptionsDefault(task == SSK_ONE_CLASS ? SSK_CLASSIFICATION : task);
	SskWeights old = update->before.weights;
	SskSolution change;
	SskWeights scaled;

	options.cost = cost;
	options.epsilon = update->old->options.epsilon;
	options.squared_loss = SSK_YES;
	update->margin = task == SSK_REGRESSION ? 1 : margin;
	ScaleFactors(&update->problem);
	SskProblemTest(&update->problem, &update->before, &update->data, SetStarts, update);
	change = SskSolveShape(&update->problem, &update->data, &options, update->before.svm);
	scaled = SskWeightsSlice(&change.weights, 0, old.row_count, update->margin);
	SskSolutionFree(&change);
	update->before.weights = SskWeightsAdd(&old, &scaled);
	SskWeightsFree(&scaled);
	SskWeightsFree(&old);
}

static void
LearnSample(Update *update)
{
	SskProblem *problem = &update->problem;
	double rows = update->data.row_count;
	double fairness;

	SskProblemTest(problem, &update->before, &update->data, CountMisjudged, update);
	fairness = 1 - pow(update->misjudged / rows / MOST_MISJUDGED, 2);
	if (rows < LEAST_SAMPLE || fairness <= 0 || update->old->options.task == SSK_ONE_CLASS)
		return;
	problem->factors = SSK_NEW(float, problem->input_count);
	for (int32_t input = 0; input < problem->input_count; input++)
		problem->factors[input] = fmaxf(update->rarities[input], 1);
	Step(update, 1, SAMPLE_COST * fairness * rows / (rows + update->old->rows));
	SskFree(problem->factors);
}

static void
CountRows(SskModel *model, const SskDataSet *data)
{
	int32_t *counts = SskCountLabels(data);

	if (model->rows > INT32_MAX - data->row_count)
		SskError(SSK_OVER_LIMIT, "Train again.", "a model cannot learn more than %d rows",
				 INT32_MAX);
	model->rows += data->row_count;
	for (int32_t label = 0; label < model->svm.label_count; label++)
		counts[label] += model->label_rows[label];
	model->label_rows = counts;
}

SskModel
SskUpdate(const SskModel *model, const SskExamples *examples)
{
	SskModel result = *model;
	Update update = {.old = model,
					 .data = SskDataSetMake(examples, model->options.seed),
					 .problem = {.solver = SSK_SOLVER_LIBLINEAR,
								 .kernel = SskSumOverColumns(&model->kernel, model->columns),
								 .terms = SSK_NEW(SskModelTerm, model->term_count)},
					 .before.svm = SskOutcomeSvm(model)};
	SskProblem *problem = &update.problem;
	const SskWeights *after = &update.before.weights;
	int32_t first = 0;

	ExtendTerms(&update);
	SskProblemStore(problem, &update.data);
	problem->starts = update.starts =
		SSK_NEW(double, (size_t) update.data.row_count * model->svm.function_count);
	LearnSample(&update);
	problem->factors = update.rarities;
	Step(&update, fmax(fmin(1 / sqrt(update.data.row_count), MOST_MARGIN), LEAST_MARGIN),
		 CORRECTION_COST);
	SskProblemFreeInputs(problem);

	result.terms = problem->terms;
	for (SskModelTerm *term = result.terms; term < result.terms + result.term_count;
		 first += SskTermRowCount(term++))
	{
		if (term->inputs == SSK_LEXICON)
			SskLexiconSetWeights(&term->lexicon, after, first);
		else
			term->weights = SskWeightsSlice(after, first, SskTermRowCount(term), 1);
	}
	CountRows(&result, &update.data);
	return result;
}
