/* Teaches a model more rows, without those that it was trained on. */
#ifndef SSK_UPDATE_H
#define SSK_UPDATE_H

#include "learn/examples.h"
#include "learn/model.h"

/* Checks that the model can learn, and gives empty examples its labels. No others may be added. */
extern void SskUpdateBegin(const SskModel *model, SskExamples *examples);

/* The result points into the model, and is good only for SskModelWrite. */
extern SskModel SskUpdate(const SskModel *model, const SskExamples *examples);

#endif
