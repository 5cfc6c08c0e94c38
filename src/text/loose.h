/* What clean=loose does to each character of a folded text. */
#ifndef SSK_LOOSE_H
#define SSK_LOOSE_H

#include "text/text.h"

#define SSK_DROPPED SSK_CODE_POINTS

/* Returns a character, which is a space for punctuation, or SSK_DROPPED. */
extern SskChar SskLoosen(SskChar c);

#endif
