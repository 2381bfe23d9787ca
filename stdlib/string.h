// stdlib/string.h: the parts of the string methods that other built-ins share.
#ifndef DOG_STDLIB_STRING_H
#define DOG_STDLIB_STRING_H

#include "vm/string.h"

// Joins the strings in `count` slots, which the caller keeps alive. Returns NULL after a halt.
DogString *dog_string_join(DogVm *vm, const DogSlot *strings, size_t count, DogText separator);

// Drops an LF or CRLF from the end.
static inline DogText dog_text_without_line_end(DogText line) {
    if (line.length == 0 || line.bytes[line.length - 1] != '\n') return line;
    line.length -= line.length > 1 && line.bytes[line.length - 2] == '\r' ? 2 : 1;
    return line;
}

// Copies the text to `room`, and returns where it ends there.
static inline char *dog_text_place(char *room, DogText text) {
    if (text.length == 1) {
        *room = text.bytes[0];
    } else if (text.length != 0) {
        memcpy(room, text.bytes, text.length);
    }
    return room + text.length;
}

#endif
