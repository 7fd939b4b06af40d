/* Calls the mixture through its generated header, on the instance that main.fs generates. */
#include <stdio.h>
#include <stdlib.h>

#include "gmm.h"

enum { D = 4, K = 5, N = 1000, BELOW_DIAGONAL = D * (D - 1) / 2 };

static const double *noise(int seed, double *values, int count) {
    for (int i = 0; i < count; i++) values[i] = (seed + i) * 7919 % 2001 / 1000.0 - 1.0;
    return values;
}

static int fail(const char *message) {
    fprintf(stderr, "%s\n", message);
    return EXIT_FAILURE;
}

int main(void) {
    static double points[N * D], weights[K], centres[K * D], diagonals[K * D], triangles[K * BELOW_DIAGONAL];
    const fs_f64_2d xs = {noise(1, points, N * D), {N, D}};
    const fs_f64_1d alphas = {noise(2, weights, K), {K}};
    const fs_f64_2d means = {noise(3, centres, K * D), {K, D}};
    const fs_f64_2d qs = {noise(4, diagonals, K * D), {K, D}};
    const fs_f64_2d ls = {noise(5, triangles, K * BELOW_DIAGONAL), {K, BELOW_DIAGONAL}};
    const double gamma = 1.0;
    const int32_t m = 0;

    /* The room that the temporaries need follows from the shapes, so asking for it takes none. */
    fs_context cx = fs_context_fixed(NULL, 0);
    size_t bytes;
    if (gmm_scratch(&cx, &bytes, &xs, &alphas, &means, &qs, &ls, gamma, m) != FS_OK) return fail(fs_error_message(&cx));

    /* The host allocates once. Any number of calls can then run in this buffer. */
    void *scratch = malloc(bytes);
    if (scratch == NULL && bytes > 0) return fail("out of memory");
    cx = fs_context_fixed(scratch, bytes);

    double log_posterior;
    fs_status status = gmm_dps(&cx, &log_posterior, &xs, &alphas, &means, &qs, &ls, gamma, m);
    if (status == FS_OK) printf("%d points, %d components, %d dimensions: log posterior %f\n", N, K, D, log_posterior);
    int exit_status = status == FS_OK ? EXIT_SUCCESS : fail(fs_error_message(&cx));
    free(scratch);
    return exit_status;
}
