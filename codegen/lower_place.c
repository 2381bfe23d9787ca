// codegen/lower_place.c: declaring, reading and storing to variables, fields, elements and entries.
#include "codegen/lower.h"

// A target whose objects and indices have been evaluated.
typedef struct Location {
    DogTarget target;
    DogIrOperand object, key;
} Location;

static Location locate(DogLowerer *lowerer, DogTarget target, bool hold) {
    Location location = {.target = target};
    const DogExpression *root = target.root;
    for (uint32_t i = 0; root != NULL && i < root->operand_count; i++) {
        DogIrOperand value = dog_lower_expression(lowerer, root->operands[i]);
        if (hold) value = dog_build_hold(&lowerer->build, root->offset, value);
        *(i == 0 ? &location.object : &location.key) = value;
    }
    return location;
}

static DogIrOperand part_of(DogIrOperand whole, uint32_t slot, const DogType *type) {
    whole.offset += slot;
    whole.type = type;
    return whole;
}

// The operand for a location that a move can reach: a local, a file's variable or a field.
static DogIrOperand operand_at(DogLowerer *lowerer, Location *location) {
    const DogExpression *root = location->target.root;
    DogIrOperand whole;
    if (root->kind == DOG_EXPRESSION_LOCAL) {
        whole = dog_lower_register(lowerer, root->local);
        if (root->local->cell != NULL) whole.place = DOG_IR_FIELD;
    } else if (root->kind == DOG_EXPRESSION_FILE_VARIABLE) {
        const DogType *variables = lowerer->program->files.items[root->variable.file].variables;
        whole = (DogIrOperand){.place = DOG_IR_FILE, .index = root->variable.file};
        whole.offset = (uint16_t)variables->fields[root->variable.field].offset;
    } else {
        if (!dog_ir_is_whole(lowerer->build.function, location->object)) {
            location->object = dog_build_copy(&lowerer->build, root->offset, location->object);
        }
        whole = (DogIrOperand){.place = DOG_IR_FIELD, .index = location->object.index};
        whole.offset = (uint16_t)root->member.field->offset;
    }
    return part_of(whole, location->target.slot, location->target.type);
}

static bool is_indexed(const DogExpression *root) {
    return root->kind == DOG_EXPRESSION_ELEMENT || root->kind == DOG_EXPRESSION_ENTRY;
}

static DogRecipe indexed_recipe(const DogTarget *target, DogOp for_array, DogOp for_table) {
    const DogExpression *root = target->root;
    return (DogRecipe){root->kind == DOG_EXPRESSION_ELEMENT ? for_array : for_table, root->offset,
                       root->operands[0]->type, target->type, target->slot};
}

static DogIrOperand load(DogLowerer *lowerer, Location *location) {
    DogBuilder *build = &lowerer->build;
    const DogExpression *root = location->target.root;
    if (is_indexed(root)) {
        DogRecipe get = indexed_recipe(&location->target, DOG_OP_GET_ARRAY, DOG_OP_GET_TABLE);
        return dog_build_value(build, &get, get.part, DOG_INPUTS(location->object, location->key));
    }
    DogIrOperand place = operand_at(lowerer, location);
    if (dog_ir_is_memory(place)) return dog_build_copy(build, root->offset, place);
    bool is_exposed = lowerer->may_be_interrupted && root->local->is_shared;
    return is_exposed ? dog_build_hold(build, root->offset, place) : place;
}

// `must_exist` is for an entry of a table.
static void store(DogLowerer *lowerer, Location *location, DogIrOperand value, bool must_exist) {
    DogBuilder *build = &lowerer->build;
    const DogExpression *root = location->target.root;
    DogIrOperand inputs[] = {location->object, location->key, value};
    if (root->kind == DOG_EXPRESSION_NAMED_PROPERTY) {
        dog_lower_host_call(lowerer, root->call.builtin, root->offset,
                            root->call.signature->signature, inputs);
    } else if (is_indexed(root)) {
        DogRecipe set = indexed_recipe(&location->target, DOG_OP_SET_ARRAY,
                                       must_exist ? DOG_OP_UPDATE_TABLE : DOG_OP_SET_TABLE);
        dog_build_effect(build, &set, (DogInputs){inputs, DOG_COUNT(inputs)});
    } else {
        dog_build_assign(build, root->offset, operand_at(lowerer, location), value);
    }
}

DogIrOperand dog_lower_read(DogLowerer *lowerer, const DogExpression *expression) {
    DogTarget target = {.root = (DogExpression *)expression, .type = expression->type};
    for (; target.root->kind == DOG_EXPRESSION_PART; target.root = target.root->operands[0]) {
        target.slot += target.root->slot;
    }
    if (target.root->kind < DOG_EXPRESSION_LOCAL || target.root->kind > DOG_EXPRESSION_ENTRY) {
        return part_of(dog_lower_expression(lowerer, target.root), target.slot, target.type);
    }
    Location location = locate(lowerer, target, false);
    return load(lowerer, &location);
}

