// vm/native_fail.c: how native code's failures become errors, and how it catches them.
#include "vm/context.h"
#include "vm/native.h"
#include "vm/object.h"
#include "vm/set.h"

static DogPending *begin_failure(DogVm *vm, DogNativeSite site, DogPendingKind kind) {
    DogPending *pending = &vm->native.pending;
    pending->kind = kind;
    pending->last = site;
    pending->site_count = 0;
    return pending;
}

void dog_native_fail_fault(DogVm *vm, DogNativeSite site, DogFault fault) {
    begin_failure(vm, site, DOG_PENDING_FAULT)->which = fault;
}

void dog_native_fail_check(DogVm *vm, DogNativeSite site, DogCheck check, int64_t value) {
    DogPending *pending = begin_failure(vm, site, DOG_PENDING_CHECK);
    pending->which = check;
    pending->values[0].integer = value;
}

void dog_native_fail_index(DogVm *vm, DogNativeSite site, int64_t index, size_t length) {
    DogPending *pending = begin_failure(vm, site, DOG_PENDING_INDEX);
    pending->values[0].integer = index;
    pending->values[1].bits = length;
}

void dog_native_fail_key(DogVm *vm, DogNativeSite site, DogTable *table, DogSlot key) {
    DogPending *pending = begin_failure(vm, site, DOG_PENDING_KEY);
    pending->values[0].table = table;
    pending->values[1] = key;
}

void dog_native_fail_variable(DogVm *vm, DogNativeSite site, DogSet *variables, uint32_t property) {
    DogPending *pending = begin_failure(vm, site, DOG_PENDING_VARIABLE);
    pending->which = property;
    pending->values[0].set = variables;
}

void dog_native_pass(DogVm *vm, DogNativeSite site) {
    DogPending *pending = &vm->native.pending;
    if (pending->kind == DOG_PENDING_NONE) return;
    if (pending->site_count < DOG_TRACE_SITES) {
        pending->sites[pending->site_count++] = pending->last;
    }
    pending->last = site;
}

bool dog_native_refuel(DogVm *vm, DogNativeSite site) {
    DogStatus status = dog_vm_find_fuel(vm);
    if (status != DOG_OK) begin_failure(vm, site, DOG_PENDING_HALT)->which = status;
    return status == DOG_OK;
}

bool dog_native_admit(DogVm *vm, DogNativeSite site) {
    if (dog_stack_pointer() >= vm->native.stack_limit) return dog_native_refuel(vm, site);
    begin_failure(vm, site, DOG_PENDING_STACK);
    return false;
}

static bool throw_stack_overflow(DogVm *vm) {
    return dog_vm_throw(vm, DOG_ERROR_STACK_OVERFLOW,
                        "the running calls need more than %zu KiB of the C stack",
                        vm->native.stack_allowance / 1024);
}

bool dog_native_check_stack(DogVm *vm) {
    return dog_stack_pointer() >= vm->native.stack_limit || throw_stack_overflow(vm);
}

// Only a key of one slot is quoted. It may have lived in a C local alone, and so needs a root.
static void throw_missing_key(DogVm *vm, const DogTable *table, const DogSlot *key) {
    const DogLayout *layout = &dog_object_type((const DogObject *)table)->key->value;
    DogRoot root;
    dog_root_push(vm, &root, layout, key, layout->slot_count == 1);
    dog_throw_missing_key(vm, table, key);
    dog_root_pop(vm, &root);
}

static void throw_pending(DogVm *vm, DogPendingKind kind, const DogPending *pending) {
    const DogSlot *values = pending->values;
    switch (kind) {
    case DOG_PENDING_FAULT: dog_throw_fault(vm, (DogFault)pending->which); break;
    case DOG_PENDING_CHECK: dog_throw_check(vm, (DogCheck)pending->which, values[0].integer); break;
    case DOG_PENDING_INDEX: dog_throw_index(vm, values[0].integer, values[1].bits); break;
    case DOG_PENDING_KEY: throw_missing_key(vm, values[0].table, &values[1]); break;
    case DOG_PENDING_VARIABLE:
        dog_set_check_initialised(vm, values[0].set,
                                  dog_set_property(values[0].set, pending->which));
        break;
    case DOG_PENDING_STACK: throw_stack_overflow(vm); break;
    default: dog_vm_halt(vm, (DogStatus)pending->which); break;
    }
}

void dog_native_raise(DogVm *vm, DogFrame *frame) {
    DogPending *pending = &vm->native.pending;
    DogPendingKind kind = pending->kind;
    vm->run->frame = frame;
    if (kind == DOG_PENDING_NONE) return;
    if (frame->code->kind == DOG_CODE_GATE) {
        dog_native_pass(vm, pending->last);
    } else {
        frame->step = frame->code->steps + (uint32_t)pending->last + 1;
    }
    pending->kind = DOG_PENDING_NONE;

    const DogRoutine *routines = frame->code->routine->program->routines;
    DogSite sites[DOG_TRACE_SITES];
    for (uint32_t i = 0; i < pending->site_count; i++) {
        DogNativeSite site = pending->sites[i];
        sites[i] = (DogSite){&routines[site >> 32], (uint32_t)site, false};
    }
    vm->native.unframed = sites;
    vm->native.unframed_count = pending->site_count;
    throw_pending(vm, kind, pending);
    vm->native.unframed = NULL;
    vm->native.unframed_count = 0;
}

// A handler may lie before what throws to it, so landing counts as a step.
static DogError *take_error(DogVm *vm, bool is_passing) {
    if (vm->halt != DOG_OK || !dog_vm_charge(vm, 1)) return NULL;
    DogError *error = vm->error;
    error->is_passing = is_passing;
    vm->error = NULL;
    return error;
}

DogError *dog_native_catch(DogVm *vm, DogFrame *frame, const DogType *kind) {
    dog_native_raise(vm, frame);
    if (vm->halt != DOG_OK || (kind != NULL && kind != vm->error->kind)) return NULL;
    return dog_context_is_bypassed(vm, vm->run->context, vm->error->kind) ? NULL
                                                                          : take_error(vm, false);
}

DogError *dog_native_finally(DogVm *vm, DogFrame *frame) {
    dog_native_raise(vm, frame);
    return take_error(vm, true);
}
