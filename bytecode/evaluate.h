// bytecode/evaluate.h: runs an operation on constants, for `const` declarations and the optimiser.
#ifndef DOG_BYTECODE_EVALUATE_H
#define DOG_BYTECODE_EVALUATE_H

#include "bytecode/arithmetic.h"
#include "bytecode/module.h"

// `op` has the ARITHMETIC, UNARY or COMPARISON forms, and `right` is NULL if it is unary. A NaN
// result is the canonical one, so the same source gives the same bytes on every processor.
DogFault dog_evaluate(DogOp op, const DogConstant *left, const DogConstant *right,
                      DogConstant *result);

// Says what went wrong, such as "division by zero".
const char *dog_fault_message(DogFault fault);
DogErrorKind dog_fault_kind(DogFault fault);

#endif
