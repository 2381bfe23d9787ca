// sema/construct.c: constructors and defaults.
//
// The default of a struct inside a record is a call of a function made for that struct. Spelling
// it out instead would recurse as deeply as structs nest.
#include "sema/construct.h"

#include "sema/call.h"
#include "sema/convert.h"
#include "sema/expression.h"
#include "sema/function.h"
#include "sema/node.h"
#include "sema/record.h"
#include "sema/types.h"

// A record being made: its operands so far, and which field each is for.
typedef struct Construction {
    DogRecordInfo *record;
    DogExpressions operands;
    uint32_t *fields;
    bool *is_given; // by field
} Construction;

static Construction start_construction(DogChecker *checker, DogRecordInfo *record) {
    return (Construction){
        .record = record,
        .operands = dog_node_operands(checker, record->field_count),
        .fields = DOG_NEW_ARRAY(checker->arena, uint32_t, record->field_count),
        .is_given = DOG_NEW_ARRAY(checker->arena, bool, record->field_count),
    };
}

static void give(Construction *construction, uint32_t field, DogExpression *value) {
    construction->is_given[field] = true;
    construction->fields[construction->operands.count] = field;
    construction->operands.items[construction->operands.count++] = value;
}

bool dog_sema_has_default(const DogChecker *checker, const DogType *type) {
    switch (type->kind) {
    case DOG_TYPE_INT:
    case DOG_TYPE_INT128:
    case DOG_TYPE_DOUBLE:
    case DOG_TYPE_BOOL:
    case DOG_TYPE_STRING:
    case DOG_TYPE_ANY:
    case DOG_TYPE_ARRAY:
    case DOG_TYPE_TABLE:
    case DOG_TYPE_OPTIONAL:
    case DOG_TYPE_ENUM: return true;
    case DOG_TYPE_STRUCT: return dog_symbol_of_type(checker, type)->record->has_default;
    default: return false;
    }
}

static DogExpression *call_maker(DogChecker *checker, const DogCheckedFunction *function,
                                 uint32_t offset) {
    DogExpression *node =
        dog_node_call(checker, DOG_EXPRESSION_CALL, function->type, offset, (DogExpressions){});
    if (!dog_node_is_invalid(node)) node->call.function = function;
    return node;
}

static const DogCheckedFunction *default_function(DogChecker *checker, DogRecordInfo *record) {
    if (record->default_function != NULL) return record->default_function;
    const DogSymbol *symbol = record->symbol;
    DogCheckedFunction *function = dog_function_new(
        checker, DOG_FUNCTION_INITIALISER,
        dog_arena_format(checker->arena, "%s()", symbol->type->name), symbol->span);
    function->file = symbol->file->index;
    function->type = dog_sema_function_type(
        checker, &(DogSignature){.result_count = 1, .results = &symbol->type});
    // It outlives the code that first asked for it, even if that code is discarded.
    if (checker->is_discarding) dog_function_keep(checker, function);
    DOG_PUSH(checker->arena, &checker->wanted_defaults, record);
    record->default_function = function;
    return function;
}

static DogExpression *default_of(DogChecker *checker, const DogType *type, uint32_t offset) {
    switch (type->kind) {
    case DOG_TYPE_ARRAY: return dog_node_leaf(checker, DOG_EXPRESSION_ARRAY, type, offset);
    case DOG_TYPE_TABLE: return dog_node_leaf(checker, DOG_EXPRESSION_TABLE, type, offset);
    case DOG_TYPE_STRUCT:
        return call_maker(
            checker, default_function(checker, dog_symbol_of_type(checker, type)->record), offset);
    default: return dog_node_zero(checker, type, offset);
    }
}

