// api/call.c: how the host runs script code: calls, what it provides to them, and coroutines.
//
// A call of a plain function (api/plain.h) converts nothing. If it is also the outermost, its
// inputs go straight to the host's stack.
#include "api/convert.h"
#include "vm/context.h"
#include "vm/host_stack.h"
#include "vm/runner.h"
#include "vm/string.h"

typedef struct Call {
    DogClosure *closure;
    const DogSignature *signature;
    const DogValue *inputs;
    DogValue *outputs; // NULL to drop the results
} Call;

static const char *name_of(const Call *call) { return call->closure->routine->function->name; }

static DogStatus fail_count(DogVm *vm, const Call *call, const char *what, size_t wanted,
                            size_t given) {
    return dog_host_fail(vm, DOG_MISUSE, "'%s' has %zu %s%s, not %zu", name_of(call), wanted, what,
                         wanted == 1 ? "" : "s", given);
}

static DogStatus prepare(DogVm *vm, const DogValue *function, size_t input_count, Call *call) {
    const DogHandle *handle = dog_handle_find_kind(vm, function, DOG_TYPE_FUNCTION);
    if (handle == NULL) {
        dog_host_fail_value(vm, "what is called", "a function", *function);
        return DOG_MISUSE;
    }
    call->closure = handle->reference.closure;
    call->signature = &handle->type->signature;
    if (input_count != call->signature->parameter_count) {
        return fail_count(vm, call, "input", call->signature->parameter_count, input_count);
    }
    if (call->inputs == NULL && input_count > 0) {
        dog_host_fail_null(vm, "inputs");
        return DOG_MISUSE;
    }
    return DOG_OK;
}

// Gives all of the routine's inputs, the closure's own first, in scratch slots.
static DogStatus take_inputs(DogVm *vm, const Call *call, DogSlot **slots) {
    DogClosure *closure = call->closure;
    if (!dog_handle_pin(vm, &closure->object)) return DOG_THROWN;
    DogSlot *at = *slots = dog_handle_scratch(vm, closure->routine->input_slots);
    if (at == NULL) return DOG_THROWN;
    dog_slots_copy(at, closure->bound, closure->bound_slots);
    at += closure->bound_slots;
    for (uint32_t i = 0; i < call->signature->parameter_count; i++) {
        const DogType *type = call->signature->parameters[i];
        DogStatus status = dog_convert_in(vm, "it", type, call->inputs[i], at);
        if (status == DOG_MISUSE) {
            dog_host_fail_within(vm, "input %u of '%s'", i + 1, name_of(call));
        }
        if (status != DOG_OK) return status;
        at += type->value.slot_count;
    }
    return DOG_OK;
}

static DogStatus give_outputs(DogVm *vm, const Call *call, const DogSlot *slots) {
    const DogSignature *signature = call->signature;
    if (call->outputs == NULL ||
        dog_convert_all_out(vm, signature->results, signature->result_count, slots,
                            call->outputs)) {
        return DOG_OK;
    }
    return dog_host_fail_memory(vm);
}

static DogStatus call_general(DogVm *vm, void *context) {
    const Call *call = context;
    DogRoutine *routine = call->closure->routine;
    DogSlot *inputs = NULL;
    DogStatus status = take_inputs(vm, call, &inputs);
    if (status != DOG_OK) return status;
    DogSlot *outputs = dog_handle_scratch(vm, routine->output_slots);
    if (outputs == NULL || dog_runner_call(vm, routine, inputs, outputs) != DOG_OK) {
        return DOG_THROWN;
    }
    return give_outputs(vm, call, outputs);
}

static DogStatus check_and_call(DogVm *vm, const DogValue *function, const DogValue *inputs,
                                size_t input_count, DogValue *outputs, size_t output_count) {
    Call call = {.inputs = inputs, .outputs = output_count == 0 ? NULL : outputs};
    DogStatus status = prepare(vm, function, input_count, &call);
    if (status != DOG_OK) return status;
    if (call.signature->yields) {
        return dog_host_fail(vm, DOG_MISUSE, "'%s' yields, so it needs dog_spawn", name_of(&call));
    }
    if (output_count != 0 && output_count != call.signature->result_count) {
        return fail_count(vm, &call, "output", call.signature->result_count, output_count);
    }
    if (output_count != 0 && outputs == NULL) return dog_host_fail_null(vm, "outputs");
    return dog_host_run(vm, call_general, &call);
}

