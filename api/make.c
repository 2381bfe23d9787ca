// api/make.c: making arrays, tables and records as a script's literals and constructors do.
//
// Each function writes its value to slots that are already a root.
#include "api/lookup.h"
#include "api/record.h"
#include "vm/array.h"
#include "vm/runner.h"
#include "vm/table.h"

typedef struct Inputs {
    const DogValue *items;
    size_t count;
} Inputs;

static DogStatus make_array(DogVm *vm, const DogType *type, Inputs inputs, DogSlot *made) {
    made->array = dog_array_new(vm, type, inputs.count);
    if (made->array == NULL) return DOG_THROWN;
    const DogHandle *mark = dog_host(vm)->handles.temporaries;
    for (size_t i = 0; i < inputs.count; i++) {
        DogSlot *element = NULL;
        DogStatus status =
            dog_convert_in_scratch(vm, "an element", type->element, inputs.items[i], &element);
        if (status != DOG_OK) return status;
        dog_array_place(made->array, made->array->length++, element);
        dog_handles_drop_temporaries(vm, mark);
    }
    return DOG_OK;
}

static DogStatus make_table(DogVm *vm, const DogType *type, Inputs inputs, DogSlot *made) {
    if (inputs.count % 2 != 0) return dog_host_fail(vm, DOG_MISUSE, "the last key has no value");
    made->table = dog_table_new(vm, type);
    if (made->table == NULL) return DOG_THROWN;
    const DogHandle *mark = dog_host(vm)->handles.temporaries;
    for (size_t i = 0; i < inputs.count; i += 2) {
        DogSlot *key = NULL, *value = NULL;
        DogStatus status = dog_convert_in_scratch(vm, "a key", type->key, inputs.items[i], &key);
        if (status != DOG_OK) return status;
        status = dog_convert_in_scratch(vm, "a value", type->element, inputs.items[i + 1], &value);
        if (status != DOG_OK) return status;
        if (!dog_table_set(vm, made->table, key, value)) return DOG_THROWN;
        dog_handles_drop_temporaries(vm, mark);
    }
    return DOG_OK;
}

// The compiler keeps a field's initialiser as a function named "Type.field". A module need not come
// from the compiler, so the signature is checked too.
static void note_initialiser(const DogType *type, DogRoutine *routine, DogRoutine **initialisers) {
    const DogFunction *function = routine->function;
    size_t length = strlen(type->name);
    if (function->kind != DOG_FUNCTION_INITIALISER) return;
    if (strncmp(function->name, type->name, length) != 0 || function->name[length] != '.') return;
    if (strcmp(routine->program->module->files[function->file].name, type->file) != 0) return;
    uint32_t index = dog_lookup_field_index(type, dog_text_of(function->name + length + 1));
    const DogSignature *signature = &routine->type->signature;
    if (index != DOG_NONE && signature->parameter_count == 0 && !signature->yields &&
        signature->result_count == 1 && signature->results[0] == type->fields[index].type) {
        initialisers[index] = routine;
    }
}

// Gives a routine or NULL for each field. Returns NULL if memory runs out.
static DogRoutine **initialisers_of(DogVm *vm, const DogType *type) {
    DogText key = {(const char *)&type->id, sizeof type->id};
    DogMapValue *entry = dog_host_enter(vm, &dog_host(vm)->initialisers, key);
    if (entry == NULL || entry->pointer != NULL) return entry == NULL ? NULL : entry->pointer;
    entry->pointer = dog_host_take(vm, type->field_count + 1, sizeof(DogRoutine *));
    DogProgram *program = dog_vm_type(type)->program;
    for (uint32_t i = 0; entry->pointer != NULL && i < program->module->function_count; i++) {
        note_initialiser(type, program->callees[i], entry->pointer);
    }
    return entry->pointer;
}

static DogStatus fill_fields(DogVm *vm, const DogType *type, Inputs inputs, DogSlot *fields,
                             uint32_t depth);

// The slots are zero, which is already the default of a number, an enum, an optional and `any`.
static DogStatus fill_default(DogVm *vm, const DogType *record, const DogField *field,
                              DogSlot *slots, uint32_t depth) {
    const DogType *type = field->type;
    switch (type->kind) {
    case DOG_TYPE_STRING: slots->string = dog_string_empty(vm); return DOG_OK;
    case DOG_TYPE_ARRAY: return make_array(vm, type, (Inputs){}, slots);
    case DOG_TYPE_TABLE: return make_table(vm, type, (Inputs){}, slots);
    case DOG_TYPE_STRUCT: return fill_fields(vm, type, (Inputs){}, slots, depth + 1);
    default:
        if (!dog_type_is_reference(type)) return DOG_OK;
        return dog_host_fail(vm, DOG_MISUSE,
                             "%s.%s has no initialiser or default, so needs an input", record->name,
                             field->name);
    }
}

