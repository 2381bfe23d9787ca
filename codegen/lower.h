// codegen/lower.h: lowering, from the checked program to the IR. The lower_*.c files share this.
//
// Lowering an expression gives a constant, a variable or a part of one. A variable is not copied
// to be read: an expression cannot assign, and what a closure assigns lives in a cell. So only a
// statement, or an interrupt that runs during a suspension, can change one.
#ifndef DOG_CODEGEN_LOWER_H
#define DOG_CODEGEN_LOWER_H

#include "codegen/builder.h"
#include "sema/program.h"

// The loops and the `finally` blocks around the statement being lowered, innermost first.
typedef struct DogLoopScope {
    const DogStatement *statement;
    DogIrBlock *step, *exit;
    uint32_t try_depth;
    const struct DogLoopScope *outer;
} DogLoopScope;

typedef struct DogFinallyScope DogFinallyScope;

typedef struct DogLowerer {
    DogBuilder build;
    DogArena *scratch; // lasts for one function
    const DogCheckedProgram *program;
    DogMap *extern_wrappers; // from an import's index to a function's, plus one
    const DogCheckedFunction *function;
    uint32_t *variables; // by DogLocal index, once declared
    DogIrBlock **labels; // by DogCheckedLabel index
    bool may_be_interrupted;
    uint32_t parameter_scope; // the only one that is sure to be open in out-of-line code

    DogIrOperand previous;       // for DOG_EXPRESSION_PREVIOUS
    const DogIrOperand *results; // for DOG_EXPRESSION_RESULT
    const DogLoopScope *loop;
    DogFinallyScope *finally;
    uint32_t try_depth;
} DogLowerer;

// Makes the IR of a whole program, with every function tidied.
DogIrProgram *dog_lower(DogArena *arena, const DogCheckedProgram *program);

static inline DogIrOperand *dog_lower_new_operands(DogLowerer *lowerer, uint32_t count) {
    return DOG_NEW_ARRAY(lowerer->scratch, DogIrOperand, count);
}

// ---- lower_expression.c ----

// What it returns means nothing if the expression has no type.
DogIrOperand dog_lower_expression(DogLowerer *lowerer, const DogExpression *expression);

// Lowers all but a chain's last link, and returns that. Anything else is returned as it is.
const DogExpression *dog_lower_to_last_link(DogLowerer *lowerer, const DogExpression *expression);

// Lowers a node's operands in order, and leaves room for `lead` inputs before them.
DogIrOperand *dog_lower_operands(DogLowerer *lowerer, const DogExpression *node, uint32_t lead);

// Finishes an OPERATION node, given the values of its operands.
DogIrOperand dog_lower_operate(DogLowerer *lowerer, const DogExpression *node,
                               const DogIrOperand *values);

// Lowers a bool as a branch, which ends the current block.
void dog_lower_test(DogLowerer *lowerer, const DogExpression *condition, DogIrBlock *if_true,
                    DogIrBlock *if_false);

// ---- lower_place.c ----

// The register of a local: its value, or its cell.
static inline DogIrOperand dog_lower_register(const DogLowerer *lowerer, const DogLocal *local) {
    return dog_ir_variable(lowerer->build.function, lowerer->variables[local->index]);
}

// Makes a fresh variable with this value, and returns its register.
DogIrOperand dog_lower_declare(DogLowerer *lowerer, const DogLocal *local, DogIrOperand value);

// Reads a variable, field, element or entry, or a part of any struct.
DogIrOperand dog_lower_read(DogLowerer *lowerer, const DogExpression *expression);

// Returns the value of each item. Where `hold` is set, no later store changes one.
DogIrOperand *dog_lower_values(DogLowerer *lowerer, const DogValues *values, bool hold);

void dog_lower_declaration(DogLowerer *lowerer, const DogStatement *statement);
void dog_lower_assignment(DogLowerer *lowerer, const DogStatement *statement);
void dog_lower_update(DogLowerer *lowerer, const DogStatement *statement);

// ---- lower_call.c ----

// Lowers any call but that of an intrinsic, and returns its results.
const DogIrOperand *dog_lower_call(DogLowerer *lowerer, const DogExpression *call);

