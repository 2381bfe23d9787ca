// codegen/emit.h: from the IR to a module in memory.
#ifndef DOG_CODEGEN_EMIT_H
#define DOG_CODEGEN_EMIT_H

#include "codegen/ir.h"

// Uses the IR up, and returns a module in the program's arena. A function whose frame would be too
// large gets no code, and a `frame_size` past DOG_SLOT_LIMIT.
DogModule *dog_emit(DogIrProgram *program);

#endif
