// tests/unit/unit.h: cmocka, and the few helpers that tests of every stage use.
#ifndef DOG_TESTS_UNIT_H
#define DOG_TESTS_UNIT_H

// cmocka.h needs these four before it.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "support/buffer.h"

// Text that may hold NULs.
#define LITERAL_TEXT(literal) ((DogText){literal, sizeof(literal) - 1})

// Shows both strings if the words are missing, and fails at the caller's line.
#define assert_contains(text, words) expect_words(text, words, __FILE__, __LINE__)
void expect_words(const char *text, const char *words, const char *file, int line);

// Fails the test if the file cannot be read. The caller frees the buffer.
DogBuffer read_file(const char *path);

#endif
