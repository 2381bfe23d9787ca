// debugger/debugger.h: the state of a debugger, which the files of this folder share.
//
// A debugger is an observer of its VM that keeps the full recording on. A pause is a call of the
// host from inside the observer, so the script's frames stay as they are meanwhile. Going back only
// changes which recorded step is being looked at.
//
// All memory here is the host's and outside the cap, so taking it never starts a collection.
#ifndef DOG_DEBUGGER_DEBUGGER_H
#define DOG_DEBUGGER_DEBUGGER_H

#include "api/host.h"
#include "recorder/recording.h"
#include "support/list.h"
#include "vm/frame_walk.h"

// An instruction that is about to run, or once was.
typedef struct DogMoment {
    uint64_t number; // of its step
    const DogRoutine *routine;
    uint32_t instruction;
    uint32_t previous; // the last that its call began, or DOG_NONE
    uint32_t depth;
    uint64_t call;
} DogMoment;

// A breakpoint, with what its name stands for.
typedef struct DogTrap {
    DogBreakpoint breakpoint;
    union {
        const DogFile *file;
        const DogFunction *function;
        const DogField *field;
    };
} DogTrap;

typedef struct DogExpandable DogExpandable;

struct DogDebugger {
    DogObserver observer;
    DogVm *vm;
    DogDebugConfig config;
    DogRecording *recording;
    atomic_bool wants_pause;

    DogArena arena; // lasts as long as the debugger
    DOG_LIST(DogTrap) traps;
    uint32_t last_id;
    DogMap probes; // the routine of each expression that has been compiled

    DogMoment present;
    uint64_t viewed; // the step being looked at
    DogMove move;
    DogMoment origin; // of the move; its depth sinks as calls return

    // What lasts until the viewed step changes: see dog_debug_forget.
    bool is_paused;
    DogArena view_arena;
    DogRoot *older_roots;
    DOG_LIST(DogExpandable *) expandables;
    DOG_LIST(DogCoroutine *) suspended;
    bool has_listed_suspended;
    DogBuffer text; // scratch
};

static inline bool dog_debug_is_in_past(const DogDebugger *debugger) {
    return debugger->viewed != debugger->present.number;
}

// ---- breakpoints.c ----

// These say whether a breakpoint ends the move here, and if so fill in the pause.
bool dog_debug_traps_step(DogDebugger *debugger, const DogMoment *moment, DogPause *pause);
bool dog_debug_traps_throw(DogDebugger *debugger, const DogError *error, bool is_caught,
                           DogPause *pause);
bool dog_debug_traps_limit(DogDebugger *debugger, DogPause *pause);

// A loop that fits on one line starts that line in each pass.
static inline bool dog_moment_starts_line(const DogMoment *moment) {
    if (moment->previous >= moment->instruction) return true;
    const DogInstruction *code = moment->routine->function->instructions;
    return code[moment->previous].line != code[moment->instruction].line ||
           code[moment->previous].inlined != code[moment->instruction].inlined;
}

// ---- views.c ----

// Runs work that allocates from the view arena.
DogStatus dog_debug_protect(DogDebugger *debugger, void (*work)(void *context), void *context);

// The same, for a host's request, which needs the script to be paused.
DogStatus dog_debug_serve(DogDebugger *debugger, void (*work)(void *context), void *context);

// Frees all that has been shown.
void dog_debug_forget(DogDebugger *debugger);

// Moves the scratch text to the view arena.
const char *dog_debug_take_text(DogDebugger *debugger);

// Returns a copy of a value, which keeps what it refers to alive while it is shown.
const DogSlot *dog_debug_hold(DogDebugger *debugger, const DogType *type, const DogSlot *slots);

// A variable or a result, as of the viewed step.
typedef struct DogSeenValue {
    const char *name;
    const DogType *type;
    const DogSlot *slots;      // NULL if the value is not at hand
    const DogGlimpse *glimpse; // NULL, or what the recording has in its place
    bool is_newer;             // what the slots refer to may have changed since that step
    bool is_older; // it may have changed unseen between the recording's copy and that step
    const char *watch_name;
} DogSeenValue;

typedef DOG_LIST(DogSeenValue) DogSeenValues;

static inline bool dog_debug_is_object(DogDatum datum) {
    return datum.type != NULL &&
           (datum.type->kind == DOG_TYPE_CLASS || datum.type->kind == DOG_TYPE_PROPS);
}

// Moves from an object to one of its fields. Returns false if it has no such field at hand.
bool dog_debug_enter_field(const DogDebugger *debugger, DogSeenValue *value, DogText name);

DogValueView dog_debug_view(DogDebugger *debugger, const DogSeenValue *value);

// ---- calls.c ----

// A call as the source has it, as of the viewed step. An expression may resume a coroutine, so none
// of these is kept across one.
typedef struct DogSeenCall {
    DogCallWalk walk;            // its `frame` is NULL for a recorded call
    const DogRun *run;           // whose resumer comes next; NULL in a suspended coroutine
    const DogRecordedStep *step; // of a recorded call
} DogSeenCall;

// Returns false if there is no such call. This and the rest allocate from the view arena.
bool dog_debug_find_call(DogDebugger *debugger, DogCallPlace place, DogSeenCall *call);

// Moves to the caller. Returns false if there is none.
bool dog_debug_leave_call(const DogDebugger *debugger, DogSeenCall *call);

// Takes a field's present value back to the viewed step.
DogSeenValue dog_debug_recall_field(const DogDebugger *debugger, const DogObject *object,
                                    const DogField *field, DogSeenValue value);

// Reports that dog_debug_find_call has failed.
DogStatus dog_debug_fail_call(const DogDebugger *debugger, DogCallPlace place);

// These append the variables of the call, or of its file. One that has the name of an earlier one
// replaces that. With a `text`, only `self` and those that it names are wanted.
void dog_debug_add_locals(DogDebugger *debugger, const DogSeenCall *call, const char *text,
                          DogSeenValues *values);
void dog_debug_add_globals(DogDebugger *debugger, const DogSeenCall *call, const char *text,
                           DogSeenValues *values);

// ---- evaluate.c ----

// Whether the text has this name as a word of its own, and not as that of a member.
bool dog_debug_text_names(const char *text, const char *name);

// As dog_debug_evaluate, whether or not the script is paused.
DogStatus dog_debug_compute(DogDebugger *debugger, DogCallPlace place, const char *text,
                            DogSeenValues *results);

#endif
