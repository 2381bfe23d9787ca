// vm/native_link.c: giving a loaded program its native code, and that code its links.
#include "bytecode/instruction.h"
#include "vm/code_map.h"
#include "vm/native.h"
#include "vm/operation_calls.h"

typedef struct Linker {
    DogArena *arena, *scratch;
    DogProgram *program;
    const DogModule *module;
    DogLinkSections sections;
    DogLink *links;
} Linker;

static void link_tables(const Linker *linker) {
    const DogModule *module = linker->module;
    DogProgram *program = linker->program;
    DogLinkSections at = linker->sections;
    DogLink *links = linker->links;
    for (uint32_t i = 0; i < module->type_table.next_id; i++) {
        links[at.types + i].to = (void *)program->types[i];
    }
    for (uint32_t i = 0; i < module->constant_count; i++) {
        links[at.strings + i].to = program->strings[i];
    }
    for (uint32_t i = 0; i < module->file_count; i++) {
        links[at.variables + i].to = program->variables[i];
    }
    for (uint32_t i = 0; i < module->import_count; i++) {
        links[at.imports + i].to = &program->imports[i];
    }
    for (uint32_t i = 0; i < module->function_count; i++) {
        links[at.routines + i].to = program->callees[i];
    }
}

static DogCode *new_code(const Linker *linker, DogCodeKind kind, DogRoutine *routine,
                         uint32_t slot_count, uint32_t step_count) {
    DogCode *code =
        dog_arena_take(linker->arena, 1, sizeof(DogCode) + step_count * sizeof(DogStep));
    code->size = code->need = (uint32_t)(sizeof(DogFrame) + slot_count * sizeof(DogSlot));
    code->kind = kind;
    code->routine = routine;
    code->links = linker->links;
    for (uint32_t i = 0; i < step_count; i++) code->steps[i].handler = dog_native_handler();
    return code;
}

// Step 0 is the function's entry, and step i + 1 its instruction i.
static const DogCodeMap *new_map(const Linker *linker, const DogFunction *function,
                                 const DogNativeFunction *native) {
    uint32_t count = function->instruction_count;
    uint32_t *origins = DOG_NEW_ARRAY(linker->arena, uint32_t, count + 1);
    uint32_t *starts = DOG_NEW_ARRAY(linker->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        origins[i + 1] = i;
        starts[i] = i + 1;
    }
    DogCodeMap *map = DOG_NEW(linker->arena, DogCodeMap);
    *map = (DogCodeMap){.step_count = count + 1,
                        .origins = origins,
                        .starts = starts,
                        .context_slot = native->context_slot,
                        .unit_slots = native->unit_slots};
    bool *is_stored = DOG_NEW_ARRAY(linker->scratch, bool, function->variable_count);
    for (uint32_t i = 0; i < function->variable_count; i++) is_stored[i] = native->stored[i] == '1';
    dog_code_map_index(map, linker->arena, linker->scratch, function, is_stored);
    return map;
}

static void link_function(const Linker *linker, uint32_t index, const DogNativeFunction *native) {
    DogRoutine *routine = &linker->program->routines[index];
    const DogFunction *function = routine->function;
    DogCode *code = NULL;
    if (native->stored != NULL) {
        code = new_code(linker, DOG_CODE_SCRIPT, routine, native->slot_count,
                        function->instruction_count + 1);
        code->map = new_map(linker, function, native);
        linker->links[linker->sections.frames + index].to = code;
    }
    routine->other_code = code; // where the recorder looks for a step
    if (native->entry == NULL) return;
    if (code == NULL || !function->type->signature.yields) {
        code = new_code(linker, DOG_CODE_GATE, routine, routine->input_slots, 1);
    }
    code->native = native->entry;
    routine->code = code;
}

static DogOperationCall *new_operation(const Linker *linker, DogNativeSite site) {
    const DogFunction *function = &linker->module->functions[site >> 32];
    const DogInstruction *instruction = &function->instructions[(uint32_t)site];
    const DogType **types =
        DOG_NEW_ARRAY(linker->scratch, const DogType *, instruction->operand_count);
    dog_instruction_operand_types(linker->module, function, instruction, types);
    return dog_operation_call_new(linker->arena, linker->program, instruction, types);
}

void dog_native_link(DogVm *vm, DogProgram *program) {
    const DogModule *module = program->module;
    const DogNative *native = module->native;
    Linker linker = {&vm->arena, dog_arena_child(&vm->arena), program,
                     module,     dog_link_sections(module),   NULL};
    uint32_t operations = linker.sections.operations;
    linker.links = DOG_NEW_ARRAY(&vm->arena, DogLink, (size_t)operations + native->operation_count);
    link_tables(&linker);
    for (uint32_t i = 0; i < module->function_count; i++) {
        link_function(&linker, i, &native->functions[i]);
        dog_arena_reset(linker.scratch);
    }
    for (uint32_t i = 0; i < native->operation_count; i++) {
        linker.links[operations + i].to = new_operation(&linker, native->operations[i]);
    }
    dog_arena_free(linker.scratch);
}
