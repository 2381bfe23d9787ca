// cli/toolchain.c: finding Dog's own files, and starting $CC without a shell.
#include "cli/toolchain.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bytecode/native.h"
#include "cli/terminal.h"
#include "support/file.h"

extern char **environ;

#define OWN_PATH "/proc/self/exe"
#define SPACES " \t\n"

enum { MOST_COMPILER_WORDS = 64, MOST_OWN_WORDS = 32 };

static const char *const flags[] = {
    "-std=gnu23",
    "-O2",
    "-w",
    "-fno-fast-math",
    "-ffp-contract=off",
    "-fno-math-errno",
    "-fno-lto",
    "-fno-stack-protector",
    "-fno-plt",
};

// ---- Workshops

static bool name_files(DogWorkshop *workshop, const char *folder) {
    return dog_path_format(&workshop->source, "%s/program.c", folder) &&
           dog_path_format(&workshop->product, "%s/program", folder);
}

bool dog_workshop_open(DogWorkshop *workshop, const char *parent) {
    if (parent == NULL) parent = getenv("TMPDIR");
    if (parent == NULL || *parent != '/') parent = "/tmp";
    char *folder = workshop->folder.text;
    errno = ENAMETOOLONG;
    if (dog_path_format(&workshop->folder, "%s/" DOG_WORKSHOP_PREFIX "XXXXXX", parent) &&
        name_files(workshop, folder) && mkdtemp(folder) != NULL) {
        return name_files(workshop, folder);
    }
    dog_terminal_fail_file("make a folder in", parent, errno);
    return false;
}

void dog_workshop_remove(const char *folder) {
    DogWorkshop workshop;
    if (!name_files(&workshop, folder)) return;
    unlink(workshop.source.text);
    unlink(workshop.product.text);
    rmdir(folder);
}

// ---- The command line

typedef struct Command {
    DogPath compiler; // holds the first words
    const char *words[MOST_COMPILER_WORDS + MOST_OWN_WORDS + 1];
    size_t count;
} Command;

static void add(Command *command, const char *word) { command->words[command->count++] = word; }

// $CC is split at spaces, unless the whole of it names a file. Returns false if it is too long.
static bool start_command(Command *command) {
    const char *compiler = getenv("CC");
    if (compiler == NULL || compiler[strspn(compiler, SPACES)] == '\0') compiler = "cc";
    command->count = 0;
    if (!dog_path_format(&command->compiler, "%s", compiler)) return false;
    bool is_one_word = strchr(compiler, '/') != NULL && access(compiler, X_OK) == 0;
    const char *separators = is_one_word ? "" : SPACES;
    char *rest = NULL;
    for (char *word = strtok_r(command->compiler.text, separators, &rest); word != NULL;
         word = strtok_r(NULL, separators, &rest)) {
        if (command->count == MOST_COMPILER_WORDS) return false;
        add(command, word);
    }
    return command->count != 0;
}

// Finds a file beside the command in a build tree, or else from there in an installed prefix.
static bool find_own_file(DogPath *path, const char *built, const char *installed,
                          const char *name) {
    DogPath own = {};
    char *slash =
        readlink(OWN_PATH, own.text, sizeof own.text - 1) > 0 ? strrchr(own.text, '/') : NULL;
    if (slash == NULL) {
        dog_terminal_error("cannot find %s: " OWN_PATH " does not say where dog is", name);
        return false;
    }
    *slash = '\0';
    const char *const folders[] = {built, installed};
    for (size_t i = 0; i < DOG_COUNT(folders); i++) {
        if (dog_path_format(path, "%s/%s/%s", own.text, folders[i], name) &&
            access(path->text, R_OK) == 0) {
            return true;
        }
    }
    dog_terminal_error("cannot find %s, which is installed with dog", path->text);
    return false;
}

// ---- Running it