// Returns NULL if the field has neither an initialiser nor a default.
static DogExpression *omitted_value(DogChecker *checker, const DogSymbol *field, uint32_t offset) {
    const DogRoutine *initialiser = field->routine;
    if (initialiser == NULL) {
        const DogType *type = field->record->fields[field->index].type;
        return dog_sema_has_default(checker, type) ? default_of(checker, type, offset) : NULL;
    }
    if (initialiser->is_checked) {
        const DogExpression *value = initialiser->function->body.items[0]->values.items.items[0];
        if (value->kind == DOG_EXPRESSION_CONSTANT) {
            return dog_node_constant(checker, value->constant, offset);
        }
    }
    return call_maker(checker, initialiser->function, offset);
}

static DogExpression *finish_construction(DogChecker *checker, Construction *construction,
                                          DogSpan span) {
    const DogRecordInfo *record = construction->record;
    for (uint32_t i = 0; i < record->field_count; i++) {
        if (construction->is_given[i] || record->fields[i].is_table) continue;
        const DogSymbol *field = record->field_symbols.items[i];
        DogExpression *value = omitted_value(checker, field, span.start);
        if (value != NULL) {
            give(construction, i, value);
            continue;
        }
        dog_sema_error(checker, span, "'%s' needs a value for '%s', as '%s' has no default",
                       record->type->name, record->fields[i].name,
                       dog_sema_type_text(checker, field->type));
        dog_symbol_note(checker, field);
        break;
    }
    DogExpression *node = dog_node_list(checker, DOG_EXPRESSION_CONSTRUCT, record->type, span.start,
                                        construction->operands);
    node->fields = construction->fields;
    return node;
}

// Each of these returns the field that the argument is for, or reports it and returns DOG_NONE.

static uint32_t named_field(DogChecker *checker, const Construction *construction,
                            DogAstName name) {
    const DogSymbol *owner = construction->record->symbol;
    DogSymbol *field = dog_namespace_find(owner->members, name.name);
    if (field == NULL || field->kind != DOG_SYMBOL_FIELD) {
        dog_sema_error(checker, name.span, "'%s' has no field '%s'%s", owner->type->name,
                       name.name->bytes, dog_namespace_suggest(checker, owner->members, name.name));
        dog_symbol_note(checker, owner);
        return DOG_NONE;
    }
    dog_symbol_use(checker, field, name.span);
    if (construction->record->fields[field->index].is_table) {
        dog_sema_error(checker, name.span,
                       "the table '%s' is made with its set, and takes no argument",
                       name.name->bytes);
        return DOG_NONE;
    }
    if (construction->is_given[field->index]) {
        dog_sema_error(checker, name.span, "the field '%s' is given twice", name.name->bytes);
        return DOG_NONE;
    }
    return field->index;
}

static uint32_t next_field(DogChecker *checker, const Construction *construction,
                           const DogAstArgument *argument) {
    const DogRecordInfo *record = construction->record;
    uint32_t count = construction->operands.count;
    if (count > 0 && argument[-1].name.name != NULL) {
        dog_sema_error(checker, argument->value->span,
                       "a positional argument cannot follow a named one");
        return DOG_NONE;
    }
    uint32_t field = count == 0 ? 0 : construction->fields[count - 1] + 1;
    while (field < record->field_count && record->fields[field].is_table) field++;
    if (field < record->field_count) return field;
    dog_sema_error(checker, argument->value->span, "too many arguments: '%s' takes %u",
                   record->type->name, count);
    dog_symbol_note(checker, record->symbol);
    return DOG_NONE;
}

static DogExpression *construct_record(DogChecker *checker, DogRecordInfo *record,
                                       const DogAstSuffix *call) {
    Construction construction = start_construction(checker, record);
    // After one argument has no field, what the others are for is only a guess.
    bool is_lost = record->is_damaged;
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        const DogAstArgument *argument = &call->arguments.items[i];
        uint32_t field = DOG_NONE;
        if (!is_lost) {
            field = argument->name.name != NULL
                        ? named_field(checker, &construction, argument->name)
                        : next_field(checker, &construction, argument);
        }
        is_lost = field == DOG_NONE;
        DogExpression *value = dog_check_as(
            checker, argument->value, is_lost ? &dog_type_invalid : record->fields[field].type);
        if (!is_lost) give(&construction, field, value);
    }
    if (is_lost || call->unfinished) return dog_node_zero(checker, record->type, call->span.start);
    return finish_construction(checker, &construction, call->span);
}

