// cli/prompt/memory.c: any word may be a use of a name. Taking too many for that costs only time.
#include "cli/prompt/memory.h"

#include "lexer/lexer.h"
#include "support/sort.h"
#include "vm/program.h"

typedef struct Needs {
    const DogPromptMemory *memory;
    DogArena *arena;
    DogInputNumbers numbers;
} Needs;

static void need_entry(Needs *needs, const DogMap *map, DogText key) {
    const DogMapValue *found = dog_map_find_text(map, key);
    if (found != NULL) DOG_PUSH(needs->arena, &needs->numbers, (uint32_t)found->number);
}

static void need_words(Needs *needs, const DogSource *source, DogSpan span) {
    DogLexer lexer = dog_lexer_new(source, span.start);
    for (DogToken token; (token = dog_lexer_next(&lexer)).span.start < span.end;) {
        if (!dog_token_is_name(token.kind)) continue;
        need_entry(needs, &needs->memory->by_name, dog_source_slice(source, token.span));
    }
}

// Recurses no deeper than DOG_TYPE_DEPTH_LIMIT.
static void need_type(Needs *needs, const DogType *type) {
    if (type == NULL) return;
    if (dog_type_is_declared(type)) {
        need_entry(needs, &needs->memory->by_file, dog_text_of(type->file));
    } else if (type->kind == DOG_TYPE_FUNCTION) {
        const DogSignature *parts = &type->signature;
        for (uint32_t i = 0; i < parts->parameter_count; i++)
            need_type(needs, parts->parameters[i]);
        for (uint32_t i = 0; i < parts->result_count; i++) need_type(needs, parts->results[i]);
        need_type(needs, parts->yield_type);
    } else {
        need_type(needs, type->key);
        need_type(needs, type->element);
    }
}

static void need_for_signature(Needs *needs, const DogSource *source,
                               const DogAstDeclaration *ast) {
    const DogAstScope *body = ast->function->body;
    uint32_t end = body == NULL ? ast->span.end : body->span.start;
    need_words(needs, source, (DogSpan){ast->name.span.end, end});
}

static void need_for_record(Needs *needs, const DogSource *source, const DogAstDeclaration *ast) {
    const DogAstDeclarations *members = &ast->record.members;
    uint32_t heading_end = members->count == 0 ? ast->span.end : members->items[0]->span.start;
    need_words(needs, source, (DogSpan){ast->name.span.end, heading_end});
    for (uint32_t i = 0; i < members->count; i++) {
        const DogAstDeclaration *member = members->items[i];
        if (member->kind == DOG_AST_DECLARE_FUNCTION) need_for_signature(needs, source, member);
        if (member->kind == DOG_AST_DECLARE_FIELD)
            need_words(needs, source, member->field.type->span);
    }
}

// The compiler skips a linked file's bodies and initialisers, so only the types that it names
// count.
static void need_for_declaration(Needs *needs, const DogSource *source,
                                 const DogAstDeclaration *ast) {
    switch (ast->kind) {
    case DOG_AST_DECLARE_FUNCTION:
    case DOG_AST_DECLARE_EXTERN_FUNCTION: need_for_signature(needs, source, ast); break;
    case DOG_AST_DECLARE_STRUCT:
    case DOG_AST_DECLARE_CLASS:
    case DOG_AST_DECLARE_PROPS:
    case DOG_AST_DECLARE_INTERFACE: need_for_record(needs, source, ast); break;
    default: break;
    }
}

// Variables and constants take their types from the module.
static void need_for_file(Needs *needs, const DogAstModule *ast, const DogFile *file) {
    for (uint32_t i = 0; i < file->variables->field_count; i++) {
        need_type(needs, file->variables->fields[i].type);
    }
    const DogConstant *constant = file->constants;
    for (uint32_t i = 0; i < ast->declarations.count; i++) {
        const DogAstDeclaration *declaration = ast->declarations.items[i];
        if (declaration->kind == DOG_AST_DECLARE_CONST) need_type(needs, constant++->type);
        need_for_declaration(needs, ast->source, declaration);
    }
}

