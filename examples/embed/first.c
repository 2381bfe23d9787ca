// The smallest useful host: it calls a script, and the script calls it back.
#include <dog.h>

static const char script[] = "extern fn bonus(level: int) -> int;\n"
                             "pub fn score(name: string, level: int) -> int {\n"
                             "    print(\"scoring ${name}\");\n"
                             "    return level * 100 + bonus(level);\n"
                             "}\n";

static DogStatus bonus(DogVm *vm, const DogValue *inputs, DogValue *outputs, void *context) {
    (void)vm, (void)context;
    outputs[0] = dog_int(inputs[0].as.integer > 2 ? 50 : 0);
    return DOG_OK;
}

int main(void) {
    DogVm *vm = dog_new_vm(&(DogConfig){.output = dog_stream_output(stdout)});
    if (vm == NULL) return 1;
    DogProgram *program;
    DogValue score, result, inputs[] = {dog_string("Rex"), dog_int(3)};
    // DOG_OK is 0, so the first failure ends the chain.
    bool failed = dog_define_function(vm, "fn bonus(int) -> int", bonus, NULL) ||
                  dog_load_source(vm, "score.dog", script, NULL, &program) ||
                  dog_find_function(vm, program, "score", &score) ||
                  dog_call(vm, score, inputs, 2, &result, 1);
    if (failed) fprintf(stderr, "%s\n", dog_message(vm));
    if (!failed) printf("%lld\n", (long long)result.as.integer);
    dog_free_vm(vm);
    return failed;
}
