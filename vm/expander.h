// vm/expander.h: what the expander's files share while they turn one function into steps.
//
// Each instruction becomes a few steps. The expander tracks which slots the accumulators mirror,
// and reads an operand from there when it can. A variable that turns out never to be read from the
// frame is never written to it either, and is left out of the stack map.
#ifndef DOG_VM_EXPANDER_H
#define DOG_VM_EXPANDER_H

#include "bytecode/occupancy.h"
#include "support/list.h"
#include "vm/code_map.h"
#include "vm/faults.h"
#include "vm/operation_calls.h"
#include "vm/step.h"

typedef enum DogWhere {
    DOG_NOWHERE,
    DOG_IN_FRAME,    // at `offset`
    DOG_IN_CONSTANT, // the first two slots are `constant`, and any others zero
    DOG_IN_OUTPUTS,  // at `offset` from the outputs
    DOG_IN_OBJECT,   // at `offset` from the object in slot `base`
    DOG_IN_FILE,     // at `offset` from the set `constant[0]`
    DOG_IN_LOCATED,  // at `offset` from the address that the last step left in `word`
    DOG_IN_WORD,     // it is what the last step left there
    DOG_IS_OUTPUTS,  // it is the address of the outputs
} DogWhere;

// Where a value is, or is to go. Offsets are in bytes.
typedef struct DogSpot {
    DogWhere where;
    int32_t offset, base;
    uint32_t holder; // the variable in the slot or in `base`: an index of `is_stored`
    bool is_real;    // it passes through the accumulator of doubles
    const DogType *type;
    const DogProperty *property; // that it is all or part of
    DogSlot constant[2];
} DogSpot;

// A step before its final kind and place are known.
typedef struct DogDraft {
    DogStep step;
    DogStepShape shape;
    uint32_t origin;
    uint32_t result_holder; // DOG_NONE unless the store of its result may prove needless
    uint32_t target;        // of its jump: an instruction, or a draft if `jumps_to_draft`
    bool jumps_to_draft;
} DogDraft;

enum { DOG_LOCATED = -1 }; // `word` holds the address of an array's element

typedef struct DogExpander {
    DogVm *vm;
    DogArena *scratch;
    DogArena *passing; // is emptied for each instruction
    DogRoutine *routine;
    DogProgram *program;
    const DogFunction *function;
    DogCodeMap *map;
    DogOccupancy slots;
    bool *is_target;   // for each instruction: control may come from elsewhere than the one before
    DogRange *jumpers; // for each, the stretch that holds all the jumps to it; empty if none
    int32_t *counters; // for each, the offset of the counter that every jump to it brings, or 0
    uint32_t *starts;  // the first draft of each instruction
    DOG_LIST(DogDraft) drafts;
    DOG_LIST(bool) is_stored; // for each variable, and then each of the expander's own temporaries

    const DogInstruction *instruction;
    const DogType **types; // of its operands, as the module knows them
    bool skips_next;       // its steps also do the work of the instruction after it

    int32_t in_word, in_real, in_previous; // the offsets of the slots mirrored there, or 0
    int32_t located_array, located_index;  // if `in_word` is DOG_LOCATED: their slots
    const DogVariable *kept[DOG_KEEPERS];
    uint32_t kept_count, kept_until; // the instruction after their loop
    uint64_t unpaid_work;            // since the last toll
    int32_t size, need;
    int32_t spare; // the first byte after the frame that this instruction has not taken
    // The drafts from this one on may still be changed: no jump leads among them, and none of them
    // writes where a callee's inputs go.
    uint32_t settled_from;
} DogExpander;

// A step to emit. Each operand that is somewhere gets the best mode that the family has, and fills
// its part of `step`; the caller fills the rest.
typedef struct DogRequest {
    DogFamily family;
    DogMode result; // 0 for a store or a step with no result
    DogSpot stored, left, right;
    DogStep step;
} DogRequest;

static inline int32_t dog_slot_bytes(uint32_t slots) { return (int32_t)(slots * sizeof(DogSlot)); }

static inline int32_t dog_slot_offset(uint32_t slot) {
    return (int32_t)offsetof(DogFrame, slots) + dog_slot_bytes(slot);
}

static inline uint32_t dog_spot_width(const DogSpot *spot) { return spot->type->value.slot_count; }

