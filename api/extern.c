// api/extern.c: calls from scripts to the host, and the host's objects in the heap.
#include "api/extern.h"

#include "api/convert.h"
#include "api/lookup.h"
#include "api/spelling.h"

typedef struct Function {
    DogExtern *call;
    void *context;
    DogPlainShape shape; // if it has one; every signature that matches the declaration agrees
    char declaration[];
} Function;

typedef struct Class {
    DogFinaliser *finalise;
    void *context;
} Class;

typedef struct ExternObject {
    DogObject object;
    void *pointer;
    const Class *definition;
} ExternObject;

// Programs that are loaded already keep the definition that they found, so none is ever replaced.
static DogStatus define(DogVm *vm, DogMap *map, DogText name, size_t size, void **definition) {
    DogMapValue *entry = dog_host_enter(vm, map, name);
    if (entry != NULL && entry->pointer != NULL) {
        return dog_host_fail(vm, DOG_MISUSE, "'%.*s' is already defined", (int)name.length,
                             name.bytes);
    }
    if (entry != NULL) *definition = entry->pointer = dog_host_take(vm, 1, size);
    return *definition == NULL ? dog_host_fail_memory(vm) : DOG_OK;
}

static void *find_definition(const DogMap *map, const char *name) {
    const DogMapValue *entry = dog_map_find_text(map, dog_text_of(name));
    return entry == NULL ? NULL : entry->pointer;
}

DogStatus dog_define_function(DogVm *vm, const char *declaration, DogExtern *function,
                              void *context) {
    if (declaration == NULL) return dog_host_fail_null(vm, "declaration");
    if (function == NULL) return dog_host_fail_null(vm, "function");
    DogText name = dog_spelling_function_name(declaration);
    if (name.length == 0) {
        return dog_host_fail(vm, DOG_MISUSE, "'%s' is not like 'fn name(int) -> int'", declaration);
    }
    size_t size = strlen(declaration) + 1;
    void *room = NULL;
    DogStatus status = define(vm, &dog_host(vm)->functions, name, sizeof(Function) + size, &room);
    if (room == NULL) return status;
    Function *definition = room;
    *definition = (Function){.call = function, .context = context};
    memcpy(definition->declaration, declaration, size);
    return DOG_OK;
}

DogStatus dog_define_class(DogVm *vm, const char *name, DogFinaliser *finalise, void *context) {
    if (name == NULL) return dog_host_fail_null(vm, "name");
    void *room = NULL;
    DogStatus status = define(vm, &dog_host(vm)->classes, dog_text_of(name), sizeof(Class), &room);
    if (room != NULL) *(Class *)room = (Class){finalise, context};
    return status;
}

static DogValue first_output(const DogType *type) {
    switch (type->kind) {
    case DOG_TYPE_ENUM: return dog_int(0);
    case DOG_TYPE_INT128: return dog_int128(0, 0);
    case DOG_TYPE_STRING: return dog_string("");
    default: return (DogValue){.kind = dog_plain_kind(type)};
    }
}

static bool take_outputs(DogVm *vm, const DogHostRoutine *self, const DogValue *values,
                         DogSlot *outputs) {
    const Function *function = self->data;
    for (uint32_t i = 0; i < self->signature->result_count; i++) {
        const DogType *type = self->signature->results[i];
        DogStatus status = dog_convert_in(vm, "it", type, values[i], outputs);
        if (status == DOG_MISUSE) {
            return dog_vm_throw(vm, DOG_ERROR_TYPE_MISMATCH, "output %u of the host's '%s': %s",
                                i + 1, function->declaration, dog_host(vm)->failure.message);
        }
        if (status != DOG_OK) return false;
        outputs += type->value.slot_count;
    }
    return true;
}