// The same, for a call whose one result, if any, is wanted.
DogIrOperand dog_lower_single_call(DogLowerer *lowerer, const DogExpression *call);

// Calls a built-in at this signature, and returns its result if it has one.
DogIrOperand dog_lower_host_call(DogLowerer *lowerer, DogBuiltinId builtin, uint32_t offset,
                                 DogSignature signature, DogIrOperand *inputs);

DogIrOperand dog_lower_function_value(DogLowerer *lowerer, const DogExpression *node);
DogIrOperand dog_lower_spawn(DogLowerer *lowerer, const DogExpression *node);

// ---- lower_assert.c ----

DogIrOperand dog_lower_assert(DogLowerer *lowerer, const DogExpression *call);

// ---- lower_builtin.c ----

DogIrOperand dog_lower_builtin(DogLowerer *lowerer, const DogExpression *call);
DogIrOperand dog_lower_watch(DogLowerer *lowerer, const DogExpression *node);

// ---- lower_literal.c ----

DogIrOperand dog_lower_array(DogLowerer *lowerer, const DogExpression *node);
DogIrOperand dog_lower_repeat(DogLowerer *lowerer, const DogExpression *node);
DogIrOperand dog_lower_table(DogLowerer *lowerer, const DogExpression *node);
DogIrOperand dog_lower_record(DogLowerer *lowerer, const DogExpression *node);
DogIrOperand dog_lower_interpolation(DogLowerer *lowerer, const DogExpression *call);

// ---- lower_loop.c ----

// A loop from 0 up to `count`. Over an array, it also sees that the length stays as it was.
typedef struct DogCountedLoop {
    uint32_t offset;
    DogIrOperand position, count;
    const DogType *array_type; // NULL if there is no array
    DogIrOperand array;
    DogIrBlock *body, *exit;
} DogCountedLoop;

// The caller lowers the body between a begin and the end. `position` may be NULL.
DogCountedLoop dog_lower_begin_count(DogLowerer *lowerer, uint32_t offset, DogIrOperand count,
                                     const DogLocal *position);
DogCountedLoop dog_lower_begin_array(DogLowerer *lowerer, uint32_t offset, const DogType *type,
                                     DogIrOperand array, const DogLocal *position);
DogIrOperand dog_lower_current_element(DogLowerer *lowerer, const DogCountedLoop *loop);
void dog_lower_end_count(DogLowerer *lowerer, const DogCountedLoop *loop);

void dog_lower_while(DogLowerer *lowerer, const DogStatement *statement);
void dog_lower_range(DogLowerer *lowerer, const DogStatement *statement);
void dog_lower_each(DogLowerer *lowerer, const DogStatement *statement);

// ---- lower_match.c ----

void dog_lower_match(DogLowerer *lowerer, const DogStatement *statement);

// ---- lower_try.c ----

// A way out of the statements around it: a jump, `return`, `ret_far` or `interrupt_ret`.
typedef struct DogExit {
    DogOp op;
    uint32_t offset;
    DogIrBlock *target; // of a jump
    uint32_t try_depth; // how many try statements it stays inside
} DogExit;

// Takes the exit, through each `finally` on the way. `results` is NULL unless it returns values to
// unnamed outputs.
void dog_lower_exit(DogLowerer *lowerer, DogExit exit, const DogIrOperand *results);

void dog_lower_return(DogLowerer *lowerer, const DogStatement *statement);
void dog_lower_try(DogLowerer *lowerer, const DogStatement *statement);

// ---- lower_statement.c ----

void dog_lower_block(DogLowerer *lowerer, const DogBlock *block);

// Declares the local of a condition that holds, given the optional that it tested.
void dog_lower_declare_content(DogLowerer *lowerer, const DogCondition *condition,
                               DogIrOperand subject);

// Begins `start` with a body that only some runs take, and then goes to `end`, which is NULL if
// the body cannot complete.
void dog_lower_arm(DogLowerer *lowerer, DogIrBlock *start, const DogBlock *body, DogIrBlock *end);

#endif
