/* The text form of a kernel: kind, or kind(option=value, ...). */
#include "kernel/kinds.h"
#include "kernel/sum.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\n\r\f\v"
#define SYNTAX_HINT "Write a kind, with any options in parentheses: 'span' or 'lp(n=6, theta=20)'."

/* No kind, option or value is longer, but for the weights. */
#define MAX_WORD 63

/* Room for every option at its longest. */
#define MAX_OPTIONS_TEXT 256

static const char *const option_names[SSK_OPTIONS] = {
	"n", "lambda", "theta", "gap", "normalized", "clean", "idf", "binary", "sublinear"};
static const char *const cleaning_names[] = {"none", "fold", "words", "loose"};

typedef struct Word
{
	char chars[MAX_WORD + 1];
} Word;

void
SskRefuseKernelSyntax(const char *expected)
{
	SskError(SSK_MALFORMED, SYNTAX_HINT, "invalid ssk_kernel value: expected %s", expected);
}

bool
SskAcceptToken(const char **next, const char *token)
{
	*next += strspn(*next, SPACES);
	if (strncmp(*next, token, strlen(token)) != 0)
		return false;
	*next += strlen(token);
	return true;
}

/* A name or a number, in lower case. Only ASCII gets in, so errors may quote it. */
static Word
ReadWord(const char **next, const char *expected)
{
	Word word = {{0}};
	size_t length = 0;

	*next += strspn(*next, SPACES);
	for (;; (*next)++)
	{
		char c = **next;

		if (c >= 'A' && c <= 'Z')
			c = (char) (c - 'A' + 'a');
		if (c == '\0' || !strchr("abcdefghijklmnopqrstuvwxyz0123456789_+-.", c) ||
			strncmp(*next, "..", 2) == 0 || (c == '+' && word.chars[0] >= 'a'))
			break;
		if (length == MAX_WORD)
			SskRefuseKernelSyntax(expected);
		word.chars[length++] = c;
	}
	if (length == 0)
		SskRefuseKernelSyntax(expected);
	return word;
}

static int
FindName(const Word *word, const char *const *names, int count)
{
	for (int i = 0; i < count; i++)
		if (strcmp(word->chars, names[i]) == 0)
			return i;
	return -1;
}

static void __attribute__((noreturn))
RefuseValue(SskOption option, const Word *value, const char *wanted)
{
	SskError(SSK_MALFORMED, SYNTAX_HINT, "invalid ssk_kernel value: %s must be %s, not \"%s\"",
			 option_names[option], wanted, value->chars);
}

static int32_t
ToInteger(SskOption option, const Word *value)
{
	char *end;
	long long number = strtoll(value->chars, &end, 10);

	if (*end != '\0')
		RefuseValue(option, value, "an integer");
	if (number < INT32_MIN || number > INT32_MAX)
		SskError(SSK_BAD_PARAMETER, "Use a number that fits an integer.", "%s is out of range: %s",
				 option_names[option], value->chars);
	return (int32_t) number;
}

static bool
ToBoolean(SskOption option, const Word *value)
{
	static const char *const names[] = {"false", "true", "off", "on", "no", "yes", "0", "1"};
	int found = FindName(value, names, SSK_LENGTH_OF(names));

	if (found < 0)
		RefuseValue(option, value, "true or false");
	return found % 2 == 1;
}

static void
ReadLengths(const char **next, const Word *first, SskKernel *kernel)
{
	if (strcmp(first->chars, "all") == 0)
	{
		if (!SskKindTakesAllLengths(kernel->kind))
			SskError(SSK_BAD_PARAMETER, "Give a range, such as n=1..5.",
					 "n=all is only for distinct, not %s", SskKindName(kernel->kind));
		kernel->n_min = kernel->n_max = SSK_ALL_LENGTHS;
		return;
	}
	kernel->n_min = kernel->n_max = ToInteger(SSK_OPTION_N, first);
	if (SskAcceptToken(next, ".."))
	{
		Word last = ReadWord(next, "the end of the range");

		kernel->n_max = ToInteger(SSK_OPTION_N, &last);
	}
	SskRequireLength(kernel->n_min);
	SskRequireLength(kernel->n_max);
}

