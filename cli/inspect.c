// cli/inspect.c: dog inspect.
#include <errno.h>

#include "cli/command.h"
#include "cli/terminal.h"
#include "support/file.h"

// Past this, an endless device is refused. The largest recording gives a smaller dump.
#define LARGEST_DUMP ((size_t)INT32_MAX)

static int tell(DogVm *vm, const char *path, DogText dump, const DogOptions *options) {
    DogInspectOptions settings = {.history = options->values[DOG_OPTION_HISTORY],
                                  .shows_all = options->values[DOG_OPTION_ALL] != NULL};
    DogOutput output = {.write = dog_terminal_write};
    DogStatus status = dog_inspect_dump(vm, dump.bytes, dump.length, &settings, output);
    switch (status) {
    case DOG_OK: return DOG_EXIT_OK;
    case DOG_FILE_ERROR: return DOG_EXIT_USAGE; // closing the terminal says why
    case DOG_NOT_FOUND: dog_terminal_error("%s", dog_message(vm)); return DOG_EXIT_NOTHING_FOUND;
    default:
        dog_terminal_error("cannot inspect %s: %s", path, dog_message(vm));
        return status == DOG_REFUSED ? DOG_EXIT_REFUSED : DOG_EXIT_LIMIT;
    }
}

static int inspect(const DogOptions *options) {
    const char *path = options->operands[0];
    DogVm *vm = dog_new_vm(NULL);
    DogBuffer file = dog_buffer_new(dog_allocator_default());
    int error = vm == NULL ? ENOMEM : dog_file_read(path, LARGEST_DUMP, &file);
    int status = error != 0 ? dog_terminal_fail_file("read", path, error)
                            : tell(vm, path, dog_buffer_text(&file), options);
    dog_buffer_free(&file);
    dog_free_vm(vm);
    return status;
}

const DogCommand dog_command_inspect = {
    .name = "inspect",
    .operands = "DUMP",
    .summary = "tell the story of a failure from its dump",
    .details =
        "Shows the error, the calls with their variables, the property sets and the recent\n"
        "events in a file that 'dog run --dump' or a host wrote. It needs no other file. The\n"
        "history of a variable or an unwatched property needs 'dog run --record'.",
    .options = DOG_OPTION_BIT(HISTORY) | DOG_OPTION_BIT(ALL),
    .least_operands = 1,
    .most_operands = 1,
    .run = inspect,
};
