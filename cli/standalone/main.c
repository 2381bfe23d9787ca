// cli/standalone/main.c: the main function of a program that `dog build --native` makes.
#include "cli/execute.h"
#include "cli/terminal.h"

extern const DogNative dog_compiled_program;

static int run(int count, char **words) {
    DogOptions options = {.operands = (const char *const *)words, .operand_count = (size_t)count};
    DogScript script;
    int status = dog_script_begin(&script, count == 0 ? "the program" : words[0], &options);
    if (status == DOG_EXIT_OK) {
        status = dog_script_conclude(
            &script, dog_read_native(script.vm, &dog_compiled_program, &script.module));
    }
    if (status == DOG_EXIT_OK) status = dog_script_execute(&script);
    dog_script_close(&script);
    return status;
}

int main(int count, char **words) {
    dog_terminal_open();
    return dog_terminal_close(run(count, words));
}
