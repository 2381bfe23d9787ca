// vm/vm.c: making and freeing a VM, and its step budget.
#include "vm/vm.h"

#include "vm/host_stack.h"
#include "vm/page.h"
#include "vm/string.h"

// A stop request waits for at most this many steps.
enum { FUEL_SLICE = 10000 };

bool dog_vm_init(DogVm *vm, DogAllocator allocator) {
    memset(vm, 0, offsetof(DogVm, ring.kinds));
    atomic_init(&vm->stop_requested, false);
    dog_host_stack_init(vm, DOG_DEFAULT_CALL_DEPTH);
    vm->steps_left = UINT64_MAX;
    vm->native.stack_allowance = DOG_DEFAULT_NATIVE_STACK;
    dog_heap_init(vm, allocator);
    vm->heap.bytes = sizeof *vm;
    dog_arena_init(&vm->arena, vm->allocator);
    dog_type_table_init(&vm->types, &vm->arena, sizeof(DogVmType));
    return dog_string_init(vm);
}

void dog_vm_clear(DogVm *vm) {
    dog_heap_free(vm); // first, since sweeping reads the types in the arena
    vm->host_stack.run.frame = NULL;
    dog_run_trim(vm, &vm->host_stack.run);
    dog_arena_free(&vm->arena);
    dog_pages_trim(&vm->heap, 0, INT64_MAX);
}

// Lets the host extend a budget that cannot pay what is owed.
static void ask_for_steps(DogVm *vm, uint64_t owed) {
    while (vm->more_steps != NULL && owed > vm->steps_left) {
        uint64_t more = vm->more_steps(vm->more_steps_context);
        if (more == 0) return;
        vm->steps_left += more < INT64_MAX ? more : INT64_MAX;
    }
}

DogStatus dog_vm_find_fuel(DogVm *vm) {
    if (vm->halt != DOG_OK) return vm->halt;
    if (atomic_load_explicit(&vm->stop_requested, memory_order_relaxed)) {
        atomic_store(&vm->stop_requested, false);
        return DOG_STOPPED;
    }
    if (vm->fuel >= 0) return DOG_OK;
    dog_heap_mark_a_little(vm);
    uint64_t owed = 0 - (uint64_t)vm->fuel;
    if (vm->steps_left == UINT64_MAX) {
        vm->fuel = FUEL_SLICE;
        return DOG_OK;
    }
    ask_for_steps(vm, owed);
    if (owed > vm->steps_left) {
        vm->fuel = 0;
        vm->steps_left = 0;
        return DOG_OUT_OF_STEPS;
    }
    vm->steps_left -= owed;
    vm->fuel = vm->steps_left < FUEL_SLICE ? (int64_t)vm->steps_left : FUEL_SLICE;
    vm->steps_left -= (uint64_t)vm->fuel;
    return DOG_OK;
}

bool dog_vm_refuel(DogVm *vm) {
    DogStatus status = dog_vm_find_fuel(vm);
    return status == DOG_OK || dog_vm_halt(vm, status);
}
