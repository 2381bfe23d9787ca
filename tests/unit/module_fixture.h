// tests/unit/module_fixture.h: modules built by hand, for tests of the format and the verifier.
#ifndef DOG_TESTS_MODULE_FIXTURE_H
#define DOG_TESTS_MODULE_FIXTURE_H

#include "bytecode/module.h"
#include "tests/unit/unit.h"

// Every module starts with one file, with the constants
//     K0 = 1    K1 = "text"    K2 = true    K3 = 2.5    K4 = Color.Green
// and with these types, which the functions below know by their letters:
//     i  int        w  int128     d  double     b  bool       s  string
//     y  any        e  Error      a  [int]      o  Node?      m  [string: int]
//     c  enum Color { Red, Green }
//     p  struct Pair { name: string; number: int; }
//     n  class Node { next: Node?; number: int; }
//     h  props Hero { hp: int; table bag: [string: int]; }
//     f  interface Shape {}
//     v  the file's variables: var turn: int; let limit: int;
// Any other letter, such as `-`, gives no type.
typedef struct ModuleFixture {
    DogArena arena;
    DogModule module;
    DogTypeTable *types;
    DogType *color, *pair, *node, *hero, *shape, *variables;
    DogFunction *function; // the one being built
    uint32_t handler;      // given to each new instruction
    DogBuffer bytes, reason;
    DogModule *loaded; // from the latest read that succeeded
} ModuleFixture;

int module_fixture_set_up(void **state);
int module_fixture_tear_down(void **state);

#define MODULE_TEST(test)                                                                          \
    cmocka_unit_test_setup_teardown(test, module_fixture_set_up, module_fixture_tear_down)

const DogType *module_type(ModuleFixture *fixture, char letter);

// Such as "is>b" for fn(int, string) -> bool. A leading `~` means `yields`.
const DogType *module_signature(ModuleFixture *fixture, const char *letters);

// Declares a type that the module keeps, with a field named a, b, ... for each letter.
DogType *module_declare(ModuleFixture *fixture, DogTypeKind kind, const char *name,
                        const char *fields);

// Lists the type in the module, so that it is written though nothing mentions it.
void module_keep(ModuleFixture *fixture, const DogType *type);

// For changing a field after its type is made.
DogField *module_field(const DogType *type, uint32_t field);

// Adds a function with a frame of eight slots. What follows adds to it.
DogFunction *module_function(ModuleFixture *fixture, const char *name, const char *signature);

// Operands are like "R1 = O0 A1 T1/0 F0/0 K2 L3": the results, then the rest. T and F (a file's
// variable) have their base after the slash.
DogInstruction *module_emit(ModuleFixture *fixture, DogOp op, const char *operands);
DogInstruction *module_emit_typed(ModuleFixture *fixture, DogOp op, char type,
                                  const char *operands);

// Such as ("x", 'i', "R0", "0-2 4-5"), where a range leaves out its end.
DogVariable *module_variable(ModuleFixture *fixture, const char *name, char type, const char *place,
                             const char *ranges);

// Starts a new unit, which owns one slot, at the next instruction.
void module_unit(ModuleFixture *fixture, DogUnitKind kind, uint32_t slot);

// Names the next instruction.
void module_label(ModuleFixture *fixture, const char *name, bool is_interrupt);

// Writing fills `bytes`. Reading sets `loaded` and `reason`.
void module_write(ModuleFixture *fixture);
DogStatus module_read(ModuleFixture *fixture, DogText bytes);

// These write the module and read it back. A refusal must contain the text.
void assert_module_accepted(ModuleFixture *fixture);
void assert_module_refused(ModuleFixture *fixture, const char *text);

// Expects the text in the reason for the latest refusal.
void assert_reason(ModuleFixture *fixture, const char *text);

// Adds functions that use every kind of place, table and unit.
void module_add_sample(ModuleFixture *fixture);

#endif
