// codegen/codegen.c: lowers, optimises and emits a program.
#include "codegen/codegen.h"

#include "codegen/emit.h"
#include "codegen/lower.h"
#include "codegen/optimise.h"

static bool frames_fit(DogDiagnostics *diagnostics, const DogCheckedProgram *program,
                       const DogModule *module) {
    bool all_fit = true;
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
        all_fit = false;
    }
    return all_fit;
}

const DogModule *dog_codegen(DogArena *arena, DogDiagnostics *diagnostics,
                             const DogCheckedProgram *program, DogCodegenOptions options) {
    DogIrProgram *ir = dog_lower(arena, program);
    if (options.optimises) dog_optimise(ir);
    DogModule *module = dog_emit(ir);
    module->types = program->declared.items;
    module->type_count = program->declared.count;
    for (uint32_t i = 0; options.strips && i < module->file_count; i++) {
        module->files[i].source = dog_text_of("");
    }
    return frames_fit(diagnostics, program, module) ? module : NULL;
}
