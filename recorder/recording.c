// recorder/recording.c: an observer that notes each instruction and what it changes.
//
// The hook comes before an instruction, so its changes are entered at a later one. A variable's
// wait for the next hook in the same frame, with the old value in the frame's notes, as a call may
// lie between. A store to the heap waits only for the next hook in any frame, so that it comes
// before the steps of the handlers that it fires.
#include "recorder/recording.h"

#include "bytecode/occupancy.h"
#include "vm/array.h"
#include "vm/frame_walk.h"
#include "vm/set.h"
#include "vm/table.h"

struct DogRecording {
    DogObserver observer;
    const DogRing *ring;
    size_t size;
    DogRecordedStep *steps;
    DogRecordedChange *changes;
    uint64_t first_step, step_end, change_end;

    bool is_storing; // `store` waits for the next hook
    DogRecordedChange store;
    const DogType *stored_type;
    const DogSlot *stored_at; // NULL if the store's `now` is known already
};

// What a frame's notes hold for the instruction that it last began.
typedef struct Before {
    DogGlimpse result, container;
} Before;

static_assert(sizeof(Before) <= DOG_NOTED_SLOTS * sizeof(DogSlot), "a frame's notes have room");

static DogRecordedChange *add_change(DogRecording *recording) {
    return &recording->changes[recording->change_end++ % recording->size];
}

static void glimpse_variable(DogGlimpse *glimpse, DogFrame *frame, const DogVariable *variable) {
    DogVariableWalk found = dog_frame_read_variable(frame, variable);
    dog_glimpse_take(glimpse, found.type, found.slots);
}

// Variables.

static void add_variable_change(DogRecording *recording, const DogSighting *sighting,
                                DogChangeKind kind, const DogVariable *variable,
                                const DogGlimpse *old) {
    if (!dog_variable_is_live(variable, sighting->instruction)) return;
    DogGlimpse now;
    glimpse_variable(&now, sighting->frame, variable);
    if (kind == DOG_CHANGE_CONTENTS && dog_glimpse_equal(old, &now)) return;
    *add_change(recording) = (DogRecordedChange){
        .kind = kind,
        .instruction = sighting->previous == DOG_NONE ? sighting->instruction : sighting->previous,
        .routine = sighting->frame->code->routine,
        .call = sighting->notes->call,
        .ring_count = recording->ring->count,
        .seen_by = sighting->number,
        .variable = variable,
        .old = *old,
        .now = now,
    };
}

static void add_parameters(DogRecording *recording, const DogSighting *sighting) {
    const DogFunction *function = sighting->frame->code->routine->function;
    for (uint32_t i = 0; i < function->variable_count; i++) {
        add_variable_change(recording, sighting, DOG_CHANGE_VARIABLE, &function->variables[i],
                            &(DogGlimpse){});
    }
}

static bool is_followed(const DogVariable *container) {
    return container != NULL && container->name[0] != '\0' &&
           container->type->value.has_references && container->type != &dog_type_string;
}

static void finish_writes(DogRecording *recording, const DogSighting *sighting) {
    const DogCode *code = sighting->frame->code;
    DogOp op = code->routine->function->instructions[sighting->instruction].op;
    if (dog_operations[op].effects & DOG_EFFECT_LANDS) return; // the last one threw
    const DogWrites *writes = &code->map->writes[sighting->previous];
    const Before *before = (const Before *)sighting->notes->recording;
    bool is_replaced = false;
    for (uint32_t i = 0; i < writes->count; i++) {
        is_replaced |= writes->variables[i] == writes->container;
        add_variable_change(recording, sighting, DOG_CHANGE_VARIABLE, writes->variables[i],
                            i == 0 ? &before->result : &(DogGlimpse){});
    }
    if (is_replaced || !is_followed(writes->container)) return;
    bool is_captured = writes->container->type->kind == DOG_TYPE_CELL;
    add_variable_change(recording, sighting,
                        is_captured ? DOG_CHANGE_VARIABLE : DOG_CHANGE_CONTENTS, writes->container,
                        &before->container);
}

static void begin_writes(const DogSighting *sighting, const DogWrites *writes) {
    Before *before = (Before *)sighting->notes->recording;
    before->result.type = NULL;
    before->result.length = 0;
    if (writes->count != 0 && dog_variable_is_live(writes->variables[0], sighting->instruction)) {
        glimpse_variable(&before->result, sighting->frame, writes->variables[0]);
    }
    if (is_followed(writes->container)) {
        glimpse_variable(&before->container, sighting->frame, writes->container);
    }
}

// Stores to the heap.

static const DogSlot *operand_slots(const DogFrame *frame, DogOperand operand, DogSlot room[2]) {
    if (operand.place == DOG_PLACE_REGISTER) return frame->slots + operand.index;
    if (operand.place == DOG_PLACE_OUTPUT) return frame->outputs + operand.index;
    dog_program_constant(frame->code->routine->program, operand.index, room);
    return room;
}

