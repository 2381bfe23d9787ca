// codegen/lower_try.c: `try` statements, and the ways out of them.
//
// Entering a `try` takes no instruction: its blocks name a handler. A `finally` is emitted once.
// Each way into it first records what is pending (an error, values to return, and the number of
// the route to take afterwards) and sets the rest to nil, so every one of those variables holds a
// value however it was reached.
#include "codegen/lower.h"

// A block that ends by entering the `finally`.
typedef struct Arrival {
    DogIrBlock *block;
    uint32_t route; // DOG_NONE for an error
} Arrival;

struct DogFinallyScope {
    DogFinallyScope *outer;
    uint32_t try_depth; // of the try statement itself
    uint32_t offset;
    DOG_LIST(Arrival) arrivals;
    DOG_LIST(DogExit) routes;
    uint32_t return_route; // all returns share one; DOG_NONE until there is one
    DogIrOperand *results; // optionals, once a return has brought values
    DogIrOperand error, route;
};

static DogIrOperand output_of(const DogLowerer *lowerer, uint32_t which) {
    const DogIrFunction *function = lowerer->build.function;
    return dog_ir_variable(function, dog_ir_parameter_count(function) + which);
}

static uint32_t output_count(const DogLowerer *lowerer) {
    return dog_ir_output_count(lowerer->build.function);
}

static DogIrOperand new_optional(DogBuilder *build, const DogType *content) {
    return dog_build_temporary(build, dog_type_optional(build->program->types, content));
}

// ---- Exits ----

static void keep_results(DogLowerer *lowerer, uint32_t offset, const DogIrOperand *results) {
    DogBuilder *build = &lowerer->build;
    DogFinallyScope *finally = lowerer->finally;
    if (finally->results == NULL) {
        finally->results = dog_lower_new_operands(lowerer, output_count(lowerer));
        for (uint32_t i = 0; i < output_count(lowerer); i++) {
            finally->results[i] = new_optional(build, output_of(lowerer, i).type);
        }
    }
    for (uint32_t i = 0; i < output_count(lowerer); i++) {
        DogIrOperand kept = finally->results[i];
        dog_build_assign(build, offset, kept, dog_build_wrap(build, offset, kept.type, results[i]));
    }
}

// Leaves the current block open, until it is known what the `finally` needs.
static void arrive(DogLowerer *lowerer, DogFinallyScope *finally, uint32_t route) {
    DOG_PUSH(lowerer->scratch, &finally->arrivals, (Arrival){lowerer->build.current, route});
    lowerer->build.current = NULL;
}

static uint32_t route_for(DogLowerer *lowerer, DogFinallyScope *finally, DogExit exit) {
    if (exit.op == DOG_OP_RETURN) {
        if (finally->return_route != DOG_NONE) return finally->return_route;
        finally->return_route = finally->routes.count;
    }
    DOG_PUSH(lowerer->scratch, &finally->routes, exit);
    return finally->routes.count - 1;
}

void dog_lower_exit(DogLowerer *lowerer, DogExit exit, const DogIrOperand *results) {
    DogBuilder *build = &lowerer->build;
    DogFinallyScope *finally = lowerer->finally;
    if (build->current == NULL) return;
    if (finally != NULL && finally->try_depth >= exit.try_depth) {
        if (results != NULL) keep_results(lowerer, exit.offset, results);
        arrive(lowerer, finally, route_for(lowerer, finally, exit));
    } else if (exit.op == DOG_OP_JUMP) {
        dog_build_goto(build, exit.target);
    } else {
        for (uint32_t i = 0; results != NULL && i < output_count(lowerer); i++) {
            dog_build_assign(build, exit.offset, output_of(lowerer, i), results[i]);
        }
        dog_build_effect(build, &(DogRecipe){.op = exit.op, .offset = exit.offset}, DOG_NO_INPUTS);
    }
}

void dog_lower_return(DogLowerer *lowerer, const DogStatement *statement) {
    uint32_t count = statement->values.items.count;
    bool are_named = lowerer->function->outputs.count > 0;
    const DogIrOperand *values = dog_lower_values(lowerer, &statement->values, are_named);
    // A `finally` sees named outputs, and may change them.
    for (uint32_t i = 0; are_named && i < count; i++) {
        dog_build_assign(&lowerer->build, statement->offset, output_of(lowerer, i), values[i]);
    }
    DogExit exit = {.op = DOG_OP_RETURN, .offset = statement->offset};
    dog_lower_exit(lowerer, exit, are_named || count == 0 ? NULL : values);
}