// The compiler must not take the script's input, nor write among its output.
static int spawn(const Command *command, pid_t *child) {
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error != 0) return error;
    error = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (error == 0)
        error = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (error == 0) {
        error = posix_spawnp(child, command->words[0], &actions, NULL,
                             (char *const *)command->words, environ);
    }
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static bool run(Command *command) {
    const char *name = command->words[0];
    add(command, NULL);
    signal(SIGCHLD, SIG_DFL); // a parent may have left it ignored, which would lose the status
    pid_t child = 0;
    int error = spawn(command, &child), status = 0;
    while (error == 0 && waitpid(child, &status, 0) < 0) error = errno == EINTR ? 0 : errno;
    if (error != 0) {
        dog_terminal_error("cannot run the C compiler '%s': %s; set CC to GCC or Clang", name,
                           dog_file_reason(error));
    } else if (WIFSIGNALED(status)) {
        dog_terminal_error("the C compiler '%s' was ended by signal %d", name, WTERMSIG(status));
    } else if (WEXITSTATUS(status) != 0) {
        dog_terminal_error("the C compiler '%s' failed with status %d", name, WEXITSTATUS(status));
    }
    return error == 0 && status == 0;
}

static bool add_product(Command *command, DogProduct product, DogPath *library) {
    if (product == DOG_PRODUCT_SHARED_OBJECT) {
        add(command, "-shared");
        add(command, "-fPIC");
    } else {
        if (!find_own_file(library, ".", DOG_COMMAND_TO_LIBRARIES, "libdog-main.a")) return false;
        add(command, library->text);
        add(command, "-pthread");
        if (*DOG_SANITIZE != '\0') add(command, "-fsanitize=" DOG_SANITIZE);
        if (DOG_COVERAGE) add(command, "-lgcov");
    }
    add(command, "-lm");
    return true;
}

bool dog_toolchain_compile(const DogWorkshop *workshop, DogText source, DogProduct product) {
    Command command;
    DogPath headers, library;
    if (!start_command(&command)) {
        dog_terminal_error("CC is too long");
        return false;
    }
    if (!find_own_file(&headers, "include", DOG_COMMAND_TO_HEADERS, "dog_native.h")) return false;
    headers.text[strlen(headers.text) - strlen("/dog_native.h")] = '\0';
    for (size_t i = 0; i < DOG_COUNT(flags); i++) add(&command, flags[i]);
    const char *const files[] = {"-I", headers.text, "-o", workshop->product.text,
                                 workshop->source.text};
    for (size_t i = 0; i < DOG_COUNT(files); i++) add(&command, files[i]);
    if (!add_product(&command, product, &library)) return false;

    int error = dog_file_append(workshop->source.text, source);
    if (error != 0) {
        dog_terminal_fail_file("write", workshop->source.text, error);
        return false;
    }
    if (!run(&command)) return false;
    if (access(workshop->product.text, R_OK) == 0) return true;
    dog_terminal_error("the C compiler '%s' wrote no output", command.words[0]);
    return false;
}

// ---- Its identity

static bool identify_file(DogBuffer *out, const char *path) {
    struct stat file;
    if (stat(path, &file) != 0) return false;
    dog_buffer_format(out, "%llu %lld %lld %ld\n", (unsigned long long)file.st_ino,
                      (long long)file.st_size, (long long)file.st_mtim.tv_sec,
                      file.st_mtim.tv_nsec);
    return true;
}

// Any word may be a program, as both are in "ccache gcc".
static void identify_word(DogBuffer *out, const char *word) {
    dog_buffer_format(out, "%s\n", word);
    if (strchr(word, '/') != NULL) {
        identify_file(out, word);
        return;
    }
    for (const char *folders = getenv("PATH"); folders != NULL && *folders != '\0';) {
        size_t length = strcspn(folders, ":");
        DogPath path;
        if (dog_path_format(&path, "%.*s/%s", (int)length, folders, word) &&
            identify_file(out, path.text)) {
            return;
        }
        folders += length + (folders[length] == ':');
    }
}

void dog_toolchain_identify(DogBuffer *out) {
    dog_buffer_format(out, "%llx\n", (unsigned long long)dog_native_stamp);
    identify_file(out, OWN_PATH); // which holds the back end and the flags
    Command command;
    if (!start_command(&command)) return;
    for (size_t i = 0; i < command.count; i++) identify_word(out, command.words[i]);
}
