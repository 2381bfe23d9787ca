// cli/json.h: between Jansson's values and Dog's texts and buffers.
#ifndef DOG_CLI_JSON_H
#define DOG_CLI_JSON_H

#include <jansson.h>

#include "support/buffer.h"

// A JSON string of any bytes. Those that are not UTF-8 become U+FFFD.
json_t *dog_json_text(DogText text);

static inline json_t *dog_json_string(const char *text) { return dog_json_text(dog_text_of(text)); }

// The bytes of a JSON string; `bytes` is NULL for any other value.
static inline DogText dog_json_bytes(const json_t *string) {
    return (DogText){json_string_value(string), json_string_length(string)};
}

// Appends the value as Jansson's `flags` say, and releases it. A NULL value, which is how Jansson
// tells of a lack of memory, makes the buffer fail.
void dog_json_write(DogBuffer *out, json_t *value, size_t flags);

#endif
