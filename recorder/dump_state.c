// recorder/dump_state.c: a dump's stacks, with their variables, and the property sets they reach.
//
// The limits bound a dump's size whatever the script has built. What they leave out is counted.
#include "recorder/dumper.h"

#include "support/hash.h"
#include "vm/event_state.h"
#include "vm/frame_walk.h"
#include "vm/set.h"
#include "vm/vm.h"

enum {
    INNER_CALLS = 100, // of one stack
    OUTER_CALLS = 20,
    MOST_COROUTINES = 10000,
    MOST_SETS = 10000,
    MOST_VARIABLES = 1000,  // of one call or set
    MOST_REACHED = 250000,  // values that are looked into for sets
    MOST_MEMBERS = 1000000, // of all those together
    LONGEST_VALUE = 400,
    LARGEST_STATE = 64 << 20, // in bytes; past it, no more coroutines or sets begin
};

static void reach(DogDumper *dumper, const DogType *type, const DogSlot *slots) {
    if (!type->value.has_references || dumper->queue.count == MOST_REACHED) return;
    DogDatum datum = dog_datum_of(type, slots);
    if (datum.type == NULL) return;
    DogTypeKind kind = datum.type->kind;
    if (!dog_datum_has_members(datum) && kind != DOG_TYPE_FUNCTION && kind != DOG_TYPE_CELL) return;
    if (kind != DOG_TYPE_STRUCT &&
        dog_map_enter_word(&dumper->arena, &dumper->reached, datum.slots->bits)->number++ != 0) {
        return;
    }
    DOG_PUSH(&dumper->arena, &dumper->queue, datum);
}

// Variables.

// An object that the dump speaks of elsewhere goes by its label.
static void write_type(DogDumper *dumper, const DogType *type, const DogSlot *slots) {
    DogDatum datum = slots == NULL ? (DogDatum){} : dog_datum_of(type, slots);
    DogTypeKind kind = datum.type == NULL ? DOG_TYPE_ANY : datum.type->kind;
    if (kind == DOG_TYPE_PROPS || kind == DOG_TYPE_CLASS) {
        dog_dumper_write_record_label(dumper, datum.type, datum.slots->object);
    } else {
        dog_type_write(&dumper->text, type);
    }
    dog_dumper_end_text(dumper);
}

static void write_coroutine_label(DogDumper *dumper, const DogCoroutine *coroutine) {
    dog_dumper_write_label(dumper, dog_coroutine_routine(coroutine)->function->name, coroutine);
}

static void add_value(DogDumper *dumper, DogText name, const DogType *type, const DogSlot *slots) {
    dog_dumper_add_text(dumper, name);
    write_type(dumper, type, slots);
    DogDatum datum = dog_datum_of(type, slots);
    if (datum.type != NULL && datum.type->kind == DOG_TYPE_COROUTINE) {
        write_coroutine_label(dumper, datum.slots->coroutine);
    } else {
        dog_show_value(&dumper->text, type, slots, LONGEST_VALUE);
    }
    dog_dumper_end_text(dumper);
    dog_dumper_add_record(dumper, DOG_RECORD_VARIABLE, 0, DOG_VALUE_KNOWN);
    reach(dumper, type, slots);
}

// A source's variable may be several in the module, so its name stands for it.
static DogText value_key(uint64_t key[3], uint64_t call, const DogVariable *variable) {
    key[0] = call;
    key[1] = variable->inlined;
    key[2] = dog_hash_text(0, dog_text_of(variable->name));
    return (DogText){(const char *)key, 3 * sizeof *key};
}

static void index_last_values(DogDumper *dumper) {
    DogRecordedSpan span = dog_recording_changes(dumper->recording);
    for (uint64_t at = span.first; at < span.end; at++) {
        const DogRecordedChange *change = dog_recording_change(dumper->recording, at);
        if (change->kind > DOG_CHANGE_CONTENTS || change->variable->name[0] == '\0') continue;
        uint64_t key[3];
        dog_map_enter_text(&dumper->arena, &dumper->last_values,
                           value_key(key, change->call, change->variable))
            ->constant = &change->now;
    }
}

