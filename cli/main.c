// cli/main.c: the dog command: picks a subcommand and runs it.
#include <unistd.h>

#include "cli/command.h"
#include "cli/terminal.h"
#include "support/suggest.h"

static const DogCommand *const commands[] = {
    &dog_command_run,     &dog_command_test,    &dog_command_prompt, &dog_command_build,
    &dog_command_check,   &dog_command_list,    &dog_command_diff,   &dog_command_debug,
    &dog_command_inspect, &dog_command_profile, &dog_command_fmt,    &dog_command_lsp,
    &dog_command_dap,
};

static void print_help(FILE *stream) {
    fputs("Usage: dog COMMAND [OPTIONS] ...\n"
          "       dog [OPTIONS] FILE [ARGS...]    the same as 'dog run'\n"
          "       dog -e CODE [ARGS...]           run some statements\n"
          "       dog                             the prompt, or 'dog run -' if the input is "
          "piped\n\n"
          "Commands:\n",
          stream);
    for (size_t i = 0; i < DOG_COUNT(commands); i++) {
        fprintf(stream, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
    }
    fputs(
        "\n'dog COMMAND --help' shows a command's options, and 'dog --version' the version.\n\n"
        "Exit status: 0 for success, 1 for an uncaught error, 2 for wrong usage or a file that\n"
        "cannot be read or written, 3 for compile errors, 4 for a refused module, 5 for a limit.\n",
        stream);
}

static const DogCommand *find_command(const char *name) {
    for (size_t i = 0; i < DOG_COUNT(commands); i++) {
        if (strcmp(commands[i]->name, name) == 0) return commands[i];
    }
    return NULL;
}

static int refuse_unknown(const char *word) {
    DogSuggestion suggestion = dog_suggestion_for(dog_text_of(word));
    for (size_t i = 0; i < DOG_COUNT(commands); i++) {
        dog_suggestion_consider(&suggestion, dog_text_of(commands[i]->name));
    }
    if (suggestion.best.bytes != NULL) {
        dog_terminal_error("'%s' is not a command or a file; did you mean '%s'?", word,
                           suggestion.best.bytes);
    } else {
        dog_terminal_error("'%s' is not a command or a file; see 'dog --help'", word);
    }
    return DOG_EXIT_USAGE;
}

static int run_command(const DogCommand *command, int count, char **words) {
    DogOptions options;
    int status = DOG_EXIT_OK;
    if (!dog_options_parse(command, count, words, &options)) {
        fprintf(stderr, "See 'dog %s --help'.\n", command->name);
        status = DOG_EXIT_USAGE;
    } else if (options.values[DOG_OPTION_HELP] != NULL) {
        dog_options_print_help(command);
    } else {
        status = command->run(&options);
    }
    dog_options_free(&options);
    return status;
}

static int show_help(const char *topic) {
    const DogCommand *command = topic == NULL ? NULL : find_command(topic);
    if (topic != NULL && command == NULL) return refuse_unknown(topic);
    if (command == NULL) {
        print_help(stdout);
    } else {
        dog_options_print_help(command);
    }
    return DOG_EXIT_OK;
}

static int dispatch(int count, char **words) {
    if (count < 2 && isatty(STDIN_FILENO)) return run_command(&dog_command_prompt, count, words);
    if (count < 2) return run_command(&dog_command_run, 2, (char *[]){words[0], "-", NULL});
    const char *first = words[1];
    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0) {
        return show_help(words[2]);
    }
    if (strcmp(first, "--version") == 0) {
        printf("dog %s\n", dog_version());
        return DOG_EXIT_OK;
    }
    const DogCommand *command = find_command(first);
    if (command != NULL) return run_command(command, count - 1, words + 1);

    bool may_be_file = first[0] == '-' || strpbrk(first, "./") != NULL || access(first, F_OK) == 0;
    return may_be_file ? run_command(&dog_command_run, count, words) : refuse_unknown(first);
}

int main(int count, char **words) {
    dog_terminal_open();
    return dog_terminal_close(dispatch(count, words));
}
