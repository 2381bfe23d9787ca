// cli/review/statistics.c: counts instructions, and writes the counts as tables.
#include <inttypes.h>
#include <stdlib.h>

#include "bytecode/listing_text.h"
#include "cli/review/review.h"
#include "support/map.h"
#include "vm/code_map.h"

enum { NAME_WIDTH = 28 };

typedef struct Counter {
    DogArena *arena;
    DogStatistics statistics;
    DogMap positions[DOG_GROUPING_COUNT]; // from a name to its place in the group, counted from 1
} Counter;

const char *dog_grouping_name(DogGrouping grouping) {
    static const char *const names[] = {"level", "type", "places", "function"};
    return names[grouping];
}

uint64_t dog_tally_expanded_bytes(const DogTally *tally) { return tally->steps * sizeof(DogStep); }

static void add_instruction(DogTally *tally, const DogListedInstruction *listed) {
    tally->instructions++;
    tally->bytes += listed->size;
}

static DogTally *tally_for(Counter *counter, DogGrouping grouping, const char *name) {
    DogTallies *group = &counter->statistics.groups[grouping];
    DogText key = dog_text_of(*name == '\0' ? "(none)" : name);
    DogMapValue *position = dog_map_enter_text(counter->arena, &counter->positions[grouping], key);
    if (position->number == 0) {
        DOG_PUSH(counter->arena, group, {.name = dog_arena_string(counter->arena, key)});
        position->number = group->count;
    }
    return &group->items[position->number - 1];
}

static void count_function(Counter *counter, DogListing *listing, const DogCode *code) {
    const DogFunction *function = code->routine->function;
    const DogListedInstruction *listed =
        dog_listing_describe(listing->module, function, listing->pieces);
    DogTally own = {.name = function->name, .steps = code->map->step_count};
    for (uint32_t i = 0; i < function->instruction_count; i++, listed++) {
        const char *level = listed->is_second_level ? "second" : "first";
        add_instruction(tally_for(counter, DOG_BY_LEVEL, level), listed);
        add_instruction(tally_for(counter, DOG_BY_TYPE, listed->type), listed);
        add_instruction(tally_for(counter, DOG_BY_PLACES, listed->places), listed);
        add_instruction(&counter->statistics.total, listed);
        add_instruction(&own, listed);
    }
    counter->statistics.total.steps += own.steps;
    DOG_PUSH(counter->arena, &counter->statistics.groups[DOG_BY_FUNCTION], own);
    dog_arena_reset(listing->pieces);
}

// Every field takes part, so the order does not depend on the library's sort.
static int compare_tallies(const void *first, const void *second) {
    const DogTally *a = first;
    const DogTally *b = second;
    if (a->instructions != b->instructions) return a->instructions > b->instructions ? -1 : 1;
    if (strcmp(a->name, b->name) != 0) return strcmp(a->name, b->name);
    if (a->bytes != b->bytes) return a->bytes > b->bytes ? -1 : 1;
    return (a->steps < b->steps) - (a->steps > b->steps);
}

DogStatistics dog_review_count(DogReview *review, DogVm *vm, DogProgram *program) {
    Counter counter = {.arena = review->listing.scratch};
    tally_for(&counter, DOG_BY_LEVEL, "first");
    tally_for(&counter, DOG_BY_LEVEL, "second");
    for (uint32_t i = 0; i < program->module->function_count; i++) {
        if (!review->is_chosen[i]) continue;
        const DogCode *code = dog_routine_code(vm, &program->routines[i]);
        if (code == NULL) dog_arena_abandon(counter.arena);
        count_function(&counter, &review->listing, code);
    }
    for (int i = 0; i < DOG_GROUPING_COUNT; i++) {
        DogTallies *group = &counter.statistics.groups[i];
        if (group->count > 1) qsort(group->items, group->count, sizeof(DogTally), compare_tallies);
    }
    return counter.statistics;
}

static void write_name(DogBuffer *out, const char *before, const char *name) {
    size_t start = out->length;
    dog_buffer_add_string(out, before);
    dog_listing_add_name(out, name);
    dog_listing_pad(out, start, NAME_WIDTH);
}

static void write_group(DogBuffer *out, const DogStatistics *statistics, DogGrouping grouping) {
    bool has_steps = grouping == DOG_BY_FUNCTION;
    dog_buffer_add_byte(out, '\n');
    write_name(out, "by ", dog_grouping_name(grouping));
    dog_buffer_format(out, "instructions  share   compact%s\n", has_steps ? "  expanded" : "");
    for (uint32_t i = 0; i < statistics->groups[grouping].count; i++) {
        const DogTally *tally = &statistics->groups[grouping].items[i];
        uint64_t all = statistics->total.instructions;
        uint64_t percent = all == 0 ? 0 : (100 * tally->instructions + all / 2) / all;
        write_name(out, "    ", tally->name);
        dog_buffer_format(out, "%12" PRIu64 "%6" PRIu64 "%%%10" PRIu64, tally->instructions,
                          percent, tally->bytes);
        if (has_steps) dog_buffer_format(out, "%10" PRIu64, dog_tally_expanded_bytes(tally));
        dog_buffer_add_byte(out, '\n');
    }
}

void dog_review_write_statistics(DogReview *review, const DogStatistics *statistics) {
    const DogTally *total = &statistics->total;
    dog_buffer_format(review->out,
                      "functions:     %" PRIu32 "\n"
                      "instructions:  %" PRIu64 "\n"
                      "steps:         %" PRIu64 "\n"
                      "compact size:  %" PRIu64 " bytes\n"
                      "expanded size: %" PRIu64 " bytes\n",
                      statistics->groups[DOG_BY_FUNCTION].count, total->instructions, total->steps,
                      total->bytes, dog_tally_expanded_bytes(total));
    for (int i = 0; i < DOG_GROUPING_COUNT; i++) write_group(review->out, statistics, i);
}
