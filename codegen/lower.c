// codegen/lower.c: sets each function up for lowering, and gathers the program's files and externs.
#include "codegen/lower.h"

static const char **names_of(DogArena *arena, const DogLocals *locals, uint32_t count) {
    const char **names = DOG_NEW_ARRAY(arena, const char *, count);
    for (uint32_t i = 0; i < count; i++) names[i] = i < locals->count ? locals->items[i]->name : "";
    return names;
}

static DogFunction header_of(DogArena *arena, const DogCheckedFunction *function) {
    const DogSignature *signature = &function->type->signature;
    return (DogFunction){
        .name = function->name,
        .kind = function->kind,
        .is_pub = function->is_pub,
        .file = function->file,
        .type = function->type,
        .parameter_names = names_of(arena, &function->parameters, signature->parameter_count),
        .result_names = names_of(arena, &function->outputs, signature->result_count),
    };
}

// Parameters lie below every unit's own registers, so out-of-line code shares them all.
static void bind_parameters_and_outputs(DogLowerer *lowerer) {
    const DogCheckedFunction *function = lowerer->function;
    DogIrVariable *variables = lowerer->build.function->variables.items;
    bool has_units = function->unit_count > 1;
    uint32_t next = 0;
    for (uint32_t i = 0; i < function->parameters.count; i++, next++) {
        lowerer->variables[function->parameters.items[i]->index] = next;
        variables[next].is_shared = has_units;
        dog_build_open_scope(&lowerer->build, next);
    }
    lowerer->parameter_scope = lowerer->build.scope;
    for (uint32_t i = 0; i < function->outputs.count; i++, next++) {
        lowerer->variables[function->outputs.items[i]->index] = next;
        variables[next].is_shared = has_units && function->outputs.items[i]->is_shared;
        variables[next].is_assigned = true;
    }
}

static void make_units_and_labels(DogLowerer *lowerer) {
    const DogCheckedFunction *function = lowerer->function;
    DogBuilder *build = &lowerer->build;
    for (uint32_t i = 1; i < function->unit_count; i++) {
        DOG_PUSH(build->program->arena, &build->function->units, function->units[i]);
    }
    lowerer->labels = DOG_NEW_ARRAY(lowerer->scratch, DogIrBlock *, function->labels.count);
    for (uint32_t i = 0; i < function->labels.count; i++) {
        const DogCheckedLabel *label = function->labels.items[i];
        DogIrBlock *block = dog_build_new_block(build);
        block->label = label->name;
        block->is_entry = label->is_entry;
        block->is_interrupt = label->is_interrupt;
        lowerer->labels[label->index] = block;
        lowerer->may_be_interrupted |= label->is_interrupt && function->type->signature.yields;
    }
}

// `lowerer` has what lasts from one function to the next, and is zero otherwise.
static void lower_function(DogLowerer lowerer, DogIrProgram *ir,
                           const DogCheckedFunction *function) {
    DogSource *source = lowerer.program->files.items[function->file].source;
    lowerer.function = function;
    lowerer.build =
        dog_build_function(ir, source, header_of(ir->arena, function), function->offset);
    lowerer.variables = DOG_NEW_ARRAY(lowerer.scratch, uint32_t, function->locals.count);
    ir->functions.items[function->index] = lowerer.build.function;
    if (function->is_linked) {
        lowerer.build.function->entry = NULL;
        return;
    }
    bind_parameters_and_outputs(&lowerer);
    make_units_and_labels(&lowerer);
    dog_lower_block(&lowerer, &function->body);
    dog_build_dead_end(&lowerer.build);
    dog_ir_tidy(ir, lowerer.build.function, lowerer.scratch);
}

static DogFile file_of(const DogCheckedFile *file) {
    return (DogFile){
        .name = file->name,
        .path = file->path,
        .source = file->is_linked ? dog_text_of("") : file->source->text,
        .is_linked = file->is_linked,
        .outer = file->outer,
        .variables = file->variables,
        .initialiser = file->initialiser == NULL ? DOG_NONE : file->initialiser->index,
    };
}

DogIrProgram *dog_lower(DogArena *arena, const DogCheckedProgram *program) {
    DogIrProgram *ir = DOG_NEW(arena, DogIrProgram);
    ir->arena = arena;
    ir->block_arena = dog_arena_child(arena);
    ir->types = program->types;
    for (uint32_t i = 0; i < program->files.count; i++) {
        DOG_PUSH(arena, &ir->files, file_of(&program->files.items[i]));
    }
    for (uint32_t i = 0; i < program->externs.count; i++) {
        const DogImport *import = program->externs.items[i];
        dog_ir_import(ir, import->name, NULL, import->type);
    }
    // Wrappers of externs are added after these places.
    for (uint32_t i = 0; i < program->functions.count; i++) DOG_PUSH(arena, &ir->functions, NULL);
    DogMap extern_wrappers = {};
    DogLowerer lowerer = {
        .scratch = dog_arena_child(arena), .program = program, .extern_wrappers = &extern_wrappers};
    for (uint32_t i = 0; i < program->functions.count; i++) {
        lower_function(lowerer, ir, program->functions.items[i]);
        dog_arena_reset(lowerer.scratch);
    }
    dog_arena_free(lowerer.scratch);
    return ir;
}
