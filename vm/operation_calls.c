// vm/operation_calls.c: thin wrappers that give the runtime's functions one shape.
#include "vm/operation_calls.h"

#include "vm/array.h"
#include "vm/context.h"
#include "vm/event.h"
#include "vm/faults.h"
#include "vm/table.h"
#include "vm/value.h"

#define PARAMETERS                                                                                 \
    [[maybe_unused]] DogVm *vm, [[maybe_unused]] const DogSlot *in, [[maybe_unused]] DogSlot *out, \
        [[maybe_unused]] const DogHostRoutine *self
#define OPERATION(name) static bool name(PARAMETERS)

static const DogOperationCall *call_of(const DogHostRoutine *self) {
    return (const DogOperationCall *)self;
}

static bool give_object(DogSlot *out, void *object) {
    out->object = object;
    return object != NULL;
}

static bool give_int(DogSlot *out, int64_t value) {
    out->integer = value;
    return true;
}

static bool go_on_with(DogVm *vm, DogFrame *frame) {
    if (frame != NULL) vm->run->frame = frame;
    return frame != NULL;
}

static void put_real(DogSlot *out, double value) { out->real = value; }

#define NUMERIC(name, Result, put, ...)                                                            \
    OPERATION(name) {                                                                              \
        Result result = 0;                                                                         \
        DogFault fault = dog_##name(__VA_ARGS__, &result);                                         \
        if (fault != DOG_FAULT_NONE) return dog_throw_fault(vm, fault);                            \
        put(out, result);                                                                          \
        return true;                                                                               \
    }
#define WIDE(name, ...) NUMERIC(name, DogInt128, dog_slots_set_int128, __VA_ARGS__)
#define WIDE_BINARY(name) WIDE(name, dog_slots_int128(in), dog_slots_int128(in + 2))
#define WIDE_TEST(name)                                                                            \
    NUMERIC(name, bool, give_int, dog_slots_int128(in), dog_slots_int128(in + 2))

WIDE_BINARY(add_int128)
WIDE_BINARY(sub_int128)
WIDE_BINARY(mul_int128)
WIDE_BINARY(div_int128)
WIDE_BINARY(mod_int128)
WIDE_BINARY(add_wrap_int128)
WIDE_BINARY(sub_wrap_int128)
WIDE_BINARY(mul_wrap_int128)
WIDE_BINARY(and_int128)
WIDE_BINARY(or_int128)
WIDE_BINARY(xor_int128)
WIDE_BINARY(min_int128)
WIDE_BINARY(max_int128)
WIDE(shl_int128, dog_slots_int128(in), in[2].integer)
WIDE(shr_int128, dog_slots_int128(in), in[2].integer)
WIDE(ushr_int128, dog_slots_int128(in), in[2].integer)
WIDE(neg_int128, dog_slots_int128(in))
WIDE(abs_int128, dog_slots_int128(in))
WIDE(not_int128, dog_slots_int128(in))
WIDE(to_int128_int, in->integer)
WIDE(to_int128_double, in->real)
NUMERIC(to_int_int128, int64_t, give_int, dog_slots_int128(in))
NUMERIC(to_double_int128, double, put_real, dog_slots_int128(in))
WIDE_TEST(eq_int128)
WIDE_TEST(ne_int128)
WIDE_TEST(lt_int128)
WIDE_TEST(le_int128)

// Pays for comparing the two inputs, which reads no more than the lighter of them holds.
static bool pay_to_compare(DogVm *vm, const DogLayout *layout, const DogSlot *in) {
    size_t left = dog_value_weight(layout, in);
    size_t right = dog_value_weight(layout, in + layout->slot_count);
    return dog_vm_charge(vm, (left < right ? left : right) / DOG_BYTES_A_STEP);
}

static bool give_is_below(DogVm *vm, const DogSlot *in, DogSlot *out, int order) {
    return pay_to_compare(vm, &dog_type_string.value, in) &&
           give_int(out, dog_string_compare(in[0].string, in[1].string) < order);
}

OPERATION(lt_string) { return give_is_below(vm, in, out, 0); }
OPERATION(le_string) { return give_is_below(vm, in, out, 1); }
OPERATION(concat) { return give_object(out, dog_string_concat(vm, in[0].string, in[1].string)); }

