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
    int32_t
        *counters;    // for each, the slot of the counter if only its loop's steps jump there, or 0
    uint32_t *starts; // the first draft of each instruction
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
    uint32_t
        settled_from; // no jump leads into, and nothing writes a callee's inputs in, later drafts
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
DogSpot dog_spot_of(DogExpander *e, uint32_t operand);
DogSpot dog_spot_variable(const DogExpander *e, const DogVariable *in_register);
DogSpot dog_spot_constant(DogSlot value);
DogSpot dog_spot_int(int64_t value);
DogSpot dog_spot_word(void);
DogSpot dog_spot_as_word(DogSpot spot); // a double then passes through `word`, as its bits
DogSpot dog_spot_slot(DogSpot spot, uint32_t slot); // one of its slots, as a word
DogSpot dog_spot_field(DogSpot object, size_t offset, const DogType *type); // not in an object
DogSpot dog_spot_located(uint32_t slot, const DogType *type);
DogSpot dog_spot_address(const DogSpot *spot);               // what its `offset` counts from
DogSpot dog_spot_spare(DogExpander *e, const DogType *type); // a temporary after the frame
DogSpot dog_spot_at(DogExpander *e, int32_t offset, const DogType *type);
int32_t dog_expander_take_spare(DogExpander *e, uint32_t slots);

// expand_steps.c: emitting steps, and tracking the accumulators.
uint32_t dog_expander_emit(DogExpander *e, DogRequest request); // returns the draft's index
uint32_t dog_expander_append(DogExpander *e, DogStepShape shape, DogStep step); // as it is given
void dog_expander_give(DogExpander *e, uint32_t index, DogSpot result, bool used_real);
void dog_expander_compute(DogExpander *e, DogRequest request, DogSpot result);
void dog_expander_branch(DogExpander *e, DogRequest request, uint32_t instruction);
void dog_expander_land(DogExpander *e, uint32_t draft); // that draft jumps to the next one emitted
void dog_expander_forget(DogExpander *e);
void dog_expander_overwrite(DogExpander *e, int32_t offset, uint32_t slots);
int32_t dog_expander_read(DogExpander *e, DogSpot spot); // puts it in the frame; gives the offset
DogMode dog_expander_mode(const DogExpander *e, const DogSpot *spot); // its best; n if it has none

// expand_moves.c.
void dog_expander_move(DogExpander *e, DogSpot to, DogSpot from);
DogSpot dog_expander_stage(DogExpander *e, DogSpot spot); // a copy in a temporary
DogSpot dog_expander_settle(DogExpander *e,
                            DogSpot spot); // the same, unless a step can just take it
// The request's family is the one for words.
void dog_expander_store(DogExpander *e, DogRequest request, DogFamily real, DogFamily reference);
void dog_expander_pack(DogExpander *e, DogSpot to, const DogSpot *parts, uint32_t count);
void dog_expander_check_variable(DogExpander *e, const DogSpot *spot);

// expand_calls.c.
DogSpot *dog_expander_inputs(DogExpander *e, uint32_t *count);
DogOperationCall *dog_expander_new_call(DogExpander *e, DogHostCall *function, const char *name);
uint32_t dog_expander_call_out(DogExpander *e, const DogHostRoutine *routine, const DogSpot *inputs,
                               uint32_t count, bool may_switch); // returns the draft's index
void dog_expand_by_call(DogExpander *e); // an import, or what dog_operation_function knows
// The same, after a step that jumps over the call if it can do the work by itself.
void dog_expand_with_shortcut(DogExpander *e, DogRequest shortcut);

// expand_numbers.c.
void dog_expander_test_word(DogExpander *e, DogSpot word, bool wants_zero); // gives the result

// expand_loops.c: these come before an instruction's label, before its steps, and after them.
void dog_expander_enter_loop(DogExpander *e);
int32_t dog_expander_load_counter(DogExpander *e); // gives the slot that `word` mirrors, or 0
void dog_expander_recall_inputs(DogExpander *e);
void dog_expander_keep_result(DogExpander *e);

// Each returns false if the instruction is not of its sort.
bool dog_expand_numbers(DogExpander *e);
bool dog_expand_objects(DogExpander *e);
bool dog_expand_collections(DogExpander *e);
bool dog_expand_calls(DogExpander *e);

// expand_budget.c: the first comes before each instruction's steps, and the second after the last.
void dog_expander_take_toll(DogExpander *e);
void dog_expander_count_jumps_over_tolls(DogExpander *e);

// expand_hooks.c: for instrumented code, at the function's entry and before each instruction.
void dog_expander_begin_hooks(DogExpander *e);
void dog_expander_hook(DogExpander *e);

// expand_code.c: turns the drafts into code.
const DogCode *dog_expander_finish(DogExpander *e);

#endif
