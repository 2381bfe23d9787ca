// cli/lsp/position.h: between byte offsets and the protocol's lines and UTF-16 units, both from 0.
#ifndef DOG_CLI_LSP_POSITION_H
#define DOG_CLI_LSP_POSITION_H

#include "cli/lsp/request.h"

// Returns false if `position` is not one. A place past the end of its line, or of the text, is that
// end, and the middle of a surrogate pair is its start.
bool dog_lsp_offset(DogText text, const json_t *position, size_t *offset);

json_t *dog_lsp_range(DogLspRequest *request, DogSource *source, DogSpan span);
json_t *dog_lsp_location(DogLspRequest *request, DogSource *source, DogSpan span);

#endif
