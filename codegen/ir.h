// codegen/ir.h: the typed intermediate form, between the checked program and the module.
//
// A function is a list of basic blocks, whose instructions are the module's own operations over
// any number of typed variables. It is not SSA: most temporaries and every `let` have one write,
// but only dog_ir_count_uses can say which. Every read is of a variable that has been written on
// every path to it, error edges included.
//
// Everything lives in the program's arena. A zeroed pointer is "none".
#ifndef DOG_CODEGEN_IR_H
#define DOG_CODEGEN_IR_H

#include "bytecode/builtin.h"
#include "bytecode/module.h"
#include "support/list.h"

typedef struct DogIrBlock DogIrBlock;

typedef enum DogIrPlace {
    DOG_IR_VARIABLE, // variable `index`, or its struct part at slot `offset`
    DOG_IR_CONSTANT, // constant `index`
    DOG_IR_FIELD,    // slot `offset` of the object, set or cell in the whole variable `index`
    DOG_IR_FILE,     // slot `offset` of the variables of file `index`
    DOG_IR_LABEL,    // `block`
} DogIrPlace;

// Until instructions are selected, a field or a file's variable stands only in a move, on one side
// of it, or as what `initialise` writes. Any input but a loop's counter may be a constant.
//
// `type` is that of the place itself. As in a module, an input need only fit the type that its
// instruction wants, and a result need only fit its place (dog_type_fits).
typedef struct DogIrOperand {
    uint8_t place; // a DogIrPlace
    uint16_t offset;
    uint32_t index;
    union {
        const DogType *type;
        DogIrBlock *block;
    };
} DogIrOperand;

// The fields mean what they do in a DogInstruction. A call's results may be any variables or parts,
// and are written only if it returns. Writing a part also reads the variable, as does a store to a
// field. loop_before and loop_through both read and write operand 0, and `return` reads the
// outputs.
typedef struct DogIrInstruction {
    struct DogIrInstruction *previous, *next;
    const DogType *type, *part;
    uint16_t op; // a DogOp
    uint16_t result_count;
    uint32_t operand_count;
    uint32_t index;
    uint32_t line;
    uint32_t inlined; // one of the function's inlined calls, or DOG_NONE
    uint32_t scope;   // the newest of the variables in scope here: see DogIrScope
    DogIrOperand operands[];
} DogIrInstruction;

// There is no `jump`: a block goes on to `next`. An instruction that branches (dog_ir_branches) or
// that never goes on stands last, and a landing stands first. The label of push_and_goto or
// interrupt_into is no edge, as those come back.
struct DogIrBlock {
    DogIrInstruction *first, *last;
    DogIrBlock *next;    // NULL exactly when the last instruction never goes on
    DogIrBlock *handler; // where its instructions' errors land: a later block, that no jump reaches
    DogIrBlock *later;   // the following block in the function's order
    const char *label;   // a name from the source, or NULL
    uint32_t number;     // its position in that order, as of dog_ir_number_blocks
    uint32_t unit;
    uint32_t line;       // of the `while` or label that begins it, or 0
    uint32_t inlined;    // as an instruction's, for that line
    bool is_cold;        // rarely runs, so it is emitted at the function's end
    bool is_out_of_line; // stands in a block, an interrupt or an archived segment
    bool is_entry;       // of block or interrupt code; stays even if nothing leads to it
    bool is_targeted;    // while lowering: something leads to it
    bool is_interrupt;   // an entry that coroutine.interrupt(label) may take
};

// A shared variable may be read and written by push_and_goto, interrupt_into and, in a function
// with interrupts, by whatever suspends. Its first write outside out-of-line code must stay, and
// stay ahead of every later block, because it counts as holding a value from there to the end.
// Any other variable belongs to one unit.
typedef struct DogIrVariable {
    const DogType *type;
    const char *name; // NULL for a temporary
    uint32_t inlined;
    bool is_shared;
    bool is_assigned; // the source may change it after its declaration
    uint32_t scope;   // the one that it opens, or 0
} DogIrVariable;

// A named variable's scope. Scopes are numbered from 1 as they open, and 0 is none. Only code that
// has not been optimised is true to them.
typedef struct DogIrScope {
    uint32_t variable;
    uint32_t outer;
} DogIrScope;