// expand_spots.c: places.
DogSpot dog_spot_of(DogExpander *expander, uint32_t operand);
DogSpot dog_spot_variable(const DogExpander *expander, const DogVariable *in_register);
DogSpot dog_spot_constant(DogSlot value);
DogSpot dog_spot_int(int64_t value);
DogSpot dog_spot_word(void);
DogSpot dog_spot_as_word(DogSpot spot); // a double then passes through `word`, as its bits
DogSpot dog_spot_slot(DogSpot spot, uint32_t slot); // one of its slots, as a word
DogSpot dog_spot_field(DogSpot object, size_t offset, const DogType *type); // not in an object
DogSpot dog_spot_located(uint32_t slot, const DogType *type);
DogSpot dog_spot_address(const DogSpot *spot);                      // what its `offset` counts from
DogSpot dog_spot_spare(DogExpander *expander, const DogType *type); // a temporary
DogSpot dog_spot_at(DogExpander *expander, int32_t offset, const DogType *type);
int32_t dog_expander_take_spare(DogExpander *expander, uint32_t slots);

// expand_steps.c: emitting steps, and tracking the accumulators.
uint32_t dog_expander_emit(DogExpander *expander, DogRequest request); // returns the draft
uint32_t dog_expander_append(DogExpander *expander, DogStepShape shape, DogStep step);
void dog_expander_give(DogExpander *expander, uint32_t index, DogSpot result, bool used_real);
void dog_expander_compute(DogExpander *expander, DogRequest request, DogSpot result);
void dog_expander_branch(DogExpander *expander, DogRequest request, uint32_t instruction);
void dog_expander_land(DogExpander *expander, uint32_t draft); // it jumps to the next one
void dog_expander_forget(DogExpander *expander);
void dog_expander_overwrite(DogExpander *expander, int32_t offset, uint32_t slots);
int32_t dog_expander_read(DogExpander *expander, DogSpot spot); // its offset, once in the frame
DogMode dog_expander_mode(const DogExpander *expander, const DogSpot *spot); // its best, or n

// expand_moves.c: moving values of any width.
void dog_expander_move(DogExpander *expander, DogSpot to, DogSpot from);
DogSpot dog_expander_stage(DogExpander *expander, DogSpot spot);  // a copy in a temporary
DogSpot dog_expander_settle(DogExpander *expander, DogSpot spot); // the same, if need be
// The request's family is the one for words.
void dog_expander_store(DogExpander *expander, DogRequest request, DogFamily real,
                        DogFamily reference);
void dog_expander_pack(DogExpander *expander, DogSpot to, const DogSpot *parts, uint32_t count);
void dog_expander_check_variable(DogExpander *expander, const DogSpot *spot);

// expand_calls.c: handing work to a C function. dog_expander_call_out returns its draft.
DogSpot *dog_expander_inputs(DogExpander *expander, uint32_t *count);
DogOperationCall *dog_expander_new_call(DogExpander *expander, DogHostCall *function,
                                        const char *name);
uint32_t dog_expander_call_out(DogExpander *expander, const DogHostRoutine *routine,
                               const DogSpot *inputs, uint32_t count, bool may_switch);

// For an import, or an operation that dog_operation_function knows.
void dog_expand_by_call(DogExpander *expander);

// The same, after a step that jumps over the call if it can do the work by itself.
void dog_expand_with_shortcut(DogExpander *expander, DogRequest shortcut);

// expand_numbers.c: makes a test of a word the instruction's result.
void dog_expander_test_word(DogExpander *expander, DogSpot word, bool wants_zero);

// expand_loops.c: the first two come before an instruction's label, the third before its steps, and
// the last after them. The second gives the offset of the slot that `word` mirrors at the label.
void dog_expander_enter_loop(DogExpander *expander);
int32_t dog_expander_load_counter(DogExpander *expander);
void dog_expander_recall_inputs(DogExpander *expander);
void dog_expander_keep_result(DogExpander *expander);

// Each returns false if the instruction is not of its sort.
bool dog_expand_numbers(DogExpander *expander);
bool dog_expand_objects(DogExpander *expander);
bool dog_expand_collections(DogExpander *expander);
bool dog_expand_calls(DogExpander *expander);

// expand_budget.c: the first comes before each instruction's steps, and the second after the last.
void dog_expander_take_toll(DogExpander *expander);
void dog_expander_count_jumps_over_tolls(DogExpander *expander);

// expand_hooks.c: for instrumented code, at the function's entry and before each instruction.
void dog_expander_begin_hooks(DogExpander *expander);
void dog_expander_hook(DogExpander *expander);

// expand_code.c: turns the drafts into code.
const DogCode *dog_expander_finish(DogExpander *expander);

#endif
