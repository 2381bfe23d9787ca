// api/lookup.c: from the host's names to a program's types, fields, variables and functions.
#include "api/lookup.h"

#include "api/convert.h"
#include "api/load.h"
#include "api/spelling.h"
#include "vm/runner.h"
#include "vm/set.h"
#include "vm/value.h"

// Whether `wanted` is how the host names the declaration `name` of the file `file`.
static bool names(const DogModule *module, DogText wanted, const char *file, const char *name) {
    if (strcmp(file, dog_module_entry_file(module)->name) != 0) {
        size_t length = strlen(file);
        if (wanted.length <= length || memcmp(wanted.bytes, file, length) != 0) return false;
        if (wanted.bytes[length] != '.') return false;
        wanted = (DogText){wanted.bytes + length + 1, wanted.length - length - 1};
    }
    return dog_text_equal(wanted, dog_text_of(name));
}

// Gives the VM's type, or NULL.
static const DogType *find_declared(const DogProgram *program, DogText name) {
    const DogModule *module = program->module;
    for (uint32_t i = 0; i < module->type_count; i++) {
        const DogType *type = module->types[i];
        if (!dog_type_is_declared(type) || type->kind == DOG_TYPE_VARIABLES) continue;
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
        if (dog_type_is_declared(type) && type->kind != DOG_TYPE_EXTERN) continue;
        if (dog_spelling_is_type(text, type)) return dog_program_type(program, type);
    }
    return NULL;
}

DogStatus dog_lookup_type(DogVm *vm, const DogProgram *program, const char *text,
                          const DogType **type) {
    if (text == NULL) return dog_host_fail_null(vm, "type");
    DogLoad *load = dog_load_of(vm, program);
    if (load == NULL) return DOG_MISUSE;
    const DogMapValue *known = dog_map_find_text(&load->types, dog_text_of(text));
    *type = known != NULL ? known->constant : find_declared(load->program, dog_text_of(text));
    if (*type == NULL) *type = find_spelled(load->program, text);
    if (*type == NULL) {
        return dog_host_fail(vm, DOG_NOT_FOUND, "'%s' is not a pub type, nor one that %s uses",
                             text, dog_module_entry_file(load->module)->path);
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
const DogType *dog_lookup_error_kind(const DogVm *vm, const char *name) {
    const DogType *newest = NULL;
    for (const DogLoad *load = dog_host(vm)->loads; load != NULL; load = load->older) {
        const DogType *kind = load->program == NULL ? NULL : find_error_kind(load->program, name);
        if (kind != NULL && dog_load_is_calling(vm, load->program)) return kind;
        if (newest == NULL) newest = kind;
    }
    for (size_t i = 0; i < DOG_ERROR_KIND_COUNT; i++) {
        if (strcmp(dog_type_error_kinds[i].name, name) == 0) return &dog_type_error_kinds[i];
    }
    return newest;
}

uint32_t dog_lookup_field_index(const DogType *record, DogText name) {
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
    if (name.length == 0)
        return dog_program_type(program, dog_module_entry_file(module)->variables);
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
    uint32_t index = has_fields ? dog_lookup_field_index(type, member) : DOG_NONE;
    if (index == DOG_NONE) {
        return dog_host_fail(vm, DOG_NOT_FOUND, "%s has no pub field or variable '%s'",
                             dog_module_entry_file(load->module)->path, name);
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
                             dog_module_entry_file(load->module)->path, name);
    }
    return dog_convert_object(vm, &load->program->variables[file]->object, set);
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

// A method's number counts in the program that declares its type, which may be a linked one.
static DogRoutine *find_method(const DogProgram *program, const char *name) {
    DogText owner;
    DogText member = split_member(name, &owner);
    const DogType *type = find_declared(program, owner);
    for (uint32_t i = 0; type != NULL && i < type->method_count; i++) {
        const DogMethod *method = &type->methods[i];
        if (method->function != DOG_NONE && dog_text_equal(dog_text_of(method->name), member)) {
            return dog_vm_type(type)->program->callees[method->function];
        }
    }
    return NULL;
}

static DogRoutine *find_routine(const DogProgram *program, const char *name) {
    uint32_t index = find_plain(program->module, name);
    bool is_found = index != DOG_NONE && program->module->functions[index].is_pub;
    return is_found ? program->callees[index] : find_method(program, name);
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
    DogRoutine *routine = find_routine(load->program, name);
    if (routine == NULL) {
        return dog_host_fail(vm, DOG_NOT_FOUND, "%s has no pub function '%s'",
                             dog_module_entry_file(load->module)->path, name);
    }
    return dog_host_run(vm, give_function, &(Lookup){routine, function});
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
                             dog_module_entry_file(load->module)->path);
    }
    DogSlot result = {};
    dog_host_renew_budget(vm);
    DogStatus status = dog_runner_call(vm, load->program->callees[index], NULL, &result);
    if (exit_status != NULL) *exit_status = status == DOG_OK ? result.integer : 0;
    return dog_host_fail_run(vm, status);
}