static void
ReadValue(const char **next, SskOption option, SskKernel *kernel)
{
	Word value = ReadWord(next, "an option's value");
	char *end;
	int cleaning;

	switch (option)
	{
		case SSK_OPTION_N:
			ReadLengths(next, &value, kernel);
			break;
		case SSK_OPTION_LAMBDA:
			kernel->lambda = strtod(value.chars, &end);
			if (*end != '\0')
				RefuseValue(option, &value, "a number");
			break;
		case SSK_OPTION_THETA:
			kernel->theta = ToInteger(option, &value);
			break;
		case SSK_OPTION_GAP:
			kernel->gap = ToInteger(option, &value);
			break;
		case SSK_OPTION_NORMALIZED:
			kernel->normalized = ToBoolean(option, &value);
			break;
		case SSK_OPTION_CLEAN:
			cleaning = FindName(&value, cleaning_names, SSK_LENGTH_OF(cleaning_names));
			if (cleaning < 0)
				SskError(SSK_BAD_PARAMETER, "The default is loose for auto, and otherwise fold.",
						 "clean must be none, fold, loose or words, not \"%s\"", value.chars);
			kernel->clean = (SskCleaning) cleaning;
			break;
		case SSK_OPTION_IDF:
			kernel->idf = ToBoolean(option, &value);
			break;
		case SSK_OPTION_BINARY:
			kernel->binary = ToBoolean(option, &value);
			break;
		case SSK_OPTION_SUBLINEAR:
			kernel->sublinear = ToBoolean(option, &value);
			break;
	}
}

static void __attribute__((format(printf, 2, 3))) Append(char *buffer, const char *format, ...)
{
	size_t used = strlen(buffer);
	va_list arguments;

	va_start(arguments, format);
	(void) vsnprintf(buffer + used, MAX_OPTIONS_TEXT - used, format, arguments);
	va_end(arguments);
}

static SskOption
FindOption(const Word *name, SskKind kind)
{
	int found = FindName(name, option_names, SSK_OPTIONS);
	char hint[MAX_OPTIONS_TEXT] = "Its options are";
	const char *separator = ":";

	if (found >= 0 && SskKindTakes(kind, (SskOption) found))
		return (SskOption) found;
	for (int option = 0; option < SSK_OPTIONS; option++)
		if (SskKindTakes(kind, (SskOption) option))
		{
			Append(hint, "%s %s", separator, option_names[option]);
			separator = ",";
		}
	Append(hint, ".");
	SskError(SSK_BAD_PARAMETER, hint, "kernel %s has no option \"%s\"", SskKindName(kind),
			 name->chars);
}

static SskKind
ReadKind(const char **next)
{
	Word name = ReadWord(next, "a kind of kernel");

	for (int kind = 0; kind < SSK_KINDS; kind++)
		if (strcmp(name.chars, SskKindName((SskKind) kind)) == 0)
			return (SskKind) kind;
	SskError(SSK_MALFORMED, "The kinds are auto, span, ngram, word, lp, ssk and distinct.",
			 "invalid ssk_kernel value: unknown kind \"%s\"", name.chars);
}

static char *
ReadWeights(const char **next)
{
	const char *start = *next + strspn(*next, SPACES);
	size_t length = strcspn(start, SPACES ",)");
	char *weights = SskAllocZero(length + 1);

	memcpy(weights, start, length);
	*next = start + length;
	return weights;
}

/* Returns the options that were given, a bit each. */
static unsigned
ReadOptions(const char **next, SskKernel *kernel, char **weights)
{
	unsigned given = 0;

	do
	{
		Word name = ReadWord(next, "an option's name");
		SskOption option;

		if (!SskAcceptToken(next, "="))
			SskRefuseKernelSyntax("\"=\" after an option's name");
		if (weights != NULL && *weights == NULL && strcmp(name.chars, "weights") == 0)
		{
			*weights = ReadWeights(next);
			continue;
		}
		option = FindOption(&name, kernel->kind);
		if (given >> option & 1)
			SskError(SSK_BAD_PARAMETER, "Give each option once.", "option %s is given twice",
					 name.chars);
		given |= 1U << option;
		ReadValue(next, option, kernel);
	} while (SskAcceptToken(next, ","));
	if (!SskAcceptToken(next, ")"))
		SskRefuseKernelSyntax("\",\" or \")\" after an option");
	return given;
}

