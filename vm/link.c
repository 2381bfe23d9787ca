// vm/link.c: finds linked declarations by name, and compares them with the module's account.
#include "vm/link.h"

static const DogFile *file_at(const DogFileOrigin *origin) {
    return &origin->program->module->files[origin->file];
}

// From the entry file down. If that is known, so is all that it needs, which came with it.
static const char *gather_program(DogArena *arena, const DogProgram *program, DogMap *files) {
    uint32_t count = program->module->file_count;
    for (uint32_t i = count; i-- > 0;) {
        const DogFileOrigin *origin = &program->origins[i];
        const char *name = file_at(origin)->name;
        DogMapValue *entry = dog_map_enter_text(arena, files, dog_text_of(name));
        const DogFileOrigin *known = entry->constant;
        if (known != NULL && (known->program != origin->program || known->file != origin->file)) {
            return name;
        }
        if (known != NULL && i + 1 == count) break;
        entry->constant = origin;
    }
    return NULL;
}

// The last link comes first, as it is the likeliest to hold the others.
const char *dog_link_gather(DogArena *arena, DogProgram *const *links, DogMap *files) {
    size_t count = 0;
    while (links != NULL && links[count] != NULL) count++;
    const char *repeated = NULL;
    while (count > 0 && repeated == NULL) repeated = gather_program(arena, links[--count], files);
    return repeated;
}

// A declaration is known by its program, its file, its name, and a number for its kind.
static DogMapValue *enter(DogLinker *linker, const DogProgram *program, int kind, const char *file,
                          const char *name) {
    const char *key = dog_arena_format(linker->scratch, "%p %d %zu %s%s", (const void *)program,
                                       kind, strlen(file), file, name);
    return dog_map_enter_text(linker->scratch, &linker->declarations, dog_text_of(key));
}

static DogMapValue *enter_type(DogLinker *linker, const DogProgram *program, const DogType *type) {
    return enter(linker, program, (int)type->kind, type->file, type->name);
}

static DogMapValue *enter_function(DogLinker *linker, const DogProgram *program, const char *file,
                                   const DogFunction *function) {
    return enter(linker, program, -1 - (int)function->kind, file, function->name);
}

static void list_declarations(DogLinker *linker, DogProgram *program) {
    DogMapValue *seen = dog_map_enter_word(linker->scratch, &linker->indexed, (uintptr_t)program);
    if (seen->number++ != 0) return;
    const DogModule *module = program->module;
    for (uint32_t i = 0; i < module->type_count; i++) {
        const DogType *type = module->types[i];
        if (!dog_type_is_declared(type)) continue;
        const DogType *loaded = dog_program_type(program, type);
        if (dog_vm_type(loaded)->program == program) {
            enter_type(linker, program, type)->constant = loaded;
        }
    }
    for (uint32_t i = 0; i < module->function_count; i++) {
        const DogFunction *function = &module->functions[i];
        if (dog_function_is_linked(function)) continue;
        enter_function(linker, program, module->files[function->file].name, function)->pointer =
            program->callees[i];
    }
}

static bool link_file(DogLinker *linker, const DogMap *offered, uint32_t index) {
    DogText name = dog_text_of(linker->program->module->files[index].name);
    const DogMapValue *found = dog_map_find_text(offered, name);
    if (found == NULL) {
        dog_buffer_format(linker->reason, "the module needs to be linked to a program with '%s'",
                          name.bytes);
        return false;
    }
    DogFileOrigin *origin = &linker->program->origins[index];
    *origin = *(const DogFileOrigin *)found->constant;
    dog_map_enter_text(linker->scratch, &linker->origins, name)->pointer = origin;
    list_declarations(linker, origin->program);
    return true;
}

bool dog_link_files(DogLinker *linker, DogProgram *const *links) {
    DogProgram *program = linker->program;
    DogMap offered = {};
    const char *repeated = dog_link_gather(linker->scratch, links, &offered);
    if (repeated != NULL) {
        dog_buffer_format(linker->reason, "two of the linked programs have their own '%s'",
                          repeated);
        return false;
    }
    for (uint32_t i = 0; i < program->module->file_count; i++) {
        program->origins[i] = (DogFileOrigin){program, i};
        if (program->module->files[i].is_linked && !link_file(linker, &offered, i)) return false;
    }
    return true;
}

