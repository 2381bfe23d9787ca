// vm/program.c: loading a verified module into a VM.
//
// Loading takes time in proportion to the module's tables, and looks at no instruction: functions
// are expanded on their first call. The VM's types borrow their names and layouts from the module.
// A load that fails leaves only unreachable parts in the VM's arena.
#include "vm/program.h"

#include "vm/link.h"
#include "vm/native.h"
#include "vm/runner.h"
#include "vm/set.h"
#include "vm/string.h"

typedef struct Loader {
    DogVm *vm;
    DogArena *arena;
    const DogModule *module;
    DogProgram *program;
    DogVmType **declared; // by the module's id; NULL for a linked type
    DogProgram *const *links;
    DogLinker linker;
    bool is_linked;
} Loader;

static const DogType *translate(const Loader *loader, const DogType *type) {
    return type == NULL ? NULL : dog_program_type(loader->program, type);
}

static const DogType **translate_all(const Loader *loader, const DogType *const *types,
                                     uint32_t count) {
    const DogType **translated = DOG_NEW_ARRAY(loader->arena, const DogType *, count);
    for (uint32_t i = 0; i < count; i++) translated[i] = translate(loader, types[i]);
    return translated;
}

// Its members come later, since they may lead back to it.
static const DogType *declare_type(const Loader *loader, const DogType *source) {
    DogType *type = dog_type_declare(&loader->vm->types, source->kind, source->file, source->name);
    type->is_pub = source->is_pub;
    type->has_key_fields = source->has_key_fields;
    type->value = source->value;
    type->body = source->body;
    loader->declared[source->id] = (DogVmType *)type;
    return type;
}

static const DogType *intern_function_type(const Loader *loader, DogSignature signature) {
    signature.parameters = translate_all(loader, signature.parameters, signature.parameter_count);
    signature.results = translate_all(loader, signature.results, signature.result_count);
    signature.yield_type = translate(loader, signature.yield_type);
    return dog_type_function(&loader->vm->types, &signature);
}

static const DogType *load_type(Loader *loader, const DogType *source) {
    if (dog_link_owns_type(&loader->linker, source)) {
        return dog_link_find_type(&loader->linker, source);
    }
    DogTypeTable *types = &loader->vm->types;
    const DogType *element = translate(loader, source->element);
    switch (source->kind) {
    case DOG_TYPE_ARRAY: return dog_type_array(types, element);
    case DOG_TYPE_TABLE: return dog_type_table(types, translate(loader, source->key), element);
    case DOG_TYPE_OPTIONAL: return dog_type_optional(types, element);
    case DOG_TYPE_FUNCTION: return intern_function_type(loader, source->signature);
    case DOG_TYPE_COROUTINE: return dog_type_coroutine(types, element);
    case DOG_TYPE_CELL: return dog_type_cell(types, element);
    default: return declare_type(loader, source);
    }
}

static bool load_types(Loader *loader) {
    const DogModule *module = loader->module;
    const DogType **types =
        DOG_NEW_ARRAY(loader->arena, const DogType *, module->type_table.next_id);
    loader->program->types = types;
    loader->declared = DOG_NEW_ARRAY(loader->arena, DogVmType *, module->type_table.next_id);
    for (DogTypeKind kind = DOG_TYPE_INT; dog_type_primitive(kind) != NULL; kind++) {
        types[dog_type_primitive(kind)->id] = dog_type_primitive(kind);
    }
    for (size_t i = 0; i < DOG_ERROR_KIND_COUNT; i++) {
        types[dog_type_error_kinds[i].id] = &dog_type_error_kinds[i];
    }
    for (uint32_t i = 0; i < module->type_count; i++) {
        types[module->types[i]->id] = load_type(loader, module->types[i]);
        if (types[module->types[i]->id] == NULL) return false;
    }
    return true;
}

