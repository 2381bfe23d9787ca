// cli/prompt/memory.c: any word may be a use of a name. Taking too many for that costs only time.
#include "cli/prompt/memory.h"

#include "lexer/lexer.h"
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
    if (type->kind >= DOG_TYPE_ENUM) {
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

// The compiler skips a linked function's body, and takes variables' types from their module.
static void need_for_declaration(Needs *needs, const DogSource *source,
                                 const DogAstDeclaration *ast) {
    DogSpan span = ast->span;
    if (ast->kind == DOG_AST_DECLARE_LET || ast->kind == DOG_AST_DECLARE_VAR) return;
    if (ast->kind == DOG_AST_DECLARE_FUNCTION)
        span = (DogSpan){ast->name.span.end, ast->function->body->span.start};
    need_words(needs, source, span);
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
    const DogType *variables = module->files[module->file_count - 1].variables;
    Needs needs = {.memory = memory, .arena = memory->arena};
    for (uint32_t i = 0; i < variables->field_count; i++)
        need_type(&needs, variables->fields[i].type);
    for (uint32_t i = 0; i < ast->declarations.count; i++) {
        need_for_declaration(&needs, ast->source, ast->declarations.items[i]);
    }
    DOG_PUSH(memory->arena, &memory->inputs, (DogKeptInput){program, needs.numbers});
    enter_names(memory, ast);
    enter_files(memory, module);
}

static void mark(bool *is_needed, DogInputNumbers numbers) {
    for (uint32_t i = 0; i < numbers.count; i++) is_needed[numbers.items[i]] = true;
}

DogProgram **dog_prompt_memory_links(const DogPromptMemory *memory, const DogAstModule *ast,
                                     DogArena *scratch) {
    uint32_t count = memory->inputs.count;
    bool *is_needed = DOG_NEW_ARRAY(scratch, bool, count);
    if (ast != NULL) {
        Needs needs = {.memory = memory, .arena = scratch};
        need_words(&needs, ast->source, (DogSpan){0, (uint32_t)ast->source->text.length});
        mark(is_needed, needs.numbers);
        if (ast->imports.count > 0) mark(is_needed, memory->importers);
    }
    DogProgram **links = DOG_NEW_ARRAY(scratch, DogProgram *, count + 1) + count;
    for (uint32_t i = count; i-- > 0;) {
        if (ast != NULL && !is_needed[i]) continue;
        mark(is_needed, memory->inputs.items[i].needs);
        *--links = memory->inputs.items[i].program;
    }
    return links;
}
