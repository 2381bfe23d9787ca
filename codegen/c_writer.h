// codegen/c_writer.h: what the parts of the C back end share.
//
// Each variable becomes a C local for each of its slots, and each instruction a block of C. The
// same code writes a function several times: the early passes throw their text away, and only note
// what it needed, such as a frame. So no second description of the instructions can fall out of
// step with this one.
#ifndef DOG_CODEGEN_C_WRITER_H
#define DOG_CODEGEN_C_WRITER_H

#include "bytecode/instruction.h"
#include "bytecode/native.h"
#include "bytecode/occupancy.h"
#include "support/list.h"

typedef DOG_LIST(uint32_t) DogIndexes;

enum { DOG_C_MOST_STEADY_ARRAYS = 4 };

// An innermost loop in which no array can move or change its length, and the registers of arrays
// that it indexes but never assigns. Their lengths and addresses are read on the way in, since the
// C compiler moves no load above a check.
typedef struct DogCSteadyLoop {
    uint32_t count;
    uint32_t slots[DOG_C_MOST_STEADY_ARRAYS];
} DogCSteadyLoop;

static inline bool dog_c_is_steady(const DogCSteadyLoop *loop, uint32_t slot) {
    for (uint32_t i = 0; loop != NULL && i < loop->count; i++) {
        if (loop->slots[i] == slot) return true;
    }
    return false;
}

typedef struct DogCFlow {
    bool has_loop, has_tight_loop;
    // For each instruction:
    bool *is_target;               // a jump may lead there
    bool *is_looped;               // it lies under a backward jump, in a function that has loops
    uint32_t *calls_before;        // a count of calls, and of whatever else may take long
    uint32_t *order;               // its place in a postorder
    const DogCSteadyLoop **steady; // the loop that it is in, or NULL
} DogCFlow;

static inline bool dog_c_has_strings(const DogType *type) {
    return memchr(type->value.slots, DOG_SLOT_STRING, type->value.slot_count) != NULL;
}

DogCFlow dog_c_find_flow(DogArena *arena, const DogFunction *function);

// Every cycle has such an edge, where a step is counted. Not every backward jump is one.
static inline bool dog_c_closes_loop(const DogCFlow *flow, uint32_t from, uint32_t to) {
    return flow->order[to] >= flow->order[from];
}

// A tight loop makes no call, so its steps are worth counting in a register.
static inline bool dog_c_is_tight(const DogCFlow *flow, uint32_t from, uint32_t to) {
    return to <= from && flow->calls_before[to] == flow->calls_before[from];
}

// When a function takes its frame.
typedef enum DogFraming {
    DOG_FRAMING_AT_ENTRY,  // and it stores each reference there as it is assigned
    DOG_FRAMING_ON_DEMAND, // anew wherever it needs one, with the references that are live there
    DOG_FRAMING_RESUMABLE, // it yields, so its caller takes the frame
} DogFraming;

// What is known about one function.
typedef struct DogCPlan {
    bool is_native;
    bool has_entry; // the runtime may call it
    bool collects;  // it or a callee takes a frame, so it is given its caller's
    bool changes_context;
    DogCFlow flow;
    DogFraming framing;
    uint32_t work; // about the instructions that a call runs, loops aside; DOG_NONE if unbounded
    size_t weight; // what it costs the C compiler
    char *stored;  // '1' for each variable that it keeps in its frame, else '0'
    DogIndexes callees, callers; // once for each direct call

    // What the last pass met.
    uint32_t saves, usual_saves; // places that need the frame, and how often a call reaches one
} DogCPlan;

// A property whose events have a function of their own.
typedef struct DogCEvent {
    const DogType *set;
    uint32_t field;
} DogCEvent;

typedef struct DogCModule {
    const DogModule *module;
    DogArena *arena;
    DogLinkSections sections;
    DogCPlan *plans;
    DogIndexes *targets; // by type id: the functions bound as it, or the classes that implement it
    const DogType **types;         // by id
    const DogType **shapes;        // by id: the records and arrays whose C structs are needed
    DOG_LIST(uint64_t) operations; // a function and an instruction for each operation's link
    DogMap watchers;               // from a set's type and a field to the type of its watchers
    DOG_LIST(DogCEvent) events;
} DogCModule;

typedef enum DogCPass { DOG_C_SURVEY, DOG_C_REHEARSAL, DOG_C_FINAL } DogCPass;

