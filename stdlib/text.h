// stdlib/text.h: the text of any value, as `str` gives it.
#ifndef DOG_STDLIB_TEXT_H
#define DOG_STDLIB_TEXT_H

#include "stdlib/walk.h"

// Appends the text of the value that `slots` hold under this static type. A string inside another
// value is always quoted, and one that stands alone only if `is_quoted`.
//
// This works inside a host's call (see dog_runner_enter), and may collect, so the caller keeps the
// value alive. It returns false after throwing BadValue for data that is too deep, or after a halt,
// which includes the failure of `out`.
bool dog_text_write(DogVm *vm, DogBuffer *out, const DogType *type, const DogSlot *slots,
                    bool is_quoted);

// Appends a value that has no members, quoting a string.
void dog_text_write_leaf(DogBuffer *out, DogDatum leaf);

// Appends the bytes in double quotes, escaping backslash, quote, LF, CR and tab.
void dog_text_write_quoted(DogBuffer *out, DogText text);

#endif
