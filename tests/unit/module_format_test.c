// tests/unit/module_format_test.c: `.dogc` bytes: written, read back, damaged and listed.
#include "bytecode/format.h"
#include "bytecode/listing.h"
#include "tests/unit/module_fixture.h"

// The text lasts until the next read.
static const char *list_loaded(ModuleFixture *m) {
    DogArena scratch;
    dog_arena_init(&scratch, dog_allocator_default());
    dog_listing_write(m->loaded, &scratch, &m->reason);
    dog_arena_free(&scratch);
    return dog_buffer_string(&m->reason);
}

static uint32_t opcode_of(ModuleFixture *m, DogOp op, const char *operands) {
    return dog_format_opcode(module_emit(m, op, operands));
}

static void a_module_reads_back_as_it_was_written(void **state) {
    ModuleFixture *m = *state;
    module_add_sample(m);
    DogConstant *constants = m->module.constants;
    constants[m->module.constant_count++] =
        (DogConstant){&dog_type_int128, .wide = -((DogInt128)3 << 100)};
    constants[0].integer = INT64_MIN;
    assert_module_accepted(m);
    assert_true(m->loaded->constants[5].wide == constants[5].wide);
    assert_true(m->loaded->constants[0].integer == INT64_MIN);
    DogBuffer again = dog_buffer_new(dog_allocator_default());
    dog_module_write(m->loaded, &m->arena, &again);
    assert_true(dog_text_equal(dog_buffer_text(&again), dog_buffer_text(&m->bytes)));
    dog_buffer_free(&again);
}

static void a_cell_of_a_struct_reads_back_with_its_layout(void **state) {
    ModuleFixture *m = *state;
    module_keep(m, dog_type_cell(m->types, dog_type_optional(m->types, m->pair)));
    assert_module_accepted(m);
    const DogType **type = m->loaded->types;
    while ((*type)->kind != DOG_TYPE_CELL) type++;
    assert_int_equal((*type)->body.slot_count, 3);
}

static void every_cut_is_refused_as_one(void **state) {
    ModuleFixture *m = *state;
    module_add_sample(m);
    module_write(m);
    for (size_t length = 1; length < m->bytes.length; length++) {
        assert_int_equal(module_read(m, (DogText){m->bytes.bytes, length}), DOG_REFUSED);
        assert_reason(m, "cut short");
    }
    assert_int_equal(module_read(m, (DogText){NULL, 0}), DOG_REFUSED);
    assert_reason(m, "not a compiled Dog module");
}

static void every_flipped_bit_is_refused(void **state) {
    ModuleFixture *m = *state;
    module_add_sample(m);
    module_write(m);
    for (size_t bit = 0; bit < m->bytes.length * 8; bit++) {
        m->bytes.bytes[bit / 8] ^= (char)(1 << bit % 8);
        assert_int_equal(module_read(m, dog_buffer_text(&m->bytes)), DOG_REFUSED);
        if (bit / 8 >= DOG_FORMAT_CHECKSUM_AT) assert_reason(m, "its checksum does not match");
        m->bytes.bytes[bit / 8] ^= (char)(1 << bit % 8);
    }
}

static void a_newer_format_is_refused_by_its_version(void **state) {
    ModuleFixture *m = *state;
    module_write(m);
    m->bytes.bytes[DOG_FORMAT_VERSION_AT]++;
    assert_int_equal(module_read(m, dog_buffer_text(&m->bytes)), DOG_REFUSED);
    assert_reason(m, "a newer format, version 2");
}

static void a_count_is_checked_before_memory_is_taken_for_it(void **state) {
    ModuleFixture *m = *state;
    dog_buffer_repeat(&m->bytes, 0, DOG_FORMAT_HEADER_SIZE);
    dog_buffer_add_string(&m->bytes, "\xFF\xFF\xFF\xFF\x0F");
    dog_format_seal(m->bytes.bytes, m->bytes.length);
    assert_int_equal(module_read(m, dog_buffer_text(&m->bytes)), DOG_REFUSED);
    assert_reason(m, "a count is larger than the rest of the file");
}