DogIrOperand dog_lower_declare(DogLowerer *lowerer, const DogLocal *local, DogIrOperand value) {
    DogBuilder *build = &lowerer->build;
    if (local->place == DOG_PLACE_OUTPUT) {
        dog_build_assign(build, local->offset, dog_lower_register(lowerer, local), value);
        return dog_lower_register(lowerer, local);
    }
    const DogType *type = local->cell == NULL ? local->type : local->cell;
    if (local->cell != NULL) {
        DogRecipe make = {.op = DOG_OP_NEW, .offset = local->offset, .type = type};
        value = dog_build_value(build, &make, type, DOG_INPUTS(value));
    }
    // A temporary can simply take the name, but a shared variable needs one first write.
    bool is_shared = local->is_shared && lowerer->function->unit_count > 1;
    DogIrOperand variable = value;
    if (is_shared || value.type != type || !dog_build_is_temporary(build, value)) {
        variable = dog_build_temporary(build, type);
        dog_build_assign(build, local->offset, variable, value);
    }
    build->function->variables.items[variable.index] = (DogIrVariable){
        .type = type,
        .name = local->name,
        .inlined = DOG_NONE,
        .is_shared = is_shared,
        .is_assigned = local->is_assigned && local->cell == NULL,
    };
    lowerer->variables[local->index] = variable.index;
    dog_build_open_scope(build, variable.index);
    return variable;
}

DogIrOperand *dog_lower_values(DogLowerer *lowerer, const DogValues *values, bool hold) {
    if (values->call != NULL) {
        lowerer->results = dog_lower_call(lowerer, dog_lower_to_last_link(lowerer, values->call));
    }
    DogIrOperand *operands = dog_lower_new_operands(lowerer, values->items.count);
    for (uint32_t i = 0; i < values->items.count; i++) {
        const DogExpression *item = values->items.items[i];
        operands[i] = dog_lower_expression(lowerer, item);
        // Nothing is stored before the first.
        if (hold && i > 0) operands[i] = dog_build_hold(&lowerer->build, item->offset, operands[i]);
    }
    return operands;
}

void dog_lower_declaration(DogLowerer *lowerer, const DogStatement *statement) {
    const DogIrOperand *values = dog_lower_values(lowerer, &statement->declare.values, false);
    for (uint32_t i = 0; i < statement->declare.locals.count; i++) {
        const DogLocal *local = statement->declare.locals.items[i];
        if (local != NULL) dog_lower_declare(lowerer, local, values[i]);
    }
}

static void initialise(DogLowerer *lowerer, Location *location, DogIrOperand value) {
    const DogTarget *target = &location->target;
    DogRecipe recipe = {
        .op = DOG_OP_INITIALISE, .offset = target->root->offset, .type = target->type};
    dog_build(&lowerer->build, &recipe, 1, DOG_INPUTS(value))->operands[0] =
        operand_at(lowerer, location);
}

// Only a store to a local can change what an earlier operand stands for.
static bool assigns_local(const DogTarget *target) {
    return target->root != NULL && target->root->kind == DOG_EXPRESSION_LOCAL;
}

void dog_lower_assignment(DogLowerer *lowerer, const DogStatement *statement) {
    uint32_t count = statement->assign.targets.count;
    Location *locations = DOG_NEW_ARRAY(lowerer->scratch, Location, count);
    bool hold = false;
    for (uint32_t i = 0; i < count; i++) {
        const DogTarget *target = &statement->assign.targets.items[i];
        locations[i] = locate(lowerer, *target, hold);
        hold |= i + 1 < count && assigns_local(target);
    }
    const DogIrOperand *values = dog_lower_values(lowerer, &statement->assign.values, hold);
    for (uint32_t i = 0; i < count; i++) {
        if (locations[i].target.root == NULL) continue;
        if (statement->kind == DOG_STATEMENT_INITIALISE) {
            initialise(lowerer, &locations[i], values[i]);
        } else {
            store(lowerer, &locations[i], values[i], locations[i].target.is_part);
        }
    }
}

void dog_lower_update(DogLowerer *lowerer, const DogStatement *statement) {
    Location location = locate(lowerer, statement->update.target, false);
    DogIrOperand old = load(lowerer, &location);
    DogIrOperand operand = dog_lower_expression(lowerer, statement->update.value);
    DogIrOperand value =
        dog_build_operation(&lowerer->build, statement->update.op, statement->offset, old, operand);
    store(lowerer, &location, value, true);
}
