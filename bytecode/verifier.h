// bytecode/verifier.h: proves that a module is safe to run, or refuses it.
//
// The module declares where each variable holds a value, so nothing is inferred: one sweep checks
// each instruction against the variables around it, and each edge against those at its two ends.
// By induction over a run, every variable then holds a value of its type wherever it claims to.
//
//   verify_types.c     types and their members
//   verify_module.c    files, constants and imports
//   verify_tables.c    a function's signature, variables, units, labels and handler chains
//   verify_code.c      the sweep
//   verify_operands.c  what an instruction reads and writes
//   verify_edges.c     where control goes, and what is live when it gets there
#ifndef DOG_BYTECODE_VERIFIER_H
#define DOG_BYTECODE_VERIFIER_H

#include "bytecode/inspection.h"
#include "bytecode/instruction.h"
#include "bytecode/occupancy.h"

void dog_verify_module(DogInspection *inspection);
void dog_verify_types(DogInspection *inspection);

// Pays for one walk through the parts of this type or its element, or through its interfaces.
static inline void dog_verify_weigh(DogInspection *inspection, const DogType *type) {
    dog_inspection_spend(inspection, inspection->weights[type->id]);
}

typedef struct DogEdge {
    uint32_t source, target;
} DogEdge;

// One function under examination.
typedef struct DogVerifier {
    DogInspection *inspection;
    const DogModule *module;
    const DogFunction *function;
    DogArena *arena; // emptied between functions

    uint32_t *instruction_units, *slot_units; // NULL if there is only main flow
    uint32_t shared_count;                    // of those that ever hold a value
    bool has_interrupts;                      // that can be entered while it is suspended

    DogOccupancy slots;
    const DogInstruction *instruction; // the one at `slots.at`
    bool stores_to_set;
    uint32_t live_count, live_shared_count;
    uint32_t *suspensions; // for each unit, 1 + an instruction where it may suspend, or 0
    uint32_t *forward_tree, *backward_tree; // for searching ranges; NULL until an edge needs them
    DogEdge last_jump, last_error; // the latest of each that was checked; at first, to DOG_NONE
} DogVerifier;

static inline uint32_t dog_verify_unit_at(const DogVerifier *verifier, uint32_t instruction) {
    return verifier->instruction_units == NULL ? 0 : verifier->instruction_units[instruction];
}

static inline bool dog_verify_is_landing(const DogVerifier *verifier, uint32_t instruction) {
    DogOp op = verifier->function->instructions[instruction].op;
    return dog_operations[op].effects & DOG_EFFECT_LANDS;
}

// Names a variable in a refusal, such as "'count' (int in R2)".
const char *dog_verify_describe(const DogVerifier *verifier, const DogVariable *variable);

// Whether these slots of the frame, or of the outputs, exist and belong to the unit.
bool dog_verify_owns(const DogVerifier *verifier, uint32_t unit, DogPlace place, uint32_t slot,
                     uint32_t count);

// Whether `whole` has a part at `offset` that can be read, or written, as `type`.
bool dog_verify_has_part(DogInspection *inspection, const DogType *whole, uint32_t offset,
                         const DogType *type, bool is_written);

// In this order. The last two look at the current instruction, given its operands' types.
void dog_verify_tables(DogVerifier *verifier);
void dog_verify_code(DogVerifier *verifier);
void dog_verify_operands(DogVerifier *verifier, const DogType *const *types);
void dog_verify_edges(DogVerifier *verifier, const DogType *const *types);

#endif
