// bytecode/reader.c: checks a `.dogc` file's header, reads its sections and has it verified.
#include "bytecode/reader.h"

#include <inttypes.h>

#include "bytecode/verifier.h"

void dog_reader_reject(DogReader *reader, const char *fault) {
    dog_refuse(reader->inspection, "the module is malformed at byte %td: %s",
               reader->at - reader->start, fault);
}

static const char *take_bytes(DogReader *reader, size_t count) {
    if (count > (size_t)(reader->end - reader->at)) dog_reader_reject(reader, "it ends too soon");
    reader->at += count;
    return (const char *)reader->at - count;
}

uint64_t dog_reader_long_number(DogReader *reader) {
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = (uint8_t)*take_bytes(reader, 1);
        if (shift == 63 && byte > 1) dog_reader_reject(reader, "a number needs more than 64 bits");
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) return number;
    }
}

static uint64_t read_word(DogReader *reader) { return dog_format_load(take_bytes(reader, 8), 8); }

// The copy has a NUL after it.
static DogText read_text(DogReader *reader) {
    uint32_t length = dog_reader_count(reader);
    DogText text = {take_bytes(reader, length), length};
    return (DogText){dog_arena_string(reader->arena, text), length};
}

static void read_header(DogReader *reader) {
    DogInspection *inspection = reader->inspection;
    DogText file = {(const char *)reader->start, (size_t)(reader->end - reader->start)};
    if (!dog_module_has_magic(file)) dog_refuse(inspection, "it is not a compiled Dog module");
    if (file.length < DOG_FORMAT_HEADER_SIZE) {
        dog_refuse(inspection, "the module is cut short: it ends inside its header");
    }
    if (memcmp(file.bytes, DOG_FORMAT_MAGIC, DOG_FORMAT_VERSION_AT) != 0) {
        dog_refuse(inspection, "the module is damaged: it may have been copied as text");
    }
    uint64_t version = dog_format_load(file.bytes + DOG_FORMAT_VERSION_AT, 4);
    if (version != DOG_FORMAT_VERSION) {
        dog_refuse(
            inspection, "the module has %s format, version %" PRIu64 "; Dog %s reads version %d",
            version == 0 ? "an unknown" : "a newer", version, DOG_VERSION, DOG_FORMAT_VERSION);
    }
    uint64_t length = dog_format_load(file.bytes + DOG_FORMAT_LENGTH_AT, 8);
    if (length != file.length) {
        dog_refuse(inspection, "the module is %s: it has %zu bytes, and should have %" PRIu64,
                   length > file.length ? "cut short" : "damaged", file.length, length);
    }
    if (length >= INT32_MAX) dog_refuse(inspection, "the module is larger than 2 GiB");
    if (dog_format_load(file.bytes + DOG_FORMAT_CHECKSUM_AT, 8) != dog_format_checksum(file)) {
        dog_refuse(inspection, "the module is damaged: its checksum does not match");
    }
    reader->at += DOG_FORMAT_HEADER_SIZE;
}

static void read_names(DogReader *reader, uint32_t count) {
    reader->name_count = count + 1;
    reader->names = DOG_NEW_ARRAY(reader->inspection->scratch, DogText, reader->name_count);
    reader->names[0] = dog_text_of("");
    for (uint32_t i = 1; i <= count; i++) {
        DogText name = read_text(reader);
        if (strlen(name.bytes) != name.length) dog_reader_reject(reader, "a name holds a NUL");
        reader->names[i] = name;
    }
}

static void read_file(DogReader *reader, DogFile *file) {
    file->name = dog_reader_name(reader);
    file->path = file->local_path = dog_reader_name(reader);
    file->source = read_text(reader);
    file->variables = dog_reader_type(reader);
    file->initialiser = dog_reader_optional(reader);
    file->is_linked = dog_reader_flag(reader);
    file->outer = dog_reader_optional(reader);
}

