// tests/fuzz/fuzzer.h: libFuzzer's interface.
#ifndef DOG_TESTS_FUZZ_FUZZER_H
#define DOG_TESTS_FUZZ_FUZZER_H

#include "support/base.h"

// libFuzzer finds a target's functions by name, so they must not be hidden.
#pragma GCC visibility push(default)
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
#pragma GCC visibility pop

static inline DogText input_text(const uint8_t *data, size_t size) {
    return (DogText){size == 0 ? "" : (const char *)data, size};
}

#endif
