// recorder/inspect.c: the story that a dump tells.
//
// A dump may hold any bytes, so all of its text goes through add_text. Each section is a pass over
// the records, and sends its lines on as it goes.
#include "recorder/dump.h"

#include "recorder/dump_format.h"
#include "support/render.h"

enum {
    SHOWN_STACKS = 10, // unless all is asked for
    SHOWN_SETS = 10,
    SHOWN_EVENTS = 20,
    SHOWN_STEPS = 12,
    PLACE_COLUMNS = 30,
    PIECE_BYTES = 8192,
};

typedef struct Story {
    DogText bytes;
    const DogInspectOptions *options;
    DogOutput output;
    DogBuffer *reason;
    DogArena arena;
    DogDump dump;
    DogBuffer text; // not yet sent
    size_t line_start;
    DogStatus status;
} Story;

static void add(Story *story, const char *words) { dog_buffer_add_string(&story->text, words); }

static void add_text(Story *story, DogText text) { dog_render_text(&story->text, text); }

static void send(Story *story) {
    if (story->text.failed) dog_arena_abandon(&story->arena);
    DogText text = dog_buffer_text(&story->text);
    if (story->status == DOG_OK &&
        !story->output.write(story->output.context, text.bytes, text.length)) {
        story->status = DOG_FILE_ERROR;
    }
    story->text.length = 0;
}

static void end_line(Story *story) {
    add(story, "\n");
    if (story->text.length >= PIECE_BYTES) send(story);
    story->line_start = story->text.length;
}

static void add_line(Story *story, const char *words) {
    add(story, words);
    end_line(story);
}

static bool next(const Story *story, size_t *offset, DogDumpRecord *record) {
    return story->status == DOG_OK && dog_dump_next(&story->dump, offset, record);
}

static size_t count_records(const Story *story, DogRecordKind kind) {
    size_t count = 0;
    DogDumpRecord record;
    for (size_t offset = 0; next(story, &offset, &record);) count += record.kind == kind;
    return count;
}

// How many of `count` things to leave out.
static size_t hidden_count(const Story *story, size_t count, size_t shown) {
    return story->options->shows_all || count < shown ? 0 : count - shown;
}

static void add_hidden(Story *story, size_t count, const char *what) {
    if (count == 0) return;
    dog_buffer_format(&story->text, "(%zu %s not shown)", count, what);
    end_line(story);
}

static void add_path(Story *story, const DogDumpRecord *place) {
    add_text(story, place->texts[1]);
    dog_buffer_format(&story->text, ":%u", (unsigned)place->number);
}

static void add_place(Story *story, const DogDumpRecord *place) {
    add_text(story, place->texts[0]);
    add(story, " (");
    add_path(story, place);
    add(story, ")");
}

// The state.

static void tell_failure(Story *story) {
    DogDumpRecord failure = {}, record;
    size_t offset = 0;
    next(story, &offset, &failure);
    while (failure.number != DOG_OK && next(story, &offset, &record)) {
        if (record.kind != DOG_RECORD_CALL) continue;
        DogDumpRecord place = dog_dump_place(&story->dump, record.place);
        add_path(story, &place);
        add(story, ": ");
        break;
    }
    add_text(story, failure.texts[0]);
    if (failure.texts[0].length != 0) add(story, ": ");
    add_text(story, failure.texts[1]);
    end_line(story);
}

static void tell_heading(Story *story, const DogDumpRecord *record) {
    static const char *const states[DOG_STACK_STATE_COUNT] = {
        [DOG_STACK_OF_HOST] = "Calls:",
        [DOG_STACK_RUNNING] = ", running:",
        [DOG_STACK_SUSPENDED] = ", suspended:",
        [DOG_STACK_NEW] = ", not started:",
    };
    bool is_set = record->kind == DOG_RECORD_SET;
    end_line(story);
    if (is_set || record->number != DOG_STACK_OF_HOST) {
        add(story, is_set ? "Properties of " : "Coroutine ");
        add_text(story, record->texts[0]);
    }
    add_line(story, is_set ? ":" : states[record->number]);
}

