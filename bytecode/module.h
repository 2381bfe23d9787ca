// bytecode/module.h: a compiled program in memory.
//
// The compiler builds one and writes it out. The reader builds one from those bytes and verifies
// it, and only such a module reaches a VM, a listing or the C back end.
#ifndef DOG_BYTECODE_MODULE_H
#define DOG_BYTECODE_MODULE_H

#include <stdatomic.h>

#include "bytecode/operation.h"
#include "bytecode/type.h"

typedef enum DogPlace {
    DOG_PLACE_REGISTER, // R: slot `index` of the frame
    DOG_PLACE_OUTPUT,   // O: slot `index` after the output address
    DOG_PLACE_BOUND,    // A: slot `index` of the object that a method is bound to, which is R0
    DOG_PLACE_THROUGH,  // T: slot `index` of the object, set or cell in register `base`
    DOG_PLACE_FILE,     // T: slot `index` of the variables of file `base`
    DOG_PLACE_CONSTANT, // K: constant `index`
    DOG_PLACE_LABEL,    // instruction `index`
} DogPlace;

// R, O, A, T, K or L, as a listing shows it.
static inline char dog_place_letter(DogPlace place) { return "ROATTKL"[place]; }

static inline bool dog_place_is_property(DogPlace place) {
    return place >= DOG_PLACE_BOUND && place <= DOG_PLACE_FILE;
}

// An operand may name a part of a struct, by that part's first slot. Anything else moves whole.
// What is read must fit the type that the instruction wants, and what is written must fit the type
// of its place (dog_type_fits).
typedef struct DogOperand {
    DogPlace place;
    uint32_t base;
    uint32_t index;
} DogOperand;

// An instruction reads all of its inputs before it writes a result, so they may share slots.
//
// The results of call, call_value, call_method and call_host are consecutive R slots or
// consecutive O slots, and whole variables that are not shared. They hold nothing while the call
// runs, nor if it throws.
typedef struct DogInstruction {
    DogOp op;
    uint32_t result_count; // the first operands
    uint32_t operand_count;
    uint32_t size; // set by the reader: its bytes in the file
    DogOperand *operands;
    const DogType *type, *part; // these three mean what operation.h says
    uint32_t index;

    // The catch, catch_all or finally that an error here reaches first, or DOG_NONE. That one's own
    // `handler` is the next to try. A handler is in the same unit; with none left, the error goes
    // on from the instruction that entered the unit, or from the caller.
    uint32_t handler;
    uint32_t line;
    uint32_t inlined; // the DogInlinedCall that it came from, or DOG_NONE
} DogInstruction;

// Instructions `start` up to, but not including, `end`.
typedef struct DogRange {
    uint32_t start, end;
} DogRange;

// A variable or temporary. On entry to each instruction of its ranges, its slots hold a value of
// its type and belong to no other variable. So every way into a range comes from a range of the
// same variable, or from the instruction that writes all of it, or (for a parameter) from the call.
// A result that no variable takes at the next instruction is dropped, and must overlap none there.
typedef struct DogVariable {
    const char *name; // "" for a temporary
    const DogType *type;
    DogPlace place; // R or O
    uint32_t slot;
    bool is_shared;   // with out-of-line code: see DogUnit
    uint32_t inlined; // the DogInlinedCall that declared it, or DOG_NONE
    uint32_t range_count;
    DogRange *ranges; // in order, and not touching
} DogVariable;

typedef enum DogUnitKind { DOG_UNIT_MAIN, DOG_UNIT_BLOCK, DOG_UNIT_INTERRUPT } DogUnitKind;

// Main flow, which is unit 0, or a unit of out-of-line code. Jumps and handlers stay in a unit.
// push_and_goto and interrupt_into lead only to units with higher numbers, so nothing recurses.
//
// A unit writes only its own registers and shared variables, which lie below every unit's own.
// Only main flow has outputs that are not shared. Every shared variable holds a value all through
// out-of-line code, wherever that is entered, and wherever a function with interrupts may suspend.
// Nothing else holds one at a unit's entries, and the variables of the unit that entered it simply
// keep theirs. A frame's return slots and saved contexts are the VM's, and are not counted here.
typedef struct DogUnit {
    DogUnitKind kind;
    uint32_t first_slot, slot_count;
} DogUnit;

// The instructions from `start` to the next stretch belong to `unit`. None runs on into another's.
typedef struct DogStretch {
    uint32_t start;
    uint32_t unit;
} DogStretch;

// A name that the source gave to an instruction.
typedef struct DogLabel {
    const char *name;
    uint32_t instruction;
    bool is_interrupt; // coroutine.interrupt(name) may enter here
} DogLabel;

