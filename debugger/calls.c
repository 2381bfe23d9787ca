// debugger/calls.c: the stacks, calls and variables of the viewed step.
//
// The present is read from the frames. The past is read from the recording, and from the frames
// only where that shows that nothing has changed.
#include "debugger/debugger.h"

#include "bytecode/occupancy.h"
#include "vm/set.h"

// ---- Stacks ----

static void note_suspended(void *context, DogCoroutine *coroutine) {
    DogDebugger *debugger = context;
    if (coroutine->state == DOG_COROUTINE_RUNNING) return;
    DOG_PUSH(&debugger->view_arena, &debugger->suspended, coroutine);
}

// Collecting first leaves out those that the script has dropped.
static void list_suspended(DogDebugger *debugger) {
    DogVm *vm = debugger->vm;
    if (debugger->has_listed_suspended || dog_debug_is_in_past(debugger)) return;
    if (vm->halt == DOG_OK) dog_heap_collect(vm);
    debugger->suspended.count = 0;
    dog_vm_visit_coroutines(vm, note_suspended, debugger);
    DogRoot *root = DOG_NEW(&debugger->view_arena, DogRoot);
    dog_root_push_objects(vm, root, (const DogSlot *)debugger->suspended.items,
                          debugger->suspended.count);
    debugger->has_listed_suspended = true;
}

static void list_for_host(void *debugger) { list_suspended(debugger); }

DogStatus dog_debug_count_stacks(DogDebugger *debugger, uint32_t *count) {
    if (count == NULL) return dog_host_fail_null(debugger->vm, "count");
    DogStatus status = dog_debug_serve(debugger, list_for_host, debugger);
    *count = status == DOG_OK ? debugger->suspended.count + 1 : 0;
    return status;
}

// ---- Calls ----

static DogSeenCall before_stack(const DogRun *run) {
    return (DogSeenCall){.walk = dog_call_walk(run), .run = run};
}

static bool leave_live_call(DogSeenCall *call) {
    while (!dog_call_walk_next(&call->walk)) {
        if (call->run == NULL || call->run->resumer == NULL) return false;
        *call = before_stack(call->run->resumer);
    }
    return true;
}

static const DogFrameNotes *notes_of(const DogSeenCall *call) {
    static const DogFrameNotes none;
    const DogFrameNotes *notes = dog_frame_notes(call->walk.frame);
    return notes == NULL ? &none : notes;
}

// A caller whose step the recording has lost has not run since, so its frame is still at that step.
static bool find_step(const DogDebugger *debugger, uint64_t number, DogSeenCall *call) {
    const DogRecordedStep *step = dog_recording_step(debugger->recording, number);
    if (step != NULL) {
        DogSite site = {step->routine, step->instruction, false};
        *call = (DogSeenCall){
            .walk = {.instruction = site.instruction, .call = dog_site_call(&site)}, .step = step};
        return true;
    }
    for (*call = before_stack(debugger->vm->run); number != 0 && leave_live_call(call);) {
        if (notes_of(call)->number == number) return true;
    }
    return false;
}

bool dog_debug_leave_call(const DogDebugger *debugger, DogSeenCall *call) {
    if (call->step == NULL) return leave_live_call(call);
    return dog_source_call_leave(&call->walk.call) || find_step(debugger, call->step->caller, call);
}

static bool find_innermost(DogDebugger *debugger, uint32_t stack, DogSeenCall *call) {
    if (dog_debug_is_in_past(debugger))
        return stack == 0 && find_step(debugger, debugger->viewed, call);
    if (stack > 0) list_suspended(debugger);
    if (stack > debugger->suspended.count) return false;
    *call =
        before_stack(stack == 0 ? debugger->vm->run : &debugger->suspended.items[stack - 1]->run);
    if (stack > 0) call->run = NULL;
    return leave_live_call(call);
}

bool dog_debug_find_call(DogDebugger *debugger, DogCallPlace place, DogSeenCall *call) {
    bool is_found = find_innermost(debugger, place.stack, call);
    for (uint32_t depth = 0; is_found && depth < place.depth; depth++) {
        is_found = dog_debug_leave_call(debugger, call);
    }
    return is_found;
}

DogStatus dog_debug_fail_call(const DogDebugger *debugger, DogCallPlace place) {
    return dog_host_fail(debugger->vm, DOG_NOT_FOUND, "stack %u has no call at depth %u",
                         place.stack, place.depth);
}

// ---- Variables ----

typedef struct Gathering {
    DogDebugger *debugger;
    const char *text;
    DogSeenValues *values;
    DogMap positions; // by name, plus one
} Gathering;

static void add_value(Gathering *gathering, DogSeenValue value) {
    DogArena *arena = &gathering->debugger->view_arena;
    DogMapValue *position =
        dog_map_enter_text(arena, &gathering->positions, dog_text_of(value.name));
    if (position->number != 0) {
        gathering->values->items[position->number - 1] = value;
        return;
    }
    DOG_PUSH(arena, gathering->values, value);
    position->number = gathering->values->count;
}

static Gathering begin_gathering(DogDebugger *debugger, const char *text, DogSeenValues *values) {
    Gathering gathering = {debugger, text, values, {}};
    for (uint32_t i = 0; i < values->count; i++) {
        DogText name = dog_text_of(values->items[i].name);
        dog_map_enter_text(&debugger->view_arena, &gathering.positions, name)->number = i + 1;
    }
    return gathering;
}

static bool is_wanted(const Gathering *gathering, const char *name) {
    return gathering->text == NULL || strcmp(name, "self") == 0 ||
           dog_debug_text_names(gathering->text, name);
}

