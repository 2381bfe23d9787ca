// dog.h: everything that a host needs to embed Dog.
#ifndef DOG_H
#define DOG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define DOG_VERSION "0.1.0"

// How a call into the library ended.
typedef enum DogStatus {
    DOG_OK,
    DOG_THROWN,        // a script threw an error that nothing caught
    DOG_COMPILE_ERROR, // the source has errors
    DOG_REFUSED,       // a module is damaged, unsafe, or needs something that the host lacks
    DOG_OUT_OF_MEMORY, // the allocator failed, or the memory cap is reached
    DOG_OUT_OF_STEPS,  // the step budget is spent
    DOG_STOPPED,       // the host asked the script to stop
    DOG_EXITED,        // the script called os.exit
    DOG_MISUSE,        // the host passed something that the function does not take
} DogStatus;

// The source of all memory. `resize` allocates when `block` is NULL, frees when `new_size` is 0,
// and otherwise acts as realloc does. It returns NULL on failure, leaving `block` as it was.
// Blocks must be aligned as malloc's are.
typedef struct DogAllocator {
    void *(*resize)(void *context, void *block, size_t old_size, size_t new_size);
    void *context;
} DogAllocator;

typedef struct DogVm DogVm;         // one heap, and the modules loaded into it
typedef struct DogModule DogModule; // a compiled program: immutable, so VMs may share it
typedef struct DogType DogType;

#ifdef __cplusplus
}
#endif

#endif