// Calls the function, with room in `values` for its inputs and then its outputs.
static bool call_with(DogVm *vm, const DogHostRoutine *self, DogValue *values,
                      const DogSlot *inputs, DogSlot *outputs) {
    const Function *function = self->data;
    const DogSignature *signature = self->signature;
    DogValue *results = values + signature->parameter_count;
    if (!dog_convert_all_out(vm, signature->parameters, signature->parameter_count, inputs,
                             values)) {
        return dog_vm_halt(vm, DOG_OUT_OF_MEMORY);
    }
    for (uint32_t i = 0; i < signature->result_count; i++) {
        results[i] = first_output(signature->results[i]);
    }
    DogStatus status = function->call(vm, values, results, function->context);
    if (status != DOG_OK || vm->halt != DOG_OK) return dog_host_pass_on(vm, status);
    return take_outputs(vm, self, results, outputs);
}

static bool call_general(DogVm *vm, const DogSlot *inputs, DogSlot *outputs,
                         const DogHostRoutine *self) {
    const DogHandle *mark = dog_host(vm)->handles.temporaries;
    size_t count = (size_t)self->signature->parameter_count + self->signature->result_count;
    DogValue local[DOG_LOCAL_VALUES];
    DogValue *values = local;
    if (count > DOG_LOCAL_VALUES) {
        values = (DogValue *)dog_handle_scratch(vm, count * sizeof(DogValue) / sizeof(DogSlot));
        if (values == NULL) return false;
    }
    dog_ring_note_inputs(&vm->ring, self->signature, inputs);
    dog_ring_note_call(&vm->ring, DOG_RING_EXTERN, dog_vm_site(vm), self, NULL, 0);
    DogHostScope scope;
    dog_handles_open_scope(vm, &scope, self);
    bool succeeded = call_with(vm, self, values, inputs, outputs);
    dog_handles_close_scope(vm, &scope);
    dog_handles_drop_temporaries(vm, mark);
    return succeeded;
}

// The scope comes first, so that the host's `scope` leads here. That costs less than keeping the
// addresses in registers across the call.
typedef struct PlainCall {
    DogHostScope scope;
    alignas(max_align_t) DogValue result;
} PlainCall;

// Out of line, so that the usual ending saves few registers.
static DOG_NO_INLINE DogWordResult finish_unusually(DogVm *vm, DogStatus status) {
    PlainCall *call = (PlainCall *)dog_host(vm)->scope;
    DogWordResult result = {};
    result.succeeded = status == DOG_OK && vm->halt == DOG_OK
                           ? take_outputs(vm, call->scope.routine, &call->result, &result.value)
                           : dog_host_pass_on(vm, status);
    dog_handles_close_scope(vm, &call->scope);
    return result;
}

// Everything is known to be plain, so this looks at no type.
DOG_INLINE DogWordResult call_with_plain(DogVm *vm, const DogHostRoutine *self,
                                         const DogSlot *inputs, size_t count) {
    const Function *function = self->data;
    PlainCall call;
    DogValue values[DOG_LOCAL_VALUES];
    for (size_t i = 0; i < count; i++) {
        dog_plain_value(function->shape.input_kinds[i], inputs[i], &values[i]);
    }
    dog_plain_value(function->shape.output_kind, (DogSlot){}, &call.result);
    dog_ring_note_call(&vm->ring, DOG_RING_EXTERN, vm->run->frame->step, self, inputs, count);

    dog_handles_open_scope(vm, &call.scope, self);
    DogStatus status =
        function->call(vm, count == 0 ? &call.result : values, &call.result, function->context);
    if (DOG_UNLIKELY(status != DOG_OK || vm->halt != DOG_OK || call.scope.handles != NULL ||
                     call.result.kind != function->shape.output_kind)) {
        return finish_unusually(vm, status);
    }
    dog_host(vm)->scope = call.scope.outer;
    return (DogWordResult){dog_plain_slot(call.result.kind, &call.result), true};
}

