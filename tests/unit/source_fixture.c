// tests/unit/source_fixture.c: see source_fixture.h.
#include "tests/unit/source_fixture.h"

int source_fixture_set_up(void **state) {
    SourceFixture *fixture = test_calloc(1, sizeof *fixture);
    dog_arena_init(&fixture->arena, dog_allocator_default());
    fixture->names.arena = &fixture->arena;
    fixture->diagnostics.arena = &fixture->arena;
    fixture->buffer = dog_buffer_new(dog_allocator_default());
    *state = fixture;
    return 0;
}

int source_fixture_tear_down(void **state) {
    SourceFixture *fixture = *state;
    dog_buffer_free(&fixture->buffer);
    dog_arena_free(&fixture->arena);
    test_free(fixture);
    return 0;
}

DogSource *source_fixture_open(SourceFixture *fixture, DogText text) {
    fixture->diagnostics = (DogDiagnostics){.arena = &fixture->arena};
    return dog_source_new(&fixture->arena, "test.dog", text);
}

static void add_remark(DogBuffer *buffer, const DogRemark *remark) {
    if (buffer->length != 0) dog_buffer_add_byte(buffer, '\n');
    dog_buffer_format(buffer, "%u:%u %s", remark->position.line, remark->position.column,
                      remark->message);
}

const char *source_fixture_summary(SourceFixture *fixture) {
    fixture->buffer.length = 0;
    for (uint32_t i = 0; i < fixture->diagnostics.list.count; i++) {
        const DogDiagnostic *diagnostic = fixture->diagnostics.list.items[i];
        add_remark(&fixture->buffer, &diagnostic->remark);
        for (uint32_t j = 0; j < diagnostic->notes.count; j++) {
            add_remark(&fixture->buffer, &diagnostic->notes.items[j]);
        }
    }
    return dog_buffer_string(&fixture->buffer);
}

const char *source_fixture_repeat(SourceFixture *fixture, const char *part, size_t count) {
    fixture->buffer.length = 0;
    for (size_t i = 0; i < count; i++) dog_buffer_add_string(&fixture->buffer, part);
    return dog_arena_string(&fixture->arena, dog_buffer_text(&fixture->buffer));
}
