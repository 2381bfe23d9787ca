// cli/dap/state.c: the requests that look at a paused script.
#include <stdlib.h>

#include "cli/dap/adapter.h"

// A frame's id is made of its stack and its depth, and has to fit in 31 bits.
enum { DEPTH_BITS = 20, MOST_THREADS = 1000, MOST_FRAMES = 1000, MOST_VARIABLES = 10000 };

static json_int_t frame_id(DogCallPlace place) {
    return ((json_int_t)place.stack << DEPTH_BITS | place.depth) + 1;
}

// With no id, the innermost call is meant.
static DogCallPlace frame_place(const json_t *arguments) {
    uint32_t id = dog_adapter_count(arguments, "frameId");
    if (id > 0) id--;
    return (DogCallPlace){id >> DEPTH_BITS, id & ((1U << DEPTH_BITS) - 1)};
}

static size_t page_size(const json_t *arguments, const char *key, size_t most) {
    size_t asked = dog_adapter_count(arguments, key);
    return asked == 0 || asked > most ? most : asked;
}

void dog_adapter_threads(DogAdapter *adapter, const json_t *) {
    json_t *threads = json_pack("[{si ss}]", "id", DOG_MAIN_THREAD, "name", "main");
    uint32_t count = 0;
    if (adapter->pause != NULL) dog_debug_count_stacks(adapter->debugger, &count);
    for (uint32_t stack = 1; stack < count && stack < MOST_THREADS; stack++) {
        DogCallViews calls;
        dog_debug_calls(adapter->debugger, (DogCallPlace){stack, 0}, 1, &calls);
        if (calls.count == 0) continue;
        json_array_append_new(threads, json_pack("{si ss+}", "id", DOG_MAIN_THREAD + (int)stack,
                                                 "name", "coroutine in ", calls.items[0].function));
    }
    dog_adapter_answer(adapter, json_pack("{so}", "threads", threads));
}

// The editor needs an absolute path. One that it gave is kept as it is, links and all.
static json_t *source_of(const DogCallView *call) {
    const char *slash = strrchr(call->path, '/');
    json_t *source = json_pack("{so}", "name", dog_json_string(slash ? slash + 1 : call->path));
    char *resolved = call->path[0] == '/' ? NULL : realpath(call->path, NULL);
    json_object_set_new(source, "path", dog_json_string(resolved ? resolved : call->path));
    free(resolved);
    return source;
}

static json_t *frame_of(const DogAdapter *adapter, const DogCallView *call, DogCallPlace place) {
    return json_pack("{sI so so sI si}", "id", frame_id(place), "name",
                     dog_json_string(call->function), "source", source_of(call), "line",
                     (json_int_t)call->line - 1 + adapter->first_line, "column",
                     adapter->first_column);
}

// One more call than is asked for shows whether the client should ask again.
void dog_adapter_stack_trace(DogAdapter *adapter, const json_t *arguments) {
    DogCallPlace place = {dog_adapter_count(arguments, "threadId") - DOG_MAIN_THREAD,
                          dog_adapter_count(arguments, "startFrame")};
    size_t most = page_size(arguments, "levels", MOST_FRAMES);
    DogCallViews calls;
    if (!dog_adapter_check(adapter, dog_debug_calls(adapter->debugger, place, most + 1, &calls)))
        return;
    json_int_t total = (json_int_t)place.depth + (json_int_t)calls.count;
    json_t *frames = json_array();
    for (size_t i = 0; i < calls.count && i < most; i++, place.depth++) {
        json_array_append_new(frames, frame_of(adapter, &calls.items[i], place));
    }
    dog_adapter_answer(adapter, json_pack("{so sI}", "stackFrames", frames, "totalFrames", total));
}

void dog_adapter_scopes(DogAdapter *adapter, const json_t *arguments) {
    DogCallViews calls;
    DogStatus status = dog_debug_calls(adapter->debugger, frame_place(arguments), 1, &calls);
    if (!dog_adapter_check(adapter, status)) return;
    if (calls.count == 0) {
        dog_adapter_refuse(adapter, "there is no such frame");
        return;
    }
    json_t *locals =
        json_pack("{ss ss sI sb}", "name", "Locals", "presentationHint", "locals",
                  "variablesReference", (json_int_t)calls.items->locals, "expensive", false);
    json_t *globals = json_pack("{ss sI sb}", "name", "File", "variablesReference",
                                (json_int_t)calls.items->globals, "expensive", false);
    dog_adapter_answer(adapter, json_pack("{s[oo]}", "scopes", locals, globals));
}

json_t *dog_adapter_watch_key(uint32_t members, const char *name) {
    return json_sprintf("%u %s", members, name);
}

static json_t *value_of(const DogValueView *value, const char *text_key) {
    json_t *described =
        json_pack("{so so sI}", text_key, dog_json_string(value->text), "type",
                  dog_json_string(value->type), "variablesReference", (json_int_t)value->members);
    if (value->length > 0) {
        json_object_set_new(described, "indexedVariables", json_integer((json_int_t)value->length));
    }
    return described;
}

static void note_watch_name(DogAdapter *adapter, uint32_t members, const DogValueView *value) {
    json_t *key = dog_adapter_watch_key(members, value->name);
    json_object_set_new(adapter->watch_names, json_string_value(key),
                        dog_json_string(value->watch_name));
    json_decref(key);
}

// An element's name is its index or key in brackets.
static bool passes_filter(const char *filter, const DogValueView *value) {
    return filter == NULL || (strcmp(filter, "indexed") == 0) == (value->name[0] == '[');
}

void dog_adapter_variables(DogAdapter *adapter, const json_t *arguments) {
    uint32_t members = dog_adapter_count(arguments, "variablesReference");
    DogValueViews values;
    DogStatus status =
        dog_debug_members(adapter->debugger, members, dog_adapter_count(arguments, "start"),
                          page_size(arguments, "count", MOST_VARIABLES), &values);
    if (!dog_adapter_check(adapter, status)) return;
    json_t *variables = json_array();
    for (size_t i = 0; i < values.count; i++) {
        const DogValueView *value = &values.items[i];
        if (!passes_filter(dog_adapter_text(arguments, "filter"), value)) continue;
        json_t *variable = value_of(value, "value");
        json_object_set_new(variable, "name", dog_json_string(value->name));
        json_array_append_new(variables, variable);
        if (value->watch_name != NULL) note_watch_name(adapter, members, value);
    }
    dog_adapter_answer(adapter, json_pack("{so}", "variables", variables));
}

static json_t *joined_results(const DogValueViews *results) {
    DogBuffer text = dog_buffer_new(dog_allocator_default());
    for (size_t i = 0; i < results->count; i++) {
        dog_buffer_format(&text, "%s%s", i == 0 ? "" : ", ", results->items[i].text);
    }
    json_t *body = json_pack("{so si}", "result", dog_json_text(dog_buffer_text(&text)),
                             "variablesReference", 0);
    dog_buffer_free(&text);
    return body;
}

void dog_adapter_evaluate(DogAdapter *adapter, const json_t *arguments) {
    const char *text = dog_adapter_text(arguments, "expression");
    DogValueViews results;
    DogStatus status = dog_debug_evaluate(adapter->debugger, frame_place(arguments),
                                          text == NULL ? "" : text, &results);
    if (!dog_adapter_check(adapter, status)) return;
    dog_adapter_answer(adapter, results.count == 1 ? value_of(results.items, "result")
                                                   : joined_results(&results));
}
