// cli/lsp/search.h: finding every mention of a declaration in the workspace.
#ifndef DOG_CLI_LSP_SEARCH_H
#define DOG_CLI_LSP_SEARCH_H

#include "cli/lsp/analysis.h"

typedef struct DogLspMatch {
    DogSpan span;
    bool is_declaration;
} DogLspMatch;

// A file that spells the name. Its matches are in order, and may be none.
typedef struct DogLspFinding {
    DogSource *source;
    DOG_LIST(DogLspMatch) matches;
    bool is_doubtful; // the name stands in text that a syntax error hides
} DogLspFinding;

typedef DOG_LIST(DogLspFinding) DogLspFindings;

// An interface's method and the methods that implement it count as one declaration.
DogLspFindings dog_lsp_search(DogLspRequest *request, const DogSymbol *symbol);

#endif
