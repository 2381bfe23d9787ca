// bytecode/type.h: types and their layout, shared by the compiler, modules and the VM.
//
// Types are interned in a table, so within one table equal types are the same pointer. The
// primitive ones are constants that belong to every table.
//
// A value is untagged and fills `slot_count` 8-byte slots:
//   bool, enum  one slot: 0 or 1, or the name's index
//   int128      the low half, then the high half
//   struct      its fields, one after another; one zero slot if it has none
//   T?          for a reference, the reference or NULL; otherwise 0 or 1 and then the T.
//               Every slot of a nil is zero.
//   any         the concrete type (NULL for nil), then the value, or a box if it is wider
#ifndef DOG_BYTECODE_TYPE_H
#define DOG_BYTECODE_TYPE_H

#include "dog.h"
#include "support/buffer.h"
#include "support/map.h"

typedef struct DogType DogType;

enum {
    DOG_SLOT_LIMIT = 65000,      // of a frame or a record
    DOG_TYPE_DEPTH_LIMIT = 1000, // of arrays, tables, optionals and functions inside each other
};

// Modules store these numbers, so new kinds go last.
typedef enum DogTypeKind {
    // Primitives.
    DOG_TYPE_INT,
    DOG_TYPE_INT128,
    DOG_TYPE_DOUBLE,
    DOG_TYPE_BOOL,
    DOG_TYPE_STRING,
    DOG_TYPE_ANY,
    DOG_TYPE_ERROR,
    DOG_TYPE_BUILDER,
    DOG_TYPE_WATCH,
    DOG_TYPE_GENERATOR, // random.Generator
    // Equal when their parts are.
    DOG_TYPE_ARRAY,
    DOG_TYPE_TABLE,
    DOG_TYPE_OPTIONAL,
    DOG_TYPE_FUNCTION,
    DOG_TYPE_COROUTINE,
    DOG_TYPE_CELL, // holds a captured variable that is assigned; an object with one field
    // Distinct by declaration.
    DOG_TYPE_ENUM,
    DOG_TYPE_STRUCT,
    DOG_TYPE_CLASS,
    DOG_TYPE_PROPS,
    DOG_TYPE_VARIABLES, // the property set of one file's variables
    DOG_TYPE_INTERFACE,
    DOG_TYPE_EXTERN,
    DOG_TYPE_ERROR_KIND, // names a kind of error; no value has this type
} DogTypeKind;

// What one slot holds. This is all that marking, comparing and hashing need, so none recurses.
typedef enum DogSlotKind {
    DOG_SLOT_BITS,
    DOG_SLOT_DOUBLE,
    DOG_SLOT_STRING,   // these three are NULL inside a nil
    DOG_SLOT_OBJECT,   // a reference that compares by identity
    DOG_SLOT_FUNCTION, // a reference that does not compare
    DOG_SLOT_ANY_TYPE,
    DOG_SLOT_ANY_VALUE,
} DogSlotKind;

typedef struct DogLayout {
    uint32_t slot_count;
    bool has_references;
    const uint8_t *slots; // a DogSlotKind for each
} DogLayout;

// A field of a record, a property, a file's variable, or (with a name alone) a name of an enum.
typedef struct DogField {
    const char *name;
    const DogType *type;
    uint32_t offset; // in slots; set by dog_type_lay_out
    bool is_table;   // a `table` property
    bool is_let;     // of a file's variable
    bool is_pub;     // of a file's variable
    // The `on` handlers in order, as indexes of the declaring module's functions. Each takes
    // (set, old, now), or for a table (set, key, old, now) with old and now optional.
    uint32_t handler_count;
    const uint32_t *handlers;
} DogField;

typedef struct DogMethod {
    const char *name;
    const DogType *signature; // without the receiver
    uint32_t function;        // takes the receiver first; DOG_NONE in an interface
} DogMethod;

typedef struct DogSignature {
    uint32_t parameter_count, result_count;
    const DogType *const *parameters;
    const DogType *const *results;
    bool yields;
    const DogType *yield_type; // NULL if it yields no value
} DogSignature;

