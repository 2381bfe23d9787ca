// codegen/builder.h: appending instructions and blocks to a function, in source order.
//
// A temporary that one of these returns is meant for one use. Whoever keeps it for more must not
// pass it to dog_build_assign, which may take it over.
#ifndef DOG_CODEGEN_BUILDER_H
#define DOG_CODEGEN_BUILDER_H

#include "codegen/ir.h"
#include "support/source.h"

typedef struct DogBuilder {
    DogIrProgram *program;
    DogIrFunction *function;
    DogIrBlock *current; // takes the next instruction; NULL after one that never goes on
    DogIrBlock *latest;  // the last in order

    // What each block that is begun from now on gets.
    DogIrBlock *handler;
    uint32_t unit;
    bool is_cold, is_out_of_line;
    uint32_t scope; // what each instruction gets

    DogSource *source;
    uint32_t line; // the last that was looked up
    DogSpan line_span;
} DogBuilder;

// An instruction without its operands. `offset` is its place in the source.
typedef struct DogRecipe {
    DogOp op;
    uint32_t offset;
    const DogType *type, *part;
    uint32_t index;
} DogRecipe;

typedef struct DogInputs {
    DogIrOperand *items;
    uint32_t count;
} DogInputs;

#define DOG_NO_INPUTS ((DogInputs){NULL, 0})
#define DOG_INPUTS(...)                                                                            \
    ((DogInputs){(DogIrOperand[]){__VA_ARGS__}, DOG_COUNT(((DogIrOperand[]){__VA_ARGS__}))})

// Makes a function with its parameters and outputs, and begins its first block.
DogBuilder dog_build_function(DogIrProgram *program, DogSource *source, DogFunction header,
                              uint32_t offset);

// Puts a variable that has just been given its first value in scope, until `scope` is set back.
void dog_build_open_scope(DogBuilder *builder, uint32_t variable);

// ---- Instructions ----

// Appends an instruction whose results are for the caller to fill in.
DogIrInstruction *dog_build(DogBuilder *builder, const DogRecipe *recipe, uint32_t result_count,
                            DogInputs inputs);

// Appends one that has no result.
void dog_build_effect(DogBuilder *builder, const DogRecipe *recipe, DogInputs inputs);

// Appends one with a result of this type, and returns that.
DogIrOperand dog_build_value(DogBuilder *builder, const DogRecipe *recipe, const DogType *type,
                             DogInputs inputs);

// The same, for an operation that needs no type of its own and has two inputs.
DogIrOperand dog_build_operation(DogBuilder *builder, DogOp op, uint32_t offset, DogIrOperand left,
                                 DogIrOperand right);

void dog_build_move(DogBuilder *builder, uint32_t offset, DogIrOperand to, DogIrOperand from);

// Returns a new temporary that holds the value.
DogIrOperand dog_build_copy(DogBuilder *builder, uint32_t offset, DogIrOperand value);

// A move, unless the instruction that has just made the value can write it there itself.
void dog_build_assign(DogBuilder *builder, uint32_t offset, DogIrOperand to, DogIrOperand value);

// Returns an operand that keeps this value whatever statements run next.
DogIrOperand dog_build_hold(DogBuilder *builder, uint32_t offset, DogIrOperand value);

// These take an optional or any of type `type`.
DogIrOperand dog_build_is_nil(DogBuilder *builder, uint32_t offset, const DogType *type,
                              DogIrOperand value);
DogIrOperand dog_build_unwrap(DogBuilder *builder, uint32_t offset, const DogType *type,
                              DogIrOperand value);

// Returns the value as the optional `type`.
DogIrOperand dog_build_wrap(DogBuilder *builder, uint32_t offset, const DogType *type,
                            DogIrOperand value);

static inline DogIrOperand dog_build_temporary(DogBuilder *builder, const DogType *type) {
    return dog_ir_new_temporary(builder->program, builder->function, type);
}

static inline DogIrOperand dog_build_int(DogBuilder *builder, int64_t value) {
    return dog_ir_integer(builder->program, &dog_type_int, value);
}

static inline DogIrOperand dog_build_nil(DogBuilder *builder, const DogType *type) {
    return dog_ir_integer(builder->program, type, 0);
}

DogIrOperand dog_build_string(DogBuilder *builder, const char *string);

// Whether the operand is the whole of a variable that the source has no name for.
bool dog_build_is_temporary(const DogBuilder *builder, DogIrOperand operand);

// ---- Blocks ----

// Makes a block that has no place in the order yet. If anything leads to it, it must get one.
static inline DogIrBlock *dog_build_new_block(DogBuilder *builder) {
    return DOG_NEW(builder->program->block_arena, DogIrBlock);
}

// Puts a block next in order and makes it current. The block that was current goes on to it.
void dog_build_begin(DogBuilder *builder, DogIrBlock *block);

// The same for a block that may turn out to be an empty loop, whose jump then needs a line.
void dog_build_begin_at(DogBuilder *builder, uint32_t offset, DogIrBlock *block);

// The same for a block that nothing later will lead to, so it is left out if nothing has so far.
void dog_build_join(DogBuilder *builder, DogIrBlock *block);

// These end the current block, if there is one.
void dog_build_goto(DogBuilder *builder, DogIrBlock *target);
void dog_build_branch(DogBuilder *builder, uint32_t offset, DogIrOperand condition,
                      DogIrBlock *if_true, DogIrBlock *if_false);

// Ends code that the language says cannot complete, though its blocks may not show it.
void dog_build_dead_end(DogBuilder *builder);

#endif