// The first variables are the parameters, and the outputs follow them. Parameters are never
// written. Blocks stand in source order, which is the order of emission but for the cold ones.
// Nothing leads back to the first block.
typedef struct DogIrFunction {
    DogFunction header;   // the name, kind, is_pub, file, line, type and parameter and result names
    DogIrBlock *entry;    // NULL for a linked function, of which nothing more is known
    uint32_t block_count; // as of dog_ir_number_blocks
    DOG_LIST(DogIrVariable) variables;
    DOG_LIST(DogUnitKind) units; // main flow first
    DOG_LIST(DogInlinedCall) inlined;
    DOG_LIST(DogIrScope) scopes;
} DogIrFunction;

typedef struct DogIrImport {
    DogImport import;
    const DogBuiltin *builtin; // NULL for an extern
} DogIrImport;

// Functions keep their indexes in the module. Unused constants and built-ins are left out of it.
typedef struct DogIrProgram {
    DogArena *arena;
    DogArena *block_arena; // its child, so that a walk over blocks alone touches little memory
    DogTypeTable *types;
    DOG_LIST(DogFile) files;
    DOG_LIST(DogIrFunction *) functions;
    DOG_LIST(DogConstant) constants; // no two are the same, so equal indexes mean equal bits
    DOG_LIST(DogIrImport) imports;
    bool is_optimised;
    DogMap constant_indexes, string_indexes, import_indexes, extern_numbers;
} DogIrProgram;

// ---- Variables and operands ----

static inline uint32_t dog_ir_parameter_count(const DogIrFunction *function) {
    return function->header.type->signature.parameter_count;
}

static inline uint32_t dog_ir_output_count(const DogIrFunction *function) {
    return function->header.type->signature.result_count;
}

static inline bool dog_ir_is_output(const DogIrFunction *function, uint32_t variable) {
    return variable - dog_ir_parameter_count(function) < dog_ir_output_count(function);
}

// The whole of a variable.
static inline DogIrOperand dog_ir_variable(const DogIrFunction *function, uint32_t variable) {
    return (DogIrOperand){DOG_IR_VARIABLE, 0, variable, {function->variables.items[variable].type}};
}

static inline DogIrOperand dog_ir_label(DogIrBlock *block) {
    return (DogIrOperand){.place = DOG_IR_LABEL, .block = block};
}

// Whether `index` names a variable: the operand's own, or the one that holds its object.
static inline bool dog_ir_names_variable(DogIrOperand operand) {
    return operand.place == DOG_IR_VARIABLE || operand.place == DOG_IR_FIELD;
}

static inline bool dog_ir_is_memory(DogIrOperand operand) {
    return operand.place == DOG_IR_FIELD || operand.place == DOG_IR_FILE;
}

static inline bool dog_ir_is_whole(const DogIrFunction *function, DogIrOperand operand) {
    return operand.place == DOG_IR_VARIABLE &&
           operand.type == function->variables.items[operand.index].type;
}

static inline bool dog_ir_same_operand(DogIrOperand a, DogIrOperand b) {
    return a.place == b.place && a.offset == b.offset && a.index == b.index && a.type == b.type;
}

DogIrOperand dog_ir_new_temporary(DogIrProgram *program, DogIrFunction *function,
                                  const DogType *type);

// A string's bytes must outlive the program. `integer` is for ints, bools and enums; 0 is also nil.
DogIrOperand dog_ir_constant(DogIrProgram *program, DogConstant constant);
DogIrOperand dog_ir_integer(DogIrProgram *program, const DogType *type, int64_t integer);

// The constant that an operand is, or NULL. It moves when the program gains a constant.
static inline const DogConstant *dog_ir_constant_of(const DogIrProgram *program,
                                                    DogIrOperand operand) {
    return operand.place == DOG_IR_CONSTANT ? &program->constants.items[operand.index] : NULL;
}

// Returns the index of the import with this name and type. `builtin` is NULL for an extern.
uint32_t dog_ir_import(DogIrProgram *program, const char *name, const DogBuiltin *builtin,
                       const DogType *type);

