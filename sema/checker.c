// sema/checker.c: the invalid type, and reporting errors.
#include "sema/checker.h"

static const uint8_t invalid_slots[] = {DOG_SLOT_BITS};

// It has an int's kind and layout, so that a record with a faulty field causes no further errors.
const DogType dog_type_invalid = {
    .kind = DOG_TYPE_INT,
    .id = DOG_NONE - 1,
    .name = "?",
    .file = "",
    .value = {1, false, invalid_slots},
};

void dog_sema_error(DogChecker *checker, DogSpan span, const char *pattern, ...) {
    if (checker->is_muted) return;
    va_list arguments;
    va_start(arguments, pattern);
    dog_diagnostics_report(checker->diagnostics, DOG_SEVERITY_ERROR, checker->file->source, span,
                           pattern, arguments);
    va_end(arguments);
}

void dog_sema_note(DogChecker *checker, DogSpan span, const char *pattern, ...) {
    if (checker->is_muted) return;
    va_list arguments;
    va_start(arguments, pattern);
    dog_diagnostics_vnote(checker->diagnostics, checker->file->source, span, pattern, arguments);
    va_end(arguments);
}

void dog_sema_advise(DogChecker *checker, const char *pattern, ...) {
    if (checker->is_muted) return;
    va_list arguments;
    va_start(arguments, pattern);
    dog_diagnostics_vnote(checker->diagnostics, NULL, (DogSpan){0, 0}, pattern, arguments);
    va_end(arguments);
}

bool dog_sema_is_heard(const DogChecker *checker) {
    return !checker->is_muted && !dog_diagnostics_full(checker->diagnostics);
}

const char *dog_sema_offer(DogChecker *checker, const char *meant) {
    return meant == NULL ? "" : dog_arena_format(checker->arena, "; did you mean '%s'?", meant);
}

const char *dog_sema_type_text(DogChecker *checker, const DogType *type) {
    if (!dog_sema_is_heard(checker)) return "";
    const char *text = dog_type_text(checker->arena, type);
    bool is_imported =
        type->file != NULL && type->file[0] != '\0' && type->file != checker->file->name;
    return is_imported ? dog_arena_format(checker->arena, "%s.%s", type->file, text) : text;
}

const char *dog_sema_quote(DogChecker *checker, DogSpan span, const char *otherwise) {
    enum { LONGEST = 40 };
    DogText text = dog_source_slice(checker->file->source, span);
    if (text.length == 0 || text.length > LONGEST) return otherwise;
    const char *quoted = dog_arena_string(checker->arena, text);
    return strpbrk(quoted, "\r\n") == NULL ? quoted : otherwise;
}
