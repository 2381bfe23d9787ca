// cli/main.c: the dog command's entry point.
#include <stdio.h>

#include "dog.h"

int main(void) { return puts("dog " DOG_VERSION) < 0; }