// Returns NULL unless the file is a linked one.
static DogProgram *owner_of(const DogLinker *linker, const char *file) {
    const DogMapValue *found = dog_map_find_text(&linker->origins, dog_text_of(file));
    return found == NULL ? NULL : ((const DogFileOrigin *)found->constant)->program;
}

bool dog_link_owns_type(const DogLinker *linker, const DogType *type) {
    return dog_type_is_declared(type) && owner_of(linker, type->file) != NULL;
}

static bool report_missing(const DogLinker *linker, const char *file, const char *name) {
    dog_buffer_format(linker->reason, "the module needs '%s', which the loaded '%s' lacks", name,
                      file);
    return false;
}

static bool report_changed(const DogLinker *linker, const char *file, const char *name) {
    dog_buffer_format(linker->reason,
                      "'%s' of the loaded '%s' is not as it was when the module was compiled", name,
                      file);
    return false;
}

const DogType *dog_link_find_type(DogLinker *linker, const DogType *type) {
    const DogType *loaded = enter_type(linker, owner_of(linker, type->file), type)->constant;
    if (loaded == NULL) report_missing(linker, type->file, type->name);
    return loaded;
}

static bool is_same_type(const DogProgram *program, const DogType *own, const DogType *loaded) {
    return (own == NULL ? NULL : dog_program_type(program, own)) == loaded;
}

static bool is_same_field(const DogProgram *program, const DogField *own, const DogField *loaded) {
    return strcmp(own->name, loaded->name) == 0 && is_same_type(program, own->type, loaded->type) &&
           own->is_table == loaded->is_table && own->is_let == loaded->is_let &&
           own->is_pub == loaded->is_pub;
}

static bool has_same_members(const DogProgram *program, const DogType *own) {
    const DogType *loaded = dog_program_type(program, own);
    bool is_same = own->field_count == loaded->field_count &&
                   own->method_count == loaded->method_count &&
                   own->interface_count == loaded->interface_count;
    for (uint32_t i = 0; is_same && i < own->field_count; i++) {
        is_same = is_same_field(program, &own->fields[i], &loaded->fields[i]);
    }
    for (uint32_t i = 0; is_same && i < own->method_count; i++) {
        is_same = strcmp(own->methods[i].name, loaded->methods[i].name) == 0 &&
                  is_same_type(program, own->methods[i].signature, loaded->methods[i].signature);
    }
    for (uint32_t i = 0; is_same && i < own->interface_count; i++) {
        is_same = is_same_type(program, own->interfaces[i], loaded->interfaces[i]);
    }
    return is_same;
}

// Code reaches a set of variables both through its file and through its type, so they must agree.
static bool has_right_variables(const DogLinker *linker, uint32_t index) {
    const DogProgram *program = linker->program;
    const DogFile *file = &program->module->files[index];
    if (!file->is_linked) return !dog_link_owns_type(linker, file->variables);
    const DogFileOrigin *origin = &program->origins[index];
    return is_same_type(program, file->variables,
                        dog_program_type(origin->program, file_at(origin)->variables));
}

static bool link_function(DogLinker *linker, uint32_t index) {
    DogProgram *program = linker->program;
    const DogFunction *function = &program->module->functions[index];
    const char *file = program->module->files[function->file].name;
    DogRoutine *loaded = enter_function(linker, owner_of(linker, file), file, function)->pointer;
    if (loaded == NULL) return report_missing(linker, file, function->name);
    if (!is_same_type(program, function->type, loaded->type)) {
        return report_changed(linker, file, function->name);
    }
    program->callees[index] = loaded;
    return true;
}

bool dog_link_finish(DogLinker *linker) {
    const DogModule *module = linker->program->module;
    for (uint32_t i = 0; i < module->type_count; i++) {
        const DogType *type = module->types[i];
        if (!dog_link_owns_type(linker, type) || has_same_members(linker->program, type)) continue;
        return report_changed(linker, type->file,
                              type->kind == DOG_TYPE_VARIABLES ? "variables" : type->name);
    }
    for (uint32_t i = 0; i < module->file_count; i++) {
        if (has_right_variables(linker, i)) continue;
        dog_buffer_format(linker->reason, "file '%s' has another file's variables",
                          module->files[i].path);
        return false;
    }
    for (uint32_t i = 0; i < module->function_count; i++) {
        if (dog_function_is_linked(&module->functions[i]) && !link_function(linker, i)) {
            return false;
        }
    }
    return true;
}