static DogExpression *construct_error(DogChecker *checker, const DogType *kind,
                                      const DogAstSuffix *call) {
    DogExpression *message =
        dog_check_as(checker, call->arguments.items[0].value, &dog_type_string);
    DogExpression *node = dog_node_unary(checker, DOG_EXPRESSION_NEW_ERROR, &dog_type_error,
                                         call->span.start, message);
    node->error_kind = kind;
    return node;
}

static const char *how_to_make(const DogType *type) {
    switch (type->kind) {
    case DOG_TYPE_STRING: return "'str(value)' gives a value's text";
    case DOG_TYPE_BOOL: return "compare instead, as in 'n != 0'";
    case DOG_TYPE_ANY: return "every value converts to 'any' by itself";
    case DOG_TYPE_ERROR: return "an error is made by its kind, as in 'Failure(\"message\")'";
    case DOG_TYPE_WATCH: return "'watch(property, watcher)' makes one";
    case DOG_TYPE_COROUTINE: return "'spawn' makes one";
    case DOG_TYPE_INTERFACE: return "make an object of a class that declares this interface";
    default: return "only the host makes objects of an extern class";
    }
}

DogExpression *dog_check_construction(DogChecker *checker, const DogSymbol *symbol,
                                      const DogAstSuffix *call) {
    const DogType *type = symbol->type;
    if (symbol->record != NULL && type->kind != DOG_TYPE_INTERFACE) {
        return construct_record(checker, symbol->record, call);
    }
    if (type->kind != DOG_TYPE_ERROR_KIND && type->kind != DOG_TYPE_ENUM &&
        !dog_type_is_number(type)) {
        dog_sema_error(checker, call->span, "the type '%s' cannot be called", symbol->name->bytes);
        dog_sema_advise(checker, "%s", how_to_make(type));
        return dog_check_stray_arguments(checker, call);
    }
    if (!dog_check_arity(checker, call, symbol->name->bytes, 1, NULL)) {
        return dog_node_invalid(checker);
    }
    if (type->kind == DOG_TYPE_ERROR_KIND) return construct_error(checker, type, call);
    return dog_check_explicit_conversion(checker, type, call->arguments.items[0].value,
                                         call->span.start);
}

static DogExpression *default_struct(DogChecker *checker, DogRecordInfo *record, DogSpan span) {
    Construction construction = start_construction(checker, record);
    return finish_construction(checker, &construction, span);
}

DogExpression *dog_check_default(DogChecker *checker, const DogType *type, DogAstName name) {
    if (!dog_sema_has_default(checker, type)) {
        dog_sema_error(checker, name.span, "'%s' needs a first value, as '%s' has no default",
                       dog_sema_quote(checker, name.span, "it"), dog_sema_type_text(checker, type));
        dog_sema_advise(checker, "an optional, '%s', would start as nil",
                        dog_sema_type_text(checker, dog_sema_optional(checker, type)));
        return dog_node_invalid(checker);
    }
    if (type->kind != DOG_TYPE_STRUCT) return default_of(checker, type, name.span.start);
    return default_struct(checker, dog_symbol_of_type(checker, type)->record, name.span);
}

void dog_sema_finish_defaults(DogChecker *checker) {
    for (uint32_t i = 0; i < checker->wanted_defaults.count; i++) {
        DogRecordInfo *record = checker->wanted_defaults.items[i];
        dog_node_return(checker, &record->default_function->body,
                        default_struct(checker, record, record->symbol->span));
    }
}