static void any_change_behind_a_mended_checksum_is_refused_or_can_be_listed(void **state) {
    ModuleFixture *m = *state;
    module_add_sample(m);
    module_write(m);
    size_t refused = 0;
    for (size_t at = DOG_FORMAT_HEADER_SIZE; at < m->bytes.length; at++) {
        char before = m->bytes.bytes[at];
        for (int value = 0; value <= UINT8_MAX; value += value < 32 ? 1 : 8) {
            m->bytes.bytes[at] = (char)value;
            dog_format_seal(m->bytes.bytes, m->bytes.length);
            DogStatus status = module_read(m, dog_buffer_text(&m->bytes));
            if (status == DOG_OK) {
                assert_non_null(strstr(list_loaded(m), "frame of"));
            } else {
                assert_int_equal(status, DOG_REFUSED);
                refused++;
            }
        }
        m->bytes.bytes[at] = before;
    }
    assert_true(refused > m->bytes.length);
}

static void hot_mixes_have_fixed_opcodes_and_the_rest_share_one(void **state) {
    ModuleFixture *m = *state;
    module_function(m, "f", "");
    assert_int_equal(opcode_of(m, DOG_OP_ADD_INT, "R0 = R1 R2"), 2);
    assert_int_equal(opcode_of(m, DOG_OP_ADD_INT, "O0 = R1 R2"), 514);
    assert_int_equal(opcode_of(m, DOG_OP_ADD_INT, "A0 = A1 A2"), 1026);
    assert_int_equal(opcode_of(m, DOG_OP_ADD_INT, "R0 = R1 K2"), 1538);
    assert_int_equal(opcode_of(m, DOG_OP_ADD_INT, "A0 = A1 R2"), 2050);
    assert_int_equal(opcode_of(m, DOG_OP_ADD_INT, "T0/1 = O1 K2"), DOG_OPCODE_SECOND_LEVEL);
    assert_int_equal(opcode_of(m, DOG_OP_CONCAT, "R0 = K1 R2"), DOG_OPCODE_SECOND_LEVEL);
}

static void a_listing_shows_places_names_levels_and_units(void **state) {
    ModuleFixture *m = *state;
    module_add_sample(m);
    assert_module_accepted(m);
    const char *listing = list_loaded(m);
    const char *const expected[] = {
        "fn Hero.heal(self: Hero, gift: Pair) -> int\n",
        "frame of 8 slots",
        "R1-2    gift: Pair",
        "; line 2: second line\n",
        "add.int.aar A0, A0, R2",
        "; hp = hp + gift.number\n",
        "add.int.oat O0, A0, T0(main)",
        "; O0 = hp + turn; second level\n",
        "push_and_goto work",
        "; errors go to L1\n",
        "; block code, unit 1, with R6\nwork:\n",
        "; line 1 of Hero.heal, inlined at line 2",
        "move.int.tk T1(R0), 1",
        "; node.number = 1\n",
        "call_host.kkk print(\"text\", 2.5, Color.Green)\n",
    };
    for (size_t i = 0; i < DOG_COUNT(expected); i++) {
        if (strstr(listing, expected[i]) == NULL) assert_string_equal(listing, expected[i]);
    }
}

static void a_listing_cannot_steer_a_terminal(void **state) {
    ModuleFixture *m = *state;
    module_add_sample(m);
    m->function->name = "\033[2J\n";
    m->node->name = "\xFF\033";
    m->module.constants[1].string = dog_text_of("\"\033");
    assert_module_accepted(m);
    const char *listing = list_loaded(m);
    assert_null(strchr(listing, '\033'));
    assert_non_null(strstr(listing, "fn \\x1B[2J\\n(node: \\xFF\\x1B)"));
    assert_non_null(strstr(listing, "\"\\\"\\x1B\""));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MODULE_TEST(a_module_reads_back_as_it_was_written),
        MODULE_TEST(a_cell_of_a_struct_reads_back_with_its_layout),
        MODULE_TEST(every_cut_is_refused_as_one),
        MODULE_TEST(every_flipped_bit_is_refused),
        MODULE_TEST(a_newer_format_is_refused_by_its_version),
        MODULE_TEST(a_count_is_checked_before_memory_is_taken_for_it),
        MODULE_TEST(any_change_behind_a_mended_checksum_is_refused_or_can_be_listed),
        MODULE_TEST(hot_mixes_have_fixed_opcodes_and_the_rest_share_one),
        MODULE_TEST(a_listing_shows_places_names_levels_and_units),
        MODULE_TEST(a_listing_cannot_steer_a_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