static bool begin_field_store(DogRecording *recording, const DogFrame *frame, DogOperand place) {
    DogSlot object = place.place == DOG_PLACE_FILE
                         ? (DogSlot){.set = frame->code->routine->program->variables[place.base]}
                         : frame->slots[place.place == DOG_PLACE_BOUND ? 0 : place.base];
    const DogType *record = dog_object_type(object.object);
    if (record->kind == DOG_TYPE_CELL) return false; // the variable's own change covers it
    DogRecordedChange *store = &recording->store;
    store->kind = DOG_CHANGE_FIELD;
    store->object = store->owner = object.bits;
    store->record = record;
    store->field = dog_type_field_at(record, place.index);
    const DogSlot *fields =
        record->kind == DOG_TYPE_CLASS ? object.record->fields : object.set->fields;
    recording->stored_type = store->field->type;
    recording->stored_at = fields + store->field->offset;
    if (record->kind != DOG_TYPE_VARIABLES ||
        dog_set_is_initialised(object.set, dog_set_property_at(record, place.index))) {
        dog_glimpse_take(&store->old, recording->stored_type, recording->stored_at);
    }
    return true;
}

// Gives the element that is there now, or NULL.
static const DogSlot *begin_array_store(DogRecordedChange *store, const DogInstruction *instruction,
                                        const DogArray *array, const DogSlot *key) {
    DogSlot index = {.bits = array->length - (instruction->op == DOG_OP_POP_ARRAY)};
    if (instruction->op == DOG_OP_SET_ARRAY) index = *key;
    dog_glimpse_take(&store->key, &dog_type_int, &index);
    return dog_array_has(array, index.integer) ? dog_array_slots_at(array, index.bits) : NULL;
}

static const DogSlot *begin_table_store(const DogVm *vm, DogRecordedChange *store,
                                        const DogTable *table, const DogSlot *key) {
    dog_glimpse_take(&store->key, dog_object_type(&table->object)->key, key);
    if (table->owner != NULL) {
        store->owner = (uintptr_t)table->owner;
        store->record = dog_object_type(&table->owner->object);
        store->field = &store->record->fields[table->property];
    }
    return dog_table_find(vm, table, key);
}

// A constant nil has as many zero slots as its type, of which only the first is looked at.
static void glimpse_operand(DogGlimpse *glimpse, const DogFrame *frame, DogOperand operand,
                            const DogType *type) {
    DogSlot room[DOG_COUNT(glimpse->slots)] = {};
    dog_glimpse_take(glimpse, type, operand_slots(frame, operand, room));
}

static void begin_element_store(const DogVm *vm, DogRecordedChange *store, const DogFrame *frame,
                                const DogInstruction *instruction) {
    const DogOperand *inputs = instruction->operands + instruction->result_count;
    const DogOperand *last = &instruction->operands[instruction->operand_count - 1];
    DogOp op = instruction->op;
    DogSlot room[2];
    DogSlot container = *operand_slots(frame, inputs[0], room);
    const DogSlot *key = operand_slots(frame, inputs[inputs != last], room); // `pop` has none
    const DogType *type = dog_object_type(container.object);
    const DogSlot *old = type->kind == DOG_TYPE_ARRAY
                             ? begin_array_store(store, instruction, container.array, key)
                             : begin_table_store(vm, store, container.table, key);
    bool has_part = op == DOG_OP_SET_ARRAY || op == DOG_OP_UPDATE_TABLE;
    const DogType *part = has_part
                              ? dog_program_type(frame->code->routine->program, instruction->part)
                              : type->element;
    store->kind = DOG_CHANGE_ELEMENT;
    store->object = container.bits;
    if (part != type->element) store->part = dog_type_field_at(type->element, instruction->index);
    if (old != NULL) dog_glimpse_take(&store->old, part, old + (has_part ? instruction->index : 0));
    if (op != DOG_OP_POP_ARRAY && op != DOG_OP_REMOVE_TABLE) {
        glimpse_operand(&store->now, frame, *last, part);
    }
}

static bool stores_element(DogOp op) {
    return op == DOG_OP_SET_ARRAY || op == DOG_OP_PUSH_ARRAY || op == DOG_OP_POP_ARRAY ||
           op == DOG_OP_SET_TABLE || op == DOG_OP_UPDATE_TABLE || op == DOG_OP_REMOVE_TABLE;
}

