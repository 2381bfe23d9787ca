// vm/handlers_fused.c: a handler for each sequence of steps that fusions.def lists.
#include "vm/step_work.h"

// clang-format off
#ifdef DOG_FUSION
#define DOG_FUSE2(a, b) DOG_HANDLER(a##_##b, DOG_DO(a) DOG_DO(b))
#define DOG_FUSE3(a, b, c) DOG_HANDLER(a##_##b##_##c, DOG_DO(a) DOG_DO(b) DOG_DO(c))
#define DOG_FUSE4(a, b, c, d)                                                                      \
    DOG_HANDLER(a##_##b##_##c##_##d, DOG_DO(a) DOG_DO(b) DOG_DO(c) DOG_DO(d))
#include "vm/fusions.def"
#undef DOG_FUSE2
#undef DOG_FUSE3
#undef DOG_FUSE4
#endif

#define KIND_AT(place, kind) ((uint64_t)DOG_STEP_##kind << 16 * (place))
#define DOG_FUSE2(a, b)                                                                            \
    case KIND_AT(0, a) | KIND_AT(1, b): return (DogAnyHandler *)a##_##b;
#define DOG_FUSE3(a, b, c)                                                                         \
    case KIND_AT(0, a) | KIND_AT(1, b) | KIND_AT(2, c): return (DogAnyHandler *)a##_##b##_##c;
#define DOG_FUSE4(a, b, c, d)                                                                      \
    case KIND_AT(0, a) | KIND_AT(1, b) | KIND_AT(2, c) | KIND_AT(3, d):                            \
        return (DogAnyHandler *)a##_##b##_##c##_##d;
// clang-format on

// NOLINTNEXTLINE(readability-function-size)
DogAnyHandler *dog_fused_handler(const uint16_t *kinds, uint32_t length) {
    uint64_t sequence = 0;
    for (uint32_t i = 0; i < length; i++) sequence |= (uint64_t)kinds[i] << 16 * i;
    switch (sequence) {
#ifdef DOG_FUSION
#include "vm/fusions.def"
#endif
    default: return NULL;
    }
}
