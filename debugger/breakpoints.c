// debugger/breakpoints.c: what a breakpoint's name stands for, and whether a step meets it.
#include "debugger/debugger.h"
#include "vm/string.h"

// ---- Looking names up ----

// Whether `text` ends in `end`, with nothing or the separator before that.
static bool ends_in(const char *text, char separator, const char *end) {
    size_t length = strlen(text);
    size_t tail = strlen(end);
    return tail <= length && strcmp(text + length - tail, end) == 0 &&
           (tail == length || text[length - tail - 1] == separator);
}

// Whether `wanted` is `owner`, a dot and `name`.
static bool is_dotted(const char *wanted, const char *owner, const char *name) {
    size_t length = strlen(owner);
    return strncmp(wanted, owner, length) == 0 && wanted[length] == '.' &&
           strcmp(wanted + length + 1, name) == 0;
}

// The entry file is last, and is tried first.
static bool find_file(const DogProgram *program, DogTrap *trap) {
    const DogModule *module = program->module;
    for (uint32_t i = module->file_count; i-- > 0;) {
        const DogFile *file = &module->files[i];
        if (file->is_linked || !ends_in(file->local_path, '/', trap->breakpoint.name)) continue;
        trap->file = file;
        return true;
    }
    return false;
}

// Returns DOG_NONE if no line from there on has code.
static uint32_t first_line_with_code(const DogModule *module, const DogFile *file, uint32_t from) {
    uint32_t best = DOG_NONE;
    for (uint32_t f = 0; f < module->function_count; f++) {
        const DogFunction *function = &module->functions[f];
        for (uint32_t i = 0; i < function->instruction_count; i++) {
            const DogInstruction *at = &function->instructions[i];
            const DogFunction *source =
                at->inlined == DOG_NONE
                    ? function
                    : &module->functions[function->inlined[at->inlined].function];
            if (&module->files[source->file] == file && at->line >= from && at->line < best) {
                best = at->line;
            }
        }
    }
    return best;
}

static bool find_function(const DogProgram *program, DogTrap *trap) {
    const DogModule *module = program->module;
    const char *wanted = trap->breakpoint.name;
    for (uint32_t i = module->function_count; i-- > 0;) {
        const DogFunction *function = &module->functions[i];
        if (dog_function_is_linked(function)) continue;
        if (strcmp(function->name, wanted) == 0 ||
            is_dotted(wanted, module->files[function->file].name, function->name)) {
            trap->function = function;
            return true;
        }
    }
    return false;
}

static bool names_field(const char *wanted, const DogType *type, const DogField *field) {
    if (type->kind == DOG_TYPE_VARIABLES && strcmp(wanted, field->name) == 0) return true;
    return is_dotted(wanted, type->name, field->name);
}

static bool find_field(const DogProgram *program, DogTrap *trap) {
    for (uint32_t t = program->module->type_count; t-- > 0;) {
        const DogType *type = dog_program_type(program, program->module->types[t]);
        if (type->kind < DOG_TYPE_CLASS || type->kind > DOG_TYPE_VARIABLES) continue;
        for (uint32_t i = 0; i < type->field_count; i++) {
            if (!names_field(trap->breakpoint.name, type, &type->fields[i])) continue;
            trap->field = &type->fields[i];
            return true;
        }
    }
    return false;
}

static bool find_error_kind(const DogProgram *program, DogTrap *trap) {
    const char *wanted = trap->breakpoint.name;
    for (size_t i = 0; i < DOG_ERROR_KIND_COUNT; i++) {
        if (strcmp(dog_type_error_kinds[i].name, wanted) == 0) return true;
    }
    for (uint32_t i = 0; i < program->module->type_count; i++) {
        const DogType *type = program->module->types[i];
        if (type->kind == DOG_TYPE_ERROR_KIND && strcmp(type->name, wanted) == 0) return true;
    }
    return false;
}

static DogStatus settle_line(DogVm *vm, const DogProgram *program, DogTrap *trap) {
    uint32_t line = first_line_with_code(program->module, trap->file, trap->breakpoint.line);
    if (line == DOG_NONE) {
        return dog_host_fail(vm, DOG_NOT_FOUND, "%s has no code from line %u on",
                             trap->file->local_path, trap->breakpoint.line);
    }
    trap->breakpoint.line = line;
    return DOG_OK;
}

