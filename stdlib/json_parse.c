// stdlib/json_parse.c: json.parse, which builds values straight from the tokens.
//
// It does not recurse. An array or object joins its parent as soon as it opens, so the collector
// reaches all that is built from the outermost value.
#include "stdlib/json_scan.h"
#include "stdlib/stdlib.h"
#include "stdlib/walk.h"
#include "stdlib/work.h"
#include "support/number.h"
#include "support/utf8.h"
#include "vm/array.h"
#include "vm/table.h"

enum { ANY_SLOTS = 2 };

// The values that the parser roots, each an `any`.
enum { HELD_OUTERMOST, HELD_KEY, HELD_VALUE, HELD_COUNT };

typedef struct Parser {
    DogVm *vm;
    DogText text;
    DogJsonScanner scanner;
    int token;                              // the next to be used
    const DogType *array_type, *table_type; // NULL until the first container
    DogSlot held[HELD_COUNT][ANY_SLOTS];
    size_t depth;
    DogSlot *containers; // those that are open, outermost first
} Parser;

// Throws BadValue at the next token.
static bool refuse(const Parser *parser, const char *problem) {
    size_t line = 1;
    const char *line_start = parser->text.bytes, *end = parser->scanner.start;
    for (const char *at = line_start; at < end; at++) {
        if (*at != '\n' && *at != '\r') continue;
        if (*at == '\r' || at == parser->text.bytes || at[-1] != '\r') line++;
        line_start = at + 1;
    }
    size_t column = 1 + dog_utf8_count((DogText){line_start, (size_t)(end - line_start)});
    return dog_vm_throw(parser->vm, DOG_ERROR_BAD_VALUE, "JSON line %zu, column %zu: %s", line,
                        column, problem);
}

static void describe_next(const Parser *parser, DogBuffer *out) {
    if (parser->token == DOG_JSON_END) {
        dog_buffer_add_string(out, "the text ends");
        return;
    }
    size_t offset = (size_t)(parser->scanner.start - parser->text.bytes);
    DogCodePoint point = dog_utf8_decode(parser->text, offset);
    if (!point.valid) {
        dog_buffer_add_string(out, "found a byte that is not UTF-8");
    } else if (point.value > ' ' && point.value <= '~') {
        dog_buffer_format(out, "found '%c'", (char)point.value);
    } else {
        dog_buffer_format(out, "found U+%04X", point.value);
    }
}

static bool refuse_next(const Parser *parser, const char *expected) {
    if (parser->token == DOG_JSON_BAD_STRING) return refuse(parser, parser->scanner.problem);
    DogScratch scratch;
    DogBuffer *problem = dog_scratch_open(parser->vm, &scratch);
    dog_buffer_format(problem, "expected %s, but ", expected);
    describe_next(parser, problem);
    refuse(parser, dog_buffer_string(problem));
    dog_scratch_close(&scratch);
    return false;
}

static void advance(Parser *parser) { parser->token = dog_json_scan(&parser->scanner); }

static bool take(Parser *parser, int token) {
    if (parser->token != token) return false;
    advance(parser);
    return true;
}

static bool hold(DogSlot *any, const DogType *type, DogSlot value) {
    any[0].type = type;
    any[1] = value;
    return true;
}

// NULL stands for a halt.
static bool hold_object(DogSlot *any, DogObject *object) {
    return object != NULL && hold(any, dog_object_type(object), (DogSlot){.object = object});
}

static bool hold_string(Parser *parser, DogSlot *any) {
    if (parser->scanner.unescaped->failed) return dog_vm_halt(parser->vm, DOG_OUT_OF_MEMORY);
    return hold_object(any, (DogObject *)dog_string_new(parser->vm, parser->scanner.text));
}

static void find_container_types(void *context) {
    Parser *parser = context;
    parser->array_type = dog_type_array(&parser->vm->types, &dog_type_any);
    parser->table_type = dog_type_table(&parser->vm->types, &dog_type_string, &dog_type_any);
}

static bool hold_container(Parser *parser, DogSlot *any) {
    DogVm *vm = parser->vm;
    if (parser->depth == DOG_DATA_DEPTH_LIMIT) {
        static_assert(DOG_DATA_DEPTH_LIMIT == 1000, "the message names the limit");
        return refuse(parser, "the data is more than 1000 levels deep");
    }
    if (parser->table_type == NULL &&
        !dog_arena_protect(&vm->arena, find_container_types, parser)) {
        return dog_vm_halt(vm, DOG_OUT_OF_MEMORY);
    }
    return hold_object(any, parser->token == '['
                                ? (DogObject *)dog_array_new(vm, parser->array_type, 0)
                                : (DogObject *)dog_table_new(vm, parser->table_type));
}

