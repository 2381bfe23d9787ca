// codegen/c_objects.c: moves, structs, optionals, `any`, and making objects and closures.
#include "codegen/c_writer.h"

// Declares `object`, of which only the header is set.
static void allocate(DogCWriter *writer, const DogType *type, const char *size) {
    const char *link = dog_c_type(writer, type);
    dog_c_line(writer, "void *object = dog_object_try_new(vm, %s, dog_heap_size_class(%s));", link,
               size);
    dog_c_line(writer, "if (DOG_UNLIKELY(object == NULL)) {");
    dog_c_save(writer, DOG_RARELY);
    dog_c_line(writer, "object = dog_native_new(vm, frame, %s, %s);", link, size);
    dog_c_line(writer, "if (object == NULL) goto failed;");
    dog_c_line(writer, "}");
}

static void give_object(DogCWriter *writer) {
    dog_c_give(writer, 0, dog_c_single(writer, DOG_LEAF_POINTER, "object"));
}

static void write_new(DogCWriter *writer, const DogType *type) {
    DogLeaves fields = dog_c_inputs(writer, 1);
    allocate(writer, type,
             dog_c_text(writer, "sizeof(DogRecord) + %u * sizeof(DogSlot)", type->body.slot_count));
    dog_c_assign(writer, dog_c_fields(writer, type, "object"), fields);
    give_object(writer);
}

static void write_bind(DogCWriter *writer, const DogType *type) {
    DogLeaves bound = dog_c_inputs(writer, 1);
    allocate(writer, type, dog_c_text(writer, "dog_closure_size(%u)", bound.count));
    dog_c_line(writer, "DogClosure *closure = object;");
    dog_c_line(writer, "closure->routine = %s;",
               dog_c_link(writer, writer->whole->sections.routines, writer->instruction->index));
    dog_c_line(writer, "closure->bound_slots = %u;", bound.count);
    dog_c_fill_slots(writer, "closure->bound", bound);
    give_object(writer);
}

static void write_pack(DogCWriter *writer) {
    DogLeaves fields = dog_c_inputs(writer, 1);
    dog_c_give(writer, 0, fields.count == 0 ? dog_c_zero(writer, 1) : fields);
}

static void write_unwrap(DogCWriter *writer) {
    DogLeaves optional = dog_c_read(writer, 1);
    uint32_t count = writer->types[0]->value.slot_count;
    dog_c_check_that(writer, optional.items[0].text, "NIL", "0");
    dog_c_give(writer, 0, dog_c_part(optional, optional.count - count, count));
}

static void write_to_any(DogCWriter *writer, const DogType *type) {
    DogLeaves tag = dog_c_single(writer, DOG_LEAF_POINTER, dog_c_type(writer, type));
    dog_c_give(writer, 0, dog_c_join(writer, tag, dog_c_read(writer, 1)));
}

// Mostly the `any` has just the type that is asked for.
static void write_cast(DogCWriter *writer, const DogType *optional) {
    DogLeaves any = dog_c_read(writer, 1);
    DogLeaves value = dog_c_wrap(writer, dog_c_part(any, 1, 1), optional);
    dog_c_line(writer, "if (%s == %s) {", any.items[0].text, dog_c_type(writer, optional->element));
    dog_c_give(writer, 0, value);
    dog_c_line(writer, "} else {");
    dog_c_write_by_call(writer, DOG_RARELY);
    dog_c_line(writer, "}");
}

bool dog_c_write_object(DogCWriter *writer) {
    const DogType *type = writer->instruction->type;
    switch (writer->instruction->op) {
    case DOG_OP_MOVE: dog_c_give(writer, 0, dog_c_read(writer, 1)); break;
    case DOG_OP_PACK: write_pack(writer); break;
    case DOG_OP_NEW:
        if (type->kind == DOG_TYPE_PROPS) return false;
        write_new(writer, type);
        break;
    case DOG_OP_BIND: write_bind(writer, type); break;
    case DOG_OP_WRAP: dog_c_give(writer, 0, dog_c_wrap(writer, dog_c_read(writer, 1), type)); break;
    case DOG_OP_UNWRAP: write_unwrap(writer); break;
    case DOG_OP_IS_NIL:
        dog_c_give_integer(writer, dog_c_text(writer, "!%s", dog_c_read_one(writer, 1)));
        break;
    case DOG_OP_TO_ANY:
        if (!dog_type_is_own_concrete(type)) return false;
        write_to_any(writer, type);
        break;
    case DOG_OP_CAST:
        if (!dog_type_is_own_concrete(type->element)) return false;
        write_cast(writer, type);
        break;
    default: return false;
    }
    return true;
}
