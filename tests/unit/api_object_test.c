// tests/unit/api_object_test.c: arrays, tables, records, property sets and their watchers.
#include "tests/unit/api_fixture.h"

static const char unit_source[] =
    "pub struct Vec { x: double; y: double = 2.0; label: string; }"
    "pub class Leash { owner: Unit; }"
    "pub props Unit { table buffs: [string: int]; name: string; hp: int = 5 + 5; at: Vec;"
    "    bones: [string]; on hp(old) { hp = max(hp, 0); } }";

static DogValue make(Host *host, const char *type, const DogValue *inputs, size_t count) {
    DogValue object = dog_nil();
    assert_ok(host, dog_make(host->vm, host->program, type, inputs, count, &object));
    return object;
}

static DogValue get(Host *host, DogValue object, DogValue key) {
    DogValue value = dog_nil();
    assert_ok(host, dog_get(host->vm, object, key, &value));
    return value;
}

static const char *keys_text(Host *host, DogValue object) {
    DogValue keys = dog_nil();
    assert_ok(host, dog_keys(host->vm, object, &keys));
    return host_text(host, keys);
}

static void arrays_are_built_read_and_changed(void **state) {
    Host *host = *state;
    DogVm *vm = host->vm;
    host_load(host, "pub fn f(a: [string], b: [bool]) {}");
    DogValue array = make(host, "[string]", (DogValue[]){dog_string("a"), dog_string("bb")}, 2);
    DogValue unused;
    size_t length = 0;
    assert_ok(host, dog_push(vm, array, dog_string("cc")));
    assert_ok(host, dog_set(vm, array, dog_int(1), dog_string("BB")));
    assert_ok(host, dog_remove(vm, array, dog_int(0)));
    assert_ok(host, dog_length(vm, array, &length));
    assert_int_equal(length, 2);
    assert_string_equal(host_text(host, array), "[\"BB\", \"cc\"]");
    assert_string_equal(get(host, array, dog_int(1)).as.string.bytes, "cc");
    assert_status(host, dog_get(vm, array, dog_int(2), &unused), DOG_THROWN, "OutOfRange");
    assert_status(host, dog_set(vm, array, dog_int(-1), dog_nil()), DOG_THROWN, "OutOfRange");
    assert_status(host, dog_push(vm, array, dog_int(1)), DOG_MISUSE, "must be string, not int");
    assert_status(host, dog_get(vm, array, dog_nil(), &unused), DOG_MISUSE, "index must be int");

    DogValue flags = make(host, "[ bool ]", (DogValue[]){dog_bool(false), dog_bool(true)}, 2);
    assert_true(get(host, flags, dog_int(1)).as.boolean);
    assert_status(host, dog_make(vm, host->program, "[int128]", NULL, 0, &unused), DOG_NOT_FOUND,
                  "[int128]");
}

static void tables_are_built_read_and_changed(void **state) {
    Host *host = *state;
    DogVm *vm = host->vm;
    host_load(host, "pub fn f(t: [string: any]) {}");
    DogValue pairs[] = {dog_string("aa"), dog_int(1), dog_string("bb"), dog_string("two")};
    DogValue table = make(host, "[string: any]", pairs, 4), unused;
    bool found = false;
    assert_ok(host, dog_set(vm, table, dog_string("cc"), dog_int128(0, 3)));
    assert_ok(host, dog_remove(vm, table, pairs[0]));
    assert_string_equal(host_text(host, table), "[\"bb\": \"two\", \"cc\": 3]");
    assert_string_equal(keys_text(host, table), "[\"bb\", \"cc\"]");
    assert_int_equal(get(host, table, dog_string("cc")).kind, DOG_INT128);
    assert_ok(host, dog_has(vm, table, pairs[2], &found));
    assert_true(found);
    assert_ok(host, dog_has(vm, table, pairs[0], &found));
    assert_false(found);
    assert_status(host, dog_get(vm, table, pairs[0], &unused), DOG_THROWN, "MissingKey");
    assert_status(host, dog_make(vm, host->program, "[string: any]", pairs, 3, &unused), DOG_MISUSE,
                  "no value");
}