// Writes the inputs if they are just what the shape asks for.
DOG_INLINE bool take_plain_inputs(const DogPlainShape *shape, const DogValue *inputs, size_t count,
                                  DogSlot *slots) {
    if (DOG_UNLIKELY(count != shape->input_count)) return false;
    if (DOG_UNLIKELY(inputs == NULL)) return count == 0;
    for (size_t i = 0; i < count; i++) {
        if (DOG_UNLIKELY(inputs[i].kind != shape->input_kinds[i])) return false;
        slots[i] = dog_plain_slot(inputs[i].kind, &inputs[i]);
    }
    return true;
}

DOG_INLINE bool suits_plain_output(const DogPlainShape *shape, const DogValue *outputs,
                                   size_t count) {
    return count <= (size_t)((outputs != NULL) & (shape->output_kind != DOG_NIL));
}

// `inputs` is NULL if they are in place on the host's stack.
DOG_INLINE DogStatus call_plain(DogVm *vm, const DogHandle *handle, const DogSlot *inputs,
                                DogValue *outputs, size_t output_count) {
    // A callback may release the handle meanwhile.
    DogKind output_kind = output_count == 0 ? DOG_NIL : handle->shape.output_kind;
    DogSlot result;
    dog_host_renew_budget(vm);
    DogStatus status = inputs == NULL ? dog_host_stack_call(vm, handle->ready, &result)
                                      : dog_runner_call(vm, handle->plain, inputs, &result);
    if (DOG_UNLIKELY(status != DOG_OK)) return dog_host_fail_run(vm, status);
    if (DOG_LIKELY(output_kind != DOG_NIL)) dog_plain_value(output_kind, result, outputs);
    return DOG_OK;
}

// Out of line, so that the usual call saves no registers for it.
static DOG_NO_INLINE DogStatus call_otherwise(DogVm *vm, const DogValue *inputs, size_t input_count,
                                              DogValue *outputs, size_t output_count,
                                              const DogValue *function) {
    DogHandle *handle = dog_handle_find(vm, function);
    DogSlot slots[DOG_LOCAL_VALUES];
    if (handle != NULL && handle->plain != NULL &&
        suits_plain_output(&handle->shape, outputs, output_count) &&
        take_plain_inputs(&handle->shape, inputs, input_count, slots)) {
        if (dog_host_stack_fits(handle->plain->code)) handle->ready = handle->plain->code;
        return call_plain(vm, handle, slots, outputs, output_count);
    }
    return check_and_call(vm, function, inputs, input_count, outputs, output_count);
}

// The handle has its own copy of the code so that the call waits for one load fewer. A profiler or
// a debugger may have replaced the routine's since.
DOG_INLINE bool is_ready(const DogVm *vm, const DogHandle *handle) {
    return DOG_LIKELY(handle->ready != NULL) && DOG_LIKELY(vm->run == NULL) &&
           DOG_LIKELY(handle->ready == handle->plain->code);
}

DogStatus dog_call(DogVm *vm, DogValue function, const DogValue *inputs, size_t input_count,
                   DogValue *outputs, size_t output_count) {
    const DogHandle *handle = dog_handle_find(vm, &function);
    if (DOG_LIKELY(handle != NULL) && DOG_LIKELY(is_ready(vm, handle)) &&
        DOG_LIKELY(suits_plain_output(&handle->shape, outputs, output_count)) &&
        DOG_LIKELY(
            take_plain_inputs(&handle->shape, inputs, input_count, dog_host_stack_inputs(vm)))) {
        return call_plain(vm, handle, NULL, outputs, output_count);
    }
    return call_otherwise(vm, inputs, input_count, outputs, output_count, &function);
}

typedef struct Provision {
    const char *name;
    DogValue value;
} Provision;

static DogStatus provide(DogVm *vm, void *context) {
    const Provision *provision = context;
    const DogType *type = dog_convert_own_type(vm, provision->value);
    if (provision->name != NULL) type = &dog_type_any;
    DogSlot *value = NULL, name;
    DogStatus status = dog_convert_in_scratch(vm, "the value", type, provision->value, &value);
    if (status != DOG_OK) return status;
    if (provision->name == NULL) {
        return dog_host_status(dog_context_provide(vm, &vm->host_context, type, value));
    }
    status = dog_convert_in(vm, "the name", &dog_type_string, dog_string(provision->name), &name);
    if (status != DOG_OK) return status;
    return dog_host_status(dog_context_provide_named(vm, &vm->host_context, name.string, value));
}