static DogStatus look_up(DogVm *vm, DogTrap *trap) {
    static const struct {
        bool (*find)(const DogProgram *program, DogTrap *trap);
        const char *noun;
    } kinds[] = {
        [DOG_BREAK_AT_LINE] = {find_file, "file"},
        [DOG_BREAK_IN_FUNCTION] = {find_function, "function"},
        [DOG_BREAK_ON_CHANGE] = {find_field, "property, field or file's variable"},
        [DOG_BREAK_ON_THROW] = {find_error_kind, "kind of error"},
    };
    DogBreakpointKind kind = trap->breakpoint.kind;
    const char *name = trap->breakpoint.name;
    if (kind == DOG_BREAK_ON_FAILURE || (kind == DOG_BREAK_ON_THROW && name == NULL)) return DOG_OK;
    if ((size_t)kind >= DOG_COUNT(kinds)) {
        return dog_host_fail(vm, DOG_MISUSE, "there is no such kind of breakpoint");
    }
    if (name == NULL) return dog_host_fail_null(vm, "breakpoint.name");
    for (const DogProgram *program = vm->programs; program != NULL; program = program->older) {
        if (!kinds[kind].find(program, trap)) continue;
        return kind == DOG_BREAK_AT_LINE ? settle_line(vm, program, trap) : DOG_OK;
    }
    return dog_host_fail(vm, DOG_NOT_FOUND, "there is no %s '%s'", kinds[kind].noun, name);
}

// ---- Adding and removing ----

typedef struct Addition {
    DogDebugger *debugger;
    DogTrap trap;
} Addition;

static const char *copy(DogArena *arena, const char *text) {
    return text == NULL ? NULL : dog_arena_string(arena, dog_text_of(text));
}

static void add_trap(void *context) {
    Addition *addition = context;
    DogArena *arena = &addition->debugger->arena;
    DogBreakpoint *breakpoint = &addition->trap.breakpoint;
    breakpoint->name = copy(arena, breakpoint->name);
    breakpoint->condition = copy(arena, breakpoint->condition);
    DOG_PUSH(arena, &addition->debugger->traps, addition->trap);
}

DogStatus dog_debug_add_breakpoint(DogDebugger *debugger, DogBreakpoint *breakpoint) {
    if (breakpoint == NULL) return dog_host_fail_null(debugger->vm, "breakpoint");
    Addition addition = {debugger, {.breakpoint = *breakpoint}};
    DogStatus status = look_up(debugger->vm, &addition.trap);
    if (status != DOG_OK) return status;
    addition.trap.breakpoint.id = ++debugger->last_id;
    if (!dog_arena_protect(&debugger->arena, add_trap, &addition)) {
        return dog_host_fail_memory(debugger->vm);
    }
    *breakpoint = addition.trap.breakpoint;
    return DOG_OK;
}

DogStatus dog_debug_remove_breakpoint(DogDebugger *debugger, uint32_t id) {
    DogTrap *traps = debugger->traps.items;
    for (uint32_t i = 0; i < debugger->traps.count; i++) {
        if (traps[i].breakpoint.id != id) continue;
        memmove(&traps[i], &traps[i + 1], (--debugger->traps.count - i) * sizeof *traps);
        return DOG_OK;
    }
    return dog_host_fail(debugger->vm, DOG_NOT_FOUND, "there is no breakpoint %u", id);
}

// ---- Meeting one ----

// A condition that fails counts as true, and its failure is left as the scratch text.
static bool holds(DogDebugger *debugger, const char *condition) {
    DogSeenValues results = {};
    DogStatus status = dog_debug_compute(debugger, (DogCallPlace){0, 0}, condition, &results);
    bool is_bool = status == DOG_OK && results.count == 1 &&
                   results.items[0].type == &dog_type_bool && results.items[0].slots != NULL;
    bool is_true = !is_bool || results.items[0].slots->bits != 0;
    dog_debug_forget(debugger);
    if (!is_bool) {
        dog_buffer_format(&debugger->text, "the condition failed: %s",
                          status == DOG_OK ? "it is not a bool"
                                           : dog_failure(debugger->vm).message);
    }
    return is_true;
}

// Starts the pause's text, for the caller to add to, unless the condition is false.
static bool springs(DogDebugger *debugger, const DogTrap *trap, DogPause *pause) {
    const char *condition = trap->breakpoint.condition;
    debugger->text.length = 0;
    if (condition != NULL && !holds(debugger, condition)) return false;
    *pause = (DogPause){DOG_PAUSED_AT_BREAKPOINT, trap->breakpoint, "", 0};
    return true;
}

static void begin_remark(DogBuffer *text) {
    if (text->length > 0) dog_buffer_add_string(text, "; ");
}

typedef struct Finishing {
    DogDebugger *debugger;
    DogPause *pause;
} Finishing;

static void take_text(void *context) {
    Finishing *finishing = context;
    finishing->pause->text = dog_debug_take_text(finishing->debugger);
}

// Without memory, the pause merely lacks its text.
static bool finish_pause(DogDebugger *debugger, DogPause *pause) {
    dog_arena_protect(&debugger->view_arena, take_text, &(Finishing){debugger, pause});
    return true;
}

