// A host that links in a module with dog_add_module.
#include <dog.h>

#include <stdio.h>

extern const DogNative dog_compiled_rules;

int main(void) {
    DogVm *vm = dog_new_vm(NULL);
    if (vm == NULL) return 1;
    DogModule *module = NULL;
    DogProgram *rules = NULL;
    DogValue score, hits = dog_int(7), result;
    bool has_worked = dog_read_native(vm, &dog_compiled_rules, &module) == DOG_OK &&
                      dog_load(vm, module, &rules) == DOG_OK &&
                      dog_find_function(vm, rules, "score", &score) == DOG_OK &&
                      dog_call(vm, score, &hits, 1, &result, 1) == DOG_OK;
    if (has_worked) {
        printf("%lld\n", (long long)result.as.integer);
    } else {
        fprintf(stderr, "%s\n", dog_message(vm));
    }
    dog_release_module(module);
    dog_free_vm(vm);
    return !has_worked;
}
