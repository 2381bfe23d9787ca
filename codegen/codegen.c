// codegen/codegen.c: lowers, optimises and emits a program.
#include "codegen/codegen.h"

#include "codegen/emit.h"
#include "codegen/lower.h"
#include "codegen/optimise.h"

// Half the limit leaves room for the temporaries that selection adds.
static bool frames_are_small(const DogIrProgram *ir) {
    for (uint32_t i = 0; i < ir->functions.count; i++) {
        const DogIrFunction *function = ir->functions.items[i];
        uint64_t slots = 0;
        for (uint32_t j = 0; j < function->variables.count; j++) {
            slots += function->variables.items[j].type->value.slot_count;
        }
        if (slots > DOG_SLOT_LIMIT / 2) return false;
    }
    return true;
}

static bool frames_fit(const DogModule *module) {
    for (uint32_t i = 0; i < module->function_count; i++) {
        if (module->functions[i].frame_size > DOG_SLOT_LIMIT) return false;
    }
    return true;
}

static void report_large_frames(DogDiagnostics *diagnostics, const DogCheckedProgram *program,
                                const DogModule *module) {
    for (uint32_t i = 0; i < module->function_count; i++) {
        const DogFunction *function = &module->functions[i];
        if (function->frame_size <= DOG_SLOT_LIMIT) continue;
        DogSource *source = program->files.items[function->file].source;
        uint32_t offset = i < program->functions.count
                              ? program->functions.items[i]->offset
                              : dog_source_line_span(source, function->line).start;
        dog_diagnostics_error(diagnostics, source, (DogSpan){offset, offset},
                              "'%s' needs more than %d slots for its variables, which is the limit "
                              "of a frame",
                              function->name, DOG_SLOT_LIMIT);
        dog_diagnostics_note(diagnostics, NULL, (DogSpan){0, 0},
                             "split the function, or keep large values in a class or an array");
    }
}

const DogModule *dog_codegen(DogArena *arena, DogDiagnostics *diagnostics,
                             const DogCheckedProgram *program, DogCodegenOptions options) {
    DogIrProgram *ir = dog_lower(arena, program);
    if (options.optimises) dog_optimise(ir);
    bool may_try_again = options.optimises && !frames_are_small(ir);
    if (!may_try_again) dog_arena_free(program->bodies);
    DogModule *module = dog_emit(ir);
    // Optimising keeps values for longer, which must not cost a program its right to compile.
    if (may_try_again && !frames_fit(module)) module = dog_emit(dog_lower(arena, program));
    if (!frames_fit(module)) {
        report_large_frames(diagnostics, program, module);
        return NULL;
    }
    module->types = program->declared.items;
    module->type_count = program->declared.count;
    for (uint32_t i = 0; options.strips && i < module->file_count; i++) {
        module->files[i].source = dog_text_of("");
    }
    return module;
}