// The runner writes a result where the collector does not look, and only then may it be a root.
static DogStatus run_initialiser(DogVm *vm, DogRoutine *routine, DogSlot *slots) {
    DogSlot *result = dog_handle_scratch(vm, routine->output_slots);
    if (result == NULL || dog_runner_call(vm, routine, NULL, result) != DOG_OK) return DOG_THROWN;
    dog_slots_copy(slots, result, routine->output_slots);
    return DOG_OK;
}

// Converts the inputs, and gives the index of the first field that has none.
static DogStatus fill_given(DogVm *vm, const DogType *type, Inputs inputs, DogSlot *fields,
                            uint32_t *next) {
    for (size_t used = 0; used < inputs.count; ++*next) {
        if (*next == type->field_count) {
            return dog_host_fail(vm, DOG_MISUSE, "%s takes at most %zu inputs, not %zu", type->name,
                                 used, inputs.count);
        }
        const DogField *field = &type->fields[*next];
        if (field->is_table) continue;
        DogSlot *value = NULL;
        DogStatus status =
            dog_convert_in_scratch(vm, field->name, field->type, inputs.items[used++], &value);
        if (status != DOG_OK) return status;
        dog_slots_copy(fields + field->offset, value, field->type->value.slot_count);
    }
    return DOG_OK;
}

static DogStatus fill_fields(DogVm *vm, const DogType *type, Inputs inputs, DogSlot *fields,
                             uint32_t depth) {
    if (depth > DOG_NESTING_LIMIT) {
        return dog_host_fail(vm, DOG_MISUSE, "structs are nested too deeply for the host to make");
    }
    DogRoutine **initialisers = initialisers_of(vm, type);
    if (initialisers == NULL) return dog_host_fail_memory(vm);
    uint32_t next = 0;
    DogStatus status = fill_given(vm, type, inputs, fields, &next);
    for (; status == DOG_OK && next < type->field_count; next++) {
        const DogField *field = &type->fields[next];
        if (field->is_table) continue;
        status = initialisers[next] != NULL
                     ? run_initialiser(vm, initialisers[next], fields + field->offset)
                     : fill_default(vm, type, field, fields + field->offset, depth);
    }
    return status;
}

// Initialisers run script code, so the fields are gathered first and the object is made last.
static DogStatus make_object(DogVm *vm, const DogType *type, Inputs inputs, DogSlot *made) {
    DogSlot *values = dog_handle_temporary(vm, &type->body);
    DogStatus status = values == NULL ? DOG_THROWN : fill_fields(vm, type, inputs, values, 0);
    if (status != DOG_OK) return status;
    if (type->kind == DOG_TYPE_PROPS) {
        made->set = dog_set_new(vm, type);
    } else {
        made->record = dog_object_new(vm, type, dog_record_size(type));
    }
    if (made->object == NULL) return DOG_THROWN;
    DogSlot *fields = dog_record_fields(type, made);
    for (const DogField *field = type->fields; field < type->fields + type->field_count; field++) {
        if (field->is_table) continue;
        dog_slots_copy(fields + field->offset, values + field->offset,
                       field->type->value.slot_count);
    }
    return DOG_OK;
}

typedef struct Order {
    const DogType *type;
    Inputs inputs;
    DogValue *object;
} Order;

static DogStatus make(DogVm *vm, void *context) {
    const Order *order = context;
    const DogType *type = order->type;
    DogSlot *made = dog_handle_temporary(vm, &type->value);
    if (made == NULL) return DOG_THROWN;
    DogStatus status = DOG_OK;
    switch (type->kind) {
    case DOG_TYPE_ARRAY: status = make_array(vm, type, order->inputs, made); break;
    case DOG_TYPE_TABLE: status = make_table(vm, type, order->inputs, made); break;
    case DOG_TYPE_STRUCT: status = fill_fields(vm, type, order->inputs, made, 0); break;
    case DOG_TYPE_CLASS:
    case DOG_TYPE_PROPS: status = make_object(vm, type, order->inputs, made); break;
    default: return dog_host_fail(vm, DOG_MISUSE, "only arrays, tables and records can be made");
    }
    return status != DOG_OK ? status : dog_convert_result(vm, type, made, order->object);
}

DogStatus dog_make(DogVm *vm, DogProgram *program, const char *type, const DogValue *inputs,
                   size_t input_count, DogValue *object) {
    if (inputs == NULL && input_count > 0) return dog_host_fail_null(vm, "inputs");
    if (object == NULL) return dog_host_fail_null(vm, "object");
    Order order = {.inputs = {inputs, input_count}, .object = object};
    DogStatus status = dog_lookup_type(vm, program, type, &order.type);
    return status != DOG_OK ? status : dog_host_run(vm, make, &order);
}
