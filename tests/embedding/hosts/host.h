/* What every host needs. A host passes by ending with status 0. */
#define _DEFAULT_SOURCE 1
#undef NDEBUG
#include <assert.h>

#include "kernel.h"
