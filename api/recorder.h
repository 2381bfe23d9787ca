// api/recorder.h: what a VM keeps for the full recording, its dumps and its profile.
#ifndef DOG_API_RECORDER_H
#define DOG_API_RECORDER_H

#include "vm/instrument.h"

typedef struct DogHostRecorder {
    DogObserver dumper; // takes `dump`, while dumps are kept
    DogBuffer dump;     // of the last failure; empty if there has been none
    struct DogRecording *recording;
    bool is_debugged; // a debugger relies on the recording
    struct DogProfile *profile;
} DogHostRecorder;

void dog_host_recorder_free(DogVm *vm);

#endif
