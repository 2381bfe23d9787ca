// api/host.c: making and freeing a VM, its limits, and the way into it.
#include "api/host.h"

#include "api/extern.h"
#include "api/handle.h"
#include "support/hash.h"
#include "vm/host_stack.h"
#include "vm/runner.h"

static const char *const safe_modules[] = {"math", "random", "json", NULL};

const char *dog_version(void) { return DOG_VERSION; }

static bool write_to_stream(void *stream, const char *bytes, size_t length) {
    return fwrite(bytes, 1, length, stream) == length;
}

DogOutput dog_stream_output(FILE *stream) {
    return (DogOutput){stream == NULL ? NULL : write_to_stream, stream};
}

static DogConfig with_defaults(DogConfig config) {
    if (config.allocator.resize == NULL) config.allocator = dog_allocator_default();
    if (config.standard_modules == NULL) config.standard_modules = safe_modules;
    if (config.max_memory == 0) config.max_memory = SIZE_MAX;
    if (config.max_call_depth == 0) config.max_call_depth = DOG_DEFAULT_CALL_DEPTH;
    if (config.max_call_depth > INT32_MAX) config.max_call_depth = INT32_MAX;
    return config;
}

static void mark_roots(DogVm *vm) {
    dog_handles_mark(vm);
    dog_heap_mark(vm, dog_host(vm)->error);
}

static void configure(DogVm *vm, const DogConfig *config) {
    vm->output = config->output;
    vm->error_output = config->error_output;
    vm->arguments = config->arguments;
    while (vm->arguments != NULL && vm->arguments[vm->argument_count] != NULL) vm->argument_count++;
    dog_host_stack_init(vm, config->max_call_depth);
    if (config->max_native_stack != 0) vm->native.stack_allowance = config->max_native_stack;
    vm->more_steps = config->more_steps;
    vm->more_steps_context = config->more_steps_context;
    dog_set_max_steps(vm, config->max_steps);

    vm->heap.cap = config->max_memory;
    vm->heap.mark_host_roots = mark_roots;
    vm->heap.finalise_extern = dog_extern_finalise;
    if (config->stress_collector) dog_heap_set_stress(vm, DOG_STRESS_FULL);
}

DogVm *dog_new_vm(const DogConfig *config) {
    DogConfig full = with_defaults(config == NULL ? (DogConfig){} : *config);
    DogHost *host = dog_allocator_take(&full.allocator, sizeof *host);
    if (host == NULL) return NULL;
    memset((char *)host + sizeof host->vm, 0, sizeof *host - sizeof host->vm);
    DogVm *vm = &host->vm;
    bool is_made = dog_vm_init(vm, full.allocator);
    // Stamps count up from a scattered start, so those of two VMs do not meet.
    host->identity = host->handles.last_stamp = dog_hash_word(vm->heap.seed, (uintptr_t)vm) >> 1;
    host->config = full;
    host->failure = (DogFailure){.kind = "", .message = "", .trace = ""};
    host->report = "";
    host->failure_text = dog_buffer_new(full.allocator);
    dog_arena_init(&host->arena, full.allocator);
    configure(vm, &full);
    if (is_made) return vm;
    dog_free_vm(vm);
    return NULL;
}

DogStatus dog_free_vm(DogVm *vm) {
    if (vm == NULL) return DOG_OK;
    if (vm->run != NULL) return dog_host_fail(vm, DOG_MISUSE, "a running VM cannot be freed");
    DogHost *host = dog_host(vm);
    if (host->recorder.is_debugged) {
        return dog_host_fail(vm, DOG_MISUSE, "a VM cannot be freed before its debugger is ended");
    }
    dog_host_recorder_free(vm);
    dog_handles_free(vm);
    dog_buffer_free(&host->failure_text);
    // The last sweep reads the extern classes in the host's arena, and the modules' types.
    dog_vm_clear(vm);
    for (DogLoad *load = host->loads; load != NULL; load = load->older) {
        dog_release_module(load->module);
    }
    dog_arena_free(&host->arena);
    DogAllocator allocator = host->config.allocator;
    dog_allocator_free(&allocator, host, sizeof *host);
    return DOG_OK;
}

void dog_set_max_steps(DogVm *vm, uint64_t steps) {
    dog_host(vm)->max_steps = steps == 0 ? UINT64_MAX : steps;
}

void dog_stop(DogVm *vm) { atomic_store(&vm->stop_requested, true); }

size_t dog_memory_used(const DogVm *vm) { return vm->heap.bytes; }

bool dog_collect_step(DogVm *vm, uint32_t microseconds) {
    return dog_heap_step(vm, microseconds * UINT64_C(1000));
}

void dog_collect(DogVm *vm) { dog_heap_collect(vm); }

bool dog_host_allows(const DogVm *vm, DogText module) {
    for (const char *const *name = dog_host(vm)->config.standard_modules; *name != NULL; name++) {
        if (dog_text_equal(dog_text_of(*name), module)) return true;
    }
    return false;
}

typedef struct Job {
    DogHostWork *work;
    void *context;
    DogStatus status;
} Job;

static bool run_job(DogVm *vm, void *context) {
    Job *job = context;
    job->status = job->work(vm, job->context);
    return job->status != DOG_THROWN;
}

DogStatus dog_host_run(DogVm *vm, DogHostWork *work, void *context) {
    const DogHandle *mark = dog_host(vm)->handles.temporaries;
    Job job = {work, context, DOG_OK};
    dog_host_renew_budget(vm);
    DogStatus ending = dog_runner_enter(vm, run_job, &job);
    dog_handles_drop_temporaries(vm, mark);
    return ending == DOG_OK ? job.status : dog_host_fail_run(vm, ending);
}

typedef struct Request {
    DogArena *arena;
    size_t count, item_size;
    DogMap *map;
    DogText key;
    void *result;
} Request;

static void take(void *context) {
    Request *request = context;
    request->result = dog_arena_take(request->arena, request->count, request->item_size);
}

void *dog_host_take(DogVm *vm, size_t count, size_t item_size) {
    Request request = {.arena = &dog_host(vm)->arena, .count = count, .item_size = item_size};
    return dog_arena_protect(request.arena, take, &request) ? request.result : NULL;
}

static void enter(void *context) {
    Request *request = context;
    request->result = dog_map_enter_text(request->arena, request->map, request->key);
}

DogMapValue *dog_host_enter(DogVm *vm, DogMap *map, DogText key) {
    DogMapValue *known = dog_map_find_text(map, key);
    if (known != NULL) return known;
    Request request = {.arena = &dog_host(vm)->arena, .map = map, .key = key};
    return dog_arena_protect(request.arena, enter, &request) ? request.result : NULL;
}

typedef struct Derivation {
    DogTypeTable *table;
    DogTypeDerivation *derive;
    const DogType *type; // the element, and then the result
} Derivation;

static void derive_type(void *context) {
    Derivation *work = context;
    work->type = work->derive(work->table, work->type);
}

const DogType *dog_host_derive_type(DogVm *vm, DogTypeDerivation *derive, const DogType *element) {
    Derivation work = {&vm->types, derive, element};
    if (dog_arena_protect(&vm->arena, derive_type, &work)) return work.type;
    dog_vm_halt(vm, DOG_OUT_OF_MEMORY);
    return NULL;
}
