// tests/fuzz/dump_fuzzer.c: tells the story of any bytes as a dump.
#include "bytecode/format.h"
#include "recorder/dump_format.h"
#include "tests/dice.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/fuzz/trial.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Trial trial;
    trial_open(&trial, FUZZER_STEPS, DOG_STRESS_OFF);
    trial_inspect(&trial, input_text(data, size));
    trial_close(&trial);
    return 0;
}

// ---- The mutator ----

typedef struct Job {
    DogText old;
    DogArena arena;
    DogBuffer out;
    Dice dice;
    bool is_written;
} Job;

// Borrows a part of `other`.
static void change_record(Dice *dice, DogDumpRecord *record, const DogDumpRecord *other) {
    switch (roll(dice, 6)) {
    case 0: record->kind = roll(dice, DOG_RECORD_KIND_END); break;
    case 1: record->place = roll(dice, other->place + 2); break;
    case 2: record->number = other->number + roll(dice, 3) - 1; break;
    case 3: *record = *other; break;
    default: record->texts[roll(dice, DOG_DUMP_TEXTS)] = other->texts[roll(dice, DOG_DUMP_TEXTS)];
    }
}

// Writes the dump again, with one record dropped, or changed and perhaps repeated.
static void rewrite(void *context) {
    Job *job = context;
    DogDump dump;
    if (!dog_dump_open(&dump, job->old, &job->arena, &job->out)) return;
    DOG_LIST(DogDumpRecord) records = {};
    DogDumpRecord record;
    for (size_t offset = 0; dog_dump_next(&dump, &offset, &record);) {
        DOG_PUSH(&job->arena, &records, record);
    }
    uint32_t chosen = roll(&job->dice, records.count);
    dog_dump_begin(&job->out);
    for (uint32_t i = 0; i < records.count; i++) {
        record = records.items[i];
        for (uint32_t copies = i == chosen ? roll(&job->dice, 4) : 1; copies > 0; copies--) {
            const DogDumpRecord *other = &records.items[roll(&job->dice, records.count)];
            if (i == chosen) change_record(&job->dice, &record, other);
            dog_dump_add(&job->out, &record);
        }
    }
    job->is_written = true;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    Job job = {.old = input_text(data, size),
               .out = dog_buffer_new(dog_allocator_default()),
               .dice.seed = seed};
    dog_arena_init(&job.arena, dog_allocator_default());
    if (roll(&job.dice, 2) == 0) dog_arena_protect(&job.arena, rewrite, &job);
    if (job.is_written && job.out.length <= room) {
        size = job.out.length;
        memcpy(data, job.out.bytes, size);
    } else {
        size = LLVMFuzzerMutate(data, size, room);
    }
    if (size >= DOG_FORMAT_HEADER_SIZE) dog_dump_seal((char *)data, size);
    dog_arena_free(&job.arena);
    dog_buffer_free(&job.out);
    return size;
}