// ---- Instructions ----

// Makes an instruction that is in no block, with zeroed operands.
DogIrInstruction *dog_ir_new_instruction(DogIrProgram *program, DogOp op, uint32_t result_count,
                                         uint32_t operand_count, uint32_t line);

// Makes `to = from`, with the line and the inlined call of `origin`.
DogIrInstruction *dog_ir_new_move(DogIrProgram *program, DogIrOperand to, DogIrOperand from,
                                  const DogIrInstruction *origin);

DogIrInstruction *dog_ir_copy_instruction(DogIrProgram *program, const DogIrInstruction *original);

// Puts an instruction before `before`, or last if that is NULL.
void dog_ir_insert(DogIrBlock *block, DogIrInstruction *before, DogIrInstruction *instruction);

// The instruction keeps its own links, so a walk can go on from it.
void dog_ir_remove(DogIrBlock *block, DogIrInstruction *instruction);

// Its DogEffect bits, with those of its operands, and for a built-in no more than that one has.
unsigned dog_ir_effects(const DogIrProgram *program, const DogIrFunction *function,
                        const DogIrInstruction *instruction);

static inline bool dog_ir_is_loop_step(const DogIrInstruction *instruction) {
    return instruction->op == DOG_OP_LOOP_BEFORE || instruction->op == DOG_OP_LOOP_THROUGH;
}

// How many of its first operands an instruction writes.
static inline uint32_t dog_ir_written_count(const DogIrInstruction *instruction) {
    return dog_ir_is_loop_step(instruction) ? 1 : instruction->result_count;
}

// Whether one of the operands from `first` up to `end` names the variable.
static inline bool dog_ir_mentions(const DogIrInstruction *instruction, uint32_t first,
                                   uint32_t end, uint32_t variable) {
    for (uint32_t i = first; i < end; i++) {
        DogIrOperand operand = instruction->operands[i];
        if (dog_ir_names_variable(operand) && operand.index == variable) return true;
    }
    return false;
}

// Whether its labels are edges.
static inline bool dog_ir_branches(const DogIrInstruction *instruction) {
    return (instruction->op >= DOG_OP_JUMP && instruction->op <= DOG_OP_LOOP_THROUGH) ||
           instruction->op == DOG_OP_FN_ESCAPE;
}

// ---- Blocks ----

// Makes an empty block that follows `after` in order, and is like it in unit, handler and coldness.
DogIrBlock *dog_ir_new_block(DogIrProgram *program, DogIrBlock *after);

// A block's ways on, the error edge aside: its branch's labels, then `next`. They may repeat.
uint32_t dog_ir_successor_count(const DogIrBlock *block);
DogIrBlock **dog_ir_successor(DogIrBlock *block, uint32_t which);

// Whether out-of-line code follows it. The jump over an archived segment stays, for listings.
static inline bool dog_ir_jumps_over_payload(const DogIrBlock *block) {
    return !block->is_out_of_line && block->later != NULL && block->later->is_out_of_line;
}

// Gives `block` the instructions and the `next` of the one that it goes on to, which is then spent.
void dog_ir_append_block(DogIrBlock *block, const DogIrBlock *later);

// Likewise, but with copies of the instructions, so that `later` stays as it is.
void dog_ir_append_copy(DogIrProgram *program, DogIrBlock *block, const DogIrBlock *later);

void dog_ir_number_blocks(DogIrFunction *function);

// Leads edges past empty blocks, drops handlers that nothing can reach and blocks that nothing
// leads to, joins blocks that only follow each other, and numbers the rest.
void dog_ir_tidy(const DogIrProgram *program, DogIrFunction *function, DogArena *scratch);

// ---- Uses ----

typedef struct DogIrUses {
    uint32_t reads, writes;   // a parameter's arrival is a write, and so is writing a part
    DogIrInstruction *writer; // the last write in order; NULL for a parameter
    DogIrBlock *block;        // the writer's
} DogIrUses;

// Returns an entry for each variable. Outputs and shared variables have one more read than their
// operands show, and a shared variable that is no parameter one more write.
DogIrUses *dog_ir_count_uses(const DogIrFunction *function, DogArena *scratch);

#endif
