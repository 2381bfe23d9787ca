// support/source.h: one source file, and places in it.
//
// Every stage speaks of places as byte offsets. Lines and columns are worked out only on demand.
#ifndef DOG_SUPPORT_SOURCE_H
#define DOG_SUPPORT_SOURCE_H

#include "support/list.h"

#define DOG_MAX_SOURCE_BYTES (64 * 1024 * 1024)

// The bytes from `start` up to, but not including, `end`.
typedef struct DogSpan {
    uint32_t start, end;
} DogSpan;

// Both count from 1. Columns count code points.
typedef struct DogPosition {
    uint32_t line, column;
} DogPosition;

typedef struct DogSource {
    const char *path;
    DogText text;   // a NUL follows it
    bool too_large; // past DOG_MAX_SOURCE_BYTES: `text` is empty, and the parser says why
    DogArena *arena;
    DOG_LIST(uint32_t) line_starts; // empty until a line is asked for
} DogSource;

// Copies the path and the text.
DogSource *dog_source_new(DogArena *arena, const char *path, DogText text);

static inline DogSpan dog_span_join(DogSpan first, DogSpan last) {
    return (DogSpan){first.start, last.end};
}

static inline DogText dog_source_slice(const DogSource *source, DogSpan span) {
    return (DogText){source->text.bytes + span.start, span.end - span.start};
}

// The first call of any function below builds the line table, in the source's arena.
// LF, CRLF and CR each end a line, and the first line starts after a byte-order mark.

uint32_t dog_source_line_count(DogSource *source);

// The line that holds `offset`, in logarithmic time.
uint32_t dog_source_line(DogSource *source, uint32_t offset);

// Also scans the line, so prefer dog_source_line where the column is not needed.
DogPosition dog_source_position(DogSource *source, uint32_t offset);

// The text of a line that exists, without its ending.
DogSpan dog_source_line_span(DogSource *source, uint32_t line);

#endif
