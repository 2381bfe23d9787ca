// codegen/survey.c: the call graph, the facts about files' variables, and functions' summaries.
#include "codegen/survey.h"

#include "codegen/aliases.h"
#include "codegen/clone.h"

// Past these a function is never inlined, which bounds the cost of one copy.
enum { LARGEST_TO_INLINE = 400, MOST_VARIABLES = 1024, MOST_INLINED_CALLS = 96, WIDEST_VALUE = 32 };

typedef struct Survey {
    DogOptimiser *optimiser;
    DogArena *arena;
    DOG_LIST(uint32_t) callees; // those of each function in turn
    uint32_t *first_callee;     // of each function, and the end
    uint32_t *next_callee;      // of each function that the search has reached, plus one
    uint32_t *stack;
    uint32_t *order, order_count;
} Survey;

// ---- Files' variables ----

// Constants are stored first of all, so no script can see such a variable without its value.
static void find_constants(DogOptimiser *optimiser, const DogIrFunction *initialiser) {
    const DogIrInstruction *at = initialiser->entry->first;
    for (; at != NULL && at->op == DOG_OP_INITIALISE; at = at->next) {
        DogFileVariable *variable = dog_aliases_file_variable(optimiser, at->operands[0]);
        if (variable->is_let && at->operands[1].place == DOG_IR_CONSTANT) {
            variable->constant = at->operands[1];
        }
    }
}

// The host and other modules can watch only what is `pub`.
static void survey_file(Survey *survey, uint32_t index) {
    DogOptimiser *optimiser = survey->optimiser;
    const DogFile *file = &optimiser->program->files.items[index];
    uint32_t count = file->variables->field_count;
    DogFileVariable *variables = DOG_NEW_ARRAY(survey->arena, DogFileVariable, count);
    optimiser->file_variables[index] = variables;
    for (uint32_t i = 0; i < count; i++) {
        const DogField *field = &file->variables->fields[i];
        variables[i].is_let = field->is_let;
        variables[i].is_observed = file->is_linked || field->is_pub || field->handler_count > 0;
    }
    if (file->initialiser != DOG_NONE) {
        find_constants(optimiser, optimiser->program->functions.items[file->initialiser]);
    }
}

// ---- The call graph ----

static void note_instruction(Survey *survey, const DogMap *files, const DogIrInstruction *at) {
    DogOptimiser *optimiser = survey->optimiser;
    if (at->op == DOG_OP_CALL) optimiser->summaries[at->index].call_count++;
    if (at->op == DOG_OP_CALL || at->op == DOG_OP_BIND) {
        DOG_PUSH(survey->arena, &survey->callees, at->index);
    } else if (at->op == DOG_OP_WATCH && at->type->kind == DOG_TYPE_VARIABLES) {
        uint64_t file = dog_map_find_word(files, at->type->id)->number;
        optimiser->file_variables[file][at->index].is_observed = true;
    }
}

static void scan_functions(Survey *survey, const DogMap *files) {
    const DogIrProgram *program = survey->optimiser->program;
    for (uint32_t i = 0; i < program->functions.count; i++) {
        survey->optimiser->summaries[i].changes = DOG_ALIASES_ALL;
        const DogIrBlock *block = program->functions.items[i]->entry;
        for (; block != NULL; block = block->later) {
            for (const DogIrInstruction *at = block->first; at != NULL; at = at->next) {
                note_instruction(survey, files, at);
            }
        }
        survey->first_callee[i + 1] = survey->callees.count;
    }
}

// Adds to the order what `root` leads to, and then `root`, unless they are there already.
static void order_from(Survey *survey, uint32_t root) {
    if (survey->next_callee[root] != 0) return;
    uint32_t depth = 0;
    survey->next_callee[root] = survey->first_callee[root] + 1;
    survey->stack[depth++] = root;
    while (depth > 0) {
        uint32_t caller = survey->stack[depth - 1];
        if (survey->next_callee[caller] > survey->first_callee[caller + 1]) {
            survey->order[survey->order_count++] = caller;
            depth--;
            continue;
        }
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the caller has a callee left
        uint32_t callee = survey->callees.items[survey->next_callee[caller]++ - 1];
        if (survey->next_callee[callee] != 0) continue;
        survey->next_callee[callee] = survey->first_callee[callee] + 1;
        survey->stack[depth++] = callee;
    }
}

