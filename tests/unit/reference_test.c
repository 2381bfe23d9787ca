// tests/unit/reference_test.c: makes the reference pages from the tables that they describe.
//
// As a test, it checks that the pages in docs/ are current. With --write, it replaces them.
#include "bytecode/builtin.h"
#include "bytecode/format.h"
#include "support/file.h"
#include "tests/unit/unit.h"

static const char instructions_opening[] =
    "# Instructions\n\n"
    "A listing names an instruction `operation.type.places`, such as `add.double.orr O0, R0, R1`.\n"
    "Results come first, and labels have no letter in the name.\n\n"
    "| Place | Listed as | Is |\n"
    "|---|---|---|\n"
    "| `r` | `R2` | A register of the running frame. |\n"
    "| `o` | `O0` | An output: a register of the caller's frame. |\n"
    "| `a` | `A1` | A property or field of the object that the method is bound to. |\n"
    "| `t` | `T1(R2)`, `T1(main)` | "
    "One of the object in a register, or one of a file's variables. |\n"
    "| `k` | `1`, `\"text\"` | A constant. |\n\n"
    "The mixes of places under *First level* have opcodes of their own; there, `f` is the `t` of\n"
    "a file's variable. Every other mix is a second-level instruction, which is longer in the\n"
    "[file](module-format.md) and means the same. Only moves, arithmetic, conversions and\n"
    "comparisons of numbers and strings take `a` and `t`. In a *list*, the number of operands\n"
    "varies and each carries its place.\n\n"
    "*Operands* gives the results, `=`, and the inputs, which *Meaning* calls a, b, c and d in\n"
    "order. A word in place of the letters means that a signature or a record decides them.\n\n"
    "| Letter | Type |\n"
    "|---|---|\n"
    "| `i` `w` `d` `b` `s` `y` | `int`, `int128`, `double`, `bool`, `string`, `any` |\n"
    "| `e` `X` | An `Error`; for `X`, the instruction's type is its kind. |\n"
    "| `c` `C` | Any coroutine; a `Coroutine[T]`. |\n"
    "| `r` | An `int` register that is read and written. |\n"
    "| `L` `*` | A label; any number of the letter before. |\n"
    "| `T` `Q` `N` | The instruction's type; one that `==` takes; an enum. |\n"
    "| `O` `U` | An optional or `any`; its content. |\n"
    "| `A` `M` | An array; a table. |\n"
    "| `E` `K` `F` `P` | "
    "The element; the key; the element as an optional; the element or a part of it. |\n\n"
    "An `a` or `t` operand adds effects of its own: a store to a property may run its handlers,\n"
    "and using a file's variable throws before it has a value.\n\n";

static const char builtins_opening[] =
    "# Built-ins\n\n"
    "Every built-in function, method and constant. [The library](library.md) has their finer\n"
    "rules.\n\n"
    "A method is called on its `self`: `Array.push` is written `values.push(1)`. In a signature,\n"
    "`...` is any number of values, and a capital letter is a type that the call decides: `T`,\n"
    "`U` and `V` any type, `K` a key, `N` a number, `Q` one with `==`, `C` one with `<`, and `S`\n"
    "a `props` type.\n\n";

static void add_origin(DogBuffer *page, const char *table) {
    dog_buffer_format(page,
                      "This page is made from `bytecode/%s`. After changing that, run\n"
                      "`build/tests/reference_test --write`.\n",
                      table);
}

// Escapes what Markdown would take for the end of a cell, emphasis, a link or a tag.
static void add_prose(DogBuffer *page, const char *text) {
    for (; *text != '\0'; text++) {
        if (strchr("|*[<", *text) != NULL) dog_buffer_add_byte(page, '\\');
        dog_buffer_add_byte(page, *text);
    }
}

static void add_mixes(DogBuffer *page, DogOp op) {
    if (dog_operations[op].forms == DOG_FORMS_LIST) dog_buffer_add_string(page, " list");
    DogMix mix;
    for (uint32_t number = 0; number < DOG_MOST_MIXES; number++) {
        if (!dog_format_mix(op, number, &mix)) continue;
        dog_buffer_add_byte(page, ' ');
        for (uint32_t i = 0; i < mix.operand_count && mix.places[i] != DOG_PLACE_LABEL; i++) {
            dog_buffer_add_byte(page, "roatfk"[mix.places[i]]);
        }
    }
}