static void add_lost_value(DogDumper *dumper, DogFrame *frame, const DogVariable *variable) {
    const DogFrameNotes *notes = dog_frame_notes(frame);
    uint64_t key[3];
    const DogMapValue *last =
        dog_map_find_text(&dumper->last_values, value_key(key, notes ? notes->call : 0, variable));
    const DogType *type = variable->type;
    dog_dumper_add_string(dumper, variable->name);
    write_type(dumper, type->kind == DOG_TYPE_CELL ? type->element : type, NULL);
    if (last != NULL) dog_glimpse_write(&dumper->text, last->constant);
    dog_dumper_end_text(dumper);
    dog_dumper_add_record(dumper, DOG_RECORD_VARIABLE, 0,
                          last != NULL ? DOG_VALUE_RECORDED : DOG_VALUE_OPTIMISED_OUT);
}

// Returns whether it has a name, which no other variable has claimed.
static bool claim_name(DogDumper *dumper, DogMap *names, const DogVariable *variable) {
    return variable->name[0] != '\0' &&
           dog_map_enter_text(dumper->passing, names, dog_text_of(variable->name))->number++ == 0;
}

// Those that have a value come first. Then come the others that the call has had, or may have had.
static void add_variables(DogDumper *dumper, const DogCallWalk *call) {
    dog_arena_reset(dumper->passing);
    DogMap names = {};
    uint64_t count = 0;
    for (DogVariableWalk at = {}; dog_variable_walk_next(&at, call);) {
        if (at.slots == NULL) continue;
        claim_name(dumper, &names, at.variable);
        if (++count > MOST_VARIABLES) continue;
        add_value(dumper, dog_text_of(at.variable->name), at.type, at.slots);
    }
    const DogFunction *function = call->call.routine->function;
    for (uint32_t i = 0; i < function->variable_count; i++) {
        const DogVariable *variable = &function->variables[i];
        if (variable->inlined == call->call.inlined && variable->range_count != 0 &&
            variable->ranges[0].start <= call->instruction &&
            claim_name(dumper, &names, variable) && ++count <= MOST_VARIABLES) {
            add_lost_value(dumper, call->frame, variable);
        }
    }
    const DogFunction *callee = call->call.function;
    for (uint32_t i = 0; i < callee->type->signature.parameter_count; i++) {
        DogVariable parameter = {.name = callee->parameter_names[i],
                                 .type = callee->type->signature.parameters[i],
                                 .inlined = call->call.inlined};
        if (claim_name(dumper, &names, &parameter) && ++count <= MOST_VARIABLES) {
            add_lost_value(dumper, call->frame, &parameter);
        }
    }
    if (count > MOST_VARIABLES) dog_dumper_add_gap(dumper, count - MOST_VARIABLES, "variables");
}

// Stacks.

// Native code has left these calls by the time that its failure is thrown.
static void add_unframed_calls(DogDumper *dumper) {
    const DogNativeState *native = &dumper->vm->native;
    for (uint32_t i = 0; i < native->unframed_count; i++) {
        DogSourceCall call = dog_site_call(&native->unframed[i]);
        do dog_dumper_add_record(dumper, DOG_RECORD_CALL, dog_dumper_place(dumper, &call), 0);
        while (dog_source_call_leave(&call));
    }
}

static void add_calls(DogDumper *dumper, const DogRun *run) {
    if (run == dumper->vm->run) add_unframed_calls(dumper);
    uint64_t count = 0;
    for (DogCallWalk walk = dog_call_walk(run); dog_call_walk_next(&walk);) count++;
    uint64_t skipped = count > INNER_CALLS + OUTER_CALLS ? count - INNER_CALLS - OUTER_CALLS : 0;
    uint64_t index = 0;
    for (DogCallWalk walk = dog_call_walk(run); dog_call_walk_next(&walk); index++) {
        if (index == INNER_CALLS) dog_dumper_add_gap(dumper, skipped, "calls");
        if (index >= INNER_CALLS && index < INNER_CALLS + skipped) continue;
        dog_dumper_add_record(dumper, DOG_RECORD_CALL, dog_dumper_place(dumper, &walk.call), 0);
        add_variables(dumper, &walk);
    }
}

static void add_coroutine(DogDumper *dumper, const DogCoroutine *coroutine, DogStackState state) {
    write_coroutine_label(dumper, coroutine);
    dog_dumper_end_text(dumper);
    dog_dumper_add_record(dumper, DOG_RECORD_STACK, 0, state);
    add_calls(dumper, &coroutine->run);
}

static bool has_room(const DogDumper *dumper) { return dumper->out->length < LARGEST_STATE; }

typedef struct Census {
    DogDumper *dumper;
    uint64_t added, skipped;
} Census;