static void begin_store(const DogVm *vm, DogRecording *recording, const DogSighting *sighting,
                        const DogWrites *writes) {
    const DogFrame *frame = sighting->frame;
    const DogRoutine *routine = frame->code->routine;
    const DogInstruction *instruction = &routine->function->instructions[sighting->instruction];
    bool is_field =
        instruction->result_count != 0 && dog_place_is_property(instruction->operands[0].place);
    if (!is_field && !stores_element(instruction->op)) return;
    recording->store = (DogRecordedChange){.instruction = sighting->instruction,
                                           .routine = routine,
                                           .call = sighting->notes->call,
                                           .ring_count = vm->ring.count,
                                           .variable = writes->container};
    recording->stored_at = NULL;
    recording->is_storing =
        !is_field || begin_field_store(recording, frame, *instruction->operands);
    if (!is_field) begin_element_store(vm, &recording->store, frame, instruction);
}

// After a failure, only a field can show whether its store came first.
static void finish_store(DogRecording *recording, bool has_failed) {
    DogRecordedChange *store = &recording->store;
    if (!recording->is_storing) return;
    recording->is_storing = false;
    if (has_failed && (recording->stored_at == NULL || store->old.type == NULL)) return;
    if (recording->stored_at != NULL) {
        dog_glimpse_take(&store->now, recording->stored_type, recording->stored_at);
    }
    bool is_void = store->old.type == NULL && store->now.type == NULL;
    if (is_void || (has_failed && dog_glimpse_equal(&store->old, &store->now))) return;
    store->seen_by = recording->step_end;
    *add_change(recording) = *store;
}

// The observer.

static bool on_instruction(DogVm *vm, DogObserver *self, const DogSighting *sighting) {
    DogRecording *recording = (DogRecording *)self;
    if (recording->first_step == recording->step_end) {
        recording->first_step = recording->step_end = sighting->number;
    }
    finish_store(recording, false);
    if (sighting->previous == DOG_NONE) {
        if (sighting->instruction == 0) add_parameters(recording, sighting);
    } else if (sighting->previous_number >= recording->first_step) {
        finish_writes(recording, sighting);
    }
    const DogCode *code = sighting->frame->code;
    recording->steps[recording->step_end++ % recording->size] = (DogRecordedStep){
        .routine = code->routine,
        .instruction = sighting->instruction,
        .depth = sighting->notes->depth,
        .call = sighting->notes->call,
        .caller = sighting->caller == NULL ? 0 : sighting->caller->number,
        .run = vm->run->resumer == NULL ? NULL : vm->run,
    };
    begin_writes(sighting, &code->map->writes[sighting->instruction]);
    begin_store(vm, recording, sighting, &code->map->writes[sighting->instruction]);
    return true;
}

static void on_throw(DogVm *, DogObserver *self, DogError *, bool) {
    finish_store((DogRecording *)self, true);
}

static void on_halt(DogVm *, DogObserver *self) { finish_store((DogRecording *)self, true); }

static size_t block_size(size_t size) {
    return dog_heap_size(sizeof(DogRecording), size,
                         sizeof(DogRecordedStep) + sizeof(DogRecordedChange));
}

DogRecording *dog_recording_start(DogVm *vm, size_t size) {
    if (size == 0 || block_size(size) == SIZE_MAX) return NULL;
    DogRecording *recording = dog_allocator_take(&vm->heap.host, block_size(size));
    if (recording == NULL) return NULL;
    *recording = (DogRecording){
        .observer = {on_instruction, on_throw, on_halt, .is_passive = true},
        .ring = &vm->ring,
        .size = size,
        .steps = (DogRecordedStep *)(recording + 1),
    };
    recording->changes = (DogRecordedChange *)(recording->steps + size);
    dog_instrument_add(vm, &recording->observer);
    return recording;
}

void dog_recording_stop(DogVm *vm, DogRecording *recording) {
    if (recording == NULL) return;
    dog_instrument_remove(vm, &recording->observer);
    dog_allocator_free(&vm->heap.host, recording, block_size(recording->size));
}

// Reading.

DogRecordedSpan dog_recording_changes(const DogRecording *recording) {
    uint64_t end = recording->change_end;
    return (DogRecordedSpan){end > recording->size ? end - recording->size : 0, end};
}

const DogRecordedChange *dog_recording_change(const DogRecording *recording, uint64_t number) {
    DogRecordedSpan span = dog_recording_changes(recording);
    if (number < span.first || number >= span.end) return NULL;
    return &recording->changes[number % recording->size];
}

DogRecordedSpan dog_recording_steps(const DogRecording *recording) {
    DogRecordedSpan span = {recording->first_step, recording->step_end};
    if (span.end - span.first > recording->size) span.first = span.end - recording->size;
    uint64_t oldest = dog_recording_changes(recording).first;
    if (oldest != 0 && recording->changes[oldest % recording->size].seen_by > span.first) {
        span.first = recording->changes[oldest % recording->size].seen_by;
    }
    return span;
}

const DogRecordedStep *dog_recording_step(const DogRecording *recording, uint64_t number) {
    DogRecordedSpan span = dog_recording_steps(recording);
    if (number < span.first || number >= span.end) return NULL;
    return &recording->steps[number % recording->size];
}