static void load_members(const Loader *loader, DogType *type, const DogType *source) {
    DogField *fields =
        dog_arena_copy(loader->arena, source->fields, source->field_count, sizeof *fields);
    for (uint32_t i = 0; i < source->field_count; i++) {
        fields[i].type = translate(loader, fields[i].type);
    }
    DogMethod *methods =
        dog_arena_copy(loader->arena, source->methods, source->method_count, sizeof *methods);
    for (uint32_t i = 0; i < source->method_count; i++) {
        methods[i].signature = translate(loader, methods[i].signature);
    }
    type->fields = fields;
    type->field_count = source->field_count;
    type->methods = methods;
    type->method_count = source->method_count;
    type->interfaces = translate_all(loader, source->interfaces, source->interface_count);
    type->interface_count = source->interface_count;
}

// The verifier has shown that the type has each of the interface's methods.
static DogImplementation implement(const Loader *loader, const DogMap *functions,
                                   const DogType *interface) {
    DogRoutine **methods = DOG_NEW_ARRAY(loader->arena, DogRoutine *, interface->method_count);
    for (uint32_t i = 0; i < interface->method_count; i++) {
        DogText name = dog_text_of(interface->methods[i].name);
        methods[i] = loader->program->callees[dog_map_find_text(functions, name)->number];
    }
    return (DogImplementation){translate(loader, interface), methods};
}

static void load_implementations(const Loader *loader, DogVmType *type, const DogType *source) {
    DogMap functions = {};
    for (uint32_t i = 0; i < source->method_count; i++) {
        const DogMethod *method = &source->methods[i];
        dog_map_enter_text(loader->arena, &functions, dog_text_of(method->name))->number =
            method->function;
    }
    type->implementations =
        DOG_NEW_ARRAY(loader->arena, DogImplementation, source->interface_count);
    for (uint32_t i = 0; i < source->interface_count; i++) {
        type->implementations[i] = implement(loader, &functions, source->interfaces[i]);
    }
    type->near_interface = type->implementations->interface;
    for (uint32_t i = 0; i < source->interfaces[0]->method_count && i < DOG_NEAR_METHODS; i++) {
        type->near_methods[i] = type->implementations->methods[i];
    }
}

static void finish_declared_type(const Loader *loader, const DogType *source) {
    DogVmType *type = loader->declared[source->id];
    type->program = loader->program;
    load_members(loader, &type->type, source);
    if (source->interface_count != 0) load_implementations(loader, type, source);
    if (dog_type_is_set(source)) dog_set_describe(loader->vm, type);
}

static DogRoutine load_routine(const Loader *loader, const DogFunction *function) {
    const DogSignature *signature = &function->type->signature;
    return (DogRoutine){
        .code = &dog_code_unexpanded,
        .function = function,
        .program = loader->program,
        .type = translate(loader, function->type),
        .input_slots =
            (uint32_t)dog_type_count_slots(signature->parameters, signature->parameter_count),
        .output_slots = (uint32_t)dog_type_count_slots(signature->results, signature->result_count),
    };
}

// All that lives in the arena.
static void load_tables(void *context) {
    Loader *loader = context;
    const DogModule *module = loader->module;
    loader->linker.scratch = dog_arena_child(loader->arena);
    DogProgram *program = DOG_NEW(loader->arena, DogProgram);
    loader->program = program;
    program->module = module;
    program->routines = DOG_NEW_ARRAY(loader->arena, DogRoutine, module->function_count);
    program->imports = DOG_NEW_ARRAY(loader->arena, DogHostRoutine, module->import_count);
    program->strings = DOG_NEW_ARRAY(loader->arena, DogString *, module->constant_count);
    program->variables = DOG_NEW_ARRAY(loader->arena, DogSet *, module->file_count);
    program->callees = DOG_NEW_ARRAY(loader->arena, DogRoutine *, module->function_count);
    program->origins = DOG_NEW_ARRAY(loader->arena, DogFileOrigin, module->file_count);
    loader->linker.program = program;
    if (!dog_link_files(&loader->linker, loader->links) || !load_types(loader)) return;
    for (uint32_t i = 0; i < module->function_count; i++) {
        program->routines[i] = load_routine(loader, &module->functions[i]);
        program->callees[i] = &program->routines[i];
    }
    loader->is_linked = dog_link_finish(&loader->linker);
    for (uint32_t i = 0; loader->is_linked && i < module->type_count; i++) {
        const DogType *type = module->types[i];
        if (loader->declared[type->id] != NULL) finish_declared_type(loader, type);
    }
}

