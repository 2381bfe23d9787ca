// cli/dap/breakpoints.c: the requests that set breakpoints. Each replaces all of one set.
#include "bytecode/module.h"
#include "cli/dap/adapter.h"
#include "cli/path.h"

// The breakpoints of one request.
typedef struct Batch {
    DogAdapter *adapter;
    json_t *ids, *answers;
} Batch;

static Batch begin_batch(DogAdapter *adapter, const char *set) {
    size_t index = 0;
    json_t *id = NULL;
    json_array_foreach(json_object_get(adapter->breakpoints, set), index, id) {
        dog_debug_remove_breakpoint(adapter->debugger, (uint32_t)json_integer_value(id));
    }
    Batch batch = {adapter, json_array(), json_array()};
    json_object_set_new_nocheck(adapter->breakpoints, set, batch.ids);
    return batch;
}

static void reject(const Batch *batch, const char *message) {
    json_array_append_new(batch->answers, json_pack("{sb so}", "verified", false, "message",
                                                    dog_json_string(message)));
}

static void add(const Batch *batch, DogBreakpoint breakpoint, const json_t *wanted) {
    DogAdapter *adapter = batch->adapter;
    const char *condition = dog_adapter_text(wanted, "condition");
    if (condition != NULL && *condition != '\0') breakpoint.condition = condition;
    if (dog_debug_add_breakpoint(adapter->debugger, &breakpoint) != DOG_OK) {
        reject(batch, dog_message(adapter->debuggee.script.vm));
        return;
    }
    json_t *answer = json_pack("{sb sI}", "verified", true, "id", (json_int_t)breakpoint.id);
    if (breakpoint.kind == DOG_BREAK_AT_LINE) {
        json_object_set_new(answer, "line",
                            json_integer((json_int_t)breakpoint.line - 1 + adapter->first_line));
    }
    json_array_append_new(batch->answers, answer);
    json_array_append_new(batch->ids, json_integer(breakpoint.id));
}

static void finish_batch(const Batch *batch) {
    dog_adapter_answer(batch->adapter, json_pack("{so}", "breakpoints", batch->answers));
}

// The editor may reach a file by another way than the compiler did. Returns NULL if the program has
// no such file.
static const char *compiled_path(const DogModule *module, const char *path) {
    for (uint32_t i = 0; i < module->file_count; i++) {
        const char *compiled = module->files[i].local_path;
        if (dog_path_is_same_file(compiled, path)) return compiled;
    }
    return NULL;
}

void dog_adapter_set_line_breakpoints(DogAdapter *adapter, const json_t *arguments) {
    const char *path = dog_adapter_text(json_object_get(arguments, "source"), "path");
    if (path == NULL) {
        dog_adapter_refuse(adapter, "the source has no path");
        return;
    }
    const char *name = compiled_path(adapter->debuggee.script.module, path);
    Batch batch = begin_batch(adapter, name == NULL ? "" : name);
    size_t index = 0;
    json_t *wanted = NULL;
    json_array_foreach(json_object_get(arguments, "breakpoints"), index, wanted) {
        uint32_t line = dog_adapter_count(wanted, "line") + 1 - (uint32_t)adapter->first_line;
        if (name == NULL) {
            reject(&batch, "this file is not part of the program");
        } else {
            add(&batch, (DogBreakpoint){DOG_BREAK_AT_LINE, name, .line = line}, wanted);
        }
    }
    finish_batch(&batch);
}

// A set that is not a file's has a name that ends in a slash.
static void set_named(DogAdapter *adapter, const json_t *arguments, DogBreakpointKind kind) {
    bool is_function = kind == DOG_BREAK_IN_FUNCTION;
    Batch batch = begin_batch(adapter, is_function ? "functions/" : "data/");
    size_t index = 0;
    json_t *wanted = NULL;
    json_array_foreach(json_object_get(arguments, "breakpoints"), index, wanted) {
        const char *name = dog_adapter_text(wanted, is_function ? "name" : "dataId");
        add(&batch, (DogBreakpoint){kind, .name = name == NULL ? "" : name}, wanted);
    }
    finish_batch(&batch);
}

void dog_adapter_set_function_breakpoints(DogAdapter *adapter, const json_t *arguments) {
    set_named(adapter, arguments, DOG_BREAK_IN_FUNCTION);
}

void dog_adapter_set_data_breakpoints(DogAdapter *adapter, const json_t *arguments) {
    set_named(adapter, arguments, DOG_BREAK_ON_CHANGE);
}

static const struct {
    const char *name, *label;
    DogBreakpointKind kind;
} filters[] = {
    {"uncaught", "Uncaught errors and limits", DOG_BREAK_ON_FAILURE},
    {"thrown", "All errors", DOG_BREAK_ON_THROW},
};

json_t *dog_adapter_exception_filters(void) {
    json_t *list = json_array();
    for (size_t i = 0; i < DOG_COUNT(filters); i++) {
        json_array_append_new(list, json_pack("{ss ss sb}", "filter", filters[i].name, "label",
                                              filters[i].label, "default",
                                              filters[i].kind == DOG_BREAK_ON_FAILURE));
    }
    return list;
}

static void add_filter(const Batch *batch, const char *name) {
    for (size_t i = 0; name != NULL && i < DOG_COUNT(filters); i++) {
        if (strcmp(filters[i].name, name) != 0) continue;
        add(batch, (DogBreakpoint){.kind = filters[i].kind}, NULL);
        return;
    }
    reject(batch, "there is no such filter");
}

void dog_adapter_set_exception_breakpoints(DogAdapter *adapter, const json_t *arguments) {
    Batch batch = begin_batch(adapter, "errors/");
    size_t index = 0;
    json_t *name = NULL;
    json_array_foreach(json_object_get(arguments, "filters"), index, name) {
        add_filter(&batch, json_string_value(name));
    }
    finish_batch(&batch);
}

// A name on its own is taken as the debugger's own spelling, and is looked up when it is set.
void dog_adapter_data_breakpoint_info(DogAdapter *adapter, const json_t *arguments) {
    const char *name = dog_adapter_text(arguments, "name");
    uint32_t members = dog_adapter_count(arguments, "variablesReference");
    if (name != NULL && members != 0) {
        json_t *key = dog_adapter_watch_key(members, name);
        name = dog_adapter_text(adapter->watch_names, json_string_value(key));
        json_decref(key);
    }
    dog_adapter_answer(
        adapter,
        name == NULL
            ? json_pack("{sn ss}", "dataId", "description",
                        "only a property, an object's field or a file's variable can be watched")
            : json_pack("{ss ss s[s] sb}", "dataId", name, "description", name, "accessTypes",
                        "write", "canPersist", true));
}
