// support/base.h: the few names that every folder uses.
#ifndef DOG_SUPPORT_BASE_H
#define DOG_SUPPORT_BASE_H

#include <stdckdint.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

__extension__ typedef __int128 DogInt128;
__extension__ typedef unsigned __int128 DogUint128;

#define DOG_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define DOG_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define DOG_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
// For a loop's going round again. Native code takes what is unlikely to be very rare, and if a
// loop's end were as rare as a failed check, the compiler would take all that follows it for cold.
#define DOG_USUALLY(condition) __builtin_expect(!!(condition), 1)
#define DOG_INLINE static inline __attribute__((always_inline))
#define DOG_NO_INLINE __attribute__((noinline))
#define DOG_PRINTF(pattern, first) __attribute__((format(printf, pattern, first)))

// An index that names nothing.
#define DOG_NONE UINT32_MAX

// Borrowed bytes. They may hold NULs and need not end in one.
typedef struct DogText {
    const char *bytes;
    size_t length;
} DogText;

static inline DogText dog_text_of(const char *string) { return (DogText){string, strlen(string)}; }

static inline bool dog_text_equal(DogText a, DogText b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.bytes, b.bytes, a.length) == 0);
}

static inline bool dog_text_starts_with(DogText text, const char *prefix) {
    size_t length = strlen(prefix);
    return text.length >= length &&
           dog_text_equal((DogText){text.bytes, length}, dog_text_of(prefix));
}

// Orders bytewise: below, at or above zero as `a` is before, equal to or after `b`.
static inline int dog_text_compare(DogText a, DogText b) {
    size_t shorter = a.length < b.length ? a.length : b.length;
    int order = shorter == 0 ? 0 : memcmp(a.bytes, b.bytes, shorter);
    return order != 0 ? order : (a.length > b.length) - (a.length < b.length);
}

#endif
