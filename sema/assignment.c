// sema/assignment.c: a target is checked as an expression, and the node then shows where it stores.
#include "sema/assignment.h"

#include "sema/builtin_call.h"
#include "sema/expression.h"
#include "sema/function.h"
#include "sema/node.h"
#include "sema/operator.h"

static const char *why_fixed(DogRole role) {
    switch (role) {
    case DOG_ROLE_PARAMETER: return "it is a parameter";
    case DOG_ROLE_LOOP: return "it is a loop's variable";
    case DOG_ROLE_UNWRAPPED: return "it is a copy of the unwrapped value";
    case DOG_ROLE_CAUGHT: return "it is a caught error";
    case DOG_ROLE_INJECTED: return "it is injected";
    case DOG_ROLE_FUNCTION: return "it is a function";
    default: return "it is declared with 'let'";
    }
}

static bool check_variable(DogChecker *checker, const DogSymbol *symbol, bool is_part,
                           DogSpan span) {
    if (symbol->role == DOG_ROLE_VAR || symbol->role == DOG_ROLE_OUTPUT) return true;
    const char *name = symbol->name->bytes;
    if (symbol->role == DOG_ROLE_SELF && is_part) {
        dog_sema_error(checker, span,
                       "a struct's method cannot assign to its fields, as 'self' is a copy");
        dog_sema_advise(checker, "return a changed copy, or make '%s' a class", symbol->type->name);
        return false;
    }
    if (symbol->role == DOG_ROLE_SELF) {
        dog_sema_error(checker, span, "cannot assign to 'self'");
        return false;
    }
    dog_sema_error(checker, span, "cannot assign to %s'%s': %s",
                   is_part ? "a field of the struct " : "", name, why_fixed(symbol->role));
    dog_symbol_note(checker, symbol);
    if (symbol->role == DOG_ROLE_LET) {
        dog_sema_advise(checker, "declare it with 'var' to let it change");
    } else if (symbol->role == DOG_ROLE_LOOP && is_part) {
        dog_sema_advise(checker,
                        "it is a copy; to change the element, loop with 'for i, %s in items' "
                        "and assign to the field of 'items[i]'",
                        name);
    } else if (symbol->role != DOG_ROLE_FUNCTION) {
        dog_sema_advise(checker, "'var %s = %s;' makes a copy that can change", name, name);
    }
    return false;
}

static void report_unassignable(DogChecker *checker, const DogExpression *root, DogSpan span) {
    const char *text = dog_sema_quote(checker, span, "this expression");
    if (root->kind == DOG_EXPRESSION_CONSTANT) {
        dog_sema_error(checker, span, "cannot assign to '%s': it is a constant", text);
    } else if (root->kind == DOG_EXPRESSION_OPERATION && root->operation.op == DOG_OP_GET_STRING) {
        dog_sema_error(checker, span, "cannot assign to a byte of a string: strings are immutable");
        dog_sema_advise(checker, "make a new string with 'slice' and '+', or with a 'Builder'");
    } else if (root->kind == DOG_EXPRESSION_IF_PRESENT) {
        dog_sema_error(checker, span, "cannot assign through '?.'");
        dog_sema_advise(checker, "unwrap the object with 'if let' first");
    } else if (root->kind == DOG_EXPRESSION_UNWRAP) {
        dog_sema_error(checker, span, "cannot assign to '%s': '!' gives a copy of the value", text);
        dog_sema_advise(checker, "assign to the optional as a whole");
    } else if (root->kind == DOG_EXPRESSION_CALL_BUILTIN && root->operand_count == 1 &&
               root->operands[0]->type == &dog_type_error) {
        dog_sema_error(checker, span, "cannot assign to '%s': an error is read-only", text);
    } else {
        dog_sema_error(checker, span,
                       "cannot assign to '%s': it is not a variable, a field or an element", text);
    }
}

