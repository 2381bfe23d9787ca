// cli/terminal.c: writing through stdio, and remembering why that failed.
#include "cli/terminal.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/exit.h"
#include "support/file.h"

static int output_error; // the errno of the first failure on standard output, or 0
static bool is_mid_line; // the last byte of standard output was not a line end

static bool note(bool succeeded) {
    if (!succeeded && output_error == 0) output_error = errno != 0 ? errno : EIO;
    return succeeded;
}

static void flush_output(void) { note(fflush(stdout) == 0 && !ferror(stdout)); }

void dog_terminal_open(void) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

int dog_terminal_close(int status) {
    flush_output();
    if (output_error == 0 || status == DOG_EXIT_INTERRUPTED) return status;
    return dog_terminal_fail_file("write to", "standard output", output_error);
}

bool dog_terminal_has_colour(void) {
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    if (refusal != NULL && *refusal != '\0') return false;
    return (terminal == NULL || strcmp(terminal, "dumb") != 0) && isatty(STDERR_FILENO);
}

static void say(const char *start, const char *pattern, va_list arguments) {
    flush_output();
    fputs(start, stderr);
    vfprintf(stderr, pattern, arguments);
    fputc('\n', stderr);
}

void dog_terminal_error(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    say(dog_terminal_has_colour() ? "dog: \033[1;31merror:\033[0m " : "dog: error: ", pattern,
        arguments);
    va_end(arguments);
}

void dog_terminal_say(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    say("", pattern, arguments);
    va_end(arguments);
}

int dog_terminal_fail_file(const char *verb, const char *path, int error) {
    dog_terminal_error("cannot %s %s: %s", verb, path, dog_file_reason(error));
    return DOG_EXIT_USAGE;
}

int dog_terminal_fail_memory(void) {
    dog_terminal_error("out of memory");
    return DOG_EXIT_LIMIT;
}

bool dog_terminal_write(void *, const char *bytes, size_t length) {
    if (length > 0) is_mid_line = bytes[length - 1] != '\n';
    return note(fwrite(bytes, 1, length, stdout) == length);
}

void dog_terminal_end_line(void) {
    if (is_mid_line) dog_terminal_write(NULL, "\n", 1);
    flush_output();
}

void dog_terminal_recover(void) {
    clearerr(stdin);
    if (output_error != EINTR) return;
    output_error = 0;
    clearerr(stdout);
}

bool dog_terminal_write_error(void *, const char *bytes, size_t length) {
    flush_output();
    return fwrite(bytes, 1, length, stderr) == length;
}
