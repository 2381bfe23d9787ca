// support/render.h: diagnostics as text for a terminal or a log.
//
//     game.dog:3:17: error: expected ';' after ')'
//         3 |     print("woof")
//           |                  ^
//
// The text is valid UTF-8, and no control character of a source or a message reaches it. Nothing
// here uses an arena, so it may run outside protected work.
#ifndef DOG_SUPPORT_RENDER_H
#define DOG_SUPPORT_RENDER_H

#include "support/buffer.h"
#include "support/diagnostic.h"

// Writes all the errors with their notes, and a last line if some were dropped. `colour` adds ANSI
// escape sequences.
void dog_render_errors(DogBuffer *out, const DogDiagnostics *diagnostics, bool colour);

// The same for the warnings, which are kept apart so that none can stand before an error.
void dog_render_warnings(DogBuffer *out, const DogDiagnostics *diagnostics, bool colour);

// Writes any bytes on one line, spelling out control characters and what is not UTF-8.
void dog_render_text(DogBuffer *out, DogText text);

#endif
