/* Replaces glibc's allocation functions with ones that count, and wraps gmm_dps to report the count. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "gmm.h"

static volatile int allocations;

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

void *malloc(size_t size) { return allocations++, __libc_malloc(size); }
void *calloc(size_t count, size_t size) { return allocations++, __libc_calloc(count, size); }
void *realloc(void *old, size_t size) { return allocations++, __libc_realloc(old, size); }
void *aligned_alloc(size_t alignment, size_t size) { return allocations++, __libc_memalign(alignment, size); }

int posix_memalign(void **memory, size_t alignment, size_t size) {
    *memory = aligned_alloc(alignment, size);
    return *memory ? 0 : ENOMEM;
}

__typeof__(gmm_dps) __real_gmm_dps;

fs_status __wrap_gmm_dps(fs_context *cx, double *out, const fs_f64_2d *xs, const fs_f64_1d *alphas,
                         const fs_f64_2d *means, const fs_f64_2d *qs, const fs_f64_2d *ls, double gamma, int32_t m) {
    allocations = 0;
    void *volatile control = malloc(1);
    free(control);
    int in_control = allocations;

    allocations = 0;
    fs_status status = __real_gmm_dps(cx, out, xs, alphas, means, qs, ls, gamma, m);
    int in_call = allocations;
    printf("allocations: %d in a control, %d in gmm_dps\n", in_control, in_call);
    return status;
}
