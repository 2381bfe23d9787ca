// tests/unit/file_test.c: whole files, from C and through the io module, in a folder of their own.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl*): for nftw
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/file.h"
#include "tests/unit/library_fixture.h"
#include "tests/unit/unit.h"

static int enter_new_folder(void **state) {
    *state = strdup(P_tmpdir "/dog-file-test-XXXXXX");
    return *state == NULL || mkdtemp(*state) == NULL || chdir(*state) != 0;
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
    return remove(path);
}

static int remove_folder(void **state) {
    int result = chdir("/") != 0 || nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS) != 0;
    free(*state);
    return result;
}

static void assert_holds(const char *path, const char *expected) {
    DogBuffer content = read_file(path);
    assert_string_equal(dog_buffer_string(&content), expected);
    dog_buffer_free(&content);
}

static mode_t mode_of(const char *path) {
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    return status.st_mode;
}

static void a_replaced_file_keeps_its_mode(void **) {
    mode_t mask = umask(077);
    assert_int_equal(dog_file_replace("run", dog_text_of("a longer text")), 0);
    assert_int_equal(mode_of("run"), S_IFREG | 0600);
    assert_int_equal(chmod("run", 0754), 0);
    assert_int_equal(dog_file_replace("run", dog_text_of("new")), 0);
    umask(mask);
    assert_int_equal(mode_of("run"), S_IFREG | 0754);
    assert_holds("run", "new");
}

static void a_link_is_followed_even_to_a_file_that_is_not_there_yet(void **) {
    assert_int_equal(mkdir("folder", 0700), 0);
    assert_int_equal(symlink("folder/second", "first"), 0);
    assert_int_equal(symlink("target", "folder/second"), 0);
    assert_int_equal(dog_file_replace("first", dog_text_of("one")), 0);
    assert_int_equal(dog_file_replace("first", dog_text_of("two")), 0);
    assert_true(S_ISLNK(mode_of("first")) && S_ISLNK(mode_of("folder/second")));
    assert_holds("folder/target", "two");
    assert_int_equal(symlink("loop", "loop"), 0);
    assert_int_equal(dog_file_replace("loop", dog_text_of("")), ELOOP);
}

static void a_pipe_is_written_to_and_not_replaced(void **) {
    assert_int_equal(mkfifo("pipe", 0600), 0);
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    assert_int_equal(dog_file_replace("pipe", dog_text_of("woof")), 0);
    char received[8] = "";
    assert_int_equal(read(reader, received, sizeof received - 1), 4);
    close(reader);
    assert_string_equal(received, "woof");
    assert_true(S_ISFIFO(mode_of("pipe")));
}

static void a_failed_write_leaves_the_old_file_and_nothing_else(void **) {
    assert_int_equal(dog_file_replace("save", dog_text_of("old")), 0);
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max}), 0);
    int error = dog_file_replace("save", dog_text_of("more than four bytes"));
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(error, EFBIG);
    assert_holds("save", "old");
    assert_main_prints("print(io.list_dir(`.`));", "[\"save\"]\n");
}

static void reading_stops_at_the_limit(void **) {
    DogBuffer content = dog_buffer_new(dog_allocator_default());
    assert_int_equal(dog_file_append("four", dog_text_of("1234")), 0);
    assert_int_equal(dog_file_read("four", 3, &content), EFBIG);
    content.length = 0;
    assert_int_equal(dog_file_read("four", 4, &content), 0);
    assert_string_equal(dog_buffer_string(&content), "1234");
    assert_int_equal(dog_file_read("/dev/zero", 100000, &content), EFBIG);
    dog_buffer_free(&content);
}

static void a_script_gets_back_the_bytes_that_it_wrote(void **) {
    assert_main_prints("let text = \"\\0\\r\\n\\xFF\".repeat(5000);"
                       "for name in [`b`, `.a`, `B`, `é`] { io.write_file(name, text); }"
                       "io.append_file(`b`, `!`);"
                       "io.append_file(`c`, ``);"
                       "print(io.read_file(`b`) == text + `!`, io.exists(`c`), io.exists(`d`));"
                       "print(io.list_dir(`.`).join(` `));",
                       "true true false\n.a B b c é\n");
}

static void lines_of_standard_input_may_be_long_or_odd(void **) {
    assert_main_prints("let long = `x`.repeat(511) + \"\\r\\n\" + `y`.repeat(5000) + \"\\n\";"
                       "io.write_file(`input`, long + \"a\\0b\\n\\n\\rlast\\r\");",
                       "");
    assert_non_null(freopen("input", "r", stdin));
    assert_main_prints("while let line = io.read_line() { write(line.len(), ` `); }",
                       "511 5000 3 0 6 ");
    assert_int_equal(fseek(stdin, 0, SEEK_SET), 0);
    assert_main_prints("io.read_line(); print(io.read_all().len(), io.read_line());", "5012 nil\n");
    assert_non_null(freopen(".", "r", stdin));
    assert_main_prints("try { io.read_line(); } catch e { print(e); }",
                       "IoFailure: cannot read standard input: Is a directory\n");
}

static void a_line_of_nuls_is_read_whole_whatever_its_length_and_ending(void **) {
    assert_main_prints("let lines = Builder();"
                       "for length in 0..1100 { lines.add(\"\\0\".repeat(length) + \"\\n\"); }"
                       "io.write_file(`input`, lines.text() + \"\\0\".repeat(1100));",
                       "");
    assert_non_null(freopen("input", "r", stdin));
    assert_main_prints(
        "var count = 0;"
        "while let line = io.read_line() { assert(line.len() == count); count += 1; }"
        "print(count);",
        "1101\n");
}

#define IN_NEW_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_new_folder, remove_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_NEW_FOLDER(a_replaced_file_keeps_its_mode),
        IN_NEW_FOLDER(a_link_is_followed_even_to_a_file_that_is_not_there_yet),
        IN_NEW_FOLDER(a_pipe_is_written_to_and_not_replaced),
        IN_NEW_FOLDER(a_failed_write_leaves_the_old_file_and_nothing_else),
        IN_NEW_FOLDER(reading_stops_at_the_limit),
        IN_NEW_FOLDER(a_script_gets_back_the_bytes_that_it_wrote),
        IN_NEW_FOLDER(lines_of_standard_input_may_be_long_or_odd),
        IN_NEW_FOLDER(a_line_of_nuls_is_read_whole_whatever_its_length_and_ending),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
