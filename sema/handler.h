// sema/handler.h: the `on` handlers of properties.
#ifndef DOG_SEMA_HANDLER_H
#define DOG_SEMA_HANDLER_H

#include "sema/symbol.h"

// A props type, or the variables of the file in hand.
typedef struct DogPropertySet {
    const DogSymbol *owner; // NULL for a file's variables
    const DogType *type;
    DogField *fields;
    const DogNamespace *names;
} DogPropertySet;

// Defines each handler among `declarations`, and adds it to its property.
void dog_handler_declare_all(DogChecker *checker, const DogPropertySet *set,
                             const DogAstDeclarations *declarations);

// What a handler or watcher of a property of this type takes, a handler's set aside.
DogSignature dog_sema_event_signature(DogChecker *checker, const DogType *type, bool is_table);

#endif
