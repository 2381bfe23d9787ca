// codegen/c_module.c: the generated file: its structs, its functions, and the tables at its end.
#include "codegen/c_module.h"

#include <inttypes.h>

#include "codegen/c_writer.h"

static void write_heading(DogBuffer *out) {
    dog_buffer_format(out,
                      DOG_C_FIRST_WORDS
                      ", Dog " DOG_VERSION ".\n"
                      "#include \"dog_native.h\"\n\n"
                      "#if DOG_NATIVE_STAMP != 0x%016" PRIx64 "\n"
                      "#error \"This file is for another build of Dog: generate it again\"\n"
                      "#endif\n\n",
                      dog_native_stamp);
}

static void write_struct(DogBuffer *out, const char *name, uint32_t id, const DogLayout *layout) {
    dog_buffer_format(out, "struct %s%u {", name, id);
    for (uint32_t i = 0; i < layout->slot_count; i++) {
        dog_buffer_format(out, " %ss%u;", dog_c_declarator(dog_c_leaf_kind(layout->slots[i])), i);
    }
    dog_buffer_add_string(out, " };\n");
}

static void write_shape(DogBuffer *out, const DogType *type) {
    if (type->kind != DOG_TYPE_ARRAY) {
        write_struct(out, "record", type->id, &type->body);
        return;
    }
    if (type->element == &dog_type_bool) {
        dog_buffer_format(out, "struct element%u { bool s0; };\n", type->id);
    } else {
        write_struct(out, "element", type->id, &type->element->value);
    }
    dog_buffer_format(out, "DOG_DEFINE_ARRAY(%u);\n", type->id);
}

// Every byte is an escape. A string compiles far faster than a list of numbers would.
static void write_bytes(DogBuffer *out, DogText bytes) {
    enum { BYTES_A_LINE = 24 };
    dog_buffer_add_string(out, "static const char bytes[] = \"");
    for (size_t i = 0; i < bytes.length; i++) {
        unsigned byte = (unsigned char)bytes.bytes[i];
        char escape[] = {'\\', (char)('0' + byte / 64), (char)('0' + byte / 8 % 8),
                         (char)('0' + byte % 8)};
        if (i % BYTES_A_LINE == 0) dog_buffer_add_string(out, "\"\n\"");
        dog_buffer_add(out, (DogText){escape, sizeof escape});
    }
    dog_buffer_add_string(out, "\";\n\n");
}

static void write_function_row(const DogCModule *whole, uint32_t index, DogBuffer *out) {
    const DogFunction *function = &whole->module->functions[index];
    const DogCPlan *plan = &whole->plans[index];
    dog_buffer_format(out, "    [%u] = {", index);
    if (plan->has_entry) dog_buffer_format(out, ".entry = e%u, ", index);
    if (plan->saves != 0 || plan->framing != DOG_FRAMING_ON_DEMAND) {
        dog_buffer_format(out, ".stored = \"%s\", ", plan->stored);
    }
    dog_buffer_format(out, ".slot_count = %u, .context_slot = %u, .unit_slots = %u},\n",
                      dog_c_slot_count(function, plan),
                      plan->changes_context ? function->frame_size : DOG_NONE,
                      dog_c_unit_slot(function, plan, 1));
}

// Each table has a spare row, since C has no empty arrays.
static void write_tables(const DogCModule *whole, DogBuffer *out) {
    dog_buffer_add_string(out, "static const DogNativeFunction functions[] = {\n");
    for (uint32_t i = 0; i < whole->module->function_count; i++) {
        if (whole->plans[i].is_native) write_function_row(whole, i, out);
    }
    dog_buffer_format(out, "    [%u] = {},\n};\n\n", whole->module->function_count);
    dog_buffer_add_string(out, "static const DogNativeSite operations[] = {\n");
    for (uint32_t i = 0; i < whole->operations.count; i++) {
        uint64_t site = whole->operations.items[i];
        dog_buffer_format(out, "    DOG_SITE(%u, %u),\n", (uint32_t)(site >> 32), (uint32_t)site);
    }
    dog_buffer_add_string(out, "    0,\n};\n\n");
}

static void write_definition(const DogCModule *whole, DogText name, DogBuffer *out) {
    dog_buffer_add_string(out, "const DogNative dog_compiled_");
    for (size_t i = 0; i < name.length; i++) {
        char c = name.bytes[i];
        bool is_plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
        dog_buffer_add_byte(out, (char)(is_plain ? c : '_'));
    }
    dog_buffer_format(
        out, " = {\n    DOG_NATIVE_STAMP, {bytes, sizeof bytes - 1}, functions, operations, %u};\n",
        whole->operations.count);
}

void dog_c_write_module(const DogModule *module, DogText bytes, DogText name, DogArena *scratch,
                        DogBuffer *out) {
    uint32_t type_count = module->type_table.next_id;
    DogCModule whole = {
        .module = module,
        .arena = scratch,
        .sections = dog_link_sections(module),
        .plans = DOG_NEW_ARRAY(scratch, DogCPlan, module->function_count),
        .targets = DOG_NEW_ARRAY(scratch, DogIndexes, type_count),
        .types = DOG_NEW_ARRAY(scratch, const DogType *, type_count),
        .shapes = DOG_NEW_ARRAY(scratch, const DogType *, type_count),
    };
    dog_c_plan(&whole, out);
    write_heading(out);
    for (uint32_t id = 0; id < type_count; id++) {
        if (whole.shapes[id] != NULL) write_shape(out, whole.shapes[id]);
    }
    dog_buffer_add_byte(out, '\n');
    DogArena *passing = dog_arena_child(scratch);
    for (uint32_t i = 0; i < module->function_count; i++) {
        if (whole.plans[i].is_native) dog_c_declare_function(&whole, i, passing, out);
    }
    dog_c_write_events(&whole, passing, out);
    for (uint32_t i = 0; i < module->function_count; i++) {
        if (whole.plans[i].is_native) dog_c_write_function(&whole, i, DOG_C_FINAL, passing, out);
    }
    write_bytes(out, bytes);
    write_tables(&whole, out);
    write_definition(&whole, name, out);
}