SskKernel
SskKernelParseNext(const char **next, char **weights)
{
	SskKernel kernel = SskKernelDefault(ReadKind(next));
	unsigned given = 0;

	if (weights != NULL)
		*weights = NULL;
	if (SskAcceptToken(next, "(") && !SskAcceptToken(next, ")"))
		given = ReadOptions(next, &kernel, weights);
	*next += strspn(*next, SPACES);
	if (**next != '\0' && **next != '+')
		SskRefuseKernelSyntax("\"+\" or nothing after a kernel");
	if (given >> SSK_OPTION_THETA & 1)
		SskKernelSetTheta(&kernel, kernel.theta);
	if (weights != NULL && *weights != NULL && !kernel.idf)
		SskRefuseKernelSyntax("idf=true with weights");
	SskKernelValidate(&kernel);
	return kernel;
}

SskKernel
SskKernelParse(const char *source, char **weights)
{
	char *encoded[SSK_MAX_TERMS];
	SskSum sum = SskSumParse(source, weights != NULL ? encoded : NULL);
	SskKernel kernel = *SskOnlyKernel(&sum);

	if (weights != NULL)
		*weights = encoded[0];
	SskFree(sum.terms);
	return kernel;
}

void
SskFormatDouble(char buffer[SSK_DOUBLE_TEXT], double value)
{
	for (int digits = value >= 1 && value < 1e6 ? 6 : 1; digits <= 17; digits++)
	{
		(void) snprintf(buffer, SSK_DOUBLE_TEXT, "%.*g", digits, value);
		if (strtod(buffer, NULL) == value)
			break;
	}
}

static void
AppendValue(char *buffer, SskOption option, const SskKernel *kernel)
{
	switch (option)
	{
		case SSK_OPTION_N:
			if (kernel->n_min == SSK_ALL_LENGTHS)
				Append(buffer, "all");
			else if (kernel->n_min == kernel->n_max)
				Append(buffer, "%d", kernel->n_min);
			else
				Append(buffer, "%d..%d", kernel->n_min, kernel->n_max);
			break;
		case SSK_OPTION_LAMBDA:
			SskFormatDouble(buffer + strlen(buffer), kernel->lambda);
			break;
		case SSK_OPTION_THETA:
			Append(buffer, "%d", kernel->theta);
			break;
		case SSK_OPTION_GAP:
			Append(buffer, "%d", kernel->gap);
			break;
		case SSK_OPTION_NORMALIZED:
			Append(buffer, "%s", kernel->normalized ? "true" : "false");
			break;
		case SSK_OPTION_CLEAN:
			Append(buffer, "%s", cleaning_names[SskUnpadded(kernel->clean)]);
			break;
		case SSK_OPTION_IDF:
			Append(buffer, "%s", kernel->idf ? "true" : "false");
			break;
		case SSK_OPTION_BINARY:
			Append(buffer, "%s", kernel->binary ? "true" : "false");
			break;
		case SSK_OPTION_SUBLINEAR:
			Append(buffer, "%s", kernel->sublinear ? "true" : "false");
			break;
	}
}

/* Options that a kind did not have in format 1 are left out at their defaults. */
static bool
IsPrinted(const SskKernel *kernel, SskOption option)
{
	return SskKindTakes(kernel->kind, option) &&
		   !(option == SSK_OPTION_THETA && kernel->theta == SSK_DEFAULT_THETA) &&
		   !(option == SSK_OPTION_IDF && kernel->kind == SSK_KIND_AUTO && !kernel->idf) &&
		   !(option == SSK_OPTION_N && kernel->kind == SSK_KIND_WORD && kernel->n_max == 1) &&
		   !(option == SSK_OPTION_SUBLINEAR && !kernel->sublinear);
}

char *
SskKernelFormat(const SskKernel *kernel, const char *weights)
{
	size_t weights_size = weights == NULL ? 0 : strlen(weights);
	char *buffer = SskAlloc(MAX_OPTIONS_TEXT + weights_size + 2);
	const char *separator = "(";
	char *end;

	buffer[0] = '\0';
	Append(buffer, "%s", SskKindName(kernel->kind));
	for (int option = 0; option < SSK_OPTIONS; option++)
	{
		if (!IsPrinted(kernel, (SskOption) option))
			continue;
		Append(buffer, "%s%s=", separator, option_names[option]);
		AppendValue(buffer, (SskOption) option, kernel);
		separator = ", ";
	}
	if (weights != NULL)
		Append(buffer, ", weights=");
	end = buffer + strlen(buffer);
	if (weights != NULL)
		end = stpcpy(end, weights);
	memcpy(end, ")", 2);
	return buffer;
}