// ---- catch ----

// Begins a landing that writes `error`, and passes other errors on to `next`.
static void land(DogBuilder *build, DogIrBlock *landing, const DogRecipe *recipe,
                 DogIrOperand error, DogIrBlock *next) {
    build->handler = next;
    dog_build_begin(build, landing);
    dog_build(build, recipe, 1, DOG_NO_INPUTS)->operands[0] = error;
}

// Returns the landing of the catch after this one. `beyond` takes what no catch does.
static DogIrBlock *lower_catch(DogLowerer *lowerer, const DogCatch *clause, bool is_last,
                               DogIrBlock *landing, DogIrBlock *beyond) {
    DogBuilder *build = &lowerer->build;
    DogIrOperand error = dog_build_temporary(build, &dog_type_error);
    DogIrBlock *body = dog_build_new_block(build);
    uint32_t count = clause->kinds.count == 0 ? 1 : clause->kinds.count;
    for (uint32_t i = 0; i < count; i++) {
        DogRecipe recipe = {.op = DOG_OP_CATCH_ALL, .offset = clause->offset};
        if (clause->kinds.count > 0) {
            recipe.op = DOG_OP_CATCH;
            recipe.type = clause->kinds.items[i];
        }
        DogIrBlock *next = is_last && i + 1 == count ? beyond : dog_build_new_block(build);
        land(build, landing, &recipe, error, next);
        dog_build_goto(build, body);
        landing = next;
    }
    build->handler = beyond;
    dog_build_begin(build, body);
    uint32_t scope = lowerer->build.scope;
    dog_lower_declare(lowerer, clause->local, error);
    dog_lower_block(lowerer, &clause->body);
    lowerer->build.scope = scope;
    return landing;
}

// Leaves a block current if the body or a catch completes.
static void lower_body_and_catches(DogLowerer *lowerer, const DogStatement *statement) {
    DogBuilder *build = &lowerer->build;
    uint32_t count = statement->attempt.catches.count;
    DogIrBlock *beyond = build->handler;
    DogIrBlock *landing = count == 0 ? beyond : dog_build_new_block(build);
    DogIrBlock *end = dog_build_new_block(build);
    build->handler = landing;
    dog_build_begin(build, dog_build_new_block(build));
    dog_lower_block(lowerer, &statement->attempt.body);
    dog_build_goto(build, end);
    bool was_cold = build->is_cold;
    build->is_cold = true;
    for (uint32_t i = 0; i < count; i++) {
        const DogCatch *clause = &statement->attempt.catches.items[i];
        landing = lower_catch(lowerer, clause, i + 1 == count, landing, beyond);
        dog_build_goto(build, end);
    }
    build->is_cold = was_cold;
    dog_build_join(build, end);
}

// ---- finally ----

static void complete_arrival(DogLowerer *lowerer, const DogFinallyScope *finally, Arrival arrival,
                             DogIrBlock *entry) {
    DogBuilder *build = &lowerer->build;
    uint32_t offset = finally->offset;
    bool is_error = arrival.route == DOG_NONE;
    build->current = arrival.block;
    if (!is_error) {
        dog_build_move(build, offset, finally->error, dog_build_nil(build, finally->error.type));
    }
    if (finally->routes.count > 1) {
        dog_build_move(build, offset, finally->route,
                       dog_build_int(build, is_error ? 0 : arrival.route));
    }
    if (finally->results != NULL && arrival.route != finally->return_route) {
        for (uint32_t i = 0; i < output_count(lowerer); i++) {
            DogIrOperand kept = finally->results[i];
            dog_build_move(build, offset, kept, dog_build_nil(build, kept.type));
        }
    }
    dog_build_goto(build, entry);
}

