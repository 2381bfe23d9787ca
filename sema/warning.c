// sema/warning.c: unused names, and code that cannot run.
//
// A warning must be worth acting on. So parameters, loop variables and caught errors are let be,
// as their place demands a name, and so is a name that starts with `_`.
#include "sema/warning.h"

#include "lexer/lexer.h"
#include "sema/jump.h"

// Text that the parser gave up on may have held the use that seems to be missing.
static bool is_wanted(const DogChecker *checker) {
    DogWarningMode mode = checker->options->warnings;
    if (mode == DOG_WARN_NOWHERE || checker->is_muted || checker->file->ast->has_errors) {
        return false;
    }
    return mode == DOG_WARN_EVERYWHERE || checker->file->is_entry;
}

static bool is_excused(const DogName *name) { return name->bytes[0] == '_'; }

// What a warning calls the symbol, or NULL if it may go unused.
static const char *noun_for(const DogSymbol *symbol) {
    switch (symbol->kind) {
    case DOG_SYMBOL_MODULE: return "import";
    case DOG_SYMBOL_VARIABLE: return symbol->is_pub ? NULL : "variable";
    case DOG_SYMBOL_CONSTANT: return symbol->scope == NULL ? NULL : "constant";
    case DOG_SYMBOL_LOCAL: break;
    default: return NULL;
    }
    switch (symbol->role) {
    case DOG_ROLE_LET:
    case DOG_ROLE_VAR:
    case DOG_ROLE_UNWRAPPED:
    case DOG_ROLE_INJECTED: return "variable";
    case DOG_ROLE_FUNCTION: return "function";
    default: return NULL;
    }
}

void dog_warn_if_unused(DogChecker *checker, const DogSymbol *symbol) {
    if (symbol->use_count > symbol->store_count || !is_wanted(checker)) return;
    const char *noun = noun_for(symbol);
    if (noun == NULL || is_excused(symbol->name)) return;
    dog_diagnostics_warning(checker->diagnostics, checker->file->source, symbol->span,
                            "the %s '%s' is %s", noun, symbol->name->bytes,
                            symbol->use_count == 0 ? "never used" : "assigned but never read");
}

// A test that is left out is never checked, so each name in it has to count as a use.
static void count_names_in(DogChecker *checker, DogSpan span) {
    const DogSourceFile *file = checker->file;
    DogLexer lexer = dog_lexer_new(file->source, span.start);
    for (DogToken token = dog_lexer_next(&lexer); token.span.start < span.end;
         token = dog_lexer_next(&lexer)) {
        if (!dog_token_is_name(token.kind)) continue;
        const DogName *name =
            dog_names_find(&checker->names, dog_source_slice(file->source, token.span));
        DogSymbol *symbol = name == NULL ? NULL : dog_namespace_find(&file->names, name);
        if (symbol != NULL) symbol->use_count++;
    }
}

void dog_warn_about_file(DogChecker *checker) {
    if (!is_wanted(checker)) return;
    const DogAstDeclarations *asts = &checker->file->ast->declarations;
    for (uint32_t i = 0; i < asts->count && checker->options->tests == DOG_TESTS_SKIP; i++) {
        const DogAstDeclaration *ast = asts->items[i];
        if (ast->kind == DOG_AST_DECLARE_TEST) count_names_in(checker, ast->test.body->span);
    }
    const DogSymbols *symbols = &checker->file->names.symbols;
    for (uint32_t i = 0; i < symbols->count; i++) dog_warn_if_unused(checker, symbols->items[i]);
}

bool dog_warn_if_unreachable(DogChecker *checker, const DogAstStatement *statement,
                             const DogAstStatement *barrier) {
    if (statement->labels.count > 0 || statement->kind == DOG_AST_CONST) return false;
    if (!is_wanted(checker)) return true;
    DogSource *source = checker->file->source;
    dog_diagnostics_warning(checker->diagnostics, source, statement->span,
                            "this code is unreachable");
    dog_diagnostics_note(checker->diagnostics, source, dog_sema_first_word(checker, barrier),
                         "control never passes this statement");
    return true;
}

static void warn_never_entered(DogChecker *checker, const DogAstStatement *ast) {
    DogSource *source = checker->file->source;
    if (ast->kind == DOG_AST_ARCHIVED) {
        dog_diagnostics_warning(checker->diagnostics, source, dog_sema_first_word(checker, ast),
                                "nothing enters this 'archived' segment");
        return;
    }
    DogAstName name = ast->out_of_line.name;
    bool is_block = ast->kind == DOG_AST_BLOCK;
    // A coroutine's interrupts are also entered from outside, by name.
    bool is_open = !is_block && checker->body->routine->signature.yields;
    if (is_open || is_excused(name.name)) return;
    dog_diagnostics_warning(checker->diagnostics, source, name.span, "nothing enters the %s '%s'",
                            is_block ? "block" : "interrupt", name.name->bytes);
    dog_sema_advise(checker, "normal flow skips it; '%s %s;' runs it",
                    is_block ? "gosub" : "interrupt_into", name.name->bytes);
}

void dog_warn_about_pieces(DogChecker *checker) {
    const DogBody *body = checker->body;
    if (body->pieces.count == 0 || !is_wanted(checker)) return;
    bool *is_entered = DOG_NEW_ARRAY(checker->arena, bool, body->pieces.count);
    for (uint32_t i = 0; i < body->jumps.count; i++) {
        const DogJump *jump = &body->jumps.items[i];
        if (jump->label == NULL) return; // a faulty jump may have meant any of them
        const DogPiece *target = jump->label->piece;
        if (target != NULL && target != jump->piece) is_entered[target->index] = true;
    }
    for (uint32_t i = 0; i < body->pieces.count; i++) {
        if (!is_entered[i]) warn_never_entered(checker, body->pieces.items[i]->ast);
    }
}
