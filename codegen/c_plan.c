// codegen/c_plan.c: decides which functions become C, and what each needs at run time.
#include "codegen/c_writer.h"

enum {
    MOST_INSTRUCTIONS = 5000,
    MOST_FRAME_SLOTS = 1000,
    MOST_PASSED_SLOTS = 100,
    MOST_SAVES_ON_DEMAND = 16,
    MOST_SLOTS_ON_DEMAND = 64,
};

// ---- Indirect calls

// One more than can be tested for shows that there are too many.
static void add_target(DogCModule *whole, const DogType *type, uint32_t target) {
    DogIndexes *targets = &whole->targets[type->id];
    if (targets->count > DOG_C_MOST_TARGETS) return;
    for (uint32_t i = 0; i < targets->count; i++) {
        if (targets->items[i] == target) return;
    }
    DOG_PUSH(whole->arena, targets, target);
}

static uint32_t find_method(const DogType *receiver, const char *name) {
    const DogMethod *method = receiver->methods;
    while (strcmp(method->name, name) != 0) method++;
    return method->function;
}

uint32_t dog_c_find_targets(const DogCModule *whole, const DogInstruction *call,
                            DogCTarget targets[DOG_C_MOST_TARGETS]) {
    const DogIndexes *known = &whole->targets[call->type->id];
    if (known->count > DOG_C_MOST_TARGETS || dog_instruction_callee(whole->module, call)->yields) {
        return 0;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < known->count; i++) {
        DogCTarget target = {.function = known->items[i]};
        if (call->op == DOG_OP_CALL_METHOD) {
            target.receiver = whole->types[known->items[i]];
            target.function = find_method(target.receiver, call->type->methods[call->index].name);
        }
        if (whole->plans[target.function].is_native) targets[count++] = target;
    }
    return count;
}

static void survey_types(DogCModule *whole) {
    const DogModule *module = whole->module;
    for (uint32_t i = 0; i < module->type_count; i++) {
        const DogType *type = module->types[i];
        whole->types[type->id] = type;
        for (uint32_t j = 0; j < type->interface_count; j++) {
            add_target(whole, type->interfaces[j], type->id);
        }
        if (type->kind == DOG_TYPE_INTERFACE) continue;
        for (uint32_t j = 0; j < type->method_count; j++) {
            whole->plans[type->methods[j].function].has_entry |=
                type->is_pub || type->interface_count != 0;
        }
    }
}

// ---- One function

static void survey_instruction(DogCModule *whole, DogCPlan *plan,
                               const DogInstruction *instruction) {
    unsigned effects = dog_operations[instruction->op].effects;
    plan->changes_context |= (effects & DOG_EFFECT_CONTEXT) != 0;
    if (effects & (DOG_EFFECT_LANDS | DOG_EFFECT_CONTEXT)) plan->collects = true;
    if (instruction->op == DOG_OP_WATCH) dog_c_note_watch(whole, instruction);
    if (instruction->op == DOG_OP_BIND) {
        add_target(whole, instruction->type, instruction->index);
        whole->plans[instruction->index].has_entry = true;
    }
}

static bool may_be_light(const DogFunction *function) {
    const DogSignature *signature = &function->type->signature;
    uint64_t variable_slots = 0;
    for (uint32_t i = 0; i < function->variable_count; i++) {
        variable_slots += function->variables[i].type->value.slot_count;
    }
    return function->instruction_count <= MOST_INSTRUCTIONS &&
           function->frame_size <= MOST_FRAME_SLOTS &&
           variable_slots <= DOG_C_HEAVIEST_FUNCTION / sizeof "double v0s0;" &&
           function->label_count + function->unit_count <= MOST_INSTRUCTIONS / 10 &&
           dog_type_count_slots(signature->parameters, signature->parameter_count) +
                   dog_type_count_slots(signature->results, signature->result_count) <=
               MOST_PASSED_SLOTS;
}

// Until the survey has run, `collects` says that it must have its frame throughout.
static void start_plan(DogCModule *whole, uint32_t index) {
    const DogFunction *function = &whole->module->functions[index];
    DogCPlan *plan = &whole->plans[index];
    plan->flow = dog_c_find_flow(whole->arena, function);
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        survey_instruction(whole, plan, &function->instructions[i]);
    }
    plan->collects |= function->unit_count > 1;
    plan->framing = function->type->signature.yields ? DOG_FRAMING_RESUMABLE
                    : plan->collects                 ? DOG_FRAMING_AT_ENTRY
                                                     : DOG_FRAMING_ON_DEMAND;
    plan->has_entry |= function->is_pub || plan->framing == DOG_FRAMING_RESUMABLE ||
                       function->kind > DOG_FUNCTION_METHOD || strcmp(function->name, "main") == 0;
    plan->stored = dog_arena_take(whole->arena, (size_t)function->variable_count + 1, 1);
    memset(plan->stored, '0', function->variable_count);
    // A file's initialiser runs once, so without a loop it would not repay its compiling.
    bool runs_once =
        whole->module->files[function->file].initialiser == index && !plan->flow.has_loop;
    plan->is_native = !dog_function_is_linked(function) && !runs_once && may_be_light(function);
}

