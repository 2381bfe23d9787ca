// A host in C++ that needs no compiler: it calls `twice` in the module that its argument names.
#include <dog.h>

#include <fstream>
#include <iostream>
#include <iterator>
#include <memory>
#include <string>

int main(int count, char **words) {
    if (count != 2) return 2;
    std::ifstream file(words[1], std::ios::binary);
    std::string bytes(std::istreambuf_iterator<char>(file), {});

    std::unique_ptr<DogVm, decltype(&dog_free_vm)> owner(dog_new_vm(nullptr), dog_free_vm);
    DogVm *vm = owner.get();
    auto half = [](DogVm *, const DogValue *inputs, DogValue *outputs, void *) {
        outputs[0] = dog_double(inputs[0].as.real / 2);
        return DOG_OK;
    };
    DogModule *module = nullptr;
    DogProgram *program = nullptr;
    DogValue twice, result, input = dog_double(10);
    bool failed = dog_define_function(vm, "fn half(double) -> double", half, nullptr) ||
                  dog_read_module(vm, bytes.data(), bytes.size(), &module) ||
                  dog_load(vm, module, &program) ||
                  dog_find_function(vm, program, "twice", &twice) ||
                  dog_call(vm, twice, &input, 1, &result, 1);
    dog_release_module(module);
    std::cout << (failed ? dog_message(vm) : std::to_string(result.as.real)) << '\n';
    return failed;
}