// Texts may have been cut short, so equal ones prove nothing unless they are whole.
static bool is_real_change(const DogRecordedChange *change) {
    if (change->old.type == NULL) return change->kind == DOG_CHANGE_ELEMENT;
    bool is_whole = change->now.length == 0 || (change->now.type == &dog_type_string &&
                                                change->now.text[change->now.length - 1] == '"');
    return !is_whole || !dog_glimpse_equal(&change->old, &change->now);
}

// A move forward ends just after the store, and a move back ends at it.
static const DogRecordedChange *find_change(const DogDebugger *debugger, const DogField *field) {
    uint64_t step = debugger->viewed + debugger->move.is_backward;
    for (uint64_t at = dog_recording_first_unseen(debugger->recording, step - 1);; at++) {
        const DogRecordedChange *change = dog_recording_change(debugger->recording, at);
        if (change == NULL || change->seen_by != step) return NULL;
        if (change->field == field && is_real_change(change)) return change;
    }
}

static void write_glimpse(DogBuffer *text, const DogGlimpse *glimpse) {
    if (glimpse->type == NULL) dog_buffer_add_string(text, "nothing");
    dog_glimpse_write(text, glimpse);
}

static void describe_change(DogBuffer *text, const DogRecordedChange *change) {
    DogSourceCall call = dog_site_call(&(DogSite){change->routine, change->instruction, false});
    begin_remark(text);
    dog_change_write_target(text, change);
    dog_buffer_add_string(text, " changes from ");
    write_glimpse(text, &change->old);
    dog_buffer_add_string(text, " to ");
    write_glimpse(text, &change->now);
    dog_buffer_format(text, " at %s:%u", call.file->local_path, call.line);
}

static bool is_at(const DogTrap *trap, const DogMoment *moment) {
    const DogFunction *function = moment->routine->function;
    if (trap->breakpoint.kind == DOG_BREAK_IN_FUNCTION) {
        return function == trap->function && moment->instruction == 0 &&
               moment->previous == DOG_NONE;
    }
    return trap->breakpoint.kind == DOG_BREAK_AT_LINE &&
           function->instructions[moment->instruction].line == trap->breakpoint.line &&
           dog_moment_starts_line(moment) &&
           dog_site_call(&(DogSite){moment->routine, moment->instruction, false}).file ==
               trap->file;
}

bool dog_debug_traps_step(DogDebugger *debugger, const DogMoment *moment, DogPause *pause) {
    for (uint32_t i = 0; i < debugger->traps.count; i++) {
        const DogTrap *trap = &debugger->traps.items[i];
        const DogRecordedChange *change = trap->breakpoint.kind == DOG_BREAK_ON_CHANGE
                                              ? find_change(debugger, trap->field)
                                              : NULL;
        if ((change == NULL && !is_at(trap, moment)) || !springs(debugger, trap, pause)) continue;
        if (change != NULL) describe_change(&debugger->text, change);
        return finish_pause(debugger, pause);
    }
    return false;
}

// A host's own call, such as dog_get, may fail with no script running.
static bool is_in_script(const DogDebugger *debugger) {
    if (debugger->vm->run == NULL) return false;
    DogCallWalk walk = dog_call_walk(debugger->vm->run);
    return dog_call_walk_next(&walk);
}

static bool takes_error(const DogBreakpoint *breakpoint, const DogError *error, bool is_caught) {
    if (breakpoint->kind == DOG_BREAK_ON_FAILURE) return !is_caught;
    return breakpoint->kind == DOG_BREAK_ON_THROW &&
           (breakpoint->name == NULL || strcmp(breakpoint->name, error->kind->name) == 0);
}

bool dog_debug_traps_throw(DogDebugger *debugger, const DogError *error, bool is_caught,
                           DogPause *pause) {
    for (uint32_t i = 0; i < debugger->traps.count && is_in_script(debugger); i++) {
        const DogTrap *trap = &debugger->traps.items[i];
        if (!takes_error(&trap->breakpoint, error, is_caught) || !springs(debugger, trap, pause))
            continue;
        begin_remark(&debugger->text);
        dog_buffer_format(&debugger->text, "%s: ", error->kind->name);
        dog_buffer_add(&debugger->text, dog_string_text(error->message));
        return finish_pause(debugger, pause);
    }
    return false;
}

// No condition can run once the VM has halted.
bool dog_debug_traps_limit(DogDebugger *debugger, DogPause *pause) {
    DogStatus halt = debugger->vm->halt;
    if ((halt != DOG_OUT_OF_STEPS && halt != DOG_OUT_OF_MEMORY) || !is_in_script(debugger))
        return false;
    for (uint32_t i = 0; i < debugger->traps.count; i++) {
        const DogBreakpoint *breakpoint = &debugger->traps.items[i].breakpoint;
        if (breakpoint->kind != DOG_BREAK_ON_FAILURE) continue;
        *pause = (DogPause){DOG_PAUSED_AT_BREAKPOINT, *breakpoint,
                            dog_host_halt_reason(debugger->vm, halt), 0};
        return true;
    }
    return false;
}