static bool runs_unknown_code(DogOptimiser *optimiser, uint32_t index) {
    optimiser->function = optimiser->program->functions.items[index];
    if (optimiser->function->entry == NULL) return true;
    const DogIrUses *uses = dog_ir_count_uses(optimiser->function, optimiser->scratch);
    for (const DogIrBlock *block = optimiser->function->entry; block != NULL;
         block = block->later) {
        for (const DogIrInstruction *at = block->first; at != NULL; at = at->next) {
            if (at->op == DOG_OP_CALL) continue;
            if (dog_aliases_changed(optimiser, uses, at) == DOG_ALIASES_ALL) return true;
        }
    }
    return false;
}

// Only what the files' initialisers lead to can find a variable without its value.
static void order_early_functions(Survey *survey) {
    DogOptimiser *optimiser = survey->optimiser;
    const DogIrProgram *program = optimiser->program;
    for (uint32_t i = 0; i < program->files.count; i++) {
        uint32_t initialiser = program->files.items[i].initialiser;
        if (initialiser != DOG_NONE) order_from(survey, initialiser);
    }
    bool all_run_early = false;
    for (uint32_t i = 0; i < survey->order_count && !all_run_early; i++) {
        optimiser->summaries[survey->order[i]].runs_early = true;
        all_run_early = runs_unknown_code(optimiser, survey->order[i]);
        dog_arena_reset(optimiser->scratch);
    }
    for (uint32_t i = 0; all_run_early && i < program->functions.count; i++) {
        optimiser->summaries[i].runs_early = true;
    }
}

const uint32_t *dog_survey_program(DogOptimiser *optimiser, DogArena *arena) {
    const DogIrProgram *program = optimiser->program;
    uint32_t count = program->functions.count;
    Survey survey = {
        .optimiser = optimiser,
        .arena = arena,
        .first_callee = DOG_NEW_ARRAY(arena, uint32_t, (size_t)count + 1),
        .next_callee = DOG_NEW_ARRAY(arena, uint32_t, count),
        .stack = DOG_NEW_ARRAY(arena, uint32_t, count),
        .order = DOG_NEW_ARRAY(arena, uint32_t, count),
    };
    optimiser->summaries = DOG_NEW_ARRAY(arena, DogSummary, count);
    optimiser->file_variables = DOG_NEW_ARRAY(arena, DogFileVariable *, program->files.count);
    DogMap files = {}; // by the type of their variables
    for (uint32_t i = 0; i < program->files.count; i++) {
        survey_file(&survey, i);
        dog_map_enter_word(arena, &files, program->files.items[i].variables->id)->number = i;
    }
    scan_functions(&survey, &files);
    order_early_functions(&survey);
    for (uint32_t i = 0; i < count; i++) order_from(&survey, i);
    return survey.order;
}

// ---- Summaries ----

static bool has_small_frame(const DogIrFunction *function) {
    if (function->variables.count > MOST_VARIABLES) return false;
    for (uint32_t i = 0; i < function->variables.count; i++) {
        if (function->variables.items[i].type->value.slot_count > WIDEST_VALUE) return false;
    }
    return true;
}

bool dog_survey_function(DogOptimiser *optimiser) {
    const DogIrFunction *function = optimiser->function;
    const DogIrUses *uses = dog_ir_count_uses(function, optimiser->scratch);
    DogAliases changes = 0;
    unsigned effects = 0;
    bool calls_itself = false;
    for (const DogIrBlock *block = function->entry; block != NULL; block = block->later) {
        for (const DogIrInstruction *at = block->first; at != NULL; at = at->next) {
            bool is_own_call = at->op == DOG_OP_CALL && at->index == optimiser->function_index;
            if (!is_own_call) changes |= dog_aliases_changed(optimiser, uses, at);
            calls_itself |= is_own_call;
            effects |= dog_operations[at->op].effects;
        }
    }
    DogSummary *summary = &optimiser->summaries[optimiser->function_index];
    summary->changes = changes;
    summary->size = dog_clone_size((DogBlockRun){function->entry, NULL}, LARGEST_TO_INLINE);
    // Units and changes to the context both need a frame of their own.
    summary->can_be_inlined = summary->size <= LARGEST_TO_INLINE && function->units.count == 1 &&
                              !(effects & DOG_EFFECT_CONTEXT) &&
                              function->inlined.count <= MOST_INLINED_CALLS &&
                              has_small_frame(function);
    return calls_itself;
}
