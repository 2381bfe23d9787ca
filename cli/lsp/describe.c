// cli/lsp/describe.c: spells declarations from what the checker settled, so inferred types show.
#include "cli/lsp/describe.h"

#include "sema/function.h"
#include "sema/jump.h"
#include "sema/record.h"
#include "support/number.h"

// ---- Signatures ----

static void write_typed(DogBuffer *out, const DogName *name, const DogType *type) {
    if (name != NULL) dog_buffer_format(out, "%s: ", name->bytes);
    dog_type_write(out, type);
}

static void start_label(DogLspRequest *request, const char *prefix, const DogSymbol *symbol) {
    dog_buffer_format(dog_lsp_start_text(request), "%s%s(", prefix,
                      symbol == NULL ? "fn" : symbol->name->bytes);
}

// Between these two, one parameter is written to the scratch buffer.
static void start_parameter(DogLspRequest *request, DogLspSignature *signature) {
    if (signature->parameters.count > 0) dog_buffer_add_string(&request->scratch, ", ");
    DOG_PUSH(request->arena, &signature->parameters,
             (DogSpan){(uint32_t)request->scratch.length, 0});
}

static void end_parameter(const DogLspRequest *request, DogLspSignature *signature) {
    signature->parameters.items[signature->parameters.count - 1].end =
        (uint32_t)request->scratch.length;
}

static void add_parameter(DogLspRequest *request, DogLspSignature *signature, const DogName *name,
                          const DogType *type) {
    start_parameter(request, signature);
    write_typed(&request->scratch, name, type);
    end_parameter(request, signature);
}

// `ast` gives the names, and may be NULL.
static void write_outcome(DogBuffer *out, const DogSignature *types, const DogAstFunction *ast) {
    if (types->yields)
        dog_buffer_add_string(out, types->yield_type == NULL ? " yields" : " yields ");
    if (types->yield_type != NULL) dog_type_write(out, types->yield_type);
    if (types->result_count == 0) return;
    bool is_named = ast != NULL && ast->outputs.count > 0;
    bool has_brackets = is_named || types->result_count > 1;
    dog_buffer_add_string(out, has_brackets ? " -> (" : " -> ");
    for (uint32_t i = 0; i < types->result_count; i++) {
        if (i > 0) dog_buffer_add_string(out, ", ");
        write_typed(out, is_named ? ast->outputs.items[i].name.name : NULL, types->results[i]);
    }
    if (has_brackets) dog_buffer_add_byte(out, ')');
}

static DogLspSignature of_function(DogLspRequest *request, const DogSymbol *symbol,
                                   const DogSignature *types, const DogAstFunction *ast) {
    DogLspSignature signature = {.doc = symbol == NULL ? "" : dog_lsp_doc(request, symbol)};
    start_label(request, ast == NULL ? "" : "fn ", symbol);
    for (uint32_t i = 0; i < types->parameter_count; i++) {
        add_parameter(request, &signature, ast == NULL ? NULL : ast->parameters.items[i].name.name,
                      types->parameters[i]);
    }
    dog_buffer_add_byte(&request->scratch, ')');
    write_outcome(&request->scratch, types, ast);
    signature.label = dog_lsp_finish_text(request);
    return signature;
}

static DogLspSignature of_constructor(DogLspRequest *request, const DogSymbol *symbol) {
    DogLspSignature signature = {.doc = dog_lsp_doc(request, symbol)};
    start_label(request, "", symbol);
    const DogRecordInfo *record = symbol->record;
    for (uint32_t i = 0; record != NULL && i < record->field_count; i++) {
        const DogSymbol *field = record->field_symbols.items[i];
        if (!record->fields[i].is_table)
            add_parameter(request, &signature, field->name, field->type);
    }
    if (record == NULL) {
        start_parameter(request, &signature);
        dog_buffer_add_string(&request->scratch, "message: string");
        end_parameter(request, &signature);
    }
    dog_buffer_add_byte(&request->scratch, ')');
    signature.label = dog_lsp_finish_text(request);
    return signature;
}