static void tell_call(Story *story, const DogDumpRecord *call) {
    DogDumpRecord place = dog_dump_place(&story->dump, call->place);
    add(story, "  at ");
    add_place(story, &place);
    end_line(story);
    if (place.texts[2].length == 0) return;
    add(story, "    | ");
    add_text(story, place.texts[2]);
    end_line(story);
}

static void tell_variable(Story *story, const DogDumpRecord *variable) {
    add(story, "    ");
    add_text(story, variable->texts[0]);
    add(story, ": ");
    add_text(story, variable->texts[1]);
    add(story, variable->number == DOG_VALUE_OPTIMISED_OUT ? " (optimised out)" : " = ");
    add_text(story, variable->texts[2]);
    add_line(story, variable->number == DOG_VALUE_RECORDED ? " (last recorded)" : "");
}

static void tell_gap(Story *story, const DogDumpRecord *gap) {
    dog_buffer_format(&story->text, "  ... %u more ", (unsigned)gap->number);
    add_text(story, gap->texts[0]);
    add_line(story, ", not in the dump");
}

// Tells the first records of this kind, each with those that belong to it. A running stack is
// always told.
static void tell_groups(Story *story, DogRecordKind kind, size_t most, const char *what) {
    size_t count = 0;
    bool is_shown = false;
    DogDumpRecord record;
    for (size_t offset = 0; next(story, &offset, &record);) {
        if (record.kind == DOG_RECORD_STACK || record.kind == DOG_RECORD_SET) {
            bool is_running = kind == DOG_RECORD_STACK && record.number <= DOG_STACK_RUNNING;
            is_shown = record.kind == kind && (is_running || !hidden_count(story, ++count, most));
            if (is_shown) tell_heading(story, &record);
        }
        if (is_shown && record.kind == DOG_RECORD_CALL) tell_call(story, &record);
        if (is_shown && record.kind == DOG_RECORD_VARIABLE) tell_variable(story, &record);
        if (is_shown && record.kind == DOG_RECORD_GAP) tell_gap(story, &record);
    }
    add_hidden(story, hidden_count(story, count, most), what);
}

// The past.

static void pad(Story *story, size_t columns) {
    size_t length = story->text.length - story->line_start;
    dog_buffer_repeat(&story->text, ' ', length + 2 < columns ? columns - length : 2);
}

static void add_actor(Story *story, const DogDumpRecord *record) {
    add(story, "  ");
    if (record->place == 0) {
        add(story, "the host");
    } else {
        DogDumpRecord place = dog_dump_place(&story->dump, record->place);
        add_place(story, &place);
    }
    pad(story, PLACE_COLUMNS);
}

static void add_change(Story *story, const DogDumpRecord *change) {
    DogText old = change->texts[DOG_CHANGE_OLD], now = change->texts[DOG_CHANGE_NOW];
    add_text(story, change->texts[DOG_CHANGE_TARGET]);
    add(story, old.length == 0 ? " = " : ": ");
    add_text(story, old);
    if (old.length != 0) add(story, " -> ");
    add_text(story, now.length == 0 ? dog_text_of("(removed)") : now);
}

static void tell_events(Story *story) {
    size_t count =
        count_records(story, DOG_RECORD_EVENT) + count_records(story, DOG_RECORD_PROPERTY);
    if (count == 0) return;
    size_t hidden = hidden_count(story, count, SHOWN_EVENTS);
    add_line(story, "\nRecent events, oldest first:");
    add_hidden(story, hidden, "earlier events");
    DogDumpRecord record;
    for (size_t offset = 0, index = 0; next(story, &offset, &record);) {
        bool is_event = record.kind == DOG_RECORD_EVENT || record.kind == DOG_RECORD_PROPERTY;
        if (!is_event || index++ < hidden) continue;
        add_actor(story, &record);
        if (record.kind == DOG_RECORD_EVENT) add_text(story, record.texts[0]);
        if (record.kind == DOG_RECORD_PROPERTY) add_change(story, &record);
        end_line(story);
    }
}

