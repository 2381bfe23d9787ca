// codegen/c_objects.c: moves, structs, optionals, `any`, and making objects and closures.
#include "codegen/c_writer.h"

// Declares `object`, of which only the header is set.
static void allocate(DogCWriter *w, const DogType *type, const char *size) {
    const char *link = dog_c_type(w, type);
    dog_c_line(w, "void *object = dog_object_try_new(vm, %s, dog_heap_size_class(%s));", link,
               size);
    dog_c_line(w, "if (DOG_UNLIKELY(object == NULL)) {");
    dog_c_save(w, DOG_RARELY);
    dog_c_line(w, "object = dog_native_new(vm, frame, %s, %s);", link, size);
    dog_c_line(w, "if (object == NULL) goto failed;");
    dog_c_line(w, "}");
}

static void give_object(DogCWriter *w) {
    dog_c_give(w, 0, dog_c_single(w, DOG_LEAF_POINTER, "object"));
}

static void write_new(DogCWriter *w, const DogType *type) {
    DogLeaves fields = dog_c_inputs(w, 1);
    allocate(w, type,
             dog_c_text(w, "sizeof(DogRecord) + %u * sizeof(DogSlot)", type->body.slot_count));
    dog_c_assign(w, dog_c_fields(w, type, "object"), fields);
    give_object(w);
}

static void write_bind(DogCWriter *w, const DogType *type) {
    DogLeaves bound = dog_c_inputs(w, 1);
    allocate(w, type, dog_c_text(w, "dog_closure_size(%u)", bound.count));
    dog_c_line(w, "DogClosure *closure = object;");
    dog_c_line(w, "closure->routine = %s;",
               dog_c_link(w, w->whole->sections.routines, w->instruction->index));
    dog_c_line(w, "closure->bound_slots = %u;", bound.count);
    dog_c_fill_slots(w, "closure->bound", bound);
    give_object(w);
}

static void write_pack(DogCWriter *w) {
    DogLeaves fields = dog_c_inputs(w, 1);
    dog_c_give(w, 0, fields.count == 0 ? dog_c_zero(w, 1) : fields);
}

static void write_wrap(DogCWriter *w, const DogType *optional) {
    DogLeaves value = dog_c_read(w, 1);
    bool has_tag = optional->value.slot_count != 1;
    dog_c_give(w, 0,
               has_tag ? dog_c_join(w, dog_c_single(w, DOG_LEAF_INTEGER, "1"), value) : value);
}

static void write_unwrap(DogCWriter *w) {
    DogLeaves optional = dog_c_read(w, 1);
    uint32_t count = w->types[0]->value.slot_count;
    dog_c_check_that(w, optional.items[0].text, "NIL", "0");
    dog_c_give(w, 0, dog_c_part(optional, optional.count - count, count));
}

static void write_to_any(DogCWriter *w, const DogType *type) {
    DogLeaves tag = dog_c_single(w, DOG_LEAF_POINTER, dog_c_type(w, type));
    dog_c_give(w, 0, dog_c_join(w, tag, dog_c_read(w, 1)));
}

// Mostly the `any` has just the type that is asked for.
static void write_cast(DogCWriter *w, const DogType *optional) {
    DogLeaves any = dog_c_read(w, 1), value = dog_c_part(any, 1, 1);
    if (optional->value.slot_count != 1) {
        value = dog_c_join(w, dog_c_single(w, DOG_LEAF_INTEGER, "1"), value);
    }
    dog_c_line(w, "if (%s == %s) {", any.items[0].text, dog_c_type(w, optional->element));
    dog_c_give(w, 0, value);
    dog_c_line(w, "} else {");
    dog_c_write_by_call(w, DOG_RARELY);
    dog_c_line(w, "}");
}

bool dog_c_write_object(DogCWriter *w) {
    const DogType *type = w->instruction->type;
    switch (w->instruction->op) {
    case DOG_OP_MOVE: dog_c_give(w, 0, dog_c_read(w, 1)); break;
    case DOG_OP_PACK: write_pack(w); break;
    case DOG_OP_NEW:
        if (type->kind == DOG_TYPE_PROPS) return false;
        write_new(w, type);
        break;
    case DOG_OP_BIND: write_bind(w, type); break;
    case DOG_OP_WRAP: write_wrap(w, type); break;
    case DOG_OP_UNWRAP: write_unwrap(w); break;
    case DOG_OP_IS_NIL: dog_c_give_integer(w, dog_c_text(w, "!%s", dog_c_read_one(w, 1))); break;
    case DOG_OP_TO_ANY:
        if (!dog_type_is_own_concrete(type)) return false;
        write_to_any(w, type);
        break;
    case DOG_OP_CAST:
        if (!dog_type_is_own_concrete(type->element)) return false;
        write_cast(w, type);
        break;
    default: return false;
    }
    return true;
}
