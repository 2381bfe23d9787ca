// cli/review/json.c: listings and statistics as JSON. docs/listings.md gives the fields.
//
// A failed allocation in the arena jumps away, which would leak Jansson's values. So no value is
// held while the arena is used: the texts come first, and each function is dumped by itself.
#include "cli/json.h"
#include "cli/review/review.h"

static json_t *text_of(const char *string) {
    return string == NULL ? json_null() : dog_json_string(string);
}

// These pass on a NULL, which is how Jansson says that it has run out of memory.
static json_t *append(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) == 0) return array;
    json_decref(array);
    return NULL;
}

static json_t *set(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) == 0) return object;
    json_decref(object);
    return NULL;
}

// ---- Listings ----

static json_t *describe_files(const DogModule *module) {
    json_t *files = json_array();
    for (uint32_t i = 0; i < module->file_count; i++) {
        const DogFile *file = &module->files[i];
        json_t *source = file->source.length == 0 ? json_null() : dog_json_text(file->source);
        files = append(files, json_pack("{so so so}", "name", text_of(file->name), "path",
                                        text_of(file->path), "source", source));
    }
    return files;
}

static json_t *describe_variable(const DogVariable *variable, DogText type) {
    json_t *live = json_array();
    for (uint32_t i = 0; i < variable->range_count; i++) {
        DogRange range = variable->ranges[i];
        live = append(live, json_pack("[II]", (json_int_t)range.start, (json_int_t)range.end));
    }
    const char place[] = {dog_place_letter(variable->place), '\0'};
    return json_pack("{so so ss sI sI sb so}", "name",
                     text_of(variable->name[0] == '\0' ? NULL : variable->name), "type",
                     dog_json_text(type), "place", place, "slot", (json_int_t)variable->slot,
                     "slots", (json_int_t)variable->type->value.slot_count, "shared",
                     variable->is_shared, "live", live);
}

static json_t *describe_instruction(const DogModule *module, const DogFunction *function,
                                    uint32_t at, const DogListedInstruction *listed) {
    const DogInstruction *instruction = listed->instruction;
    const char *origin =
        instruction->inlined == DOG_NONE
            ? NULL
            : module->functions[function->inlined[instruction->inlined].function].name;
    json_t *object = set(json_object(), "index", json_integer(at));
    object = set(object, "label", text_of(listed->label));
    object = set(object, "name", text_of(listed->name));
    object = set(object, "operation", text_of(dog_operations[instruction->op].name));
    object = set(object, "type", text_of(listed->type));
    object = set(object, "places", text_of(listed->places));
    object = set(object, "level", json_integer(listed->is_second_level ? 2 : 1));
    object = set(object, "operands", text_of(listed->operands));
    object = set(object, "meaning", text_of(listed->meaning));
    object = set(object, "handler", text_of(listed->handler));
    object = set(object, "bytes", json_integer(listed->size));
    object = set(object, "file", json_integer(listed->file));
    object = set(object, "line", json_integer(instruction->line));
    return set(object, "inlined_from", text_of(origin));
}

static json_t *describe_function(DogReview *review, const DogFunction *function) {
    static const char *const kinds[] = {
        [DOG_FUNCTION_PLAIN] = "function",          [DOG_FUNCTION_METHOD] = "method",
        [DOG_FUNCTION_HANDLER] = "handler",         [DOG_FUNCTION_CLOSURE] = "closure",
        [DOG_FUNCTION_INITIALISER] = "initialiser", [DOG_FUNCTION_TEST] = "test",
    };
    const DogModule *module = review->listing.module;
    DogArena *pieces = review->listing.pieces;
    const DogListedInstruction *listed = dog_listing_describe(module, function, pieces);
    DogText signature = dog_review_signature(review, function);
    DogText *types = DOG_NEW_ARRAY(pieces, DogText, function->variable_count);
    for (uint32_t i = 0; i < function->variable_count; i++) {
        types[i] = dog_review_type(review, function->variables[i].type);
    }

    json_t *variables = json_array();
    for (uint32_t i = 0; i < function->variable_count; i++) {
        variables = append(variables, describe_variable(&function->variables[i], types[i]));
    }
    json_t *instructions = json_array();
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        instructions = append(instructions, describe_instruction(module, function, i, &listed[i]));
    }
    json_t *object = set(json_object(), "name", text_of(function->name));
    object = set(object, "kind", text_of(kinds[function->kind]));
    object = set(object, "signature", dog_json_text(signature));
    object = set(object, "file", json_integer(function->file));
    object = set(object, "line", json_integer(function->line));
    object = set(object, "frame_slots", json_integer(function->frame_size));
    object = set(object, "variables", variables);
    return set(object, "instructions", instructions);
}

void dog_review_write_json(DogReview *review) {
    const DogModule *module = review->listing.module;
    dog_buffer_add_string(review->out, "{\"files\": ");
    dog_json_write(review->out, describe_files(module), 0);
    dog_buffer_add_string(review->out, ",\n\"functions\": [");
    const char *separator = "\n";
    for (uint32_t i = 0; i < module->function_count; i++) {
        if (!review->is_chosen[i]) continue;
        dog_buffer_add_string(review->out, separator);
        dog_json_write(review->out, describe_function(review, &module->functions[i]), 0);
        dog_arena_reset(review->listing.pieces);
        separator = ",\n";
    }
    dog_buffer_add_string(review->out, "\n]}\n");
}

// ---- Statistics ----

static json_t *add_tally(json_t *object, const DogTally *tally, bool has_steps) {
    object = set(object, "instructions", json_integer((json_int_t)tally->instructions));
    object = set(object, "compact_bytes", json_integer((json_int_t)tally->bytes));
    if (!has_steps) return object;
    object = set(object, "steps", json_integer((json_int_t)tally->steps));
    return set(object, "expanded_bytes", json_integer((json_int_t)dog_tally_expanded_bytes(tally)));
}

void dog_review_write_statistics_json(DogReview *review, const DogStatistics *statistics) {
    json_t *groups = json_object();
    for (int grouping = 0; grouping < DOG_GROUPING_COUNT; grouping++) {
        json_t *rows = json_array();
        for (uint32_t i = 0; i < statistics->groups[grouping].count; i++) {
            const DogTally *tally = &statistics->groups[grouping].items[i];
            json_t *row = set(json_object(), "name", text_of(tally->name));
            rows = append(rows, add_tally(row, tally, grouping == DOG_BY_FUNCTION));
        }
        groups = set(groups, dog_grouping_name(grouping), rows);
    }
    json_t *total = add_tally(json_object(), &statistics->total, true);
    dog_json_write(review->out, set(total, "by", groups), JSON_INDENT(2));
    dog_buffer_add_byte(review->out, '\n');
}