static bool link_imports(const Loader *loader, DogImportFinder *find_import, DogBuffer *reason) {
    for (uint32_t i = 0; i < loader->module->import_count; i++) {
        const DogImport *import = &loader->module->imports[i];
        const DogType *type = translate(loader, import->type);
        DogHostRoutine *routine = &loader->program->imports[i];
        routine->signature = &type->signature;
        if (!import->is_extern) routine->builtin = dog_builtin_resolve(import->name, type);
        if (!find_import(loader->vm, import, routine, reason)) return false;
    }
    return true;
}

// All that lives on the heap.
static bool load_objects(DogVm *vm, void *context) {
    const Loader *loader = context;
    const DogModule *module = loader->module;
    DogProgram *program = loader->program;
    for (uint32_t i = 0; i < module->file_count; i++) {
        const DogFileOrigin *origin = &program->origins[i];
        program->variables[i] =
            module->files[i].is_linked
                ? origin->program->variables[origin->file]
                : dog_set_new(vm, translate(loader, module->files[i].variables));
        if (program->variables[i] == NULL) return false;
    }
    for (uint32_t i = 0; i < module->constant_count; i++) {
        if (module->constants[i].type != &dog_type_string) continue;
        program->strings[i] = dog_string_new_permanent(vm, module->constants[i].string);
        if (program->strings[i] == NULL) return false;
    }
    return true;
}

static void link_native(void *context) {
    const Loader *loader = context;
    dog_native_link(loader->vm, loader->program);
}

DogStatus dog_program_load(DogVm *vm, const DogModule *module, DogProgram *const *links,
                           DogImportFinder *find_import, DogProgram **program, DogBuffer *reason) {
    Loader loader = {
        .vm = vm, .arena = &vm->arena, .module = module, .links = links, .linker.reason = reason};
    bool has_memory = dog_arena_protect(&vm->arena, load_tables, &loader);
    if (loader.linker.scratch != NULL) dog_arena_free(loader.linker.scratch);
    if (!has_memory) return DOG_OUT_OF_MEMORY;
    if (!loader.is_linked || !link_imports(&loader, find_import, reason)) return DOG_REFUSED;

    // Being in the list keeps the variables alive.
    loader.program->older = vm->programs;
    vm->programs = loader.program;
    DogStatus status = dog_runner_enter(vm, load_objects, &loader);
    if (status == DOG_OK && module->native != NULL &&
        !dog_arena_protect(&vm->arena, link_native, &loader)) {
        status = DOG_OUT_OF_MEMORY;
    }
    if (status == DOG_OK) {
        *program = loader.program;
    } else {
        vm->programs = loader.program->older;
    }
    return status;
}

DogStatus dog_program_initialise(DogVm *vm, DogProgram *program) {
    for (uint32_t i = 0; i < program->module->file_count; i++) {
        uint32_t initialiser = program->module->files[i].initialiser;
        if (initialiser == DOG_NONE) continue;
        DogStatus status = dog_runner_call(vm, program->callees[initialiser], NULL, NULL);
        if (status != DOG_OK) return status;
    }
    return DOG_OK;
}

void dog_program_constant(const DogProgram *program, uint32_t index, DogSlot slots[2]) {
    const DogConstant *constant = &program->module->constants[index];
    slots[0].bits = slots[1].bits = 0;
    switch (constant->type->kind) {
    case DOG_TYPE_INT128: dog_slots_set_int128(slots, constant->wide); break;
    case DOG_TYPE_DOUBLE: slots[0].real = constant->real; break;
    case DOG_TYPE_STRING: slots[0].string = program->strings[index]; break;
    case DOG_TYPE_OPTIONAL:
    case DOG_TYPE_ANY: break;
    default: slots[0].integer = constant->integer; break;
    }
}
