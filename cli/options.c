// cli/options.c: getopt_long, driven by the table of options.
#include "cli/options.h"

#include <getopt.h>
#include <limits.h>
#include <stdlib.h>

#include "cli/command.h"
#include "cli/terminal.h"
#include "support/number.h"

typedef struct Option {
    char letter;
    const char *name, *value, *help;
} Option;

static const Option table[] = {
#define DOG_OPTION(id, ...) {__VA_ARGS__},
#include "cli/options.def"
#undef DOG_OPTION
};

enum { MEBIBYTE = 1024 * 1024, HELP_COLUMN = 28 };
enum { DEFAULT_RECORD_SIZE = 100000, LARGEST_RECORD_SIZE = 5000000 };

// The options of one command, as getopt_long takes them.
typedef struct Syntax {
    char letters[2 * DOG_OPTION_COUNT + sizeof "+:"];
    struct option names[DOG_OPTION_COUNT + 1];
} Syntax;

static bool takes(const DogCommand *command, int id) {
    return id == DOG_OPTION_HELP || (command->options >> id & 1) != 0;
}

// What getopt_long returns for the option.
static int code_of(int id) { return table[id].letter != 0 ? table[id].letter : UCHAR_MAX + 1 + id; }

static Syntax syntax_of(const DogCommand *command) {
    Syntax syntax = {};
    char *letter = stpcpy(syntax.letters, command->passes_arguments ? "+:" : ":");
    struct option *name = syntax.names;
    for (int id = 0; id < DOG_OPTION_COUNT; id++) {
        const Option *option = &table[id];
        if (!takes(command, id)) continue;
        if (option->letter != 0) *letter++ = option->letter;
        if (option->letter != 0 && option->value != NULL) *letter++ = ':';
        int argument = option->value != NULL ? required_argument : no_argument;
        if (option->name != NULL) *name++ = (struct option){option->name, argument, 0, code_of(id)};
    }
    return syntax;
}

static bool read_count(DogOptionId id, const char *text, int64_t most, int64_t *count) {
    if (dog_number_read_int(dog_text_of(text), count) && *count > 0 && *count <= most) return true;
    dog_terminal_error("--%s needs a whole number from 1 to %lld, not '%s'", table[id].name,
                       (long long)most, text);
    return false;
}

// Gives 0 or 1 for the choice that `text` is, or -1 after saying that it is neither.
static int read_choice(const char *option, const char *text, const char *first,
                       const char *second) {
    if (strcmp(text, first) == 0) return 0;
    if (strcmp(text, second) == 0) return 1;
    dog_terminal_error("%s takes %s or %s, not '%s'", option, first, second, text);
    return -1;
}

// The optimiser would remove variables whose history is wanted, so it is off unless it is asked
// for.
static bool apply_record(DogOptions *options) {
    const char *size = options->values[DOG_OPTION_RECORD_SIZE];
    int64_t number = DEFAULT_RECORD_SIZE;
    if (size != NULL && !read_count(DOG_OPTION_RECORD_SIZE, size, LARGEST_RECORD_SIZE, &number)) {
        return false;
    }
    options->record_size = (size_t)number;
    if (options->values[DOG_OPTION_OPTIMISE] == NULL) options->unoptimised = true;
    return true;
}

static bool apply(DogOptions *options, DogOptionId id, const char *value) {
    int64_t number = 0;
    options->values[id] = value;
    switch (id) {
    case DOG_OPTION_IMPORT: options->import_folders[++options->import_count] = value; return true;
    case DOG_OPTION_OPTIMISE:
        number = read_choice("-O", value, "0", "1");
        options->unoptimised = number == 0;
        return number >= 0;
    case DOG_OPTION_GC_STRESS:
        number = read_choice("--gc-stress", value, "full", "incremental");
        options->stress = number == 0 ? DOG_STRESS_FULL : DOG_STRESS_INCREMENTAL;
        return number >= 0;
    case DOG_OPTION_RECORD:
    case DOG_OPTION_RECORD_SIZE: return apply_record(options);
    case DOG_OPTION_MAX_STEPS:
        if (!read_count(id, value, INT64_MAX, &number)) return false;
        options->max_steps = (uint64_t)number;
        return true;
    case DOG_OPTION_MAX_MEMORY:
        if (!read_count(id, value, SIZE_MAX / MEBIBYTE, &number)) return false;
        options->max_memory = (size_t)number * MEBIBYTE;
        return true;
    default: return true;
    }
}

static int id_of(int code) {
    int id = 0;
    while (id < DOG_OPTION_COUNT && code_of(id) != code) id++;
    return id;
}

static void explain_refusal(const DogCommand *command, int code, const char *word) {
    if (code == ':') {
        dog_terminal_error("'%s' needs a value", word);
    } else if (optopt > 0 && optopt <= UCHAR_MAX && strncmp(word, "--", 2) != 0) {
        dog_terminal_error("'dog %s' has no option '-%c'", command->name, optopt);
    } else {
        dog_terminal_error("'dog %s' has no option '%s'", command->name, word);
    }
}

static bool check_operands(const DogCommand *command, const DogOptions *options) {
    if (options->values[DOG_OPTION_HELP] != NULL) return true;
    if (options->operand_count < command->least_operands) {
        dog_terminal_error("'dog %s' needs %s", command->name, command->operands);
        return false;
    }
    if (options->operand_count > 0 && command->most_operands == 0) {
        dog_terminal_error("'dog %s' takes only options, not '%s'", command->name,
                           options->operands[0]);
        return false;
    }
    if (options->operand_count > command->most_operands) {
        dog_terminal_error("'dog %s' takes just %s, and '%s' is one too many", command->name,
                           command->operands, options->operands[command->most_operands]);
        return false;
    }
    return true;
}

bool dog_options_parse(const DogCommand *command, int count, char **words, DogOptions *options) {
    *options = (DogOptions){.import_folders = calloc((size_t)count + 1, sizeof(char *))};
    if (options->import_folders == NULL) {
        dog_terminal_fail_memory();
        return false;
    }
    Syntax syntax = syntax_of(command);
    for (int code; (code = getopt_long(count, words, syntax.letters, syntax.names, NULL)) != -1;) {
        int id = id_of(code);
        if (id == DOG_OPTION_COUNT) {
            explain_refusal(command, code, words[optind - 1]);
            return false;
        }
        if (!apply(options, id, table[id].value == NULL ? "" : optarg)) return false;
        if (id == DOG_OPTION_EVALUATE) {
            // The code counts as the first operand, so all that follows is the script's.
            optind--;
            break;
        }
    }
    options->operands = (const char *const *)words + optind;
    options->operand_count = (size_t)(count - optind);
    return check_operands(command, options);
}

void dog_options_free(DogOptions *options) { free(options->import_folders); }

static void print_option(const Option *option) {
    int width = option->letter != 0 ? printf("  -%c", option->letter) : printf("    ");
    if (option->name != NULL) width += printf("%s--%s", option->letter ? ", " : "  ", option->name);
    if (option->value != NULL) width += printf(" %s", option->value);
    printf("%*s%s\n", HELP_COLUMN - width, "", option->help);
}

void dog_options_print_help(const DogCommand *command) {
    printf("Usage: dog %s [OPTIONS] %s\n\n%s\n\nOptions:\n", command->name, command->operands,
           command->details);
    for (int id = 0; id < DOG_OPTION_COUNT; id++) {
        if (takes(command, id)) print_option(&table[id]);
    }
}