// Stands for the frame of a call that the optimiser removed, so that traces still show it.
typedef struct DogInlinedCall {
    uint32_t function;
    uint32_t line;   // of the call
    uint32_t parent; // an earlier entry, or DOG_NONE
} DogInlinedCall;

typedef enum DogFunctionKind {
    DOG_FUNCTION_PLAIN,
    DOG_FUNCTION_METHOD,      // named "Type.name"; its receiver is the first parameter
    DOG_FUNCTION_HANDLER,     // bound to its set in the same way
    DOG_FUNCTION_CLOSURE,     // its captures are the first parameters
    DOG_FUNCTION_INITIALISER, // of a file's variables, or of one field
    DOG_FUNCTION_TEST,        // named by its description
} DogFunctionKind;

// The parameters arrive in R0 upward, and the results go to O0 upward.
typedef struct DogFunction {
    const char *name;
    DogFunctionKind kind;
    bool is_pub;
    uint32_t file, line;
    const DogType *type;
    const char **parameter_names;
    const char **result_names; // "" where unnamed
    uint32_t frame_size;

    uint32_t instruction_count, variable_count, unit_count, stretch_count, label_count,
        inlined_count;
    DogInstruction *instructions;
    DogVariable *variables;
    DogUnit *units;
    DogStretch *stretches;
    DogLabel *labels; // in the order of their instructions
    DogInlinedCall *inlined;
} DogFunction;

// Whether its first parameter is the object that its A operands lie in.
static inline bool dog_function_is_bound(const DogFunction *function) {
    return function->kind == DOG_FUNCTION_METHOD || function->kind == DOG_FUNCTION_HANDLER;
}

// A function of a linked file is a heading with no code.
static inline bool dog_function_is_linked(const DogFunction *function) {
    return function->instruction_count == 0;
}

// The unit that holds an instruction.
static inline uint32_t dog_function_unit_at(const DogFunction *function, uint32_t instruction) {
    const DogStretch *stretch = function->stretches;
    for (uint32_t count = function->stretch_count; count > 1; count -= count / 2) {
        if (stretch[count / 2].start <= instruction) stretch += count / 2;
    }
    return stretch->unit;
}

// A number, bool, enum or string, or the nil of an optional or any.
typedef struct DogConstant {
    const DogType *type;
    union {
        int64_t integer; // also a bool or an enum
        DogInt128 wide;
        double real;
        DogText string;
    };
} DogConstant;

// A function that the VM supplies, at one signature.
typedef struct DogImport {
    const char *name; // a built-in's full name, or an extern's
    const DogType *type;
    bool is_extern;
} DogImport;

typedef struct DogFile {
    const char *name;       // as an import spells it: "ai.path"
    const char *path;       // from its import root: "ai/path.dog"
    const char *local_path; // for traces, and not stored: where it was opened, or else `path`
    DogText source;         // empty if stripped
    const DogType *variables;
    uint32_t initialiser; // a fn(), or DOG_NONE
    // It stands for a file of a loaded program, whose types, functions and variables it shares.
    bool is_linked;
    uint32_t outer; // an earlier file, whose names this one's source sees bare; or DOG_NONE
    // Not stored: for an input of a prompt, its constants in the order declared; otherwise NULL.
    const DogConstant *constants;
} DogFile;

struct DogModule {
    atomic_uint holders; // whoever read it, and each load that api/ has made
    DogArena arena;      // holds everything below, when the reader made the module
    DogTypeTable type_table;
    uint32_t file_count, type_count, constant_count, import_count, function_count;
    DogFile *files; // each after those it imports, so the entry file is last
    // From the reader: every type that is not a constant. The declared ones come first, each record
    // after the structs inside it, and then the rest, each after its parts. The writer finds the
    // types that are used by itself, and keeps these too.
    const DogType **types;
    DogConstant *constants;
    DogImport *imports;
    DogFunction *functions;
    const DogNative *native; // NULL, or its functions as machine code
};

static inline const DogFile *dog_module_entry_file(const DogModule *module) {
    return &module->files[module->file_count - 1];
}

// Appends the module's `.dogc` form to `out`, working in `scratch`.
void dog_module_write(const DogModule *module, DogArena *scratch, DogBuffer *out);

// Reads and verifies a module, keeping nothing of `bytes`. On DOG_REFUSED, `reason` says why.
DogStatus dog_module_read(DogAllocator allocator, DogText bytes, DogModule **module,
                          DogBuffer *reason);

// The same for what the compiler has just written. If the module is refused only for the work of
// checking it, which its source is to blame for, this gives DOG_COMPILE_ERROR.
DogStatus dog_module_read_back(DogAllocator allocator, DogText bytes, DogModule **module,
                               DogBuffer *reason);

// Whether the bytes start as a module does, however damaged the rest may be.
bool dog_module_has_magic(DogText bytes);

void dog_module_free(DogModule *module);

#endif
