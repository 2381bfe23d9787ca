// vm/program.h: a module as one VM has loaded it. All of this lives as long as the VM.
#ifndef DOG_VM_PROGRAM_H
#define DOG_VM_PROGRAM_H

#include "bytecode/builtin.h"
#include "bytecode/module.h"
#include "vm/slot.h"

typedef struct DogProgram DogProgram;
typedef struct DogCode DogCode;
typedef struct DogHostRoutine DogHostRoutine;

// A script function.
typedef struct DogRoutine {
    const DogCode *code; // dog_code_unexpanded until the first call
    const DogFunction *function;
    DogProgram *program;
    const DogType *type; // the VM's, as are all types from here on
    uint32_t input_slots, output_slots;
    // NULL, or the kind that is not now in use (vm/instrument.h), or that of a native frame.
    const DogCode *other_code;
} DogRoutine;

// A built-in or extern function. `inputs` are the arguments, packed as in a frame; the caller keeps
// them alive. The results go to `outputs`, which the collector does not see. Returns false once
// dog_vm_throw or dog_vm_halt has been called.
typedef bool DogHostCall(DogVm *vm, const DogSlot *inputs, DogSlot *outputs,
                         const DogHostRoutine *self);

// The same for a function of a few numbers, which then travel in machine registers.
enum { DOG_WORD_INPUTS = 3 };

typedef struct DogWordResult {
    DogSlot value;
    uint64_t succeeded; // a whole register, or the compiler merges it with what that held
} DogWordResult;

typedef DogWordResult DogWordCall(DogVm *vm, const DogHostRoutine *self, DogSlot first,
                                  DogSlot second, DogSlot third);

struct DogHostRoutine {
    DogHostCall *call;
    const DogSignature *signature; // of this import, so a generic built-in finds its types here
    const DogBuiltin *builtin;     // NULL for an extern
    void *data;
    DogWordCall *call_words; // NULL unless it can be called that way too
};

// The methods with which a class answers one interface, in the interface's order.
typedef struct DogImplementation {
    const DogType *interface;
    DogRoutine **methods;
} DogImplementation;

enum { DOG_NEAR_METHODS = 6 };

// Every type in a VM's table is the start of one of these. Primitives are not in the table.
typedef struct DogVmType {
    DogType type;
    // The start of the first implementation again, two loads nearer. A call through an interface is
    // often mispredicted, and then waits for every load on the way to its callee.
    const DogType *near_interface;
    DogRoutine *near_methods[DOG_NEAR_METHODS];
    DogImplementation *implementations; // one for each of the type's interfaces
    struct DogProperty *properties;     // of a property set: one for each field
    DogMap property_names;              // to the index of each
    uint64_t handled;                   // the bits of the properties that have handlers
    DogProgram *program;                // that declared it
} DogVmType;

static inline const DogVmType *dog_vm_type(const DogType *type) { return (const DogVmType *)type; }

// The verifier has shown that the receiver's class implements the interface.
static inline DogRoutine *dog_program_method(const DogObject *receiver, const DogType *interface,
                                             size_t method) {
    const DogVmType *type = dog_vm_type(dog_object_type(receiver));
    if (DOG_LIKELY(type->near_interface == interface && method < DOG_NEAR_METHODS)) {
        return type->near_methods[method];
    }
    const DogImplementation *at = type->implementations;
    while (DOG_UNLIKELY(at->interface != interface)) at++;
    return at->methods[method];
}

// The program that has a file's code and variables, and the file's index there.
typedef struct DogFileOrigin {
    DogProgram *program;
    uint32_t file;
} DogFileOrigin;

struct DogProgram {
    const DogModule *module;
    DogProgram *older;
    const DogType **types;   // the VM's type for each id in the module's table
    DogRoutine *routines;    // for each function; that of a linked one is never run
    DogRoutine **callees;    // for each function: its routine, or the one that it is linked to
    DogFileOrigin *origins;  // for each file
    DogHostRoutine *imports; // for each import
    DogString **strings;     // for each constant that is a string; they are never collected
    DogSet **variables;      // for each file
};

// Gives the VM's type for one of the module's.
static inline const DogType *dog_program_type(const DogProgram *program, const DogType *type) {
    return program->types[type->id];
}

// Writes the first two slots of a constant. Any others are zero.
void dog_program_constant(const DogProgram *program, uint32_t index, DogSlot slots[2]);

// Finds the C function for an import, whose `signature` and `builtin` are already set. If there is
// none, it writes the reason and returns false. The VM knows no built-in or extern by itself.
typedef bool DogImportFinder(DogVm *vm, const DogImport *import, DogHostRoutine *routine,
                             DogBuffer *reason);

// Loads a verified module, which must outlive the VM. Runs nothing. Its linked files are
// looked for in `links`, which ends in NULL or is NULL.
DogStatus dog_program_load(DogVm *vm, const DogModule *module, DogProgram *const *links,
                           DogImportFinder *find_import, DogProgram **program, DogBuffer *reason);

// Runs each file's initialiser in order.
DogStatus dog_program_initialise(DogVm *vm, DogProgram *program);

// A function value: a routine, and values for its first parameters. The object's type is the
// function type that is left.
struct DogClosure {
    DogObject object;
    DogRoutine *routine;
    size_t bound_slots;
    DogSlot bound[];
};

#endif