static void enter(DogPromptMemory *memory, DogMap *map, const char *key) {
    dog_map_enter_text(memory->arena, map, dog_text_of(key))->number = memory->inputs.count - 1;
}

static void enter_name(DogPromptMemory *memory, DogAstName name) {
    if (name.name != NULL) enter(memory, &memory->by_name, name.name->bytes);
}

static void enter_names(DogPromptMemory *memory, const DogAstModule *ast) {
    for (uint32_t i = 0; i < ast->imports.count; i++) {
        const DogAstImport *import = &ast->imports.items[i];
        DogAstName last = import->path.items[import->path.count - 1];
        enter_name(memory, import->alias.name != NULL ? import->alias : last);
    }
    for (uint32_t i = 0; i < ast->declarations.count; i++) {
        const DogAstDeclaration *declaration = ast->declarations.items[i];
        enter_name(memory, declaration->name);
        if (declaration->kind < DOG_AST_DECLARE_CONST || declaration->kind > DOG_AST_DECLARE_VAR)
            continue;
        const DogAstBinders *binders = &declaration->variables.binders;
        for (uint32_t j = 0; j < binders->count; j++) enter_name(memory, binders->items[j].name);
    }
}

static void enter_files(DogPromptMemory *memory, const DogModule *module) {
    uint32_t own_count = 0;
    for (uint32_t i = 0; i < module->file_count; i++) {
        if (module->files[i].is_linked) continue;
        enter(memory, &memory->by_file, module->files[i].name);
        own_count++;
    }
    if (own_count > 1) DOG_PUSH(memory->arena, &memory->importers, memory->inputs.count - 1);
}

void dog_prompt_memory_keep(DogPromptMemory *memory, const DogAstModule *ast, DogProgram *program) {
    if (ast->imports.count == 0 && ast->declarations.count == 0) return;
    const DogModule *module = program->module;
    Needs needs = {.memory = memory, .arena = memory->arena};
    need_for_file(&needs, ast, dog_module_entry_file(module));
    DOG_PUSH(memory->arena, &memory->inputs, (DogKeptInput){program, needs.numbers});
    enter_names(memory, ast);
    enter_files(memory, module);
}

static void need_all(Needs *needs, DogInputNumbers numbers) {
    for (uint32_t i = 0; i < numbers.count; i++)
        DOG_PUSH(needs->arena, &needs->numbers, numbers.items[i]);
}

// Adds what the needed inputs need in turn, and gives each of them once.
static DogInputNumbers follow_needs(Needs *needs) {
    DogInputNumbers found = {};
    DogMap seen = {};
    while (needs->numbers.count > 0) {
        uint32_t number = needs->numbers.items[--needs->numbers.count];
        if (dog_map_enter_word(needs->arena, &seen, number)->number++ != 0) continue;
        DOG_PUSH(needs->arena, &found, number);
        need_all(needs, needs->memory->inputs.items[number].needs);
    }
    return found;
}

static int compare_numbers(const void *first, const void *second) {
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

DogProgram **dog_prompt_memory_links(const DogPromptMemory *memory, const DogAstModule *ast,
                                     DogArena *scratch) {
    Needs needs = {.memory = memory, .arena = scratch};
    need_words(&needs, ast->source, (DogSpan){0, (uint32_t)ast->source->text.length});
    if (ast->imports.count > 0) need_all(&needs, memory->importers);
    DogInputNumbers found = follow_needs(&needs);
    dog_sort(scratch, found.items, found.count, sizeof *found.items, compare_numbers);
    DogProgram **links = DOG_NEW_ARRAY(scratch, DogProgram *, found.count + 1);
    for (uint32_t i = 0; i < found.count; i++)
        links[i] = memory->inputs.items[found.items[i]].program;
    return links;
}

DogProgram **dog_prompt_memory_all_links(const DogPromptMemory *memory, DogArena *scratch) {
    DogProgram **links = DOG_NEW_ARRAY(scratch, DogProgram *, memory->inputs.count + 1);
    for (uint32_t i = 0; i < memory->inputs.count; i++) links[i] = memory->inputs.items[i].program;
    return links;
}