static void a_record_takes_inputs_then_initialisers_then_defaults(void **state) {
    Host *host = *state;
    host_load(host, unit_source);
    DogValue inputs[] = {dog_string("Rex"), dog_nil()}, unused;
    inputs[0] = make(host, "Unit", inputs, 1);
    assert_string_equal(host_text(host, make(host, "Leash", inputs, 1)),
                        "Leash(owner: Unit(buffs: [:], name: \"Rex\", hp: 10, "
                        "at: Vec(x: 0.0, y: 2.0, label: \"\"), bones: []))");
    assert_status(host, dog_make(host->vm, host->program, "Leash", NULL, 0, &unused), DOG_MISUSE,
                  "Leash.owner has no initialiser");
    assert_status(host, dog_make(host->vm, host->program, "Leash", inputs, 2, &unused), DOG_MISUSE,
                  "at most 1");
}

static void a_struct_is_the_hosts_own_copy(void **state) {
    Host *host = *state;
    host_load(host, unit_source);
    DogValue unit = make(host, "Unit", NULL, 0), at = dog_string("at"), label = dog_string("label");
    DogValue copy = get(host, unit, at);
    assert_ok(host, dog_set(host->vm, copy, label, dog_string("home")));
    assert_string_equal(get(host, get(host, unit, at), label).as.string.bytes, "");
    assert_ok(host, dog_set(host->vm, unit, at, copy));
    assert_string_equal(get(host, get(host, unit, at), label).as.string.bytes, "home");
    assert_status(host, dog_set(host->vm, copy, dog_string("z"), at), DOG_NOT_FOUND,
                  "no field 'z'");
}

static void a_cached_field_serves_only_its_own_type(void **state) {
    Host *host = *state;
    DogVm *vm = host->vm;
    host_load(host, unit_source);
    DogValue unit = make(host, "Unit", NULL, 0), vec = make(host, "Vec", NULL, 0), hp, y;
    assert_ok(host, dog_find_field(vm, host->program, "Unit.hp", &hp));
    assert_ok(host, dog_find_field(vm, host->program, "Vec.y", &y));
    assert_ok(host, dog_set(vm, unit, hp, dog_int(-3)));
    assert_int_equal(get(host, unit, hp).as.integer, 0);
    assert_ok(host, dog_set(vm, vec, y, dog_double(0.5)));
    assert_true(get(host, vec, y).as.real == 0.5);
    assert_status(host, dog_set(vm, vec, y, dog_int(1)), DOG_MISUSE, "y must be double, not int");
    assert_status(host, dog_set(vm, vec, hp, dog_int(1)), DOG_MISUSE, "this object's type");
    assert_status(host, dog_set(vm, unit, dog_string("buffs"), dog_nil()), DOG_MISUSE, "'table'");
    assert_status(host, dog_find_field(vm, host->program, "Unit.mana", &y), DOG_NOT_FOUND, "mana");
}

static void a_new_name_defines_a_property(void **state) {
    Host *host = *state;
    host_load(host, "pub props Bag { size: int; }");
    DogValue bag = make(host, "Bag", NULL, 0), mana = dog_string("mana");
    assert_int_equal(get(host, bag, mana).kind, DOG_NIL);
    assert_ok(host, dog_set(host->vm, bag, mana, dog_int(5)));
    assert_int_equal(get(host, bag, mana).as.integer, 5);
    assert_status(host, dog_set(host->vm, bag, mana, mana), DOG_THROWN, "TypeMismatch");
    assert_string_equal(keys_text(host, bag), "[\"size\", \"mana\"]");
}

