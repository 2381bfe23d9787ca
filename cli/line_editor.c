// cli/line_editor.c: libedit, set up for Dog. Nothing of it runs until an editor is opened.
#include "cli/line_editor.h"

#include <ctype.h>
#include <errno.h>
#include <histedit.h>
#include <langinfo.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <termios.h>
#include <unistd.h>

#include "cli/history.h"
#include "support/utf8.h"

enum { USUAL_WIDTH = 80, COLUMN_GAP = 2 };

struct DogLineEditor {
    EditLine *edit;
    History *history;
    int history_file;
    FILE *screen;
    const char *prompt;
    bool is_dropped;
    DogCompleter *complete;
    void *context;
    struct sigaction interrupt_before;
};

static DogLineEditor *editor_of(EditLine *edit) {
    void *editor = NULL;
    el_get(edit, EL_CLIENTDATA, &editor);
    return editor;
}

static const char *give_prompt(EditLine *edit) { return editor_of(edit)->prompt; }

static unsigned char drop_line(EditLine *edit, int) {
    editor_of(edit)->is_dropped = true;
    return CC_EOF;
}

// ---- Completion ----

static bool is_in_word(unsigned char byte) { return byte > 0x7F || byte == '_' || isalnum(byte); }

static DogText last_word(DogText text) {
    size_t start = text.length;
    while (start > 0 && is_in_word((unsigned char)text.bytes[start - 1])) start--;
    return (DogText){text.bytes + start, text.length - start};
}

static int compare_words(const void *first, const void *second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

// Lists the words that begin with `typed`, in order and once each. Returns how many there are.
static size_t find_matches(DogText words, DogText typed, const char **matches) {
    size_t count = 0, kept = 0;
    for (size_t at = 0; at < words.length; at += strlen(words.bytes + at) + 1) {
        const char *word = words.bytes + at;
        if (strncmp(word, typed.bytes, typed.length) == 0) matches[count++] = word;
    }
    qsort(matches, count, sizeof *matches, compare_words);
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || strcmp(matches[i], matches[kept - 1]) != 0) matches[kept++] = matches[i];
    }
    return kept;
}

static void list_matches(const DogLineEditor *editor, const char *const *matches, size_t count) {
    int width = USUAL_WIDTH, widest = 0;
    el_get(editor->edit, EL_GETTC, "co", &width, NULL);
    for (size_t i = 0; i < count; i++) {
        if ((int)strlen(matches[i]) > widest) widest = (int)strlen(matches[i]);
    }
    widest += COLUMN_GAP;
    size_t columns = width > widest ? (size_t)(width / widest) : 1;
    for (size_t i = 0; i < count; i++) {
        fprintf(editor->screen, "%s%-*s", i % columns == 0 ? "\n" : "", widest, matches[i]);
    }
    fputc('\n', editor->screen);
}

// Types what all the matches share, or lists them if that adds nothing.
static unsigned char offer(const DogLineEditor *editor, const char *const *matches, size_t count,
                           DogText typed) {
    if (count == 0) return CC_REFRESH_BEEP;
    const char *first = matches[0], *last = matches[count - 1];
    size_t shared = 0;
    while (first[shared] != '\0' && first[shared] == last[shared]) shared++;
    shared = dog_utf8_valid_length((DogText){first, shared});
    if (shared <= typed.length && count > 1) {
        list_matches(editor, matches, count);
        return CC_REDISPLAY;
    }
    char *rest = strndup(first + typed.length, shared - typed.length);
    if (rest != NULL) el_insertstr(editor->edit, rest);
    free(rest);
    return CC_REFRESH;
}

static unsigned char on_tab(EditLine *edit, int) {
    const DogLineEditor *editor = editor_of(edit);
    const LineInfo *line = el_line(edit);
    DogText text = {line->buffer, (size_t)(line->cursor - line->buffer)};
    if (editor->complete == NULL || strspn(text.bytes, " ") >= text.length) {
        el_insertstr(edit, "    ");
        return CC_REFRESH;
    }
    DogBuffer words = dog_buffer_new(dog_allocator_default());
    editor->complete(editor->context, text, &words);
    const char **matches = words.failed ? NULL : calloc(words.length + 1, sizeof *matches);
    DogText typed = last_word(text);
    size_t count = matches == NULL ? 0 : find_matches(dog_buffer_text(&words), typed, matches);
    unsigned char outcome = offer(editor, matches, count, typed);
    free(matches);
    dog_buffer_free(&words);
    return outcome;
}

// ---- Opening and reading ----

// Returns false for a line that is blank, or the same as the one before.
static bool remember(const DogLineEditor *editor, DogText line) {
    if (strspn(line.bytes, " \t") >= line.length) return false;
    char *entry = strndup(line.bytes, line.length);
    HistEvent event;
    bool is_new = entry != NULL && history(editor->history, &event, H_ENTER, entry) > 0;
    free(entry);
    return is_new;
}