struct DogType {
    DogTypeKind kind;
    uint32_t id;    // unique in its table; the same source gives the same ids
    uint32_t depth; // 0 for primitive and declared types
    DogLayout value;

    const DogType *element; // of an array, table, optional, cell or coroutine (NULL if plain)
    const DogType *key;
    DogSignature signature;

    const char *name;
    const char *file; // the declaring file's import name, or "" for a built-in type
    bool is_pub;
    bool has_key_fields; // of a struct: every field may be a table's key
    uint32_t field_count, method_count, interface_count;
    const DogField *fields; // a cell has one
    const DogMethod *methods;
    const DogType *const *interfaces;
    DogLayout body; // the fields of a struct, class, property set or cell
};

extern const DogType dog_type_int, dog_type_int128, dog_type_double, dog_type_bool, dog_type_string,
    dog_type_any, dog_type_error, dog_type_builder, dog_type_watch, dog_type_generator;

// The built-in kinds of error. Modules store these numbers, so new kinds go last.
#define DOG_ERROR_KINDS(KIND)                                                                      \
    KIND(FAILURE, "Failure")                                                                       \
    KIND(ASSERT_FAILED, "AssertFailed")                                                            \
    KIND(BAD_STATE, "BadState")                                                                    \
    KIND(BAD_VALUE, "BadValue")                                                                    \
    KIND(DIVIDE_BY_ZERO, "DivideByZero")                                                           \
    KIND(IO_FAILURE, "IoFailure")                                                                  \
    KIND(MISSING_KEY, "MissingKey")                                                                \
    KIND(NIL_VALUE, "NilValue")                                                                    \
    KIND(OUT_OF_RANGE, "OutOfRange")                                                               \
    KIND(OVERFLOW, "Overflow")                                                                     \
    KIND(STACK_OVERFLOW, "StackOverflow")                                                          \
    KIND(TYPE_MISMATCH, "TypeMismatch")

typedef enum DogErrorKind {
#define DOG_KIND_NAME(NAME, text) DOG_ERROR_##NAME,
    DOG_ERROR_KINDS(DOG_KIND_NAME)
#undef DOG_KIND_NAME
        DOG_ERROR_KIND_COUNT
} DogErrorKind;

extern const DogType dog_type_error_kinds[DOG_ERROR_KIND_COUNT];

// Returns the primitive of this kind, or NULL if the kind is not primitive.
const DogType *dog_type_primitive(DogTypeKind kind);

typedef struct DogTypeTable {
    DogArena *arena;
    size_t type_size; // at least a DogType; the VM keeps facts of its own after each type
    uint32_t next_id;
    DogMap interned;
} DogTypeTable;

void dog_type_table_init(DogTypeTable *table, DogArena *arena, size_t type_size);

// These give the one type with such parts. The caller checks `depth` and the slot count against
// their limits.
const DogType *dog_type_array(DogTypeTable *table, const DogType *element);
const DogType *dog_type_table(DogTypeTable *table, const DogType *key, const DogType *element);
const DogType *dog_type_optional(DogTypeTable *table, const DogType *element);        // T?? is T?
const DogType *dog_type_function(DogTypeTable *table, const DogSignature *signature); // copies it
const DogType *dog_type_coroutine(DogTypeTable *table, const DogType *element);
const DogType *dog_type_cell(DogTypeTable *table, const DogType *element);

// Makes a new declared type, for the caller to fill in. Its strings are not copied. Every kind but
// a struct already has its `value` layout.
DogType *dog_type_declare(DogTypeTable *table, DogTypeKind kind, const char *file,
                          const char *name);

// Gives a record its fields, whose types must all have their `value` layout, and sets the offsets.
// Returns false if they need more than DOG_SLOT_LIMIT slots. An optional or a cell of a struct may
// be made before this; it is laid out with the struct.
bool dog_type_lay_out(DogTypeTable *table, DogType *record, DogField *fields, uint32_t count);

static inline bool dog_type_is_number(const DogType *type) {
    return type == &dog_type_int || type == &dog_type_int128 || type == &dog_type_double;
}

