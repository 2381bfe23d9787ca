// sema/sema.c: checks a whole program.
#include "sema/sema.h"

#include "sema/closure.h"
#include "sema/construct.h"
#include "sema/function.h"
#include "sema/import.h"
#include "sema/index.h"
#include "sema/universe.h"

static bool is_valid_main(const DogSymbol *symbol) {
    if (symbol->kind != DOG_SYMBOL_FUNCTION) return false;
    const DogSignature *signature = &symbol->routine->signature;
    return signature->parameter_count == 0 && !signature->yields &&
           (signature->result_count == 0 ||
            (signature->result_count == 1 && signature->results[0] == &dog_type_int));
}

static void check_main(DogChecker *checker) {
    const DogName *name = dog_names_intern(&checker->names, dog_text_of("main"));
    const DogSymbol *symbol = dog_namespace_find(&checker->file->names, name);
    if (symbol != NULL && is_valid_main(symbol)) {
        checker->program->main = symbol->routine->function;
        return;
    }
    // A library needs none, and a host may call a `pub` one as it likes. Any other is meant to be
    // run.
    bool is_meant_to_run = symbol != NULL && symbol->kind == DOG_SYMBOL_FUNCTION && !symbol->is_pub;
    if (!checker->options->needs_main && !is_meant_to_run) return;
    if (symbol == NULL) {
        // Beside other errors this would be listed first, and it is seldom the one that matters.
        if (checker->diagnostics->error_count > 0) return;
        dog_sema_error(checker, (DogSpan){0, 0}, "there is no 'main' function to run");
        dog_sema_advise(checker, "a program starts at 'fn main() { ... }'");
    } else if (symbol->kind == DOG_SYMBOL_MODULE || !dog_sema_is_invalid(symbol->type)) {
        dog_sema_error(checker, symbol->span, "'main' must be 'fn main()' or 'fn main() -> int'");
        if (symbol->kind == DOG_SYMBOL_FUNCTION && symbol->routine->signature.parameter_count > 0) {
            dog_sema_advise(checker, "'os.args()' gives the program's arguments");
        }
    }
}

const DogCheckedProgram *dog_sema_check(DogArena *arena, DogDiagnostics *diagnostics,
                                        DogSource *entry, const DogSemaOptions *options) {
    uint32_t earlier_errors = diagnostics->error_count;
    DogChecker *checker = DOG_NEW(arena, DogChecker);
    checker->arena = arena;
    checker->scratch = dog_arena_child(arena);
    checker->diagnostics = diagnostics;
    checker->options = options;
    checker->names.arena = arena;
    checker->self_name = dog_names_intern(&checker->names, dog_text_of("self"));
    checker->types = DOG_NEW(arena, DogTypeTable);
    dog_type_table_init(checker->types, arena, sizeof(DogType));
    checker->program = DOG_NEW(arena, DogCheckedProgram);
    checker->program->types = checker->types;
    checker->program->explains_asserts = options->tests == DOG_TESTS_KEEP;
    checker->program->bodies = dog_arena_child(arena);

    dog_universe_declare(checker);
    dog_check_files(checker, entry);
    if (options->index != NULL) options->index->entry = checker->file;
    check_main(checker);
    if (diagnostics->error_count != earlier_errors) return NULL;
    dog_sema_finish_defaults(checker);
    dog_sema_finish_closures(checker);
    // An index points at the symbols and the syntax trees.
    if (options->index == NULL) dog_arena_free(checker->scratch);
    return checker->program;
}