typedef struct DogCWriter {
    DogCModule *whole;
    const DogModule *module;
    DogBuffer *out;
    DogArena *passing; // lasts for one instruction
    DogCPass pass;
    uint32_t index;
    const DogFunction *function;
    DogCPlan *plan;

    DogOccupancy slots;
    const DogInstruction *instruction;
    const DogType **types; // of its operands
    uint32_t depth;        // of braces
    uint32_t temporaries;
    bool has_counted;   // a step and the stack, since the last label
    bool has_suspended; // in the instruction before
} DogCWriter;

typedef enum DogLeafKind { DOG_LEAF_INTEGER, DOG_LEAF_REAL, DOG_LEAF_POINTER } DogLeafKind;

// One slot of a value, as a C expression.
typedef struct DogLeaf {
    DogLeafKind kind;
    const char *text;
} DogLeaf;

typedef struct DogLeaves {
    uint32_t count;
    DogLeaf *items;
} DogLeaves;

// ---- c_text.c: statements, failures and frames

void dog_c_line(DogCWriter *writer, const char *pattern, ...) DOG_PRINTF(2, 3);
const char *dog_c_text(DogCWriter *writer, const char *pattern, ...) DOG_PRINTF(2, 3);

const char *dog_c_link(DogCWriter *writer, uint32_t section, uint32_t index);
const char *dog_c_type(DogCWriter *writer, const DogType *type);
const char *dog_c_site(DogCWriter *writer);

// The label at which an error of this instruction goes on.
const char *dog_c_catcher(DogCWriter *writer, uint32_t instruction);

// These fail unless `condition` holds. The second first calls dog_native_`report` with the site and
// `details`, which is NULL or a list of arguments. The third reports DOG_CHECK_`check` and `value`.
void dog_c_require(DogCWriter *writer, const char *condition);
void dog_c_check(DogCWriter *writer, const char *condition, const char *report,
                 const char *details);
void dog_c_check_that(DogCWriter *writer, const char *condition, const char *check,
                      const char *value);

// Whether the function has a `tank` of fuel for its tight loops.
static inline bool dog_c_has_tank(const DogCWriter *writer) {
    return writer->plan->flow.has_tight_loop && writer->plan->framing != DOG_FRAMING_RESUMABLE;
}

void dog_c_count_step(DogCWriter *writer);
void dog_c_jump(DogCWriter *writer, uint32_t target);

typedef enum DogOften { DOG_RARELY, DOG_USUALLY } DogOften;

// Brings `frame` up to date, before anything that may collect, throw or run other code.
void dog_c_save(DogCWriter *writer, DogOften often);
void dog_c_push_frame(DogCWriter *writer, const char *catcher);

// The VM's own slots follow the function's.
uint32_t dog_c_unit_slot(const DogFunction *function, const DogCPlan *plan, uint32_t unit);
uint32_t dog_c_slot_count(const DogFunction *function, const DogCPlan *plan);

// ---- c_values.c: operands

DogLeafKind dog_c_leaf_kind(uint8_t slot_kind);
const char *dog_c_declarator(DogLeafKind kind); // "double ", ready for a name
const char *dog_c_as(DogCWriter *writer, DogLeaf leaf, DogLeafKind kind);

const char *dog_c_word(DogCWriter *writer, DogLeaf leaf); // as a DogSlot

DogLeaves dog_c_leaves(DogCWriter *writer, uint32_t count);
DogLeaves dog_c_single(DogCWriter *writer, DogLeafKind kind, const char *text);
DogLeaves dog_c_part(DogLeaves whole, uint32_t first, uint32_t count);
DogLeaves dog_c_join(DogCWriter *writer, DogLeaves first, DogLeaves second);
DogLeaves dog_c_zero(DogCWriter *writer, uint32_t count);

// The value as a `type`, which is its own type or an optional of it.
DogLeaves dog_c_wrap(DogCWriter *writer, DogLeaves value, const DogType *type);

// Places: the slots of values of these types at a DogSlot pointer; the members of a struct, from
// `first` on, after an expression that ends in "." or "->"; the locals of a variable.
DogLeaves dog_c_in_slots(DogCWriter *writer, const char *slots, const DogType *const *types,
                         uint32_t count);
DogLeaves dog_c_members(DogCWriter *writer, const char *before, const DogLayout *layout,
                        uint32_t first, uint32_t count);
DogLeaves dog_c_locals(DogCWriter *writer, const DogVariable *variable);
DogLeaves dog_c_fields(DogCWriter *writer, const DogType *record, const char *object);

