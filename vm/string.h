// vm/string.h: immutable strings.
//
// A string's bytes follow it, padded with zeros to a whole word, or else it is a view: of the start
// of a buffer that joining appends to, or of most of another string. A short string is never a
// view. No NUL need follow the bytes.
//
// Whatever makes a string may collect, and returns NULL after a halt. The caller keeps the
// arguments alive, and whatever a DogText points into.
#ifndef DOG_VM_STRING_H
#define DOG_VM_STRING_H

#include "support/hash.h"
#include "vm/object.h"

enum { DOG_SHORT_STRING = 64 };

struct DogString {
    DogObject object;
    size_t length;
    const char *bytes;
    uint32_t hash;  // 0 until it is needed
    bool is_joined; // made by `+`, and so likely to be extended again
    bool is_view;
    DogSlot tail[]; // the bytes, or a view's buffer
};

static inline DogText dog_string_text(const DogString *string) {
    return (DogText){string->bytes, string->length};
}

// Makes a new VM's empty string. Returns false after a halt.
bool dog_string_init(DogVm *vm);

static inline DogString *dog_string_empty(const DogVm *vm) { return vm->heap.empty_string; }

DogString *dog_string_new(DogVm *vm, DogText text);

// As dog_string_new, but quicker, for text that lies inside a string.
DogString *dog_string_new_part(DogVm *vm, DogText part);

// The bytes from `from` up to `to`. A slice that is most of the string shares its bytes, so cutting
// from the front again and again takes linear time.
DogString *dog_string_slice(DogVm *vm, DogString *string, size_t from, size_t to);

// For constants: it is never collected.
DogString *dog_string_new_permanent(DogVm *vm, DogText text);

// Makes a string whose `length` bytes the caller then writes to dog_string_room.
DogString *dog_string_new_blank(DogVm *vm, size_t length);

static inline char *dog_string_room(DogString *blank) { return (char *)blank->tail; }

// Gives a buffer's text, or halts if the buffer has failed. The caller still frees the buffer.
DogString *dog_string_from_buffer(DogVm *vm, const DogBuffer *buffer);

// Adding to the same string again and again takes linear time.
DogString *dog_string_concat(DogVm *vm, DogString *left, DogString *right);

// Both have the same length, which is short. Makes no call.
DOG_INLINE bool dog_string_equal_short(const DogString *a, const DogString *b) {
    for (size_t word = 0; word * sizeof(DogSlot) < a->length; word++) {
        if (a->tail[word].bits != b->tail[word].bits) return false;
    }
    return true;
}

DOG_INLINE bool dog_string_equal(const DogString *a, const DogString *b) {
    if (a == b) return true;
    if (a->length != b->length) return false;
    if (DOG_LIKELY(a->length <= DOG_SHORT_STRING)) return dog_string_equal_short(a, b);
    return memcmp(a->bytes, b->bytes, a->length) == 0;
}

// Bytewise: negative, zero or positive.
DOG_API int dog_string_compare(const DogString *a, const DogString *b);

// Hashes are never 0. This one, for a short string, makes no call.
DOG_INLINE uint32_t dog_string_hash_short(const DogVm *vm, DogString *string) {
    if (string->hash != 0) return string->hash;
    uint64_t hash = vm->heap.seed + string->length;
    for (size_t word = 0; word * sizeof(DogSlot) < string->length; word++) {
        hash = dog_hash_word(hash, string->tail[word].bits);
    }
    return string->hash = dog_hash_shorten(hash);
}

DOG_INLINE uint32_t dog_string_hash(const DogVm *vm, DogString *string) {
    if (DOG_LIKELY(string->length <= DOG_SHORT_STRING)) return dog_string_hash_short(vm, string);
    if (string->hash == 0) {
        string->hash = dog_hash_shorten(dog_hash_text(vm->heap.seed, dog_string_text(string)));
    }
    return string->hash;
}

#endif