// ---- The whole module

// Where not all fit, those with loops come first.
static void choose_natives(DogCModule *whole, DogArena *scratch, DogBuffer *out) {
    size_t room = DOG_C_HEAVIEST_MODULE;
    for (int has_loop = 1; has_loop >= 0; has_loop--) {
        for (uint32_t i = 0; i < whole->module->function_count; i++) {
            DogCPlan *plan = &whole->plans[i];
            if (!plan->is_native || plan->flow.has_loop != has_loop) continue;
            dog_c_write_function(whole, i, DOG_C_SURVEY, scratch, out);
            plan->is_native = plan->weight <= room;
            if (plan->is_native) room -= plan->weight;
        }
    }
}

static void give_entries_to_callees(DogCModule *whole, const DogFunction *function) {
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        const DogInstruction *instruction = &function->instructions[i];
        if (instruction->op == DOG_OP_CALL) whole->plans[instruction->index].has_entry = true;
    }
}

static void connect_calls(DogCModule *whole) {
    for (uint32_t i = 0; i < whole->module->function_count; i++) {
        DogCPlan *plan = &whole->plans[i];
        if (!plan->is_native) {
            give_entries_to_callees(whole, &whole->module->functions[i]);
            plan->callees.count = 0;
        }
        plan->collects |= !plan->is_native || plan->saves != 0;
        for (uint32_t j = 0; j < plan->callees.count; j++) {
            DOG_PUSH(whole->arena, &whole->plans[plan->callees.items[j]].callers, i);
        }
    }
}

static void spread_collecting(DogCModule *whole) {
    DogIndexes waiting = {};
    for (uint32_t i = 0; i < whole->module->function_count; i++) {
        if (whole->plans[i].collects) DOG_PUSH(whole->arena, &waiting, i);
    }
    while (waiting.count != 0) {
        const DogIndexes *callers = &whole->plans[waiting.items[--waiting.count]].callers;
        for (uint32_t i = 0; i < callers->count; i++) {
            DogCPlan *caller = &whole->plans[callers->items[i]];
            if (!caller->collects) DOG_PUSH(whole->arena, &waiting, callers->items[i]);
            caller->collects = true;
        }
    }
}

// Works up from the functions that call none, and so never reaches one that may recurse.
static void measure_work(DogCModule *whole) {
    uint32_t count = whole->module->function_count;
    uint32_t *unmeasured = DOG_NEW_ARRAY(whole->arena, uint32_t, count); // of each one's callees
    DogIndexes ready = {};
    for (uint32_t i = 0; i < count; i++) {
        whole->plans[i].work = DOG_NONE;
        unmeasured[i] = whole->plans[i].callees.count;
        if (unmeasured[i] == 0) DOG_PUSH(whole->arena, &ready, i);
    }
    while (ready.count != 0) {
        uint32_t index = ready.items[--ready.count];
        DogCPlan *plan = &whole->plans[index];
        uint64_t work = whole->module->functions[index].instruction_count;
        for (uint32_t i = 0; i < plan->callees.count; i++) {
            work += whole->plans[plan->callees.items[i]].work;
        }
        plan->work = work < DOG_NONE ? (uint32_t)work : DOG_NONE;
        for (uint32_t i = 0; i < plan->callers.count; i++) {
            uint32_t caller = plan->callers.items[i];
            if (--unmeasured[caller] == 0) DOG_PUSH(whole->arena, &ready, caller);
        }
    }
}

// A frame on demand wins, unless a call would usually take more than one or the code grow large.
static void choose_framing(DogCPlan *plan, const DogFunction *function) {
    if (plan->framing != DOG_FRAMING_ON_DEMAND || plan->saves == 0) return;
    if (plan->usual_saves > 1 || plan->saves > MOST_SAVES_ON_DEMAND ||
        function->frame_size > MOST_SLOTS_ON_DEMAND) {
        plan->framing = DOG_FRAMING_AT_ENTRY;
    }
}

void dog_c_plan(DogCModule *whole, DogBuffer *out) {
    uint32_t count = whole->module->function_count;
    DogArena *scratch = dog_arena_child(whole->arena);
    survey_types(whole);
    for (uint32_t i = 0; i < count; i++) start_plan(whole, i);
    choose_natives(whole, scratch, out);
    dog_c_choose_events(whole);
    connect_calls(whole);
    spread_collecting(whole);
    measure_work(whole);
    for (uint32_t i = 0; i < count; i++) {
        if (!whole->plans[i].is_native) continue;
        dog_c_write_function(whole, i, DOG_C_REHEARSAL, scratch, out);
        choose_framing(&whole->plans[i], &whole->module->functions[i]);
    }
}