static bool give_equality(DogVm *vm, const DogLayout *layout, const DogSlot *in, DogSlot *out,
                          bool wanted) {
    return (!layout->has_references || pay_to_compare(vm, layout, in)) &&
           give_int(out, dog_value_equal(layout, in, in + layout->slot_count) == wanted);
}

OPERATION(equal) { return give_equality(vm, &call_of(self)->type->value, in, out, true); }
OPERATION(unequal) { return give_equality(vm, &call_of(self)->type->value, in, out, false); }
OPERATION(to_any) { return dog_value_to_any(vm, call_of(self)->type, in, out); }

OPERATION(cast) {
    dog_value_cast(call_of(self)->type, in, out);
    return true;
}

static bool new_set(DogVm *vm, const DogType *type, const DogSlot *in, DogSlot *out) {
    if (!give_object(out, dog_set_new(vm, type))) return false;
    for (const DogField *field = type->fields; field < type->fields + type->field_count; field++) {
        if (field->is_table) continue;
        dog_slots_copy(out->set->fields + field->offset, in, field->type->value.slot_count);
        in += field->type->value.slot_count;
    }
    return true;
}

OPERATION(new_object) {
    const DogType *type = call_of(self)->type;
    if (type->kind == DOG_TYPE_PROPS) return new_set(vm, type, in, out);
    if (!give_object(out, dog_object_new(vm, type, dog_record_size(type)))) return false;
    dog_slots_copy(out->record->fields, in, type->body.slot_count);
    return true;
}

static bool give_closure(DogVm *vm, const DogType *type, DogRoutine *routine, const DogSlot *bound,
                         size_t bound_slots, DogSlot *out) {
    if (!give_object(out, dog_closure_new(vm, type, routine, bound_slots))) return false;
    dog_slots_copy(out->closure->bound, bound, bound_slots);
    return true;
}

OPERATION(bind) {
    const DogOperationCall *call = call_of(self);
    return give_closure(vm, call->type, call->program->callees[call->index], in, call->input_slots,
                        out);
}

OPERATION(bind_method) {
    const DogOperationCall *call = call_of(self);
    return give_closure(vm, call->type->methods[call->index].signature,
                        dog_program_method(in->object, call->type, call->index), in, 1, out);
}

OPERATION(initialise) {
    return dog_set_initialise(vm, call_of(self)->variables, call_of(self)->property, in);
}

bool dog_operation_check_variable(PARAMETERS) {
    return dog_set_check_initialised(vm, call_of(self)->variables, call_of(self)->property);
}

// The value may come straight from an object that nothing holds any longer.
bool dog_operation_store_property(PARAMETERS) {
    const DogOperationCall *call = call_of(self);
    DogRoot root;
    dog_root_push(vm, &root, &call->part->value, in + 1, 1);
    DogFrame *next = dog_event_store(vm, vm->run->frame, in->set, call->property, call->index,
                                     call->part, in + 1);
    dog_root_pop(vm, &root);
    return go_on_with(vm, next);
}

OPERATION(watch) {
    const DogOperationCall *call = call_of(self);
    const DogProperty *property = &dog_vm_type(call->type)->properties[call->index];
    DogSet *set = call->variables != NULL ? call->variables : (in++)->set;
    return give_object(out, dog_watch_add(vm, set, property, (DogWatcher){.closure = in->closure}));
}

OPERATION(new_array) {
    const DogOperationCall *call = call_of(self);
    uint32_t count = call->input_slots / call->type->element->value.slot_count;
    if (!give_object(out, dog_array_new(vm, call->type, count))) return false;
    if (dog_array_packs(call->type->element)) {
        for (uint32_t i = 0; i < count; i++) out->array->bytes[i] = (uint8_t)in[i].integer;
    } else {
        dog_slots_copy(out->array->slots, in, call->input_slots);
    }
    out->array->length = count;
    return true;
}

OPERATION(push) { return dog_array_push(vm, in->array, in + 1); }

OPERATION(pop) {
    if (in->array->length == 0) return dog_throw_check(vm, DOG_CHECK_POP, 0);
    dog_array_pop(vm, in->array, out);
    return true;
}

OPERATION(new_table) { return give_object(out, dog_table_new(vm, call_of(self)->type)); }

// What follows a table and its key among the inputs.
static const DogSlot *after_key(const DogSlot *in) { return in + 1 + in->table->key_slots; }

