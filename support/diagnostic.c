// support/diagnostic.c: collects diagnostics in reading order. The cap keeps the list short, so
// each is simply inserted at its place.
#include "support/diagnostic.h"

static DogRemark new_remark(DogSource *source, DogSpan span, const char *message) {
    DogRemark remark = {.source = source, .span = span, .message = message};
    if (source != NULL) {
        remark.position = dog_source_position(source, span.start);
        remark.line = dog_source_line_span(source, remark.position.line);
    }
    return remark;
}

static bool is_repeat(const DogDiagnostics *diagnostics, const DogSource *source, DogSpan span,
                      const char *message) {
    for (uint32_t i = 0; i < diagnostics->list.count; i++) {
        const DogRemark *earlier = &diagnostics->list.items[i]->remark;
        if (earlier->source == source && earlier->span.start == span.start &&
            strcmp(earlier->message, message) == 0) {
            return true;
        }
    }
    return false;
}

static uint32_t place_of(const DogDiagnostics *diagnostics, const DogRemark *remark) {
    uint32_t place = diagnostics->list.count;
    for (uint32_t i = 0; i < diagnostics->list.count; i++) {
        const DogRemark *other = &diagnostics->list.items[i]->remark;
        if (other->source != remark->source) continue;
        if (other->span.start > remark->span.start) return i;
        place = i + 1;
    }
    return place;
}

static void insert(DogDiagnostics *diagnostics, DogDiagnostic *diagnostic) {
    uint32_t place = place_of(diagnostics, &diagnostic->remark);
    DOG_PUSH(diagnostics->arena, &diagnostics->list, diagnostic);
    DogDiagnostic **items = diagnostics->list.items;
    for (uint32_t i = diagnostics->list.count - 1; i > place; i--) items[i] = items[i - 1];
    items[place] = diagnostic;
}

void dog_diagnostics_report(DogDiagnostics *diagnostics, DogSeverity severity, DogSource *source,
                            DogSpan span, const char *pattern, va_list arguments) {
    uint32_t *count =
        severity == DOG_SEVERITY_ERROR ? &diagnostics->error_count : &diagnostics->warning_count;
    diagnostics->latest = NULL;
    if (*count < DOG_MAX_DIAGNOSTICS) {
        const char *message = dog_arena_vformat(diagnostics->arena, pattern, arguments);
        if (is_repeat(diagnostics, source, span, message)) return;
        DogDiagnostic *diagnostic = DOG_NEW(diagnostics->arena, DogDiagnostic);
        diagnostic->severity = severity;
        diagnostic->remark = new_remark(source, span, message);
        insert(diagnostics, diagnostic);
        diagnostics->latest = diagnostic;
    }
    ++*count;
}

void dog_diagnostics_error(DogDiagnostics *diagnostics, DogSource *source, DogSpan span,
                           const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    dog_diagnostics_report(diagnostics, DOG_SEVERITY_ERROR, source, span, pattern, arguments);
    va_end(arguments);
}

void dog_diagnostics_warning(DogDiagnostics *diagnostics, DogSource *source, DogSpan span,
                             const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    dog_diagnostics_report(diagnostics, DOG_SEVERITY_WARNING, source, span, pattern, arguments);
    va_end(arguments);
}

void dog_diagnostics_vnote(DogDiagnostics *diagnostics, DogSource *source, DogSpan span,
                           const char *pattern, va_list arguments) {
    if (diagnostics->latest == NULL) return;
    const char *message = dog_arena_vformat(diagnostics->arena, pattern, arguments);
    DOG_PUSH(diagnostics->arena, &diagnostics->latest->notes, new_remark(source, span, message));
}

void dog_diagnostics_note(DogDiagnostics *diagnostics, DogSource *source, DogSpan span,
                          const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    dog_diagnostics_vnote(diagnostics, source, span, pattern, arguments);
    va_end(arguments);
}
