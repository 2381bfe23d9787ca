// sema/probe.h: a debugger's expression, as a function of a paused call's variables.
#ifndef DOG_SEMA_PROBE_H
#define DOG_SEMA_PROBE_H

#include "sema/checker.h"

// Checks the file in hand, which holds the probe and nothing else.
void dog_check_probe(DogChecker *checker, const DogProbe *probe);

#endif