static bool has_receiver(const DogBuiltin *row) {
    return strncmp(row->signature, "(self:", 6) == 0;
}

static DogLspSignature of_builtin(DogLspRequest *request, const DogSymbol *symbol,
                                  const DogBuiltin *row) {
    DogBuiltinCall call = dog_builtin_call(row);
    DogLspSignature signature = {.is_variadic = call.is_variadic, .doc = row->doc};
    start_label(request, symbol->kind == DOG_SYMBOL_TYPE ? "" : "fn ", symbol);
    uint32_t count = call.parameter_count + call.is_variadic;
    for (uint32_t i = has_receiver(row); i < count; i++) {
        start_parameter(request, &signature);
        dog_buffer_add(&request->scratch, dog_builtin_parameter_text(row, i));
        end_parameter(request, &signature);
    }
    // Past the last parameter stand the closing bracket and the result.
    dog_buffer_add_string(&request->scratch, dog_builtin_parameter_text(row, count).bytes);
    signature.label = dog_lsp_finish_text(request);
    return signature;
}

static bool is_function(const DogSymbol *symbol) {
    return symbol->routine != NULL && symbol->kind != DOG_SYMBOL_FIELD;
}

static bool has_constructor(const DogSymbol *symbol) {
    DogTypeKind kind = symbol->type->kind;
    return symbol->kind == DOG_SYMBOL_TYPE &&
           (kind == DOG_TYPE_ERROR_KIND || (symbol->record != NULL && kind != DOG_TYPE_INTERFACE));
}

DogLspSignatures dog_lsp_signatures(DogLspRequest *request, DogCallee callee) {
    DogLspSignatures all = {};
    const DogSymbol *symbol = callee.symbol;
    const DogType *type = symbol == NULL ? callee.type : symbol->type;
    if (symbol != NULL && symbol->builtin != NULL) {
        for (const DogBuiltin *row = symbol->builtin; row != NULL;
             row = dog_builtin_next_overload(row)) {
            DOG_PUSH(request->arena, &all, of_builtin(request, symbol, row));
        }
    } else if (symbol != NULL && is_function(symbol)) {
        const DogRoutine *routine = symbol->routine;
        DOG_PUSH(request->arena, &all,
                 of_function(request, symbol, &routine->signature, routine->ast));
    } else if (symbol != NULL && has_constructor(symbol)) {
        DOG_PUSH(request->arena, &all, of_constructor(request, symbol));
    } else if (type != NULL && type->kind == DOG_TYPE_FUNCTION) {
        DOG_PUSH(request->arena, &all, of_function(request, symbol, &type->signature, NULL));
    }
    return all;
}

// ---- Declarations ----

// An error's parts stand among the built-in methods, but are read without a call.
static bool is_error_field(const DogSymbol *symbol) {
    return symbol->builtin != NULL && strncmp(symbol->builtin->name, "Error.", 6) == 0;
}

// An enum's names are the only constants of a file that have neither an initialiser nor a scope.
static bool is_enumerator(const DogSymbol *symbol) {
    return symbol->kind == DOG_SYMBOL_CONSTANT && symbol->file != NULL && symbol->global == NULL &&
           symbol->scope == NULL;
}

static const char *value_keyword(const DogSymbol *symbol) {
    if (symbol->kind == DOG_SYMBOL_CONSTANT) return "const ";
    if (symbol->kind == DOG_SYMBOL_FIELD) {
        return symbol->record->fields[symbol->index].is_table ? "table " : "";
    }
    switch (symbol->role) {
    case DOG_ROLE_VAR: return "var ";
    case DOG_ROLE_LET:
    case DOG_ROLE_UNWRAPPED: return "let ";
    case DOG_ROLE_INJECTED: return "inject ";
    default: return "";
    }
}

