// bytecode/listing_text.h: a module's names and constants as a listing shows them.
//
// A module may hold any bytes. What these write is valid UTF-8 on one line, of bounded length, and
// cannot steer a terminal.
#ifndef DOG_BYTECODE_LISTING_TEXT_H
#define DOG_BYTECODE_LISTING_TEXT_H

#include "bytecode/module.h"

void dog_listing_add_text(DogBuffer *out, DogText text);
void dog_listing_add_name(DogBuffer *out, const char *name);
void dog_listing_add_type(DogBuffer *out, const DogType *type);
void dog_listing_add_constant(DogBuffer *out, const DogConstant *constant);

// Adds spaces until what follows `start` is `width` characters wide, and one at least.
void dog_listing_pad(DogBuffer *out, size_t start, size_t width);

#endif
