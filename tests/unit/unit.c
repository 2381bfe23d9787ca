// tests/unit/unit.c: see unit.h.
#include "tests/unit/unit.h"

#include "support/file.h"

void expect_words(const char *text, const char *words, const char *file, int line) {
    if (strstr(text, words) != NULL) return;
    print_error("expected '%s' in: %s\n", words, text);
    _fail(file, line);
}

DogBuffer read_file(const char *path) {
    DogBuffer content = dog_buffer_new(dog_allocator_default());
    int error = dog_file_read(path, SIZE_MAX, &content);
    if (error != 0) fail_msg("cannot read %s: %s", path, dog_file_reason(error));
    return content;
}
