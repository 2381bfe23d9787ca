// tests/fuzz/dump_fuzzer.c: any bytes are refused as a dump, or give a story that is safe to show.
#include "bytecode/format.h"
#include "recorder/dump.h"
#include "recorder/dump_format.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/fuzz/trial.h"

static bool check_text(void *context, const char *bytes, size_t length) {
    (void)context;
    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)bytes[i] < ' ' && bytes[i] != '\n') {
            report_finding("the story has a control character", "");
        }
    }
    return true;
}

static void inspect(DogText bytes, DogInspectOptions options) {
    DogBuffer reason = dog_buffer_new(dog_allocator_default());
    DogStatus status = dog_dump_inspect(bytes, &options, (DogOutput){.write = check_text}, &reason);
    if (status != DOG_OK && reason.length == 0) report_finding("a refusal has no reason", "");
    dog_buffer_free(&reason);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    inspect(input_text(data, size), (DogInspectOptions){.shows_all = size % 2 == 0});
    inspect(input_text(data, size), (DogInspectOptions){.history = "Fighter.hp"});
    return 0;
}

// Most inputs get a right header, so that their records are reached.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    size = LLVMFuzzerMutate(data, size, room);
    if (size >= DOG_FORMAT_HEADER_SIZE && roll(&(Dice){.seed = seed}, 16) != 0) {
        dog_dump_seal((char *)data, size);
    }
    return size;
}