static void add_effects(DogBuffer *page, unsigned effects) {
    static const char *const names[] = {"throws",       "reads", "writes", "allocates",
                                        "runs scripts", "ends",  "lands",  "changes context"};
    const char *separator = " ";
    if (effects & DOG_EFFECT_RUNS) effects = DOG_EFFECT_RUNS; // a script may do any of the rest
    for (size_t bit = 0; bit < DOG_COUNT(names); bit++) {
        if (!(effects >> bit & 1)) continue;
        dog_buffer_format(page, "%s%s", separator, names[bit]);
        separator = ", ";
    }
}

static void make_instructions(DogBuffer *page) {
    dog_buffer_add_string(page, instructions_opening);
    add_origin(page, "operations.def");
    dog_buffer_add_string(page, "\n| Row | Name | Operands | First level | Effects | Meaning |\n"
                                "|---|---|---|---|---|---|\n");
    for (DogOp op = 0; op < DOG_OP_COUNT; op++) {
        const DogOperation *row = &dog_operations[op];
        dog_buffer_format(page, "| %u | `%s", op, row->name);
        if (strcmp(row->type, "no_type") != 0) {
            dog_buffer_format(page, ".%s", strcmp(row->type, "any_type") == 0 ? "TYPE" : row->type);
        }
        dog_buffer_format(page, "` | `%s` |", row->operands);
        add_mixes(page, op);
        dog_buffer_add_string(page, " |");
        add_effects(page, row->effects);
        dog_buffer_add_string(page, " | ");
        add_prose(page, row->meaning);
        dog_buffer_add_string(page, " |\n");
    }
}

// The type or module before the dot, or "" if there is none.
static DogText owner_of(const char *name) {
    const char *dot = strchr(name, '.');
    return (DogText){name, dot == NULL ? 0 : (size_t)(dot - name)};
}

// The other rows are what some syntax compiles to.
static bool can_be_named(const DogBuiltin *row) { return strpbrk(row->name, "[$") == NULL; }

static void add_section(DogBuffer *page, DogText owner) {
    dog_buffer_add_string(page, "\n## ");
    dog_buffer_add(page, owner.length == 0 ? dog_text_of("Everywhere") : owner);
    dog_buffer_add_string(page, "\n\n| Built-in | Meaning |\n|---|---|\n");
    for (const DogBuiltinConstant *row = dog_builtin_constants; row->name != NULL; row++) {
        if (!dog_text_equal(owner_of(row->name), owner)) continue;
        dog_buffer_format(page, "| `%s: %s` | %s |\n", row->name, row->type->name, row->doc);
    }
    for (const DogBuiltin *row = dog_builtins; row < dog_builtins + DOG_BUILTIN_COUNT; row++) {
        if (!can_be_named(row) || !dog_text_equal(owner_of(row->name), owner)) continue;
        dog_buffer_format(page, "| `%s%s` | ", row->name, row->signature);
        add_prose(page, row->doc);
        dog_buffer_add_string(page, " |\n");
    }
}

// Each owner has a section, in the order of their first rows.
static void make_builtins(DogBuffer *page) {
    dog_buffer_add_string(page, builtins_opening);
    add_origin(page, "builtins.def");
    for (size_t i = 0; i < DOG_BUILTIN_COUNT; i++) {
        DogText owner = owner_of(dog_builtins[i].name);
        size_t first = 0;
        while (!dog_text_equal(owner_of(dog_builtins[first].name), owner)) first++;
        if (first == i) add_section(page, owner);
    }
}

static void check_page(const char *path, void (*make)(DogBuffer *page), bool replaces) {
    DogBuffer made = dog_buffer_new(dog_allocator_default());
    make(&made);
    if (replaces) assert_int_equal(dog_file_replace(path, dog_buffer_text(&made)), 0);
    DogBuffer stored = read_file(path);
    bool is_current = dog_text_equal(dog_buffer_text(&made), dog_buffer_text(&stored));
    dog_buffer_free(&made);
    dog_buffer_free(&stored);
    if (!is_current) fail_msg("%s is out of date: run this program with --write", path);
}

static void the_page_of_instructions_is_current(void **state) {
    check_page(DOG_SOURCE_DIR "/docs/instructions.md", make_instructions, *(bool *)*state);
}

static void the_page_of_built_ins_is_current(void **state) {
    check_page(DOG_SOURCE_DIR "/docs/builtins.md", make_builtins, *(bool *)*state);
}

int main(int argc, char **argv) {
    bool replaces = argc == 2 && strcmp(argv[1], "--write") == 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(the_page_of_instructions_is_current, &replaces),
        cmocka_unit_test_prestate(the_page_of_built_ins_is_current, &replaces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
