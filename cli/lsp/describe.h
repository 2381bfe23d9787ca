// cli/lsp/describe.h: symbols in words, for hovers, completions, signatures and outlines.
#ifndef DOG_CLI_LSP_DESCRIBE_H
#define DOG_CLI_LSP_DESCRIBE_H

#include "cli/lsp/request.h"
#include "sema/index.h"

// One way to call something. Its parameters are parts of its label.
typedef struct DogLspSignature {
    const char *label;
    DOG_LIST(DogSpan) parameters;
    bool is_variadic;
    const char *doc;
} DogLspSignature;

typedef DOG_LIST(DogLspSignature) DogLspSignatures;

// None if it cannot be called, and several for a built-in that has optional parameters.
DogLspSignatures dog_lsp_signatures(DogLspRequest *request, DogCallee callee);

// As source code would declare it, with its type: "let hero: Hero".
const char *dog_lsp_declaration(DogLspRequest *request, const DogSymbol *symbol);

// The comment above or beside its declaration, or a built-in's description; or "".
const char *dog_lsp_doc(DogLspRequest *request, const DogSymbol *symbol);

// The protocol's two lists of kinds.
typedef struct DogLspKinds {
    int completion, symbol;
} DogLspKinds;

DogLspKinds dog_lsp_kinds(const DogSymbol *symbol);

json_t *dog_lsp_markup(const char *text, bool is_markdown);

#endif