// Copies a value into a new array of slots, and gives its name.
const char *dog_c_spread(DogCWriter *writer, DogLeaves value);
void dog_c_assign(DogCWriter *writer, DogLeaves place, DogLeaves value);
void dog_c_fill_slots(DogCWriter *writer, const char *slots, DogLeaves value);

// For a place in the heap that holds a `type`.
void dog_c_barrier(DogCWriter *writer, DogLeaves place, const DogType *type);
void dog_c_overwrite(DogCWriter *writer, DogLeaves place, const DogType *type, DogLeaves value);

// Moves a variable between its locals and the frame.
void dog_c_store_variable(DogCWriter *writer, const DogVariable *variable);
void dog_c_load_variable(DogCWriter *writer, const DogVariable *variable);

// Gives the first variable from `*slot` on that is live at this instruction, or NULL.
const DogVariable *dog_c_next_live(const DogCWriter *writer, uint32_t *slot);

// An A or T operand.
typedef struct DogCMember {
    const DogType *record;
    const char *object;
    uint32_t field, offset; // the number of its field, and its own first slot
    DogLeaves place;
} DogCMember;

// The instruction's operands. `dog_c_inputs` joins all from `first` on.
DogLeaves dog_c_read(DogCWriter *writer, uint32_t operand);
const char *dog_c_read_one(DogCWriter *writer, uint32_t operand);
DogLeaves dog_c_inputs(DogCWriter *writer, uint32_t first);
void dog_c_give(DogCWriter *writer, uint32_t operand, DogLeaves value);
void dog_c_give_integer(DogCWriter *writer, const char *text);
void dog_c_give_results(DogCWriter *writer, DogLeaves values);

// ---- The instructions. Each of these returns false if the operation is not one of its own.

bool dog_c_write_number(DogCWriter *writer);
bool dog_c_write_object(DogCWriter *writer);
bool dog_c_write_collection(DogCWriter *writer);
bool dog_c_write_call(DogCWriter *writer);

// Comes before control goes to `target`, which may be in a DogCSteadyLoop. `from` is an
// instruction, or DOG_NONE.
void dog_c_read_steady_arrays(DogCWriter *writer, uint32_t from, uint32_t target);

// Does the instruction through vm/operation_calls.h.
void dog_c_write_by_call(DogCWriter *writer, DogOften often);

// What `closure`, which has this type, has bound if it is one of this function.
DogLeaves dog_c_bound_values(DogCWriter *writer, uint32_t function, const DogType *type);

// ---- c_events.c

void dog_c_note_watch(DogCModule *whole, const DogInstruction *watch);
void dog_c_choose_events(DogCModule *whole);
void dog_c_write_events(DogCModule *whole, DogArena *scratch, DogBuffer *out);

// Stores to a property that may have a handler or a watcher.
void dog_c_store_watched(DogCWriter *writer, const DogCMember *member, const DogType *type,
                         DogLeaves value);

// For a `table` that has an owner, after its look-up: writes an `if ... else` for each property
// with a function that it may be. A NULL value removes the key.
void dog_c_fire_for_key(DogCWriter *writer, const char *key, const DogLeaf *value);

// ---- c_function.c

// The function's result struct and prototype, and then its definition with its entry.
void dog_c_declare_function(DogCModule *whole, uint32_t index, DogArena *scratch, DogBuffer *out);
void dog_c_write_function(DogCModule *whole, uint32_t index, DogCPass pass, DogArena *scratch,
                          DogBuffer *out);

// A call of a function that does not yield, with `top` as its caller's frame.
const char *dog_c_direct_call(DogCWriter *writer, uint32_t callee, const char *top,
                              DogLeaves inputs);
DogLeaves dog_c_results(DogCWriter *writer, uint32_t callee, const char *before);

// ---- c_plan.c

// More than this is left to the VM: in one function, and in a whole module.
enum { DOG_C_HEAVIEST_FUNCTION = 300 * 1000, DOG_C_HEAVIEST_MODULE = 2 * 1000 * 1000 };

// Decides all about each function. Uses the end of `out` as scratch space.
void dog_c_plan(DogCModule *whole, DogBuffer *out);

// The functions that a call through a closure or an interface tests for, and calls directly.
typedef struct DogCTarget {
    uint32_t function;
    const DogType *receiver; // of a method
} DogCTarget;

enum { DOG_C_MOST_TARGETS = 6 };

uint32_t dog_c_find_targets(const DogCModule *whole, const DogInstruction *call,
                            DogCTarget targets[DOG_C_MOST_TARGETS]);

#endif
