// vm/context.h: a run's injection pool and bypass table, as one immutable list on the heap.
//
// NULL is the empty context. A change makes a new list that shares what it can with the old one,
// so saving, restoring and handing a context to a coroutine each copy one pointer.
//
// A change replaces `*context`, and returns false after a halt, leaving it as it was. The caller
// keeps `*context` and the arguments alive.
#ifndef DOG_VM_CONTEXT_H
#define DOG_VM_CONTEXT_H

#include "vm/slot.h"

// The type in a context's header. No script sees it.
extern const DogType dog_type_context;

// provide value;
bool dog_context_provide(DogVm *vm, DogContext **context, const DogType *type,
                         const DogSlot *value);

// provide name = any;
bool dog_context_provide_named(DogVm *vm, DogContext **context, DogString *name,
                               const DogSlot *any);

// inject name: type; Allocates only to throw, and then leaves `result` alone.
bool dog_context_inject(DogVm *vm, const DogContext *context, const DogString *name,
                        const DogType *type, DogSlot *result);

bool dog_context_bypass(DogVm *vm, DogContext **context, const DogType *kind);
bool dog_context_unbypass(DogVm *vm, DogContext **context, const DogType *kind);

// This counts steps, and gives false after a halt.
bool dog_context_is_bypassed(DogVm *vm, const DogContext *context, const DogType *kind);

// Lays the pool of `over` on top of that of `*context`, whose bypass table stays.
bool dog_context_overlay(DogVm *vm, DogContext **context, DogContext *over);

void dog_context_mark(DogVm *vm, const DogContext *context);

#endif
