// debugger/evaluate.c: the value of an expression in a paused call.
//
// The expression is compiled as a function of the variables that it names, linked to the call's
// program, and run above the paused frames with a step budget of its own. A loaded program is never
// freed, so each such function is kept for the next time.
#include "debugger/debugger.h"

#include "api/compile_source.h"
#include "api/load.h"
#include "vm/runner.h"

typedef struct Evaluation {
    DogDebugger *debugger;
    DogCallPlace place;
    const char *text;

    bool has_call;
    DogProgram *program;
    const char *file;
    DogSeenValues variables; // `self` is first
    DogProbe probe;
    const char *source;
    const char *key; // all that decides what the function is

    DogRoutine *routine;
    DogSlot *inputs, *outputs;
    DogSeenValues *results;
    DogValueViews *views;
} Evaluation;

static bool is_name_byte(char byte) {
    return byte == '_' || (byte & 0x80) != 0 || (byte >= '0' && byte <= '9') ||
           ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

bool dog_debug_text_names(const char *text, const char *name) {
    size_t length = strlen(name);
    for (const char *at = strstr(text, name); at != NULL && length > 0; at = strstr(at + 1, name)) {
        if (is_name_byte(at[length]) || (at > text && is_name_byte(at[-1]))) continue;
        bool is_member = at > text + 1 && at[-1] == '.' && at[-2] != '.';
        if (!is_member) return true;
    }
    return false;
}

// ---- The variables ----

static bool is_usable(const DogSeenValue *variable) {
    return variable->slots != NULL && !variable->is_newer && !variable->is_older &&
           dog_type_is_data(variable->type);
}

// An expression that does not name `self` can do without it.
static void put_self_first(Evaluation *evaluation) {
    DogSeenValues *variables = &evaluation->variables;
    for (uint32_t i = 0; i < variables->count; i++) {
        DogSeenValue self = variables->items[i];
        if (strcmp(self.name, "self") != 0) continue;
        if (is_usable(&self) || dog_debug_text_names(evaluation->text, "self")) {
            variables->items[i] = variables->items[0];
            variables->items[0] = self;
        } else {
            variables->items[i] = variables->items[--variables->count];
        }
        return;
    }
}

static void describe_probe(Evaluation *evaluation) {
    DogDebugger *debugger = evaluation->debugger;
    DogArena *arena = &debugger->view_arena;
    const DogSeenValues *variables = &evaluation->variables;
    const char **names = DOG_NEW_ARRAY(arena, const char *, variables->count);
    const DogType **types = DOG_NEW_ARRAY(arena, const DogType *, variables->count);
    dog_buffer_format(&debugger->text, "%p %s", (void *)evaluation->program, evaluation->file);
    for (uint32_t i = 0; i < variables->count; i++) {
        names[i] = variables->items[i].name;
        types[i] = variables->items[i].type;
        dog_buffer_format(&debugger->text, " %s %u", names[i], types[i]->id);
    }
    dog_buffer_format(&debugger->text, "\n%s", evaluation->text);
    evaluation->key = dog_debug_take_text(debugger);
    evaluation->probe = (DogProbe){variables->count, names, types};

    // The line end closes a comment.
    const char *text = evaluation->text;
    bool is_statement = *text != '\0' && strchr(";}", text[strlen(text) - 1]) != NULL;
    evaluation->source = dog_arena_format(arena, "let _ = fn() %s %s\n%s;",
                                          is_statement ? "{" : "=>", text, is_statement ? "}" : "");
}

static DogText first_name(const char *path) { return (DogText){path, strcspn(path, ".")}; }

static bool find_variable(const Evaluation *evaluation, DogText name, DogSeenValue *value) {
    for (uint32_t i = 0; i < evaluation->variables.count; i++) {
        *value = evaluation->variables.items[i];
        if (dog_text_equal(dog_text_of(value->name), name)) return true;
    }
    return false;
}

// A variable, or a path such as `hero.pet.name`, needs no code to run. So it can be shown after a
// limit, and in the past.
static void answer_by_path(Evaluation *evaluation) {
    DogDebugger *debugger = evaluation->debugger;
    DogText name = first_name(evaluation->text);
    DogSeenValue value;
    bool is_found = find_variable(evaluation, name, &value) ||
                    (find_variable(evaluation, dog_text_of("self"), &value) &&
                     dog_debug_enter_field(debugger, &value, name));
    while (is_found && name.bytes[name.length] == '.') {
        name = first_name(name.bytes + name.length + 1);
        is_found = dog_debug_enter_field(debugger, &value, name);
    }
    if (is_found) DOG_PUSH(&debugger->view_arena, evaluation->results, value);
}

// In the past, the file's variables are passed too, as they were.
static void gather(void *context) {
    Evaluation *evaluation = context;
    DogDebugger *debugger = evaluation->debugger;
    DogSeenCall call;
    evaluation->has_call = dog_debug_find_call(debugger, evaluation->place, &call);
    if (!evaluation->has_call) return;
    evaluation->program = call.walk.call.routine->program;
    evaluation->file = call.walk.call.file->name;
    DogSeenValues *variables = &evaluation->variables;
    if (dog_debug_is_in_past(debugger) || debugger->vm->halt != DOG_OK) {
        dog_debug_add_globals(debugger, &call, evaluation->text, variables);
    }
    dog_debug_add_locals(debugger, &call, evaluation->text, variables);
    answer_by_path(evaluation);
    put_self_first(evaluation);
    describe_probe(evaluation);
}

static DogStatus check_variables(const Evaluation *evaluation) {
    for (uint32_t i = 0; i < evaluation->variables.count; i++) {
        const DogSeenValue *variable = &evaluation->variables.items[i];
        if (is_usable(variable)) continue;
        return dog_host_fail(evaluation->debugger->vm, DOG_NOT_FOUND,
                             dog_debug_is_in_past(evaluation->debugger)
                                 ? "the recording has too little of '%s' to compute with"
                                 : "'%s' has no value here",
                             variable->name);
    }
    return DOG_OK;
}

// ---- The function ----

static void keep_first_error(void *context, const DogProblem *problem) {
    DogBuffer *text = context;
    if (text->length == 0 && strcmp(problem->severity, "error") == 0) {
        dog_buffer_add_string(text, problem->message);
    }
}

// The full report would quote the source that was put around the expression.
static DogStatus compile(const Evaluation *evaluation, DogModule **module) {
    DogVm *vm = evaluation->debugger->vm;
    DogBuffer error = dog_host_buffer(vm);
    DogCompileOptions options = {
        .links = (DogProgram *[]){evaluation->program, NULL},
        .inside = evaluation->file,
        .report = keep_first_error,
        .context = &error,
        .unoptimised = true,
    };
    DogStatus status = dog_compile_probe(vm, dog_text_of(evaluation->source), &options,
                                         &evaluation->probe, module);
    if (status == DOG_COMPILE_ERROR) return dog_host_fail_with(vm, status, &error);
    dog_buffer_free(&error);
    return status;
}

static void remember_routine(void *context) {
    const Evaluation *evaluation = context;
    DogDebugger *debugger = evaluation->debugger;
    dog_map_enter_text(&debugger->arena, &debugger->probes, dog_text_of(evaluation->key))->pointer =
        evaluation->routine;
}

static DogStatus find_routine(Evaluation *evaluation) {
    DogDebugger *debugger = evaluation->debugger;
    const DogMapValue *known = dog_map_find_text(&debugger->probes, dog_text_of(evaluation->key));
    if (known != NULL) {
        evaluation->routine = known->pointer;
        return DOG_OK;
    }
    DogModule *module = NULL;
    DogProgram *program = NULL;
    DogStatus status = compile(evaluation, &module);
    if (status == DOG_OK) {
        status = dog_load_link(debugger->vm, module, (DogProgram *[]){evaluation->program, NULL},
                               &program);
    }
    dog_release_module(module);
    if (status != DOG_OK) return status;
    evaluation->routine = program->routines;
    while (strcmp(evaluation->routine->function->name, DOG_PROBE_NAME) != 0) evaluation->routine++;
    bool is_kept = dog_arena_protect(&debugger->arena, remember_routine, evaluation);
    return is_kept ? DOG_OK : dog_host_fail_memory(debugger->vm);
}

// Whether it may reach something other than its arguments, which would be as it is now.
static bool reaches_program(const DogRoutine *routine) {
    const DogFunction *function = routine->function;
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        const DogInstruction *at = &function->instructions[i];
        if (at->op == DOG_OP_CALL || at->op == DOG_OP_BIND || at->op == DOG_OP_SPAWN) return true;
        if (at->op == DOG_OP_CALL_HOST && routine->program->imports[at->index].builtin == NULL)
            return true;
        for (uint32_t j = 0; j < at->operand_count; j++) {
            if (at->operands[j].place == DOG_PLACE_FILE) return true;
        }
    }
    return false;
}

