/*
 * A join of two sides that returns no row twice. The best pairs are taken first,
 * and earlier rows win ties. It is used as join.h is.
 */
#ifndef SSK_ONE_TO_ONE_H
#define SSK_ONE_TO_ONE_H

#include "join/join.h"

typedef struct SskOneToOne SskOneToOne;

extern SskOneToOne *SskOneToOneCreate(const SskJoinSpec *spec);
extern void SskOneToOneAdd(SskOneToOne *join, SskJoinRow row);
extern void SskOneToOneRun(SskOneToOne *join);

#endif
