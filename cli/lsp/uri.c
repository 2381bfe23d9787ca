// cli/lsp/uri.c: percent-encoding, and the real names of files.
#include "cli/lsp/uri.h"

#include <limits.h>
#include <stdlib.h>
#include <strings.h>

#include "support/number.h"

// Returns what follows the scheme and host of a local file's URI, or NULL for any other.
static const char *local_part(const char *uri) {
    static const char *const starts[] = {"file:///", "file://localhost/", "file:/"};
    for (size_t i = 0; i < DOG_COUNT(starts); i++) {
        size_t length = strlen(starts[i]);
        if (strncasecmp(uri, starts[i], length) == 0 && uri[length] != '/') return uri + length - 1;
    }
    return NULL;
}

const char *dog_lsp_path_of(DogArena *arena, const json_t *uri) {
    const char *text = json_string_value(uri);
    if (text == NULL || strlen(text) != json_string_length(uri)) return NULL;
    if (dog_lsp_is_file(text) || strchr(text, ':') == NULL) return NULL;
    const char *encoded = local_part(text);
    if (encoded == NULL) return dog_arena_string(arena, dog_text_of(text));
    char *path = DOG_NEW_ARRAY(arena, char, strlen(encoded) + 1);
    for (char *end = path; *encoded != '\0'; end++) {
        bool is_escape = encoded[0] == '%' && dog_number_digit(encoded[1]) < 16 &&
                         dog_number_digit(encoded[2]) < 16;
        *end = is_escape ? (char)(dog_number_digit(encoded[1]) * 16 + dog_number_digit(encoded[2]))
                         : encoded[0];
        if (*end == '\0') return NULL;
        encoded += is_escape ? 3 : 1;
    }
    return path;
}

static bool is_unreserved(char byte) {
    int lower_case = byte | 0x20;
    return (lower_case >= 'a' && lower_case <= 'z') || strchr("0123456789-._~/", byte) != NULL;
}

const char *dog_lsp_uri_of(DogArena *arena, const char *path) {
    if (!dog_lsp_is_file(path)) return path;
    char *uri = DOG_NEW_ARRAY(arena, char, sizeof "file://" + strlen(path) * strlen("%FF"));
    char *end = stpcpy(uri, "file://");
    for (; *path != '\0'; path++) {
        if (is_unreserved(*path)) {
            *end++ = *path;
        } else {
            end += snprintf(end, sizeof "%FF", "%%%02X", (unsigned char)*path);
        }
    }
    return uri;
}

const char *dog_lsp_folder_of(DogArena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    return dog_arena_string(arena, (DogText){path, slash == NULL ? 0 : (size_t)(slash - path)});
}

const char *dog_lsp_real_path(DogArena *arena, const char *path) {
    if (!dog_lsp_is_file(path)) return path;
    char real[PATH_MAX];
    if (realpath(path, real) != NULL) return dog_arena_string(arena, dog_text_of(real));
    if (realpath(dog_lsp_folder_of(arena, path), real) == NULL) return path;
    return dog_arena_format(arena, "%s%s", real, strrchr(path, '/'));
}
