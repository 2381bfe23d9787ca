// api/load.c: reading, writing and loading modules.
#include "api/load.h"

#include "api/extern.h"
#include "stdlib/stdlib.h"
#include "vm/native.h"
#include "vm/runner.h"

typedef struct Writing {
    const DogModule *module;
    DogArena scratch;
    DogBuffer bytes;
} Writing;

static void write_module(void *context) {
    Writing *writing = context;
    dog_module_write(writing->module, &writing->scratch, &writing->bytes);
}

DogStatus dog_write_module(DogVm *vm, const DogModule *module, DogOutput output) {
    if (module == NULL) return dog_host_fail_null(vm, "module");
    if (output.write == NULL) return dog_host_fail_null(vm, "output.write");
    Writing writing = {.module = module, .bytes = dog_host_buffer(vm)};
    dog_arena_init(&writing.scratch, dog_host(vm)->config.allocator);
    DogStatus status = DOG_OK;
    if (!dog_arena_protect(&writing.scratch, write_module, &writing) || writing.bytes.failed) {
        status = dog_host_fail_memory(vm);
    } else if (!output.write(output.context, writing.bytes.bytes, writing.bytes.length)) {
        status = dog_host_fail(vm, DOG_FILE_ERROR, "the module could not be written");
    }
    dog_arena_free(&writing.scratch);
    dog_buffer_free(&writing.bytes);
    return status;
}

DogStatus dog_read_module(DogVm *vm, const void *bytes, size_t length, DogModule **module) {
    if (module == NULL) return dog_host_fail_null(vm, "module");
    *module = NULL;
    if (bytes == NULL && length > 0) return dog_host_fail_null(vm, "bytes");
    DogBuffer reason = dog_host_buffer(vm);
    DogText text = {bytes == NULL ? "" : bytes, length};
    DogStatus status = dog_module_read(dog_host(vm)->config.allocator, text, module, &reason);
    if (status != DOG_OK) return dog_host_fail_with(vm, status, &reason);
    dog_buffer_free(&reason);
    return DOG_OK;
}

DogStatus dog_read_native(DogVm *vm, const DogNative *native, DogModule **module) {
    if (module == NULL) return dog_host_fail_null(vm, "module");
    *module = NULL;
    if (native == NULL) return dog_host_fail_null(vm, "native");
    if (native->stamp != dog_native_stamp) {
        return dog_host_fail(vm, DOG_REFUSED, "the native code is for another build of Dog");
    }
    DogStatus status = dog_read_module(vm, native->bytes.bytes, native->bytes.length, module);
    if (*module != NULL) (*module)->native = native;
    return status;
}

void dog_release_module(DogModule *module) {
    if (module != NULL && atomic_fetch_sub(&module->holders, 1) == 1) dog_module_free(module);
}

// A module may have been compiled for a more trusting host, so the standard modules are checked
// here as well as by the compiler.
static bool find_import(DogVm *vm, const DogImport *import, DogHostRoutine *routine,
                        DogBuffer *reason) {
    if (import->is_extern) return dog_extern_find_function(vm, import, routine, reason);
    DogText owner = {import->name, strcspn(import->name, ".")};
    if (dog_builtin_is_module(owner) && !dog_host_allows(vm, owner)) {
        dog_buffer_format(reason, "the host does not allow the module '%.*s', which has '%s'",
                          (int)owner.length, owner.bytes, import->name);
        return false;
    }
    routine->call = dog_stdlib_function(routine->builtin);
    return true;
}

bool dog_load_check_links(DogVm *vm, DogProgram *const *links) {
    for (; links != NULL && *links != NULL; links++) {
        if (dog_load_of(vm, *links) == NULL) return false;
    }
    return true;
}

DogStatus dog_load_link(DogVm *vm, DogModule *module, DogProgram *const *links,
                        DogProgram **program) {
    if (!dog_load_check_links(vm, links)) return DOG_MISUSE;
    DogBuffer reason = dog_host_buffer(vm);
    if (!dog_extern_check_classes(vm, module, &reason)) {
        return dog_host_fail_with(vm, DOG_REFUSED, &reason);
    }
    // Even a load that fails may leave the VM with pointers into the module.
    DogLoad *load = dog_host_take(vm, 1, sizeof *load);
    if (load == NULL) return dog_host_fail_memory(vm);
    atomic_fetch_add(&module->holders, 1);
    *load = (DogLoad){.older = dog_host(vm)->loads, .module = module};
    dog_host(vm)->loads = load;

    DogStatus status = dog_program_load(vm, module, links, find_import, program, &reason);
    if (status == DOG_REFUSED) return dog_host_fail_with(vm, status, &reason);
    dog_buffer_free(&reason);
    if (status != DOG_OK) return dog_host_fail(vm, status, "%s", dog_host_halt_reason(vm, status));
    DogMapValue *entry = dog_host_enter(vm, &dog_host(vm)->loads_by_program,
                                        (DogText){(const char *)program, sizeof *program});
    if (entry == NULL) return dog_host_fail_memory(vm);
    entry->pointer = load;
    load->program = *program;
    return DOG_OK;
}

DogStatus dog_load_initialise(DogVm *vm, DogProgram *program) {
    dog_host_renew_budget(vm);
    return dog_host_fail_run(vm, dog_program_initialise(vm, program));
}

DogStatus dog_load(DogVm *vm, DogModule *module, DogProgram **program) {
    return dog_load_linked(vm, module, NULL, program);
}

DogStatus dog_load_linked(DogVm *vm, DogModule *module, DogProgram *const *links,
                          DogProgram **program) {
    if (program == NULL) return dog_host_fail_null(vm, "program");
    *program = NULL;
    if (module == NULL) return dog_host_fail_null(vm, "module");
    DogProgram *linked = NULL;
    DogStatus status = dog_load_link(vm, module, links, &linked);
    if (status != DOG_OK) return status;
    status = dog_load_initialise(vm, linked);
    if (status == DOG_OK) *program = linked;
    return status;
}

bool dog_load_is_calling(const DogVm *vm, const DogProgram *program) {
    const DogHostScope *scope = dog_host(vm)->scope;
    if (scope == NULL || scope->routine == NULL) return false;
    uintptr_t offset = (uintptr_t)scope->routine - (uintptr_t)program->imports;
    return offset < program->module->import_count * sizeof(DogHostRoutine);
}

static DogLoad *find_calling(DogVm *vm) {
    for (DogLoad *load = dog_host(vm)->loads; load != NULL; load = load->older) {
        if (load->program != NULL && dog_load_is_calling(vm, load->program)) return load;
    }
    dog_host_fail_null(vm, "program");
    return NULL;
}

DogLoad *dog_load_of(DogVm *vm, const DogProgram *program) {
    if (program == NULL) return find_calling(vm);
    DogText key = {(const char *)&program, sizeof program};
    const DogMapValue *entry = dog_map_find_text(&dog_host(vm)->loads_by_program, key);
    if (entry != NULL) return entry->pointer;
    dog_host_fail(vm, DOG_MISUSE, "the program is not this VM's");
    return NULL;
}
