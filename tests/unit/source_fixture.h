// tests/unit/source_fixture.h: an arena, names and diagnostics for tests of source text.
#ifndef DOG_TESTS_SOURCE_FIXTURE_H
#define DOG_TESTS_SOURCE_FIXTURE_H

#include "support/diagnostic.h"
#include "support/name.h"
#include "tests/unit/unit.h"

#define SOURCE_TEST(test)                                                                          \
    cmocka_unit_test_setup_teardown(test, source_fixture_set_up, source_fixture_tear_down)

typedef struct SourceFixture {
    DogArena arena;
    DogNames names;
    DogDiagnostics diagnostics;
    DogBuffer buffer;
} SourceFixture;

int source_fixture_set_up(void **state);
int source_fixture_tear_down(void **state);

// Makes the file "test.dog", and forgets earlier diagnostics.
DogSource *source_fixture_open(SourceFixture *fixture, DogText text);

// Each diagnostic and note as "LINE:COLUMN message", with line feeds between them.
const char *source_fixture_summary(SourceFixture *fixture);

// `count` copies of `part`.
const char *source_fixture_repeat(SourceFixture *fixture, const char *part, size_t count);

#endif
