// cli/lsp/lifecycle.h: the start and the end of a connection.
#ifndef DOG_CLI_LSP_LIFECYCLE_H
#define DOG_CLI_LSP_LIFECYCLE_H

#include "cli/lsp/request.h"

DogLspHandler dog_lsp_initialise, dog_lsp_shut_down, dog_lsp_exit;

#endif
