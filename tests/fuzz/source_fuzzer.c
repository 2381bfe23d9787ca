// tests/fuzz/source_fuzzer.c: compiles any text, and runs what compiles, optimised and not.
#include "tests/fuzz/fuzzer.h"
#include "tests/fuzz/trial.h"

// The language lets a trace, and the depth at which the stack overflows, depend on the engine.
static bool may_differ(DogText source, Trial *trial) {
    for (size_t at = 0; at + strlen("trace") <= source.length; at++) {
        if (memcmp(source.bytes + at, "trace", strlen("trace")) == 0) return true;
    }
    return strstr(dog_buffer_string(&trial->record), "StackOverflow") != NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    DogText source = input_text(data, size);
    Trial plain;
    trial_open(&plain, FUZZER_STEPS, DOG_STRESS_OFF);
    trial_compile(&plain, source, false);
    if (plain.status == DOG_OK) {
        Trial optimised;
        trial_open(&optimised, FUZZER_STEPS, size % 2 ? DOG_STRESS_FULL : DOG_STRESS_INCREMENTAL);
        trial_compile(&optimised, source, true);
        (size % 5 == 0 ? trial_run_recorded : trial_run)(&plain);
        trial_run(&optimised);
        if (!trials_agree(&plain, &optimised) && !may_differ(source, &plain)) {
            report_finding("the optimised run differs", dog_buffer_string(&optimised.record));
        }
        trial_close(&optimised);
    }
    trial_close(&plain);
    return 0;
}
