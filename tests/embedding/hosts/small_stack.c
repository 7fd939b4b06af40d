/* On a 64 KiB stack, large arrays and shallow recursion work, and deep recursion is a status. */
#include "host.h"

#include <pthread.h>

enum { LENGTH = 100001 };

static void *work(void *unused) {
    static double data[LENGTH];
    const fs_f64_1d xs = {data, {LENGTH}};
    double result;
    fs_context cx = fs_context_heap();
    for (int i = 0; i < LENGTH; i++) data[i] = LENGTH - 1 - i;
    assert(median_dps(&cx, &result, &xs) == FS_OK && result == LENGTH / 2);
    assert(nest_dps(&cx, &result, 10000000) == FS_TOO_DEEP);
    assert(nest_dps(&cx, &result, 100) == FS_OK && result == 2);
    fs_context_free(&cx);
    return unused;
}

int main(void) {
    pthread_attr_t attributes;
    pthread_t thread;
    assert(pthread_attr_init(&attributes) == 0 && pthread_attr_setstacksize(&attributes, 64 << 10) == 0);
    assert(pthread_create(&thread, &attributes, work, NULL) == 0 && pthread_join(thread, NULL) == 0);
    return 0;
}