static bool check_root(DogChecker *checker, DogExpression *root, bool is_part, DogSpan span) {
    switch (root->kind) {
    case DOG_EXPRESSION_LOCAL: {
        DogSymbol *symbol = dog_binding_of(root->local)->symbol;
        symbol->store_count += !is_part;
        symbol->variable->local.is_assigned = true;
        return check_variable(checker, symbol, is_part, span);
    }
    case DOG_EXPRESSION_FILE_VARIABLE: {
        const DogSourceFile *file = checker->files.items[root->variable.file];
        return check_variable(checker, file->variables.items[root->variable.field], is_part, span);
    }
    case DOG_EXPRESSION_FIELD:
        if (!root->member.field->is_table) return true;
        dog_sema_error(checker, span, "the table '%s' is made with its set, and cannot be replaced",
                       root->member.field->name);
        dog_sema_advise(checker, "change its entries instead, or call 'clear()'");
        return false;
    case DOG_EXPRESSION_ELEMENT:
    case DOG_EXPRESSION_ENTRY: return true;
    default: report_unassignable(checker, root, span); return false;
    }
}

static DogExpression *named_property(DogChecker *checker, DogExpression *read) {
    const DogType *parameters[] = {read->operands[0]->type, &dog_type_string, &dog_type_any};
    DogSignature store = {.parameter_count = DOG_COUNT(parameters), .parameters = parameters};
    read->kind = DOG_EXPRESSION_NAMED_PROPERTY;
    read->call.builtin = DOG_BUILTIN_set_put;
    read->call.signature = dog_type_function(checker->types, &store);
    return read;
}

// For `_` the type is NULL, and for a faulty target it is invalid.
static DogTarget check_target(DogChecker *checker, const DogAstExpression *ast) {
    if (dog_ast_ungroup(ast)->kind == DOG_AST_DISCARD) return (DogTarget){};
    DogExpression *node = dog_check_value(checker, ast, NULL);
    DogTarget target = {.root = node, .type = node->type};
    if (dog_node_is_invalid(node)) return target;
    if (node->kind == DOG_EXPRESSION_PART) {
        target = (DogTarget){node->operands[0], true, node->slot, node->type};
    }
    if (dog_sema_is_builtin_call(node, DOG_BUILTIN_set_get)) {
        target.root = named_property(checker, node);
    } else if (!check_root(checker, target.root, target.is_part, ast->span)) {
        target.type = &dog_type_invalid;
    }
    return target;
}

static void check_update(DogChecker *checker, const DogAstStatement *ast, DogBlock *block) {
    const DogAstExpression *left = ast->assign.targets.items[0];
    DogAstLink link = {ast->assign.op, ast->assign.op_span, ast->assign.values.items[0]};
    DogTarget target = check_target(checker, left);
    DogExpression *old =
        dog_node_leaf(checker, DOG_EXPRESSION_PREVIOUS, target.type, left->span.start);
    const DogExpression *result = dog_check_link(checker, old, left->span, &link);
    if (dog_node_is_invalid(result)) return;
    DogStatement *statement =
        dog_node_statement(checker, block, DOG_STATEMENT_UPDATE, link.op_span.start);
    statement->update.target = target;
    statement->update.op = result->operation.op;
    statement->update.value = result->operands[1];
}

void dog_check_assignment(DogChecker *checker, const DogAstStatement *ast, DogBlock *block) {
    if (ast->assign.op != DOG_OPERATOR_NONE) {
        check_update(checker, ast, block);
        return;
    }
    uint32_t count = ast->assign.targets.count;
    DogTarget *targets = DOG_NEW_ARRAY(checker->program->bodies, DogTarget, count);
    const DogType **types = DOG_NEW_ARRAY(checker->program->bodies, const DogType *, count);
    for (uint32_t i = 0; i < count; i++) {
        targets[i] = check_target(checker, ast->assign.targets.items[i]);
        types[i] = targets[i].type;
    }
    DogValues values = dog_check_values(checker, &ast->assign.values, types, count, "target");
    for (uint32_t i = 0; i < count; i++) targets[i].type = values.items.items[i]->type;
    DogStatement *statement =
        dog_node_statement(checker, block, DOG_STATEMENT_ASSIGN, ast->assign.op_span.start);
    statement->assign.targets.items = targets;
    statement->assign.targets.count = count;
    statement->assign.values = values;
}