static bool pay_for_key(DogVm *vm, const DogSlot *in) {
    return dog_vm_charge(vm, dog_table_key_steps(in->table, in + 1));
}

OPERATION(find_key) {
    if (!pay_for_key(vm, in)) return false;
    const DogOperationCall *call = call_of(self);
    const DogSlot *found = dog_table_find(vm, in->table, in + 1);
    size_t width = call->type->element->value.slot_count;
    size_t optional_width = call->part->value.slot_count;
    if (found == NULL) {
        memset(out, 0, optional_width * sizeof *out);
    } else {
        out->integer = 1;
        dog_slots_copy(out + optional_width - width, found, width);
    }
    return true;
}

OPERATION(get_or) {
    if (!pay_for_key(vm, in)) return false;
    const DogSlot *found = dog_table_find(vm, in->table, in + 1);
    dog_slots_copy(out, found != NULL ? found : after_key(in),
                   call_of(self)->type->element->value.slot_count);
    return true;
}

OPERATION(set_key) {
    if (!pay_for_key(vm, in)) return false;
    if (in->table->owner == NULL) return dog_table_set(vm, in->table, in + 1, after_key(in));
    return go_on_with(vm, dog_event_set_key(vm, vm->run->frame, in->table, in + 1, after_key(in)));
}

OPERATION(update_key) {
    if (!pay_for_key(vm, in)) return false;
    const DogOperationCall *call = call_of(self);
    if (in->table->owner != NULL) {
        return go_on_with(vm, dog_event_update_key(vm, vm->run->frame, in->table, in + 1,
                                                   call->index, call->part, after_key(in)));
    }
    DogSlot *found = dog_table_find(vm, in->table, in + 1);
    if (found == NULL) return dog_throw_missing_key(vm, in->table, in + 1);
    dog_object_store(vm, &call->part->value, found + call->index, after_key(in));
    return true;
}

OPERATION(remove_key) {
    if (!pay_for_key(vm, in)) return false;
    if (in->table->owner == NULL) return give_int(out, dog_table_remove(vm, in->table, in + 1));
    return go_on_with(vm, dog_event_remove_key(vm, vm->run->frame, in->table, in + 1, out));
}

OPERATION(new_error) {
    return give_object(out, dog_error_new(vm, call_of(self)->type, in->string));
}
OPERATION(throw_error) { return dog_vm_throw_error(vm, in->error); }

OPERATION(spawn) {
    const DogOperationCall *call = call_of(self);
    DogRoutine *routine = call->program->callees[call->index];
    if (!give_object(out, dog_coroutine_new(vm, call->part, routine))) return false;
    dog_slots_copy(out->coroutine->run.frame->slots, in, call->input_slots);
    return true;
}

OPERATION(spawn_value) {
    const DogOperationCall *call = call_of(self);
    const DogClosure *closure = in->closure;
    if (!give_object(out, dog_coroutine_new(vm, call->part, closure->routine))) return false;
    DogSlot *inputs = out->coroutine->run.frame->slots;
    dog_slots_copy(inputs, closure->bound, closure->bound_slots);
    dog_slots_copy(inputs + closure->bound_slots, in + 1, call->input_slots - 1);
    return true;
}

OPERATION(provide) { return dog_context_provide(vm, &vm->run->context, call_of(self)->type, in); }

OPERATION(provide_named) {
    return dog_context_provide_named(vm, &vm->run->context, in->string, in + 1);
}

OPERATION(inject) {
    return dog_context_inject(vm, vm->run->context, in->string, call_of(self)->type, out);
}

OPERATION(bypass) { return dog_context_bypass(vm, &vm->run->context, call_of(self)->type); }
OPERATION(unbypass) { return dog_context_unbypass(vm, &vm->run->context, call_of(self)->type); }