// ---- Running it ----

static void pack_inputs(void *context) {
    Evaluation *evaluation = context;
    DogArena *arena = &evaluation->debugger->view_arena;
    evaluation->inputs = DOG_NEW_ARRAY(arena, DogSlot, evaluation->routine->input_slots);
    evaluation->outputs = DOG_NEW_ARRAY(arena, DogSlot, evaluation->routine->output_slots);
    DogSlot *input = evaluation->inputs;
    for (uint32_t i = 0; i < evaluation->variables.count; i++) {
        const DogSeenValue *variable = &evaluation->variables.items[i];
        dog_slots_copy(input, variable->slots, variable->type->value.slot_count);
        input += variable->type->value.slot_count;
    }
}

static void take_results(void *context) {
    const Evaluation *evaluation = context;
    DogDebugger *debugger = evaluation->debugger;
    const DogSignature *signature = &evaluation->routine->type->signature;
    const DogSlot *output = evaluation->outputs;
    for (uint32_t i = 0; i < signature->result_count; i++) {
        const DogType *type = signature->results[i];
        DOG_PUSH(&debugger->view_arena, evaluation->results,
                 (DogSeenValue){"", .type = type, .slots = dog_debug_hold(debugger, type, output)});
        output += type->value.slot_count;
    }
}

