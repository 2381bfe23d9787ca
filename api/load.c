// api/load.c: reading, writing and loading modules, and looking names up in the loaded programs.
#include "api/load.h"

#include "api/convert.h"
#include "api/extern.h"
#include "api/spelling.h"
#include "stdlib/stdlib.h"
#include "vm/native.h"
#include "vm/runner.h"
#include "vm/set.h"
#include "vm/value.h"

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
    if (status != DOG_OK) return dog_host_fail_with(vm, status, &reason);
    dog_buffer_free(&reason);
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

static bool is_calling(const DogVm *vm, const DogProgram *program) {
    const DogHostScope *scope = dog_host(vm)->scope;
    if (scope == NULL || scope->routine == NULL) return false;
    uintptr_t offset = (uintptr_t)scope->routine - (uintptr_t)program->imports;
    return offset < program->module->import_count * sizeof(DogHostRoutine);
}

DogLoad *dog_load_of(DogVm *vm, const DogProgram *program) {
    for (DogLoad *load = dog_host(vm)->loads; load != NULL; load = load->older) {
        if (load->program == NULL) continue;
        if (program == NULL ? is_calling(vm, load->program) : program == load->program) return load;
    }
    if (program == NULL) {
        dog_host_fail_null(vm, "program");
    } else {
        dog_host_fail(vm, DOG_MISUSE, "the program is not this VM's");
    }
    return NULL;
}

static const DogFile *entry_file(const DogModule *module) {
    return &module->files[module->file_count - 1];
}

// Whether `wanted` is how the host names the declaration `name` of the file `file`.
static bool names(const DogModule *module, DogText wanted, const char *file, const char *name) {
    if (strcmp(file, entry_file(module)->name) != 0) {
        size_t length = strlen(file);
        if (wanted.length <= length || memcmp(wanted.bytes, file, length) != 0) return false;
        if (wanted.bytes[length] != '.') return false;
        wanted = (DogText){wanted.bytes + length + 1, wanted.length - length - 1};
    }
    return dog_text_equal(wanted, dog_text_of(name));
}

static bool is_declared(const DogType *type) { return type->kind >= DOG_TYPE_ENUM; }

// Gives the VM's type, or NULL.
static const DogType *find_declared(const DogProgram *program, DogText name) {
    const DogModule *module = program->module;
    for (uint32_t i = 0; i < module->type_count; i++) {
        const DogType *type = module->types[i];
        if (!is_declared(type) || type->kind == DOG_TYPE_VARIABLES) continue;
        if (!type->is_pub && type->kind != DOG_TYPE_EXTERN) continue;
        if (names(module, name, type->file, type->name)) return dog_program_type(program, type);
    }
    return NULL;
}

// An extern class is the host's own, so its bare name will do wherever it is declared.
static const DogType *find_spelled(const DogProgram *program, const char *text) {
    const DogModule *module = program->module;
    for (uint32_t i = 0; i < module->type_count; i++) {
        const DogType *type = module->types[i];
        if (is_declared(type) && type->kind != DOG_TYPE_EXTERN) continue;
        if (dog_spelling_is_type(text, type)) return dog_program_type(program, type);
    }
    return NULL;
}

DogStatus dog_load_find_type(DogVm *vm, const DogProgram *program, const char *text,
                             const DogType **type) {
    if (text == NULL) return dog_host_fail_null(vm, "type");
    DogLoad *load = dog_load_of(vm, program);
    if (load == NULL) return DOG_MISUSE;
    const DogMapValue *known = dog_map_find_text(&load->types, dog_text_of(text));
    *type = known != NULL ? known->constant : find_declared(load->program, dog_text_of(text));
    if (*type == NULL) *type = find_spelled(load->program, text);
    if (*type == NULL) {
        return dog_host_fail(vm, DOG_NOT_FOUND, "'%s' is not a pub type, nor one that %s uses",
                             text, entry_file(load->module)->path);
    }
    DogMapValue *entry = known != NULL ? NULL : dog_host_enter(vm, &load->types, dog_text_of(text));
    if (entry != NULL) entry->constant = *type;
    return DOG_OK;
}

