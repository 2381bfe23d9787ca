// codegen/pass.h: the optimiser's passes, and what they share.
//
// Each pass rewrites the optimiser's current function in time linear in its size. It finds the
// function tidied and leaves it so. No pass changes a result, an event or which error comes first.
#ifndef DOG_CODEGEN_PASS_H
#define DOG_CODEGEN_PASS_H

#include "codegen/ir.h"

// A set of kinds of memory, one a bit: see codegen/aliases.h.
typedef uint64_t DogAliases;

// What callers may assume of a function. The last three are set once it has been optimised.
typedef struct DogSummary {
    uint32_t call_count; // of the direct calls in the source
    bool runs_early;     // may run while a file's variables are being initialised
    bool can_be_inlined;
    uint32_t size;
    DogAliases changes;
} DogSummary;

// What holds of a file's variable all through the program.
typedef struct DogFileVariable {
    bool is_let;
    bool is_observed; // a store may start an event
    // The value of a `let` with a constant initialiser; else its type is NULL.
    DogIrOperand constant;
} DogFileVariable;

typedef struct DogOptimiser {
    DogIrProgram *program;
    DogArena *scratch;                // emptied after each pass
    DogSummary *summaries;            // by function
    DogFileVariable **file_variables; // by file, then by field

    DogIrFunction *function;
    uint32_t function_index;
    uint32_t allowance; // the instructions that copying may still add to the function
    bool has_new_calls; // an indirect call has become direct since the last inlining
} DogOptimiser;

// Each returns whether it changed something that another pass may now improve.
bool dog_pass_outputs(DogOptimiser *optimiser);
bool dog_pass_inline(DogOptimiser *optimiser);
bool dog_pass_inline_self(DogOptimiser *optimiser);
bool dog_pass_thread(DogOptimiser *optimiser);
bool dog_pass_propagate(DogOptimiser *optimiser);
bool dog_pass_dead(DogOptimiser *optimiser);
bool dog_pass_split(DogOptimiser *optimiser);
bool dog_pass_hoist(DogOptimiser *optimiser);
bool dog_pass_peel(DogOptimiser *optimiser);
bool dog_pass_sink(DogOptimiser *optimiser);

// Takes `size` from the allowance, if that much is left.
static inline bool dog_pass_spend(DogOptimiser *optimiser, uint32_t size) {
    if (size > optimiser->allowance) return false;
    optimiser->allowance -= size;
    return true;
}

// Whether something other than the function's visible instructions may write the variable.
static inline bool dog_pass_is_volatile(const DogIrFunction *function, uint32_t variable) {
    return function->variables.items[variable].is_shared &&
           variable >= dog_ir_parameter_count(function);
}

// Whether a variable is neither a parameter, an output nor shared, so that a pass may replace it.
static inline bool dog_pass_is_local(const DogIrFunction *function, uint32_t variable) {
    return variable >= dog_ir_parameter_count(function) + dog_ir_output_count(function) &&
           !function->variables.items[variable].is_shared;
}

// Whether its result is a truth value that the jump after it can test for free.
static inline bool dog_pass_is_test(const DogIrInstruction *instruction) {
    return (instruction->op >= DOG_OP_EQ_INT && instruction->op <= DOG_OP_NE) ||
           instruction->op == DOG_OP_IS_NIL;
}

#endif
