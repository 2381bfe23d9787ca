// api/spelling.h: comparing the host's text with a program's types. Spaces do not matter.
#ifndef DOG_API_SPELLING_H
#define DOG_API_SPELLING_H

#include "bytecode/type.h"

// Whether `text` is this type, as source code writes it. The names of modules in it are ignored.
bool dog_spelling_is_type(const char *text, const DogType *type);

// The name in "fn name(...)", or an empty text if the declaration does not start like that.
DogText dog_spelling_function_name(const char *declaration);

// Whether a declaration that has a name is of this signature, whatever it calls its parameters.
bool dog_spelling_declares(const char *declaration, const DogSignature *signature);

#endif