static const DogType *find_error_kind(const DogProgram *program, const char *name) {
    const DogType *type = find_declared(program, dog_text_of(name));
    return type != NULL && type->kind == DOG_TYPE_ERROR_KIND ? type : NULL;
}

// Kinds are distinct by declaration, so that of the program which called the host comes first.
const DogType *dog_load_find_error_kind(const DogVm *vm, const char *name) {
    const DogType *newest = NULL;
    for (const DogLoad *load = dog_host(vm)->loads; load != NULL; load = load->older) {
        const DogType *kind = load->program == NULL ? NULL : find_error_kind(load->program, name);
        if (kind != NULL && is_calling(vm, load->program)) return kind;
        if (newest == NULL) newest = kind;
    }
    for (size_t i = 0; i < DOG_ERROR_KIND_COUNT; i++) {
        if (strcmp(dog_type_error_kinds[i].name, name) == 0) return &dog_type_error_kinds[i];
    }
    return newest;
}

uint32_t dog_load_field_index(const DogType *record, DogText name) {
    for (uint32_t i = 0; i < record->field_count; i++) {
        const DogField *field = &record->fields[i];
        if (record->kind == DOG_TYPE_VARIABLES && !field->is_pub) continue;
        if (dog_text_equal(dog_text_of(field->name), name)) return i;
    }
    return DOG_NONE;
}

// Splits "Unit.hp" at its last dot. With no dot, the owner is empty.
static DogText split_member(const char *name, DogText *owner) {
    const char *dot = strrchr(name, '.');
    *owner = (DogText){name, dot == NULL ? 0 : (size_t)(dot - name)};
    return dog_text_of(dot == NULL ? name : dot + 1);
}

// Finds "ai.path" among the program's files; DOG_NONE if it has no such module.
static uint32_t find_file(const DogModule *module, DogText name) {
    for (uint32_t i = 0; i < module->file_count; i++) {
        if (dog_text_equal(dog_text_of(module->files[i].name), name)) return i;
    }
    return DOG_NONE;
}

// Finds what has the fields: a type, a module's variables, or with no name the entry file's.
static const DogType *find_owner(const DogProgram *program, DogText name) {
    const DogModule *module = program->module;
    if (name.length == 0) return dog_program_type(program, entry_file(module)->variables);
    const DogType *type = find_declared(program, name);
    uint32_t file = type == NULL ? find_file(module, name) : DOG_NONE;
    return file == DOG_NONE ? type : dog_program_type(program, module->files[file].variables);
}

DogStatus dog_find_field(DogVm *vm, DogProgram *program, const char *name, DogValue *field) {
    if (name == NULL) return dog_host_fail_null(vm, "name");
    if (field == NULL) return dog_host_fail_null(vm, "field");
    const DogLoad *load = dog_load_of(vm, program);
    if (load == NULL) return DOG_MISUSE;
    DogText owner;
    DogText member = split_member(name, &owner);
    const DogType *type = find_owner(load->program, owner);
    bool has_fields = type != NULL && type->kind != DOG_TYPE_ENUM;
    uint32_t index = has_fields ? dog_load_field_index(type, member) : DOG_NONE;
    if (index == DOG_NONE) {
        return dog_host_fail(vm, DOG_NOT_FOUND, "%s has no pub field or variable '%s'",
                             entry_file(load->module)->path, name);
    }
    *field = (DogValue){DOG_FIELD, index, dog_host(vm)->identity, {.pointer = (void *)type}};
    return DOG_OK;
}

DogStatus dog_variables(DogVm *vm, DogProgram *program, DogValue *set) {
    if (set == NULL) return dog_host_fail_null(vm, "set");
    const DogLoad *load = dog_load_of(vm, program);
    if (load == NULL) return DOG_MISUSE;
    DogSet *variables = load->program->variables[load->module->file_count - 1];
    return dog_convert_object(vm, &variables->object, set);
}