DogStatus dog_provide(DogVm *vm, const char *name, DogValue value) {
    return dog_host_run(vm, provide, &(Provision){name, value});
}

static DogStatus spawn(DogVm *vm, void *context) {
    const Call *call = context;
    DogRoutine *routine = call->closure->routine;
    DogSlot *inputs = NULL;
    DogStatus status = take_inputs(vm, call, &inputs);
    if (status != DOG_OK) return status;
    const DogType *type = dog_host_derive_type(vm, dog_type_coroutine, call->signature->yield_type);
    DogSlot made = {.coroutine = type == NULL ? NULL : dog_coroutine_new(vm, type, routine)};
    if (made.coroutine == NULL) return DOG_THROWN;
    dog_slots_copy(made.coroutine->run.frame->slots, inputs, routine->input_slots);
    return dog_convert_result(vm, type, &made, call->outputs);
}

DogStatus dog_spawn(DogVm *vm, DogValue function, const DogValue *inputs, size_t input_count,
                    DogValue *coroutine) {
    if (coroutine == NULL) return dog_host_fail_null(vm, "coroutine");
    Call call = {.inputs = inputs, .outputs = coroutine};
    DogStatus status = prepare(vm, &function, input_count, &call);
    if (status != DOG_OK) return status;
    if (!call.signature->yields) {
        return dog_host_fail(vm, DOG_MISUSE, "'%s' does not yield, so it needs dog_call",
                             name_of(&call));
    }
    return dog_host_run(vm, spawn, &call);
}

typedef struct Steering {
    DogCoroutine *coroutine;
    const char *interrupt;
    bool answer; // whether it yielded, or whether the interrupt was found
    DogValue *value;
} Steering;

// Runs `work` on the coroutine, and then stores its answer if the host wants that.
static DogStatus steer(DogVm *vm, DogValue coroutine, DogHostWork *work, Steering steering,
                       bool *answer) {
    const DogHandle *handle = dog_handle_find_kind(vm, &coroutine, DOG_TYPE_COROUTINE);
    if (answer != NULL) *answer = false;
    if (steering.value != NULL) *steering.value = dog_nil();
    if (handle == NULL) return dog_host_fail_value(vm, "the object", "a coroutine", coroutine);
    steering.coroutine = handle->reference.coroutine;

    // A callback may release the handle meanwhile.
    DogSlot kept = handle->reference;
    DogRoot root;
    dog_root_push_objects(vm, &root, &kept, 1);
    DogStatus status = dog_host_run(vm, work, &steering);
    dog_root_pop(vm, &root);
    if (answer != NULL && status == DOG_OK) *answer = steering.answer;
    return status;
}

static DogStatus resume(DogVm *vm, void *context) {
    Steering *steering = context;
    DogCoroutine *coroutine = steering->coroutine;
    if (!dog_coroutine_resume(vm, coroutine, &steering->answer)) return DOG_THROWN;
    const DogType *type = dog_object_type(&coroutine->object)->element;
    if (!steering->answer || steering->value == NULL || type == NULL) return DOG_OK;
    return dog_convert_result(vm, type, coroutine->slots, steering->value);
}

DogStatus dog_resume(DogVm *vm, DogValue coroutine, bool *yielded, DogValue *value) {
    return steer(vm, coroutine, resume, (Steering){.value = value}, yielded);
}

static DogStatus interrupt(DogVm *vm, void *context) {
    Steering *steering = context;
    DogText name = dog_text_of(steering->interrupt);
    return dog_host_status(
        dog_coroutine_interrupt(vm, steering->coroutine, name, &steering->answer));
}

DogStatus dog_interrupt(DogVm *vm, DogValue coroutine, const char *name, bool *found) {
    if (name == NULL) return dog_host_fail_null(vm, "name");
    return steer(vm, coroutine, interrupt, (Steering){.interrupt = name}, found);
}

static DogStatus end(DogVm *vm, void *context) {
    const Steering *steering = context;
    return dog_host_status(dog_coroutine_close(vm, steering->coroutine));
}

DogStatus dog_close(DogVm *vm, DogValue coroutine) {
    return steer(vm, coroutine, end, (Steering){}, NULL);
}
