// support/unicode.h: what kind of character a code point is, whatever the locale.
#ifndef DOG_SUPPORT_UNICODE_H
#define DOG_SUPPORT_UNICODE_H

#include "support/base.h"

typedef enum DogUnicodeClass {
    DOG_UNICODE_LETTER,
    DOG_UNICODE_DIGIT,
    DOG_UNICODE_SPACING_MARK,
    DOG_UNICODE_COMBINING_MARK, // drawn over the character before it
    DOG_UNICODE_SPACE,
    DOG_UNICODE_CONTROL, // also format characters and line separators: none has a shape
    DOG_UNICODE_OTHER,
} DogUnicodeClass;

DogUnicodeClass dog_unicode_class(uint32_t code_point);

// The columns that a terminal gives the character: 0, 1 or 2.
unsigned dog_unicode_width(uint32_t code_point);

#endif