DogHostCall *dog_operation_function(DogOp op) {
    switch (op) {
    case DOG_OP_ADD_INT128: return add_int128;
    case DOG_OP_SUB_INT128: return sub_int128;
    case DOG_OP_MUL_INT128: return mul_int128;
    case DOG_OP_DIV_INT128: return div_int128;
    case DOG_OP_MOD_INT128: return mod_int128;
    case DOG_OP_ADD_WRAP_INT128: return add_wrap_int128;
    case DOG_OP_SUB_WRAP_INT128: return sub_wrap_int128;
    case DOG_OP_MUL_WRAP_INT128: return mul_wrap_int128;
    case DOG_OP_AND_INT128: return and_int128;
    case DOG_OP_OR_INT128: return or_int128;
    case DOG_OP_XOR_INT128: return xor_int128;
    case DOG_OP_SHL_INT128: return shl_int128;
    case DOG_OP_SHR_INT128: return shr_int128;
    case DOG_OP_USHR_INT128: return ushr_int128;
    case DOG_OP_MIN_INT128: return min_int128;
    case DOG_OP_MAX_INT128: return max_int128;
    case DOG_OP_NEG_INT128: return neg_int128;
    case DOG_OP_ABS_INT128: return abs_int128;
    case DOG_OP_NOT_INT128: return not_int128;
    case DOG_OP_INT_TO_INT128: return to_int128_int;
    case DOG_OP_INT128_TO_INT: return to_int_int128;
    case DOG_OP_INT128_TO_DOUBLE: return to_double_int128;
    case DOG_OP_DOUBLE_TO_INT128: return to_int128_double;
    case DOG_OP_EQ_INT128: return eq_int128;
    case DOG_OP_NE_INT128: return ne_int128;
    case DOG_OP_LT_INT128: return lt_int128;
    case DOG_OP_LE_INT128: return le_int128;
    case DOG_OP_LT_STRING: return lt_string;
    case DOG_OP_LE_STRING: return le_string;
    case DOG_OP_CONCAT: return concat;
    case DOG_OP_EQ: return equal;
    case DOG_OP_NE: return unequal;
    case DOG_OP_TO_ANY: return to_any;
    case DOG_OP_CAST: return cast;
    case DOG_OP_NEW: return new_object;
    case DOG_OP_BIND: return bind;
    case DOG_OP_BIND_METHOD: return bind_method;
    case DOG_OP_INITIALISE: return initialise;
    case DOG_OP_WATCH: return watch;
    case DOG_OP_NEW_ARRAY: return new_array;
    case DOG_OP_PUSH_ARRAY: return push;
    case DOG_OP_POP_ARRAY: return pop;
    case DOG_OP_NEW_TABLE: return new_table;
    case DOG_OP_FIND_TABLE: return find_key;
    case DOG_OP_GET_OR_TABLE: return get_or;
    case DOG_OP_SET_TABLE: return set_key;
    case DOG_OP_UPDATE_TABLE: return update_key;
    case DOG_OP_REMOVE_TABLE: return remove_key;
    case DOG_OP_NEW_ERROR: return new_error;
    case DOG_OP_THROW: return throw_error;
    case DOG_OP_SPAWN: return spawn;
    case DOG_OP_SPAWN_VALUE: return spawn_value;
    case DOG_OP_PROVIDE: return provide;
    case DOG_OP_PROVIDE_NAMED: return provide_named;
    case DOG_OP_INJECT: return inject;
    case DOG_OP_BYPASS: return bypass;
    case DOG_OP_UNBYPASS: return unbypass;
    default: return NULL;
    }
}

static DogSet *variables_of_type(const DogProgram *program, const DogType *type) {
    uint32_t file = 0;
    while (program->module->files[file].variables != type) file++;
    return program->variables[file];
}

DogOperationCall *dog_operation_call_new(DogArena *arena, DogProgram *program,
                                         const DogInstruction *instruction,
                                         const DogType *const *types) {
    DogOp op = instruction->op;
    DogOperationCall *call = DOG_NEW(arena, DogOperationCall);
    call->routine = (DogHostRoutine){.call = dog_operation_function(op),
                                     .data = (void *)dog_operations[op].name};
    call->program = program;
    if (instruction->type != NULL) call->type = dog_program_type(program, instruction->type);
    if (instruction->part != NULL) call->part = dog_program_type(program, instruction->part);
    call->index = instruction->index;
    call->input_slots = (uint32_t)dog_type_count_slots(
        types + instruction->result_count, instruction->operand_count - instruction->result_count);
    if (op == DOG_OP_INITIALISE) {
        DogOperand variable = instruction->operands[0];
        call->variables = program->variables[variable.base];
        call->property =
            dog_set_property_at(dog_object_type(&call->variables->object), variable.index);
    } else if (op == DOG_OP_WATCH && instruction->operand_count == 2) {
        // Only a file's variable is watched without its set among the operands.
        call->variables = variables_of_type(program, instruction->type);
    }
    return call;
}
