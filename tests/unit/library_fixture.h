// tests/unit/library_fixture.h: running a few statements as the body of `main`, with every standard
// module imported.
#ifndef DOG_TESTS_UNIT_LIBRARY_FIXTURE_H
#define DOG_TESTS_UNIT_LIBRARY_FIXTURE_H

#include "dog.h"

// Makes a VM with this configuration, and loads the statements into it.
DogVm *load_main(DogConfig config, const char *statements, DogProgram **program);

DogStatus run_main(DogConfig config, const char *statements);

void assert_main_prints(const char *statements, const char *expected);

#endif
