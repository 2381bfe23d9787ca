// parser/parser.h: from source text to a syntax tree.
#ifndef DOG_PARSER_PARSER_H
#define DOG_PARSER_PARSER_H

#include "parser/ast.h"
#include "support/diagnostic.h"

// Parses a whole file, as protected work in `arena`, and reports each syntax error once. Always
// returns a tree. A file that is too large, too deeply nested or in another encoding gives one
// error and an empty tree. The bytes of strings last as long as `names`.
DogAstModule *dog_parser_parse(DogArena *arena, DogNames *names, DogSource *source,
                               DogDiagnostics *diagnostics);

// The same for a snippet: what is typed at a prompt. It holds imports, declarations, statements and
// expressions in any order, and may leave out its last `;`.
DogAstModule *dog_parser_parse_snippet(DogArena *arena, DogNames *names, DogSource *source,
                                       DogDiagnostics *diagnostics);

#endif
