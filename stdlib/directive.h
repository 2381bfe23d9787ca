// stdlib/directive.h: one % directive of `format`, read and written as C does in the "C" locale.
#ifndef DOG_STDLIB_DIRECTIVE_H
#define DOG_STDLIB_DIRECTIVE_H

#include "support/buffer.h"

typedef struct DogDirective {
    DogText text; // as the pattern spells it, from the % on
    char conversion;
    char sign; // before a number that is not negative: '+', ' ' or NUL
    bool is_left, is_zero_padded, is_alternate, has_precision;
    size_t width, precision;
} DogDirective;

// Reads the directive that starts `pattern`. Returns NULL, or what is wrong with `directive->text`.
const char *dog_directive_read(DogText pattern, DogDirective *directive);

void dog_directive_write_decimal(DogBuffer *out, const DogDirective *directive, DogInt128 value);
void dog_directive_write_bits(DogBuffer *out, const DogDirective *directive, uint64_t value);
void dog_directive_write_double(DogBuffer *out, const DogDirective *directive, double value);

// For %s: cuts and pads what `out` holds from `start` on, counting code points.
void dog_directive_fit_text(DogBuffer *out, const DogDirective *directive, size_t start);

#endif
