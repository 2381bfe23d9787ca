// support/diagnostic.h: errors and warnings about source text, kept as data.
//
// A message starts in lower case, has no full stop, and quotes code 'like this'.
// support/render.h turns diagnostics into text.
#ifndef DOG_SUPPORT_DIAGNOSTIC_H
#define DOG_SUPPORT_DIAGNOSTIC_H

#include "support/source.h"

// How many errors are kept, and how many warnings.
#define DOG_MAX_DIAGNOSTICS 100

typedef enum DogSeverity { DOG_SEVERITY_ERROR, DOG_SEVERITY_WARNING } DogSeverity;

// A message about a place. Only a note may have no source, and then it has no place either.
typedef struct DogRemark {
    DogSource *source;
    DogSpan span;
    DogPosition position; // of the span's start
    DogSpan line;         // the line that holds it
    const char *message;
} DogRemark;

typedef struct DogDiagnostic {
    DogSeverity severity;
    DogRemark remark;
    DOG_LIST(DogRemark) notes;
} DogDiagnostic;

// Set `arena` and leave the rest zero.
typedef struct DogDiagnostics {
    DogArena *arena;
    // Grouped by file, in the order of each file's first report, and by position within a file.
    DOG_LIST(DogDiagnostic *) list;
    uint32_t error_count, warning_count; // with those that were dropped
    DogDiagnostic *latest;               // takes the notes; NULL if it was dropped
} DogDiagnostics;

// These drop a report that is past the cap, or that repeats one at the same place.
void dog_diagnostics_error(DogDiagnostics *diagnostics, DogSource *source, DogSpan span,
                           const char *pattern, ...) DOG_PRINTF(4, 5);
void dog_diagnostics_warning(DogDiagnostics *diagnostics, DogSource *source, DogSpan span,
                             const char *pattern, ...) DOG_PRINTF(4, 5);
void dog_diagnostics_report(DogDiagnostics *diagnostics, DogSeverity severity, DogSource *source,
                            DogSpan span, const char *pattern, va_list arguments) DOG_PRINTF(5, 0);

// Adds a note to the latest report. `source` is NULL for advice that points nowhere.
void dog_diagnostics_note(DogDiagnostics *diagnostics, DogSource *source, DogSpan span,
                          const char *pattern, ...) DOG_PRINTF(4, 5);
void dog_diagnostics_vnote(DogDiagnostics *diagnostics, DogSource *source, DogSpan span,
                           const char *pattern, va_list arguments) DOG_PRINTF(4, 0);

// True once further errors would be dropped, so that costly advice can be skipped.
static inline bool dog_diagnostics_full(const DogDiagnostics *diagnostics) {
    return diagnostics->error_count >= DOG_MAX_DIAGNOSTICS;
}

#endif