static void the_host_sees_only_pub_variables(void **state) {
    Host *host = *state;
    DogVm *vm = host->vm;
    host_load(host, "pub var turn = 1; var secret = 2; pub let limit = 3;"
                    "on turn(old) { print(old, turn); } pub fn take(x: any) {}");
    DogValue variables, turn, unused;
    assert_ok(host, dog_variables(vm, host->program, &variables));
    assert_ok(host, dog_find_field(vm, host->program, "turn", &turn));
    assert_ok(host, dog_set(vm, variables, turn, dog_int(9)));
    assert_string_equal(host->output, "1 9\n");
    assert_string_equal(keys_text(host, variables), "[\"turn\", \"limit\"]");
    assert_status(host, dog_get(vm, variables, dog_string("secret"), &unused), DOG_NOT_FOUND,
                  "'secret'");
    assert_status(host, dog_set(vm, variables, dog_string("limit"), dog_int(0)), DOG_MISUSE, "let");
    assert_status(host, dog_call(vm, host_function(host, "take"), &variables, 1, NULL, 0),
                  DOG_MISUSE, "one that a script can hold, not the variables of the module 'test'");
    assert_string_equal(host_text(host, variables), "test(turn: 9, limit: 3)");
}

static DogStatus log_change(DogVm *, const DogPropertyChange *change, void *host) {
    host_log(host, "%s %s %s\n", host_text(host, change->key), host_text(host, change->old),
             host_text(host, change->now));
    return DOG_OK;
}

static void watchers_hear_settled_values_keys_and_new_properties(void **state) {
    Host *host = *state;
    DogVm *vm = host->vm;
    host_load(host, unit_source);
    DogValue unit = make(host, "Unit", NULL, 0), watch;
    DogValue hp = dog_string("hp"), buffs = dog_string("buffs"), mana = dog_string("mana");
    assert_ok(host, dog_watch(vm, unit, hp, log_change, host, &watch));
    assert_ok(host, dog_watch(vm, unit, buffs, log_change, host, NULL));
    assert_ok(host, dog_watch(vm, unit, mana, log_change, host, NULL));
    assert_ok(host, dog_set(vm, unit, hp, dog_int(-5)));
    assert_ok(host, dog_set(vm, get(host, unit, buffs), dog_string("haste"), dog_int(2)));
    assert_ok(host, dog_remove(vm, get(host, unit, buffs), dog_string("haste")));
    assert_ok(host, dog_set(vm, unit, mana, dog_string("full")));
    assert_ok(host, dog_cancel(vm, watch));
    assert_ok(host, dog_set(vm, unit, hp, dog_int(7)));
    assert_string_equal(host->output, "nil 10 0\nhaste nil 2\nhaste 2 nil\nnil nil full\n");
}

static DogStatus object_once(DogVm *vm, const DogPropertyChange *change, void *watch) {
    DogValue name;
    assert_int_equal(dog_cancel(vm, *(DogValue *)watch), DOG_OK);
    assert_int_equal(dog_release(vm, *(DogValue *)watch), DOG_OK);
    assert_int_equal(dog_get(vm, change->set, dog_string("name"), &name), DOG_OK);
    return dog_throw(vm, "BadState", "%s objects", name.as.string.bytes);
}

static void a_watcher_may_cancel_itself_and_throw(void **state) {
    Host *host = *state;
    host_load(host, unit_source);
    DogValue name = dog_string("Rex"), unit = make(host, "Unit", &name, 1), hp = dog_string("hp");
    DogValue watch;
    assert_ok(host, dog_watch(host->vm, unit, hp, object_once, &watch, &watch));
    assert_status(host, dog_set(host->vm, unit, hp, dog_int(3)), DOG_THROWN, "Rex objects");
    assert_int_equal(get(host, unit, hp).as.integer, 3);
    assert_ok(host, dog_set(host->vm, unit, hp, dog_int(4)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HOST_TEST(arrays_are_built_read_and_changed),
        HOST_TEST(tables_are_built_read_and_changed),
        HOST_TEST(a_record_takes_inputs_then_initialisers_then_defaults),
        HOST_TEST(a_struct_is_the_hosts_own_copy),
        HOST_TEST(a_cached_field_serves_only_its_own_type),
        HOST_TEST(a_new_name_defines_a_property),
        HOST_TEST(the_host_sees_only_pub_variables),
        HOST_TEST(watchers_hear_settled_values_keys_and_new_properties),
        HOST_TEST(a_watcher_may_cancel_itself_and_throw),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