static bool call_plain(DogVm *vm, const DogSlot *inputs, DogSlot *outputs,
                       const DogHostRoutine *self) {
    DogWordResult result = call_with_plain(vm, self, inputs, self->signature->parameter_count);
    if (result.succeeded && self->signature->result_count != 0) *outputs = result.value;
    return result.succeeded;
}

#define WORD_CALL(count)                                                                           \
    static DogWordResult call_words_##count(DogVm *vm, const DogHostRoutine *self, DogSlot first,  \
                                            DogSlot second, DogSlot third) {                       \
        return call_with_plain(vm, self, (DogSlot[]){first, second, third}, count);                \
    }

WORD_CALL(0)
WORD_CALL(1)
WORD_CALL(2)
WORD_CALL(3)

static DogWordCall *word_call_for(uint32_t input_count) {
    static DogWordCall *const calls[DOG_WORD_INPUTS + 1] = {call_words_0, call_words_1,
                                                            call_words_2, call_words_3};
    return input_count <= DOG_WORD_INPUTS ? calls[input_count] : NULL;
}

bool dog_extern_find_function(DogVm *vm, const DogImport *import, DogHostRoutine *routine,
                              DogBuffer *reason) {
    const DogSignature *signature = routine->signature;
    Function *function = find_definition(&dog_host(vm)->functions, import->name);
    if (function == NULL) {
        dog_buffer_format(reason, "the host has no extern function '%s'", import->name);
        return false;
    }
    if (!dog_spelling_declares(function->declaration, signature)) {
        dog_buffer_format(reason, "the script's extern '%s' is '", import->name);
        dog_type_write(reason, import->type);
        dog_buffer_format(reason, "', but the host's is '%s'", function->declaration);
        return false;
    }
    bool is_plain = dog_plain_shape(signature, &function->shape);
    routine->call = is_plain ? call_plain : call_general;
    routine->call_words = is_plain ? word_call_for(signature->parameter_count) : NULL;
    routine->data = function;
    return true;
}

bool dog_extern_check_classes(const DogVm *vm, const DogModule *module, DogBuffer *reason) {
    for (uint32_t i = 0; i < module->type_count; i++) {
        const DogType *type = module->types[i];
        if (type->kind == DOG_TYPE_EXTERN && !find_definition(&dog_host(vm)->classes, type->name)) {
            dog_buffer_format(reason, "the host has no extern class '%s'", type->name);
            return false;
        }
    }
    return true;
}

void *dog_extern_pointer(const DogObject *object) {
    return ((const ExternObject *)object)->pointer;
}

void dog_extern_finalise(DogVm *, DogObject *dead) {
    const ExternObject *object = (const ExternObject *)dead;
    object->definition->finalise(object->pointer, object->definition->context);
}

typedef struct Wrap {
    const DogType *type;
    void *pointer;
    DogValue *value;
} Wrap;

static DogStatus wrap(DogVm *vm, void *context) {
    const Wrap *job = context;
    ExternObject *object = dog_object_new(vm, job->type, sizeof *object);
    if (object == NULL) return DOG_THROWN;
    object->pointer = job->pointer;
    object->definition = find_definition(&dog_host(vm)->classes, job->type->name);
    DogStatus status = dog_convert_object(vm, &object->object, job->value);
    if (status == DOG_OK && object->definition->finalise != NULL) {
        dog_object_make_owner(&object->object);
    }
    return status;
}

DogStatus dog_wrap(DogVm *vm, DogProgram *program, const char *class_name, void *pointer,
                   DogValue *object) {
    if (object == NULL) return dog_host_fail_null(vm, "object");
    Wrap job = {.pointer = pointer, .value = object};
    DogStatus status = dog_lookup_type(vm, program, class_name, &job.type);
    if (status != DOG_OK) return status;
    if (job.type->kind != DOG_TYPE_EXTERN) {
        return dog_host_fail(vm, DOG_MISUSE, "'%s' is not an extern class", class_name);
    }
    return dog_host_run(vm, wrap, &job);
}
