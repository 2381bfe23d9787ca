// tests/unit/module_format_test.c: `.dogc` bytes: written, read back, damaged and listed.
#include "bytecode/format.h"
#include "bytecode/listing.h"
#include "tests/unit/module_fixture.h"

// The text lasts until the next read.
static const char *list_loaded(ModuleFixture *fixture) {
    DogArena scratch;
    dog_arena_init(&scratch, dog_allocator_default());
    dog_listing_write(fixture->loaded, &scratch, &fixture->reason);
    dog_arena_free(&scratch);
    return dog_buffer_string(&fixture->reason);
}

static uint32_t opcode_of(ModuleFixture *fixture, DogOp op, const char *operands) {
    return dog_format_opcode(module_emit(fixture, op, operands));
}

static void a_module_reads_back_as_it_was_written(void **state) {
    ModuleFixture *fixture = *state;
    module_add_sample(fixture);
    DogConstant *constants = fixture->module.constants;
    constants[fixture->module.constant_count++] =
        (DogConstant){&dog_type_int128, .wide = -((DogInt128)3 << 100)};
    constants[0].integer = INT64_MIN;
    assert_module_accepted(fixture);
    assert_true(fixture->loaded->constants[5].wide == constants[5].wide);
    assert_true(fixture->loaded->constants[0].integer == INT64_MIN);
    DogBuffer again = dog_buffer_new(dog_allocator_default());
    dog_module_write(fixture->loaded, &fixture->arena, &again);
    assert_true(dog_text_equal(dog_buffer_text(&again), dog_buffer_text(&fixture->bytes)));
    dog_buffer_free(&again);
}

static void a_cell_of_a_struct_reads_back_with_its_layout(void **state) {
    ModuleFixture *fixture = *state;
    module_keep(fixture,
                dog_type_cell(fixture->types, dog_type_optional(fixture->types, fixture->pair)));
    assert_module_accepted(fixture);
    const DogType **type = fixture->loaded->types;
    while ((*type)->kind != DOG_TYPE_CELL) type++;
    assert_int_equal((*type)->body.slot_count, 3);
}

static void every_cut_is_refused_as_one(void **state) {
    ModuleFixture *fixture = *state;
    module_add_sample(fixture);
    module_write(fixture);
    for (size_t length = 1; length < fixture->bytes.length; length++) {
        assert_int_equal(module_read(fixture, (DogText){fixture->bytes.bytes, length}),
                         DOG_REFUSED);
        assert_reason(fixture, "cut short");
    }
    assert_int_equal(module_read(fixture, (DogText){NULL, 0}), DOG_REFUSED);
    assert_reason(fixture, "not a compiled Dog module");
}

static void every_flipped_bit_is_refused(void **state) {
    ModuleFixture *fixture = *state;
    module_add_sample(fixture);
    module_write(fixture);
    for (size_t bit = 0; bit < fixture->bytes.length * 8; bit++) {
        fixture->bytes.bytes[bit / 8] ^= (char)(1 << bit % 8);
        assert_int_equal(module_read(fixture, dog_buffer_text(&fixture->bytes)), DOG_REFUSED);
        if (bit / 8 >= DOG_FORMAT_CHECKSUM_AT)
            assert_reason(fixture, "its checksum does not match");
        fixture->bytes.bytes[bit / 8] ^= (char)(1 << bit % 8);
    }
}

static void a_newer_format_is_refused_by_its_version(void **state) {
    ModuleFixture *fixture = *state;
    module_write(fixture);
    fixture->bytes.bytes[DOG_FORMAT_VERSION_AT]++;
    assert_int_equal(module_read(fixture, dog_buffer_text(&fixture->bytes)), DOG_REFUSED);
    assert_reason(fixture, "a newer format, version 2");
}

static void a_count_is_checked_before_memory_is_taken_for_it(void **state) {
    ModuleFixture *fixture = *state;
    dog_buffer_repeat(&fixture->bytes, 0, DOG_FORMAT_HEADER_SIZE);
    dog_buffer_add_string(&fixture->bytes, "\xFF\xFF\xFF\xFF\x0F");
    dog_format_seal(fixture->bytes.bytes, fixture->bytes.length);
    assert_int_equal(module_read(fixture, dog_buffer_text(&fixture->bytes)), DOG_REFUSED);
    assert_reason(fixture, "a count is larger than the rest of the file");
}

static void any_change_behind_a_mended_checksum_is_refused_or_can_be_listed(void **state) {
    ModuleFixture *fixture = *state;
    module_add_sample(fixture);
    module_write(fixture);
    size_t refused = 0;
    for (size_t at = DOG_FORMAT_HEADER_SIZE; at < fixture->bytes.length; at++) {
        char before = fixture->bytes.bytes[at];
        for (int value = 0; value <= UINT8_MAX; value += value < 32 ? 1 : 8) {
            fixture->bytes.bytes[at] = (char)value;
            dog_format_seal(fixture->bytes.bytes, fixture->bytes.length);
            DogStatus status = module_read(fixture, dog_buffer_text(&fixture->bytes));
            if (status == DOG_OK) {
                assert_contains(list_loaded(fixture), "frame of");
            } else {
                assert_int_equal(status, DOG_REFUSED);
                refused++;
            }
        }
        fixture->bytes.bytes[at] = before;
    }
    assert_true(refused > fixture->bytes.length);
}

static void hot_mixes_have_fixed_opcodes_and_the_rest_share_one(void **state) {
    ModuleFixture *fixture = *state;
    module_function(fixture, "f", "");
    assert_int_equal(opcode_of(fixture, DOG_OP_ADD_INT, "R0 = R1 R2"), 2);
    assert_int_equal(opcode_of(fixture, DOG_OP_ADD_INT, "O0 = R1 R2"), 514);
    assert_int_equal(opcode_of(fixture, DOG_OP_ADD_INT, "A0 = A1 A2"), 1026);
    assert_int_equal(opcode_of(fixture, DOG_OP_ADD_INT, "R0 = R1 K2"), 1538);
    assert_int_equal(opcode_of(fixture, DOG_OP_ADD_INT, "A0 = A1 R2"), 2050);
    assert_int_equal(opcode_of(fixture, DOG_OP_ADD_INT, "T0/1 = O1 K2"), DOG_OPCODE_SECOND_LEVEL);
    assert_int_equal(opcode_of(fixture, DOG_OP_CONCAT, "R0 = K1 R2"), DOG_OPCODE_SECOND_LEVEL);
}

static void a_listing_shows_places_names_levels_and_units(void **state) {
    ModuleFixture *fixture = *state;
    module_add_sample(fixture);
    assert_module_accepted(fixture);
    const char *listing = list_loaded(fixture);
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
        assert_contains(listing, expected[i]);
    }
}

static void a_listing_cannot_steer_a_terminal(void **state) {
    ModuleFixture *fixture = *state;
    module_add_sample(fixture);
    fixture->function->name = "\033[2J\n";
    fixture->node->name = "\xFF\033";
    fixture->module.constants[1].string = dog_text_of("\"\033");
    assert_module_accepted(fixture);
    const char *listing = list_loaded(fixture);
    assert_null(strchr(listing, '\033'));
    assert_contains(listing, "fn \\x1B[2J\\n(node: \\xFF\\x1B)");
    assert_contains(listing, "\"\\\"\\x1B\"");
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