DogStatus dog_imported_variables(DogVm *vm, DogProgram *program, const char *name, DogValue *set) {
    if (name == NULL) return dog_host_fail_null(vm, "name");
    if (set == NULL) return dog_host_fail_null(vm, "set");
    const DogLoad *load = dog_load_of(vm, program);
    if (load == NULL) return DOG_MISUSE;
    uint32_t file = find_file(load->module, dog_text_of(name));
    if (file == DOG_NONE) {
        return dog_host_fail(vm, DOG_NOT_FOUND, "%s has no module '%s'",
                             entry_file(load->module)->path, name);
    }
    return dog_convert_object(vm, &load->program->variables[file]->object, set);
}

static uint32_t find_method(const DogProgram *program, const char *name) {
    DogText owner;
    DogText member = split_member(name, &owner);
    const DogType *type = find_declared(program, owner);
    for (uint32_t i = 0; type != NULL && i < type->method_count; i++) {
        const DogMethod *method = &type->methods[i];
        if (dog_text_equal(dog_text_of(method->name), member)) return method->function;
    }
    return DOG_NONE;
}

static uint32_t find_plain(const DogModule *module, const char *name) {
    DogText wanted = dog_text_of(name);
    for (uint32_t i = 0; i < module->function_count; i++) {
        const DogFunction *function = &module->functions[i];
        if (function->kind != DOG_FUNCTION_PLAIN) continue;
        if (names(module, wanted, module->files[function->file].name, function->name)) return i;
    }
    return DOG_NONE;
}

typedef struct Lookup {
    DogRoutine *routine;
    DogValue *function;
} Lookup;

static DogStatus give_function(DogVm *vm, void *context) {
    const Lookup *lookup = context;
    const DogType *type = lookup->routine->type;
    DogSlot value = {.closure = dog_closure_new(vm, type, lookup->routine, 0)};
    if (value.closure == NULL) return DOG_THROWN;
    return dog_convert_result(vm, type, &value, lookup->function);
}

DogStatus dog_find_function(DogVm *vm, DogProgram *program, const char *name, DogValue *function) {
    if (name == NULL) return dog_host_fail_null(vm, "name");
    if (function == NULL) return dog_host_fail_null(vm, "function");
    *function = dog_nil();
    const DogLoad *load = dog_load_of(vm, program);
    if (load == NULL) return DOG_MISUSE;
    uint32_t index = find_plain(load->module, name);
    if (index == DOG_NONE || !load->module->functions[index].is_pub) {
        index = find_method(load->program, name);
    }
    if (index == DOG_NONE) {
        return dog_host_fail(vm, DOG_NOT_FOUND, "%s has no pub function '%s'",
                             entry_file(load->module)->path, name);
    }
    return dog_host_run(vm, give_function, &(Lookup){load->program->callees[index], function});
}

static bool can_be_main(const DogSignature *signature) {
    if (signature->parameter_count > 0 || signature->yields) return false;
    return signature->result_count == 0 ||
           (signature->result_count == 1 && signature->results[0] == &dog_type_int);
}

DogStatus dog_run_main(DogVm *vm, DogProgram *program, int64_t *exit_status) {
    const DogLoad *load = dog_load_of(vm, program);
    if (load == NULL) return DOG_MISUSE;
    uint32_t index = find_plain(load->module, "main");
    if (index == DOG_NONE || !can_be_main(&load->module->functions[index].type->signature)) {
        return dog_host_fail(vm, DOG_NOT_FOUND, "%s has no 'fn main()' or 'fn main() -> int'",
                             entry_file(load->module)->path);
    }
    DogSlot result = {0};
    dog_host_renew_budget(vm);
    DogStatus status = dog_runner_call(vm, load->program->callees[index], NULL, &result);
    if (exit_status != NULL) *exit_status = status == DOG_OK ? result.integer : 0;
    return dog_host_fail_run(vm, status);
}