static void write_number(DogBuffer *out, const DogConstant *constant) {
    char text[DOG_NUMBER_TEXT_SIZE];
    if (constant->type == &dog_type_int) {
        dog_number_write_int(constant->integer, text);
    } else if (constant->type == &dog_type_int128) {
        dog_number_write_int128(constant->wide, text);
    } else if (constant->type == &dog_type_double) {
        dog_number_write_double(constant->real, text);
    } else {
        return;
    }
    dog_buffer_format(out, " = %s", text);
}

static const char *label_keyword(const DogLabelInfo *label) {
    if (!label->names_piece) return "";
    return label->checked.is_interrupt ? "interrupt " : "block ";
}

static void write_declaration(DogBuffer *out, const DogSymbol *symbol) {
    const char *name = symbol->name->bytes;
    if (symbol->kind == DOG_SYMBOL_TYPE) {
        dog_buffer_format(out, "%s%s", dog_type_keyword(symbol->type), name);
    } else if (symbol->kind == DOG_SYMBOL_MODULE || symbol->kind == DOG_SYMBOL_INVALID) {
        dog_buffer_format(out, "import %s", symbol->module == NULL ? name : symbol->module->name);
    } else if (symbol->kind == DOG_SYMBOL_LABEL) {
        dog_buffer_format(out, "%s%s", label_keyword(symbol->label), name);
    } else if (is_enumerator(symbol)) {
        dog_buffer_format(out, "%s.%s", symbol->type->name, name);
    } else if (is_error_field(symbol)) {
        write_typed(out, symbol->name, &dog_type_string);
    } else {
        dog_buffer_add_string(out, value_keyword(symbol));
        write_typed(out, symbol->name, symbol->type);
        if (symbol->kind == DOG_SYMBOL_CONSTANT) write_number(out, symbol->constant);
    }
}

const char *dog_lsp_declaration(DogLspRequest *request, const DogSymbol *symbol) {
    if (!is_function(symbol) && (symbol->kind != DOG_SYMBOL_BUILTIN || is_error_field(symbol))) {
        write_declaration(dog_lsp_start_text(request), symbol);
        return dog_lsp_finish_text(request);
    }
    DogLspSignatures all = dog_lsp_signatures(request, (DogCallee){.symbol = symbol});
    DogBuffer *out = dog_lsp_start_text(request);
    for (uint32_t i = 0; i < all.count; i++) {
        dog_buffer_format(out, "%s%s", i == 0 ? "" : "\n", all.items[i].label);
    }
    return dog_lsp_finish_text(request);
}

DogLspKinds dog_lsp_kinds(const DogSymbol *symbol) {
    static const DogLspKinds method = {2, 6}, function = {3, 12}, field = {5, 8},
                             variable = {6, 13}, class = {7, 5}, interface = {8, 11},
                             module = {9, 2}, property = {10, 7}, enumeration = {13, 10},
                             label = {18, 20}, enumerator = {20, 22}, constant = {21, 14},
                             structure = {22, 23};
    DogTypeKind type = symbol->type->kind;
    switch (symbol->kind) {
    case DOG_SYMBOL_CONSTANT: return is_enumerator(symbol) ? enumerator : constant;
    case DOG_SYMBOL_METHOD: return method;
    case DOG_SYMBOL_FIELD: return symbol->record->type->kind == DOG_TYPE_PROPS ? property : field;
    case DOG_SYMBOL_INVALID:
    case DOG_SYMBOL_MODULE: return module;
    case DOG_SYMBOL_LABEL: return label;
    case DOG_SYMBOL_BUILTIN:
        if (is_error_field(symbol)) return field;
        return has_receiver(symbol->builtin) ? method : function;
    case DOG_SYMBOL_TYPE:
        if (type == DOG_TYPE_ENUM) return enumeration;
        if (type == DOG_TYPE_INTERFACE) return interface;
        return type == DOG_TYPE_STRUCT ? structure : class;
    default: return is_function(symbol) ? function : variable;
    }
}

json_t *dog_lsp_markup(const char *text, bool is_markdown) {
    return json_pack("{ss so}", "kind", is_markdown ? "markdown" : "plaintext", "value",
                     dog_json_string(text));
}
