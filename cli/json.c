// cli/json.c: Jansson takes only UTF-8, and Dog's texts may hold any bytes.
#include "cli/json.h"

#include "support/utf8.h"

json_t *dog_json_text(DogText text) {
    if (dog_utf8_valid_length(text) == text.length) {
        return json_stringn_nocheck(text.length == 0 ? "" : text.bytes, text.length);
    }
    DogBuffer mended = dog_buffer_new(dog_allocator_default());
    for (size_t at = 0; at < text.length;) {
        DogCodePoint point = dog_utf8_decode(text, at);
        char bytes[DOG_UTF8_MAX_BYTES];
        dog_buffer_add(&mended, (DogText){bytes, dog_utf8_encode(point.value, bytes)});
        at += point.length;
    }
    json_t *string = mended.failed ? NULL : json_stringn_nocheck(mended.bytes, mended.length);
    dog_buffer_free(&mended);
    return string;
}

static int add_to_buffer(const char *bytes, size_t length, void *buffer) {
    dog_buffer_add(buffer, (DogText){bytes, length});
    return 0;
}

void dog_json_write(DogBuffer *out, json_t *value, size_t flags) {
    if (json_dump_callback(value, add_to_buffer, out, flags) != 0) out->failed = true;
    json_decref(value);
}