static void read_constant(DogReader *reader, DogConstant *constant) {
    constant->type = dog_reader_type(reader);
    switch (constant->type->kind) {
    case DOG_TYPE_INT:
    case DOG_TYPE_BOOL:
    case DOG_TYPE_ENUM: constant->integer = dog_format_unfold(dog_reader_number(reader)); break;
    case DOG_TYPE_INT128: {
        uint64_t low = read_word(reader);
        constant->wide = (DogInt128)((DogUint128)read_word(reader) << 64 | low);
        break;
    }
    case DOG_TYPE_DOUBLE: constant->integer = (int64_t)read_word(reader); break;
    case DOG_TYPE_STRING: constant->string = read_text(reader); break;
    default: break;
    }
}

static void read_import(DogReader *reader, DogImport *import) {
    import->name = dog_reader_name(reader);
    import->type = dog_reader_type(reader);
    import->is_extern = dog_reader_flag(reader);
}

static void read_contents(DogReader *reader, DogModule *module) {
    module->file_count = dog_reader_count(reader);
    module->files = DOG_NEW_ARRAY(reader->arena, DogFile, module->file_count);
    for (uint32_t i = 0; i < module->file_count; i++) read_file(reader, &module->files[i]);
    module->constant_count = dog_reader_count(reader);
    module->constants = DOG_NEW_ARRAY(reader->arena, DogConstant, module->constant_count);
    for (uint32_t i = 0; i < module->constant_count; i++) {
        read_constant(reader, &module->constants[i]);
    }
    module->import_count = dog_reader_count(reader);
    module->imports = DOG_NEW_ARRAY(reader->arena, DogImport, module->import_count);
    for (uint32_t i = 0; i < module->import_count; i++) read_import(reader, &module->imports[i]);
    module->function_count = dog_reader_count(reader);
    module->functions = DOG_NEW_ARRAY(reader->arena, DogFunction, module->function_count);
    for (uint32_t i = 0; i < module->function_count; i++) {
        dog_reader_function(reader, &module->functions[i]);
    }
}

static void read_and_verify(void *context) {
    DogReader *reader = context;
    DogInspection *inspection = reader->inspection;
    read_header(reader);
    inspection->scratch = dog_arena_child(reader->arena);
    uint32_t name_count = dog_reader_count(reader);
    uint32_t type_count = dog_reader_count(reader);
    read_names(reader, name_count);
    dog_reader_types(reader, type_count);
    read_contents(reader, inspection->module);
    if (reader->at != reader->end) dog_reader_reject(reader, "bytes follow the last function");
    dog_verify_module(inspection);
    dog_arena_free(inspection->scratch);
}

static DogStatus read_module(DogAllocator allocator, DogText bytes, DogModule **module,
                             DogBuffer *reason, DogStatus if_too_costly) {
    *module = NULL;
    DogModule *made = dog_allocator_take(&allocator, sizeof *made);
    if (made == NULL) return DOG_OUT_OF_MEMORY;
    *made = (DogModule){.holders = 1};
    dog_arena_init(&made->arena, allocator);
    dog_type_table_init(&made->type_table, &made->arena, sizeof(DogType));
    DogInspection inspection = dog_inspection_new(made, bytes.length, reason);
    const uint8_t *start = (const uint8_t *)(bytes.length == 0 ? "" : bytes.bytes);
    DogReader reader = {.inspection = &inspection,
                        .arena = &made->arena,
                        .start = start,
                        .at = start,
                        .end = start + bytes.length};
    if (!dog_arena_protect(&made->arena, read_and_verify, &reader)) {
        dog_module_free(made);
        if (!inspection.is_refused || reason->failed) return DOG_OUT_OF_MEMORY;
        return inspection.is_too_costly ? if_too_costly : DOG_REFUSED;
    }
    *module = made;
    return DOG_OK;
}

DogStatus dog_module_read(DogAllocator allocator, DogText bytes, DogModule **module,
                          DogBuffer *reason) {
    return read_module(allocator, bytes, module, reason, DOG_REFUSED);
}

DogStatus dog_module_read_back(DogAllocator allocator, DogText bytes, DogModule **module,
                               DogBuffer *reason) {
    return read_module(allocator, bytes, module, reason, DOG_COMPILE_ERROR);
}

void dog_module_free(DogModule *module) {
    if (module == NULL) return;
    DogAllocator allocator = module->arena.allocator;
    dog_arena_free(&module->arena);
    dog_allocator_free(&allocator, module, sizeof *module);
}
