/* Does what main.fs does, with all of its memory on the stack. */
#include <stdio.h>
#include <stdlib.h>

#include "vadd.h"

static void check(fs_context *cx, fs_status status) {
    if (status == FS_OK) return;
    fprintf(stderr, "%s\n", fs_error_message(cx));
    exit(EXIT_FAILURE);
}

int main(void) {
    char region[1024];
    fs_context cx = fs_context_fixed(region, sizeof region);

    const double xs[] = {1, 2, 3}, ys[] = {10, 20, 30, 40, 50};
    const fs_f64_1d a = {xs, {3}}, b = {ys, {5}};

    /* Ask for the size, provide the destination, and have it filled. */
    fs_f64_1d_out sum;
    check(&cx, vadd_size(&cx, &sum, &a, &b));
    double destination[sum.shape[0]];
    sum.data = destination;
    check(&cx, vadd_dps(&cx, &sum, &a, &b));

    for (int64_t i = 0; i < sum.shape[0]; i++) printf("%s%f", i == 0 ? "[" : ", ", destination[i]);
    printf("]\n");

    /* The two temporaries come from `region`, and are released before the call returns. */
    double norm;
    check(&cx, normOfSum_dps(&cx, &norm, &a, &b, &a));
    printf("%f\n", norm);
    return EXIT_SUCCESS;
}