static void add_waiting_coroutine(void *context, DogCoroutine *coroutine) {
    Census *census = context;
    if (coroutine->state == DOG_COROUTINE_RUNNING) return;
    if (census->added == MOST_COROUTINES || !has_room(census->dumper)) {
        census->skipped++;
        return;
    }
    census->added++;
    add_coroutine(census->dumper, coroutine,
                  coroutine->state == DOG_COROUTINE_NEW ? DOG_STACK_NEW : DOG_STACK_SUSPENDED);
}

static void add_stacks(DogDumper *dumper) {
    for (DogRun *run = dumper->vm->run; run != NULL; run = run->resumer) {
        if (run->resumer != NULL) {
            add_coroutine(dumper, dog_run_coroutine(run), DOG_STACK_RUNNING);
        } else {
            dog_dumper_add_record(dumper, DOG_RECORD_STACK, 0, DOG_STACK_OF_HOST);
            add_calls(dumper, run);
        }
    }
    Census census = {.dumper = dumper};
    dog_vm_visit_coroutines(dumper->vm, add_waiting_coroutine, &census);
    dog_dumper_add_gap(dumper, census.skipped, "coroutines");
}

// Sets.

static void add_set(DogDumper *dumper, DogDatum set) {
    if (!dog_member_next(&(DogMember){}, set)) return;
    if (set.type->kind == DOG_TYPE_VARIABLES) dog_buffer_add_string(&dumper->text, "module ");
    dog_dumper_write_record_label(dumper, set.type, set.slots->object);
    dog_dumper_end_text(dumper);
    dog_dumper_add_record(dumper, DOG_RECORD_SET, 0, 0);
    uint64_t count = 0;
    for (DogMember member = {}; dog_member_next(&member, set);) {
        if (++count <= MOST_VARIABLES) add_value(dumper, member.name, member.type, member.slots);
    }
    if (count > MOST_VARIABLES) dog_dumper_add_gap(dumper, count - MOST_VARIABLES, "properties");
}

static void reach_captures(DogDumper *dumper, const DogClosure *closure) {
    const DogType *const *parameter = closure->routine->type->signature.parameters;
    for (size_t slot = 0; slot < closure->bound_slots; slot += (*parameter++)->value.slot_count) {
        reach(dumper, *parameter, closure->bound + slot);
    }
}

static void reach_inside(DogDumper *dumper, DogDatum datum, int64_t *members_left) {
    const DogType *type = datum.type;
    if (type->kind == DOG_TYPE_FUNCTION) reach_captures(dumper, datum.slots->closure);
    if (type->kind == DOG_TYPE_CELL) reach(dumper, type->element, datum.slots->record->fields);
    if (type->kind == DOG_TYPE_ARRAY && !type->element->value.has_references) return;
    for (DogMember member = {}; *members_left > 0 && dog_member_next(&member, datum);) {
        --*members_left;
        if (member.key.type != NULL) reach(dumper, member.key.type, member.key.slots);
        reach(dumper, member.type, member.slots);
    }
}

static void reach_set(DogDumper *dumper, DogSet *set) {
    DogSlot *slot = DOG_NEW(&dumper->arena, DogSlot);
    slot->set = set;
    reach(dumper, dog_object_type(&set->object), slot);
}

// Breadth first, so that the sets nearest to the failure come first.
static void add_sets(DogDumper *dumper) {
    for (const DogEvent *event = dumper->vm->event; event != NULL; event = event->outer) {
        reach_set(dumper, event->set);
    }
    for (const DogProgram *at = dumper->vm->programs; at != NULL; at = at->older) {
        for (uint32_t i = 0; i < at->module->file_count; i++) {
            if (at->variables[i] != NULL) reach_set(dumper, at->variables[i]);
        }
    }
    int64_t members_left = MOST_MEMBERS;
    uint64_t added = 0, skipped = 0;
    for (uint32_t i = 0; i < dumper->queue.count; i++) {
        DogDatum datum = dumper->queue.items[i];
        if (!dog_type_is_set(datum.type)) {
            reach_inside(dumper, datum, &members_left);
        } else if (added < MOST_SETS && has_room(dumper)) {
            added++;
            add_set(dumper, datum);
        } else {
            skipped++;
        }
    }
    dog_dumper_add_gap(dumper, skipped, "property sets");
}

void dog_dumper_add_state(DogDumper *dumper) {
    if (dumper->recording != NULL) index_last_values(dumper);
    add_stacks(dumper);
    add_sets(dumper);
}