static inline bool dog_type_can_be_nil(const DogType *type) {
    return type->kind == DOG_TYPE_OPTIONAL || type->kind == DOG_TYPE_ANY;
}

// The T of a T?. Anything else, NULL included, is returned as it is.
static inline const DogType *dog_type_content(const DogType *type) {
    return type != NULL && type->kind == DOG_TYPE_OPTIONAL ? type->element : type;
}

// Whether a source declares it, or it is a file's variables. Such a type is known by its name.
static inline bool dog_type_is_declared(const DogType *type) { return type->kind >= DOG_TYPE_ENUM; }

// Whether it is a props type or a file's variables, whose fields have events.
static inline bool dog_type_is_set(const DogType *type) {
    return type->kind == DOG_TYPE_PROPS || type->kind == DOG_TYPE_VARIABLES;
}

// Whether it is a struct, a class or a property set.
static inline bool dog_type_is_record(const DogType *type) {
    return type->kind >= DOG_TYPE_STRUCT && type->kind <= DOG_TYPE_VARIABLES;
}

// Whether a value of this type is one slot that is never NULL and points into the heap.
bool dog_type_is_reference(const DogType *type);

// Whether an `any` holds this concrete type in a box.
static inline bool dog_type_is_boxed(const DogType *type) { return type->value.slot_count != 1; }

// Whether an `any` of such a value is just this type and the value.
static inline bool dog_type_is_own_concrete(const DogType *type) {
    return !dog_type_is_boxed(type) && type->kind != DOG_TYPE_OPTIONAL &&
           type->kind != DOG_TYPE_INTERFACE && type->kind != DOG_TYPE_COROUTINE;
}

// Whether a script can name this type. A cell is the compiler's, and stands only in a variable or a
// parameter; a file's variables are only the first parameter of their handlers.
static inline bool dog_type_is_data(const DogType *type) {
    return type->kind != DOG_TYPE_CELL && type->kind != DOG_TYPE_VARIABLES &&
           type->kind != DOG_TYPE_ERROR_KIND;
}

// Whether `optional` is what dog_type_optional gives for `element`.
static inline bool dog_type_is_optional_of(const DogType *optional, const DogType *element) {
    if (dog_type_can_be_nil(element)) return optional == element;
    return optional->kind == DOG_TYPE_OPTIONAL && optional->element == element;
}

// The slots that values of these types fill, one after another.
static inline uint64_t dog_type_count_slots(const DogType *const *types, uint32_t count) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++) total += types[i]->value.slot_count;
    return total;
}

bool dog_type_is_key(const DogType *type);    // may it be a table's key?
bool dog_type_has_equal(const DogType *type); // does == take it?
bool dog_type_has_order(const DogType *type); // does < take it?
bool dog_type_implements(const DogType *type, const DogType *interface);

// Whether the slots of an `actual` are, unchanged, a valid `wanted`: the type itself, a class as
// its interface, Coroutine[T] as Coroutine, any of those references as an optional (and from one
// optional to another), and a bool or an enum as an int.
bool dog_type_fits(const DogType *actual, const DogType *wanted);

// Returns the field that holds this slot of a record's body, or NULL.
const DogField *dog_type_field_at(const DogType *record, uint32_t offset);

// A value's parts are itself and, for a struct, the parts of its fields. Given the part that holds
// slot `*offset`, this steps to the next smaller one and rebases the offset; NULL ends the walk.
const DogType *dog_type_inner_part(const DogType *type, uint32_t *offset);

enum { DOG_LONGEST_TYPE_TEXT = 400 };

typedef struct DogTypeSpelling {
    char bytes[DOG_LONGEST_TYPE_TEXT + 1];
    size_t length;
} DogTypeSpelling;

// These give the type as source code writes it, cut short with "..." if it is very long.
const char *dog_type_spell(DogTypeSpelling *spelling, const DogType *type);
void dog_type_write(DogBuffer *out, const DogType *type);
const char *dog_type_text(DogArena *arena, const DogType *type);

// The words that start the type's declaration, with a space after them; "" if it has none.
const char *dog_type_keyword(const DogType *type);

#endif
