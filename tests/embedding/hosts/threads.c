/* Many threads call at once, each with its own context, data and failures. */
#include "host.h"

#include <pthread.h>

enum { THREADS = 16, CALLS = 200, LENGTH = 101 };

static void *work(void *number) {
    const int own = *(int *)number;
    double data[LENGTH], result;
    const fs_f64_1d xs = {data, {LENGTH}};
    fs_context cx = fs_context_heap();
    for (int call = 0; call < CALLS; call++) {
        for (int i = 0; i < LENGTH; i++) data[i] = own + (i * 7 + call) % LENGTH;
        assert(median_dps(&cx, &result, &xs) == FS_OK && result == own + LENGTH / 2);
        assert(square_dps(&cx, &result, 1000 + own) == FS_OUT_OF_BOUNDS);
        assert(atoi(strstr(fs_error_message(&cx), "index ") + 6) == 1000 + own);
    }
    fs_context_free(&cx);
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    int numbers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        numbers[i] = i;
        assert(pthread_create(&threads[i], NULL, work, &numbers[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++) assert(pthread_join(threads[i], NULL) == 0);
    return 0;
}