static DogStatus run(const Evaluation *evaluation) {
    DogVm *vm = evaluation->debugger->vm;
    int64_t fuel = vm->fuel;
    uint64_t steps_left = vm->steps_left;
    uint64_t (*more_steps)(void *) = vm->more_steps;
    vm->fuel = 0;
    vm->steps_left = evaluation->debugger->config.max_steps;
    vm->more_steps = NULL;
    DogStatus status = dog_host_fail_run(
        vm, dog_runner_call(vm, evaluation->routine, evaluation->inputs, evaluation->outputs));
    vm->fuel = fuel;
    vm->steps_left = steps_left;
    vm->more_steps = more_steps;
    return status;
}

static DogStatus compile_and_run(Evaluation *evaluation) {
    DogDebugger *debugger = evaluation->debugger;
    DogStatus status = check_variables(evaluation);
    if (status == DOG_OK) status = find_routine(evaluation);
    if (status != DOG_OK) return status;
    if (dog_debug_is_in_past(debugger) && reaches_program(evaluation->routine)) {
        return dog_host_fail(debugger->vm, DOG_NOT_FOUND,
                             "in the past, an expression cannot use functions or other modules");
    }
    status = dog_debug_protect(debugger, pack_inputs, evaluation);
    if (status == DOG_OK) status = run(evaluation);
    return status == DOG_OK ? dog_debug_protect(debugger, take_results, evaluation) : status;
}

DogStatus dog_debug_compute(DogDebugger *debugger, DogCallPlace place, const char *text,
                            DogSeenValues *results) {
    DogVm *vm = debugger->vm;
    Evaluation evaluation = {
        .debugger = debugger, .place = place, .text = text, .results = results};
    DogStatus status = dog_debug_protect(debugger, gather, &evaluation);
    if (status != DOG_OK) return status;
    if (!evaluation.has_call) return dog_debug_fail_call(debugger, place);
    if (results->count > 0) return DOG_OK;
    if (vm->halt != DOG_OK) {
        return dog_host_fail(vm, DOG_NOT_FOUND,
                             "after a limit, only a variable or a field can be shown");
    }
    status = compile_and_run(&evaluation);
    // A limit or an os.exit ends the expression alone, but the host's stop is for the script too.
    if (vm->halt == DOG_STOPPED) dog_stop(vm);
    vm->halt = DOG_OK;
    return status;
}

static void view_results(void *context) {
    const Evaluation *evaluation = context;
    DogDebugger *debugger = evaluation->debugger;
    const DogSeenValues *results = evaluation->results;
    DogValueView *views = DOG_NEW_ARRAY(&debugger->view_arena, DogValueView, results->count);
    for (uint32_t i = 0; i < results->count; i++)
        views[i] = dog_debug_view(debugger, &results->items[i]);
    *evaluation->views = (DogValueViews){views, results->count};
}

static void trim_text(void *context) {
    Evaluation *evaluation = context;
    static const char spaces[] = " \t\r\n";
    DogText text = dog_text_of(evaluation->text + strspn(evaluation->text, spaces));
    while (text.length > 0 && strchr(spaces, text.bytes[text.length - 1]) != NULL) text.length--;
    evaluation->text = dog_arena_string(&evaluation->debugger->view_arena, text);
}

DogStatus dog_debug_evaluate(DogDebugger *debugger, DogCallPlace place, const char *text,
                             DogValueViews *results) {
    if (results == NULL) return dog_host_fail_null(debugger->vm, "results");
    *results = (DogValueViews){};
    if (text == NULL) return dog_host_fail_null(debugger->vm, "text");
    DogSeenValues values = {};
    Evaluation evaluation = {debugger, .text = text, .results = &values, .views = results};
    DogStatus status = dog_debug_serve(debugger, trim_text, &evaluation);
    if (status == DOG_OK) status = dog_debug_compute(debugger, place, evaluation.text, &values);
    return status == DOG_OK ? dog_debug_protect(debugger, view_results, &evaluation) : status;
}
