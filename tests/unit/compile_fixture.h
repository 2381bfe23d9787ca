// tests/unit/compile_fixture.h: compiling and running source text inside a test. Any failure fails
// the test, with the compiler's or the VM's message.
#ifndef DOG_TESTS_COMPILE_FIXTURE_H
#define DOG_TESTS_COMPILE_FIXTURE_H

#include "bytecode/module.h"
#include "tests/unit/unit.h"

// Returns the module as read back from its bytes, and so verified. Free it with dog_release_module.
DogModule *compile_module(const char *source, bool optimises);

// Returns the diagnostics of a source that must not compile.
DogBuffer compile_errors(const char *source);

const DogFunction *function_named(const DogModule *module, const char *name);

// Expects the instructions of the function `name`, one a line.
void assert_listing_at(bool optimises, const char *source, const char *name, const char *expected);

// Runs `main`, and returns what it printed.
DogBuffer run_module(DogModule *module);

#endif
