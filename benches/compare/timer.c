/* The timing loop, which counts no time that goes to other processes.
   It follows a header, and a definition of CALL in terms of `cx` and `views`. */
#include <time.h>

static _Alignas(4096) char scratch[256 << 20];

double timed(long repetitions, void **views) {
    struct timespec start, end;
    fs_context cx = fs_context_fixed(scratch, sizeof scratch);
    if (CALL != FS_OK) return -1;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    for (long i = 0; i < repetitions; i++)
        if (CALL != FS_OK) return -1;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
    return ((end.tv_sec - start.tv_sec) + 1e-9 * (end.tv_nsec - start.tv_nsec)) / repetitions;
}