static void throw_pending_error(DogLowerer *lowerer, const DogFinallyScope *finally) {
    DogBuilder *build = &lowerer->build;
    uint32_t offset = finally->offset;
    DogIrOperand pending = finally->error;
    DogIrBlock *calm = dog_build_new_block(build);
    DogIrBlock *throws = dog_build_new_block(build);
    dog_build_branch(build, offset, dog_build_is_nil(build, offset, pending.type, pending), calm,
                     throws);
    dog_build_begin(build, throws);
    throws->is_cold = true;
    DogIrOperand error = dog_build_unwrap(build, offset, pending.type, pending);
    dog_build_effect(build, &(DogRecipe){.op = DOG_OP_THROW, .offset = offset}, DOG_INPUTS(error));
    dog_build_begin(build, calm);
}

static void take_route(DogLowerer *lowerer, const DogFinallyScope *finally, uint32_t route) {
    DogIrOperand *results = NULL;
    if (route == finally->return_route && finally->results != NULL) {
        results = dog_lower_new_operands(lowerer, output_count(lowerer));
        for (uint32_t i = 0; i < output_count(lowerer); i++) {
            DogIrOperand kept = finally->results[i];
            results[i] = kept.type == output_of(lowerer, i).type
                             ? kept
                             : dog_build_unwrap(&lowerer->build, finally->offset, kept.type, kept);
        }
    }
    dog_lower_exit(lowerer, finally->routes.items[route], results);
}

// The last route, which is that of normal completion if there is any, needs no label.
static void take_routes(DogLowerer *lowerer, const DogFinallyScope *finally) {
    DogBuilder *build = &lowerer->build;
    uint32_t count = finally->routes.count;
    DogIrBlock *starts = DOG_NEW_ARRAY(build->program->block_arena, DogIrBlock, count);
    if (count > 1) {
        DogInputs inputs = {dog_lower_new_operands(lowerer, count), count};
        inputs.items[0] = finally->route;
        for (uint32_t i = 1; i < count; i++) inputs.items[i] = dog_ir_label(&starts[i - 1]);
        dog_build_effect(build, &(DogRecipe){.op = DOG_OP_SWITCH, .offset = finally->offset},
                         inputs);
        dog_build_goto(build, &starts[count - 1]);
    }
    for (uint32_t i = 0; i < count; i++) {
        dog_build_begin(build, &starts[i]);
        take_route(lowerer, finally, i);
    }
    dog_build_dead_end(build);
}

static void lower_with_finally(DogLowerer *lowerer, const DogStatement *statement) {
    DogBuilder *build = &lowerer->build;
    DogFinallyScope *finally = DOG_NEW(lowerer->scratch, DogFinallyScope);
    finally->outer = lowerer->finally;
    finally->try_depth = lowerer->try_depth - 1;
    finally->offset = statement->offset;
    finally->return_route = DOG_NONE;
    finally->error = new_optional(build, &dog_type_error);
    finally->route = dog_build_temporary(build, &dog_type_int);
    DogIrBlock *beyond = build->handler;
    DogIrBlock *landing = dog_build_new_block(build);
    DogIrBlock *entry = dog_build_new_block(build);
    DogIrBlock *end = dog_build_new_block(build);

    build->handler = landing;
    lowerer->finally = finally;
    lower_body_and_catches(lowerer, statement);
    dog_lower_exit(lowerer, (DogExit){DOG_OP_JUMP, statement->offset, end, finally->try_depth},
                   NULL);
    lowerer->finally = finally->outer;
    land(build, landing, &(DogRecipe){.op = DOG_OP_FINALLY, .offset = statement->offset},
         finally->error, beyond);
    landing->is_cold = true;
    arrive(lowerer, finally, DOG_NONE);
    for (uint32_t i = 0; i < finally->arrivals.count; i++) {
        complete_arrival(lowerer, finally, finally->arrivals.items[i], entry);
    }

    dog_build_begin(build, entry);
    dog_lower_block(lowerer, &statement->attempt.finally);
    if (build->current != NULL) {
        throw_pending_error(lowerer, finally);
        take_routes(lowerer, finally);
    }
    dog_build_join(build, end);
}

void dog_lower_try(DogLowerer *lowerer, const DogStatement *statement) {
    lowerer->try_depth++;
    if (statement->attempt.has_finally) {
        lower_with_finally(lowerer, statement);
    } else {
        lower_body_and_catches(lowerer, statement);
    }
    lowerer->try_depth--;
}