// Makes the value that the next token starts. A container is still empty.
static bool hold_value(Parser *parser, DogSlot *any) {
    DogSlot number = {};
    switch (parser->token) {
    case DOG_JSON_NULL: return hold(any, NULL, number);
    case DOG_JSON_TRUE: return hold(any, &dog_type_bool, (DogSlot){.integer = true});
    case DOG_JSON_FALSE: return hold(any, &dog_type_bool, (DogSlot){.integer = false});
    case DOG_JSON_STRING: return hold_string(parser, any);
    case '[':
    case '{': return hold_container(parser, any);
    case DOG_JSON_INTEGER:
        return dog_number_read_int(parser->scanner.text, &number.integer)
                   ? hold(any, &dog_type_int, number)
                   : refuse(parser, "this integer does not fit in 64 bits");
    case DOG_JSON_DOUBLE:
        return dog_number_read_double(parser->scanner.text, &number.real)
                   ? hold(any, &dog_type_double, number)
                   : refuse(parser, "this number is too large for a double");
    default: return refuse_next(parser, "a value");
    }
}

static bool is_in_array(const Parser *parser) {
    return dog_object_type(parser->containers[parser->depth - 1].object) == parser->array_type;
}

static bool store(Parser *parser, const DogSlot *any) {
    if (parser->depth == 0) return hold(parser->held[HELD_OUTERMOST], any[0].type, any[1]);
    DogSlot parent = parser->containers[parser->depth - 1];
    if (is_in_array(parser)) return dog_array_push(parser->vm, parent.array, any);
    return dog_table_set(parser->vm, parent.table, &parser->held[HELD_KEY][1], any);
}

static bool parse_key(Parser *parser) {
    if (parser->token != DOG_JSON_STRING) return refuse_next(parser, "a key in double quotes");
    if (!hold_string(parser, parser->held[HELD_KEY])) return false;
    advance(parser);
    return take(parser, ':') || refuse_next(parser, "':'");
}

// Closes the containers that end here, and stops before the next value if there is one.
static bool parse_up_to_value(Parser *parser, bool has_just_opened) {
    for (; parser->depth > 0; parser->depth--, has_just_opened = false) {
        bool in_array = is_in_array(parser);
        if (take(parser, in_array ? ']' : '}')) continue;
        if (!has_just_opened && !take(parser, ',')) {
            return refuse_next(parser, in_array ? "',' or ']'" : "',' or '}'");
        }
        return in_array || parse_key(parser);
    }
    return parser->token == DOG_JSON_END || refuse_next(parser, "the end of the text");
}

static bool parse_text(Parser *parser) {
    DogSlot *value = parser->held[HELD_VALUE];
    advance(parser);
    do {
        if (!dog_vm_charge(parser->vm, 1) || !hold_value(parser, value) || !store(parser, value)) {
            return false;
        }
        bool opens = parser->token == '[' || parser->token == '{';
        if (opens) parser->containers[parser->depth++] = value[1];
        advance(parser);
        if (!parse_up_to_value(parser, opens)) return false;
    } while (parser->depth > 0);
    return true;
}

DOG_DEFINE_BUILTIN(json_parse) {
    DogText text = dog_string_text(inputs[0].string);
    if (!dog_charge_bytes(vm, text.length)) return false;
    const char *start = text.bytes + dog_utf8_mark_length(text), *end = text.bytes + text.length;
    DogSlot containers[DOG_DATA_DEPTH_LIMIT];
    DogScratch scratch;
    Parser parser = {
        .vm = vm,
        .text = {start, (size_t)(end - start)},
        .scanner = {.cursor = start, .limit = end, .unescaped = dog_scratch_open(vm, &scratch)},
        .containers = containers,
    };
    DogRoot root;
    dog_root_push(vm, &root, &dog_type_any.value, (const DogSlot *)parser.held, HELD_COUNT);
    bool is_parsed = parse_text(&parser);
    dog_root_pop(vm, &root);
    dog_scratch_close(&scratch);
    if (is_parsed) dog_slots_copy(outputs, parser.held[HELD_OUTERMOST], ANY_SLOTS);
    return is_parsed;
}