static void load_history(DogLineEditor *editor, const char *name) {
    HistEvent event;
    history(editor->history, &event, H_SETSIZE, DOG_HISTORY_LINES);
    history(editor->history, &event, H_SETUNIQUE, 1);
    el_set(editor->edit, EL_HIST, history, editor->history);
    DogBuffer lines = dog_buffer_new(dog_allocator_default());
    editor->history_file = isatty(STDIN_FILENO) ? dog_history_open(name, &lines) : -1;
    const char *line = dog_buffer_string(&lines);
    for (const char *end; (end = strchr(line, '\n')) != NULL; line = end + 1) {
        remember(editor, (DogText){line, (size_t)(end - line)});
    }
    dog_buffer_free(&lines);
}

static void configure(DogLineEditor *editor) {
    EditLine *edit = editor->edit;
    el_set(edit, EL_CLIENTDATA, editor);
    el_set(edit, EL_PROMPT, give_prompt);
    el_set(edit, EL_EDITOR, "emacs");
    el_set(edit, EL_SIGNAL, 1);
    el_set(edit, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(edit, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_set(edit, EL_BIND, "\\e[3~", "ed-delete-next-char", NULL);
    // This is the user's own ~/.editrc. It may choose other key maps, so these two come after it.
    el_source(edit, NULL);
    el_wset(edit, EL_ADDFN, L"dog-complete", L"Complete a name", on_tab);
    el_wset(edit, EL_ADDFN, L"dog-drop", L"Drop the line", drop_line);
    el_set(edit, EL_BIND, "^I", "dog-complete", NULL);
    el_set(edit, EL_BIND, "^C", "dog-drop", NULL);
    el_set(edit, EL_BIND, "-a", "^C", "dog-drop", NULL);
}

// libedit decodes keys by the locale, and Dog's text is UTF-8 whatever that is.
static void choose_utf8(void) {
    setlocale(LC_CTYPE, "");
    if (strcmp(nl_langinfo(CODESET), "UTF-8") != 0) setlocale(LC_CTYPE, "C.UTF-8");
}

// Having a handler is enough to cut a read short.
static void on_interrupt(int) {}

DogLineEditor *dog_line_editor_open(const char *history_name, DogCompleter *complete,
                                    void *context) {
    DogLineEditor *editor = malloc(sizeof *editor);
    if (editor == NULL) return NULL;
    choose_utf8();
    FILE *screen = isatty(STDOUT_FILENO) ? stdout : stderr;
    *editor = (DogLineEditor){.edit = el_init("dog", stdin, screen, stderr),
                              .history = history_init(),
                              .history_file = -1,
                              .screen = screen,
                              .complete = complete,
                              .context = context};
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt}, &editor->interrupt_before);
    if (editor->edit == NULL || editor->history == NULL) {
        dog_line_editor_close(editor);
        return NULL;
    }
    configure(editor);
    load_history(editor, history_name);
    return editor;
}

void dog_line_editor_close(DogLineEditor *editor) {
    if (editor->edit != NULL) el_end(editor->edit);
    if (editor->history != NULL) history_end(editor->history);
    if (editor->history_file >= 0) close(editor->history_file);
    sigaction(SIGINT, &editor->interrupt_before, NULL);
    free(editor);
}

// Takes the terminal before the prompt shows, so that no key typed after that is echoed twice.
// Ctrl-C becomes a plain key: a signal would be lost if it came between two reads.
static void take_terminal(const DogLineEditor *editor) {
    struct termios modes;
    el_set(editor->edit, EL_PREP_TERM, 1);
    if (tcgetattr(STDIN_FILENO, &modes) != 0 || (modes.c_lflag & ICANON) != 0) return;
    modes.c_cc[VINTR] = _POSIX_VDISABLE;
    tcsetattr(STDIN_FILENO, TCSANOW, &modes);
}

DogLineStatus dog_line_editor_read(DogLineEditor *editor, const char *prompt, DogText *line) {
    editor->prompt = prompt;
    editor->is_dropped = false;
    fflush(stdout);
    take_terminal(editor);
    int count = 0;
    const char *text = el_gets(editor->edit, &count);
    bool is_dropped = editor->is_dropped || (count < 0 && errno == EINTR);
    el_set(editor->edit, EL_PREP_TERM, 0);
    if (text == NULL || is_dropped) {
        if (isatty(STDIN_FILENO)) fputs(is_dropped ? "^C\n" : "\n", editor->screen);
        return is_dropped ? DOG_LINE_DROPPED : DOG_LINE_END;
    }
    *line = dog_text_of(text);
    if (line->length > 0 && text[line->length - 1] == '\n') line->length--;
    if (remember(editor, *line)) dog_history_add(editor->history_file, dog_text_of(text));
    return DOG_LINE_READ;
}