static void tell_steps(Story *story) {
    size_t count = count_records(story, DOG_RECORD_STEP);
    if (count == 0) return;
    size_t hidden = hidden_count(story, count, SHOWN_STEPS);
    add_line(story, "\nRecent instructions, oldest first, each with what then changed:");
    add_hidden(story, hidden, "earlier instructions");
    DogDumpRecord record;
    for (size_t offset = 0, index = 0; next(story, &offset, &record);) {
        if (record.kind == DOG_RECORD_STEP && index++ >= hidden) {
            add_actor(story, &record);
            add_text(story, record.texts[0]);
            if (record.texts[1].length != 0) add(story, " ");
            add_text(story, record.texts[1]);
            end_line(story);
        } else if (record.kind == DOG_RECORD_CHANGE && index > hidden) {
            pad(story, PLACE_COLUMNS + 4);
            add_change(story, &record);
            end_line(story);
        }
    }
}

// Whether `wanted` is `owner.name`, with or without the number in the owner's label.
static bool is_qualified(DogText wanted, DogText owner, DogText name) {
    if (wanted.length <= name.length) return false;
    DogText start = {wanted.bytes, wanted.length - name.length - 1};
    DogText rest = {wanted.bytes + start.length + 1, name.length};
    if (wanted.bytes[start.length] != '.' || !dog_text_equal(rest, name)) return false;
    const char *mark = memchr(owner.bytes, '#', owner.length);
    DogText family = {owner.bytes, mark == NULL ? owner.length : (size_t)(mark - owner.bytes)};
    return dog_text_equal(start, owner) || dog_text_equal(start, family);
}

static bool is_wanted(const DogDumpRecord *record, DogText wanted) {
    bool is_news = record->kind == DOG_RECORD_PROPERTY && record->number == 0;
    if ((record->kind != DOG_RECORD_CHANGE && !is_news) || wanted.length == 0) return false;
    const DogText *texts = record->texts;
    for (DogChangeText i = DOG_CHANGE_NAME; i <= DOG_CHANGE_VARIABLE_NAME; i++) {
        bool is_label = memchr(texts[i].bytes, '#', texts[i].length) != NULL;
        if ((i != DOG_CHANGE_OWNER || is_label) && dog_text_equal(wanted, texts[i])) return true;
    }
    return dog_text_equal(wanted, texts[DOG_CHANGE_TARGET]) ||
           is_qualified(wanted, texts[DOG_CHANGE_OWNER], texts[DOG_CHANGE_NAME]);
}

static void tell_history(Story *story, const char *name) {
    size_t count = 0;
    DogDumpRecord record;
    for (size_t offset = 0; next(story, &offset, &record);) {
        if (!is_wanted(&record, dog_text_of(name))) continue;
        if (count++ == 0) {
            add(story, "Changes to ");
            add_text(story, dog_text_of(name));
            add_line(story, ", oldest first:");
        }
        add_actor(story, &record);
        add_change(story, &record);
        end_line(story);
    }
    if (count != 0) return;
    dog_buffer_format(story->reason, "the dump has no change to '%s'", name);
    if (count_records(story, DOG_RECORD_STEP) == 0) {
        dog_buffer_add_string(story->reason,
                              "; variables and unwatched properties need a full recording");
    }
    story->status = DOG_NOT_FOUND;
}

static void tell(void *context) {
    Story *story = context;
    if (!dog_dump_open(&story->dump, story->bytes, &story->arena, story->reason)) {
        story->status = DOG_REFUSED;
    } else if (story->options->history != NULL) {
        tell_history(story, story->options->history);
    } else {
        tell_failure(story);
        tell_groups(story, DOG_RECORD_STACK, SHOWN_STACKS, "more coroutines");
        tell_groups(story, DOG_RECORD_SET, SHOWN_SETS, "more property sets");
        tell_events(story);
        tell_steps(story);
    }
    send(story);
}

DogStatus dog_dump_inspect(DogText bytes, const DogInspectOptions *options, DogOutput output,
                           DogBuffer *reason) {
    Story story = {.bytes = bytes,
                   .options = options,
                   .output = output,
                   .reason = reason,
                   .text = dog_buffer_new(reason->allocator)};
    dog_arena_init(&story.arena, reason->allocator);
    if (!dog_arena_protect(&story.arena, tell, &story)) story.status = DOG_OUT_OF_MEMORY;
    if (story.status == DOG_FILE_ERROR) dog_buffer_add_string(reason, "the output failed");
    dog_arena_free(&story.arena);
    dog_buffer_free(&story.text);
    return story.status;
}