// `value` has the slots of the present, and `glimpse` is what the recording recalls.
static DogSeenValue as_it_was(DogSeenValue value, const DogGlimpse *glimpse) {
    if (glimpse == NULL) {
        value.is_newer = value.slots != NULL && value.type->value.has_references &&
                         value.type != &dog_type_string;
    } else if (glimpse->type != NULL && glimpse->length == 0) {
        value.slots = glimpse->slots;
    } else {
        value.slots = NULL;
        value.glimpse = glimpse->type == NULL ? NULL : glimpse;
    }
    return value;
}

DogSeenValue dog_debug_recall_field(const DogDebugger *debugger, const DogObject *object,
                                    const DogField *field, DogSeenValue value) {
    if (!dog_debug_is_in_past(debugger)) return value;
    value = as_it_was(
        value, dog_recording_recall_field(debugger->recording, debugger->viewed, object, field));
    value.is_older = value.glimpse != NULL && value.type != &dog_type_string;
    return value;
}

// Returns NULL unless that call is still running, with the variable alive.
static const DogSlot *present_slots(const DogDebugger *debugger, uint64_t number,
                                    const DogVariable *variable) {
    for (DogSeenCall call = before_stack(debugger->vm->run); leave_live_call(&call);) {
        if (notes_of(&call)->call != number) continue;
        for (DogVariableWalk at = {}; dog_variable_walk_next(&at, &call.walk);) {
            if (at.variable == variable) return at.slots;
        }
    }
    return NULL;
}

static bool is_assigned_later(const DogDebugger *debugger, uint64_t call,
                              const DogVariable *variable) {
    for (uint64_t at = dog_recording_first_unseen(debugger->recording, debugger->viewed);; at++) {
        const DogRecordedChange *change = dog_recording_change(debugger->recording, at);
        if (change == NULL) return false;
        if (change->kind == DOG_CHANGE_VARIABLE && change->call == call &&
            change->variable == variable) {
            return true;
        }
    }
}

// The recording has only a variable's own changes, and none made through another reference or by a
// closure. So an object that the variable still holds is a better guide.
static DogSeenValue recall_variable(const DogDebugger *debugger, const DogRecordedStep *step,
                                    const DogVariable *variable) {
    const DogType *type = dog_program_type(step->routine->program, variable->type);
    bool is_cell = type->kind == DOG_TYPE_CELL;
    DogSeenValue value = {variable->name, .type = is_cell ? type->element : type};
    const DogGlimpse *glimpse =
        dog_recording_recall_variable(debugger->recording, debugger->viewed, step->call, variable);
    if (glimpse == NULL || (!is_cell && type->value.has_references &&
                            !is_assigned_later(debugger, step->call, variable))) {
        value.slots = present_slots(debugger, step->call, variable);
    }
    if (value.slots != NULL) {
        DogDatum datum = dog_datum_of(value.type, value.slots);
        if (dog_debug_is_object(datum) || !dog_datum_has_members(datum)) glimpse = NULL;
    }
    value = as_it_was(value, glimpse);
    value.is_older =
        glimpse != NULL && (is_cell || (value.glimpse != NULL && type != &dog_type_string));
    return value;
}

static void add_recorded_locals(Gathering *gathering, const DogSeenCall *call) {
    const DogDebugger *debugger = gathering->debugger;
    const DogRecordedStep *step = call->step;
    const DogFunction *function = step->routine->function;
    for (uint32_t i = 0; i < function->variable_count; i++) {
        const DogVariable *variable = &function->variables[i];
        if (variable->name[0] == '\0' || variable->inlined != call->walk.call.inlined ||
            !dog_variable_is_live(variable, step->instruction) ||
            !is_wanted(gathering, variable->name)) {
            continue;
        }
        add_value(gathering, recall_variable(debugger, step, variable));
    }
}

void dog_debug_add_locals(DogDebugger *debugger, const DogSeenCall *call, const char *text,
                          DogSeenValues *values) {
    Gathering gathering = begin_gathering(debugger, text, values);
    if (call->step != NULL) {
        add_recorded_locals(&gathering, call);
        return;
    }
    for (DogVariableWalk at = {}; dog_variable_walk_next(&at, &call->walk);) {
        if (!is_wanted(&gathering, at.variable->name)) continue;
        DogSeenValue value = {at.variable->name, .type = at.type, .slots = at.slots};
        add_value(&gathering, dog_debug_is_in_past(debugger) ? as_it_was(value, NULL) : value);
    }
}

void dog_debug_add_globals(DogDebugger *debugger, const DogSeenCall *call, const char *text,
                           DogSeenValues *values) {
    Gathering gathering = begin_gathering(debugger, text, values);
    const DogProgram *program = call->walk.call.routine->program;
    const DogSet *set = program->variables[call->walk.call.file - program->module->files];
    const DogType *type = dog_object_type(&set->object);
    for (uint32_t i = 0; i < type->field_count; i++) {
        const DogField *field = &type->fields[i];
        if (!is_wanted(&gathering, field->name)) continue;
        DogSeenValue value = {field->name, .type = field->type,
                              .watch_name = dog_arena_format(&debugger->view_arena, "%s.%s",
                                                             type->name, field->name)};
        if (dog_set_is_initialised(set, &dog_vm_type(type)->properties[i])) {
            value.slots = set->fields + field->offset;
        }
        add_value(&gathering, dog_debug_recall_field(debugger, &set->object, field, value));
    }
}
