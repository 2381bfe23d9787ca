// bytecode/verify_module.c: the rules for files, constants and imports, and the order of the rest.
#include "bytecode/builtin.h"
#include "bytecode/verifier.h"

static bool is_plain_procedure(const DogFunction *function) {
    const DogSignature *signature = &function->type->signature;
    return signature->parameter_count == 0 && signature->result_count == 0 && !signature->yields;
}

// A set of variables is found by its type, so each such type has exactly one file.
static void verify_files(DogInspection *inspection) {
    const DogModule *module = inspection->module;
    if (module->file_count == 0) dog_refuse(inspection, "the module has no files");
    bool *has_file = DOG_NEW_ARRAY(inspection->scratch, bool, module->type_table.next_id);
    for (uint32_t i = 0; i < module->file_count; i++) {
        const DogFile *file = &module->files[i];
        if (file->variables->kind != DOG_TYPE_VARIABLES || has_file[file->variables->id]) {
            dog_refuse(inspection, "file '%s' has no variables of its own", file->path);
        }
        has_file[file->variables->id] = true;
        if (file->outer != DOG_NONE && file->outer >= i) {
            dog_refuse(inspection, "file '%s' is not inside an earlier one", file->path);
        }
        if (file->is_linked && (file->initialiser != DOG_NONE || i + 1 == module->file_count)) {
            dog_refuse(inspection, "the linked file '%s' cannot be run", file->path);
        }
        if (file->initialiser == DOG_NONE) continue;
        if (file->initialiser >= module->function_count ||
            !is_plain_procedure(&module->functions[file->initialiser])) {
            dog_refuse(inspection, "the initialiser of file '%s' is not a fn()", file->path);
        }
    }
    for (uint32_t i = 0; i < module->type_count; i++) {
        const DogType *type = module->types[i];
        if (type->kind != DOG_TYPE_VARIABLES || has_file[type->id]) continue;
        dog_refuse(inspection, "the variables '%s' belong to no file", type->name);
    }
}

static bool is_valid_constant(const DogConstant *constant) {
    switch (constant->type->kind) {
    case DOG_TYPE_BOOL: return (uint64_t)constant->integer <= 1;
    case DOG_TYPE_ENUM: return (uint64_t)constant->integer < constant->type->field_count;
    case DOG_TYPE_INT:
    case DOG_TYPE_INT128:
    case DOG_TYPE_DOUBLE:
    case DOG_TYPE_STRING:
    case DOG_TYPE_OPTIONAL:
    case DOG_TYPE_ANY: return true;
    default: return false;
    }
}

static void verify_constants(DogInspection *inspection) {
    const DogModule *module = inspection->module;
    for (uint32_t i = 0; i < module->constant_count; i++) {
        if (is_valid_constant(&module->constants[i])) continue;
        dog_refuse(inspection, "constant %u is not a valid %s", i,
                   dog_inspection_spell(inspection, module->constants[i].type));
    }
}

static bool suits_host(const DogType *type) {
    for (uint32_t i = 0; i < type->signature.parameter_count; i++) {
        if (!dog_type_is_data(type->signature.parameters[i])) return false;
    }
    return type->kind == DOG_TYPE_FUNCTION && !type->signature.yields;
}

static void verify_import(DogInspection *inspection, const DogImport *import) {
    const DogType *type = import->type;
    const DogSignature *signature = &type->signature;
    dog_inspection_spend(inspection,
                         strlen(import->name) + dog_type_count_slots(signature->parameters,
                                                                     signature->parameter_count));
    if (import->is_extern ? suits_host(type) : dog_builtin_resolve(import->name, type) != NULL) {
        return;
    }
    dog_refuse(inspection, "there can be no %s '%s' of type %s",
               import->is_extern ? "extern" : "built-in", import->name,
               dog_inspection_spell(inspection, type));
}

// Code looks at other functions' signatures, so all of them are checked first.
static void verify_heading(DogInspection *inspection, const DogFunction *function) {
    const DogSignature *signature = &function->type->signature;
    if (function->type->kind != DOG_TYPE_FUNCTION) {
        dog_refuse(inspection, "it has no function type");
    }
    if (function->file >= inspection->module->file_count) {
        dog_refuse(inspection, "its file does not exist");
    }
    if (function->kind == DOG_FUNCTION_TEST && !is_plain_procedure(function)) {
        dog_refuse(inspection, "a test must be a fn()");
    }
    if (function->kind == DOG_FUNCTION_INITIALISER &&
        (signature->parameter_count > 0 || signature->yields)) {
        dog_refuse(inspection, "an initialiser cannot take parameters or yield");
    }
    if (signature->parameter_count == 0) {
        if (dog_function_is_bound(function)) dog_refuse(inspection, "it has no receiver");
    } else if (signature->parameters[0]->kind == DOG_TYPE_VARIABLES &&
               function->kind != DOG_FUNCTION_HANDLER) {
        dog_refuse(inspection, "only a handler takes a file's variables");
    }
}

static bool is_heading_alone(const DogModule *module, const DogFunction *function) {
    return dog_function_is_linked(function) && module->files[function->file].is_linked &&
           (function->frame_size | function->variable_count | function->unit_count |
            function->stretch_count | function->label_count | function->inlined_count) == 0;
}

static void verify_functions(DogInspection *inspection) {
    const DogModule *module = inspection->module;
    DogArena *arena = dog_arena_child(inspection->scratch);
    for (uint32_t i = 0; i < module->function_count; i++) {
        if (is_heading_alone(module, &module->functions[i])) continue;
        DogVerifier verifier = {
            .inspection = inspection,
            .module = module,
            .function = inspection->function = &module->functions[i],
            .arena = arena,
            .last_jump.target = DOG_NONE,
            .last_error.target = DOG_NONE,
        };
        dog_verify_tables(&verifier);
        dog_verify_code(&verifier);
        dog_arena_reset(arena);
    }
}

void dog_verify_module(DogInspection *inspection) {
    const DogModule *module = inspection->module;
    for (uint32_t i = 0; i < module->function_count; i++) {
        inspection->function = &module->functions[i];
        verify_heading(inspection, inspection->function);
    }
    inspection->function = NULL;
    dog_verify_types(inspection);
    verify_files(inspection);
    verify_constants(inspection);
    for (uint32_t i = 0; i < module->import_count; i++) {
        verify_import(inspection, &module->imports[i]);
    }
    verify_functions(inspection);
}
