// A small game loop. Units are property sets that the host watches, each has a coroutine for a
// brain, and an event in the world interrupts them. Run it in the folder that holds game.dog.
#include <dog.h>
#include <stdlib.h>

enum { UNIT_COUNT = 2, THUNDER_FRAME = 3, LAST_FRAME = 20 };

typedef struct Unit {
    const char *name;
    int hp, x;
    DogValue set, brain;
} Unit;

static void check(DogVm *vm, DogStatus status) {
    if (status == DOG_OK) return;
    fprintf(stderr, "%s\n", dog_message(vm));
    exit(EXIT_FAILURE);
}

static DogStatus play(DogVm *vm, const DogValue *inputs, DogValue *outputs, void *context) {
    (void)vm, (void)outputs, (void)context;
    printf("*%s*\n", inputs[0].as.string.bytes);
    return DOG_OK;
}

// The script's handler has run by now, so the health bar never shows less than zero.
static DogStatus update_health_bar(DogVm *vm, const DogPropertyChange *change, void *context) {
    (void)vm;
    const Unit *unit = context;
    printf("%s: %d -> %d hp\n", unit->name, (int)change->old.as.integer,
           (int)change->now.as.integer);
    return DOG_OK;
}

static void create_units(DogVm *vm, DogProgram *rules, Unit *units) {
    DogValue hp, brain;
    check(vm, dog_find_field(vm, rules, "Unit.hp", &hp));
    check(vm, dog_find_function(vm, rules, "brain", &brain));
    for (Unit *unit = units; unit < units + UNIT_COUNT; unit++) {
        DogValue fields[] = {dog_string(unit->name), dog_int(unit->hp), dog_int(unit->x)};
        check(vm, dog_make(vm, rules, "Unit", fields, 3, &unit->set));
        check(vm, dog_watch(vm, unit->set, hp, update_health_bar, unit, NULL));
    }
    for (int i = 0; i < UNIT_COUNT; i++) {
        DogValue inputs[] = {units[i].set, units[(i + 1) % UNIT_COUNT].set};
        check(vm, dog_spawn(vm, brain, inputs, 2, &units[i].brain));
    }
    check(vm, dog_release(vm, brain));
}

// Returns false once any unit has nothing more to do.
static bool run_frame(DogVm *vm, const Unit *units, int frame) {
    bool all_active = true;
    for (const Unit *unit = units; unit < units + UNIT_COUNT; unit++) {
        bool active = false;
        if (frame == THUNDER_FRAME) check(vm, dog_interrupt(vm, unit->brain, "thunder", NULL));
        check(vm, dog_resume(vm, unit->brain, &active, NULL));
        all_active = all_active && active;
    }
    dog_collect_step(vm, 200);
    return all_active;
}

int main(void) {
    // Whatever the script does, it cannot hang a frame or take all the memory.
    DogVm *vm = dog_new_vm(&(DogConfig){
        .output = dog_stream_output(stdout),
        .max_steps = 100000,
        .max_memory = 16 << 20,
    });
    if (vm == NULL) return EXIT_FAILURE;
    DogProgram *rules = NULL;
    check(vm, dog_define_function(vm, "fn play(sound: string)", play, NULL));
    check(vm, dog_load_file(vm, "game.dog", NULL, &rules));

    Unit units[UNIT_COUNT] = {{.name = "Rex", .hp = 20, .x = -1},
                              {.name = "Fox", .hp = 12, .x = 2}};
    create_units(vm, rules, units);
    int frame = 0;
    while (frame < LAST_FRAME && run_frame(vm, units, frame)) frame++;
    printf("over after %d frames\n", frame);
    dog_free_vm(vm);
    return EXIT_SUCCESS;
}
