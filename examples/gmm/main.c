/* Calls the mixture through its generated header, on the instance that main.fs generates. */
#include <stdio.h>
#include <stdlib.h>

#include "gmm.h"

enum { D = 4, K = 5, N = 1000, BELOW_DIAGONAL = D * (D - 1) / 2 };

static const double *noise(int seed, double *values, int count) {
    for (int i = 0; i < count; i++) values[i] = (seed + i) * 7919 % 2001 / 1000.0 - 1.0;
    return values;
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

    /* Every temporary lives in this buffer. If it is too small, the call fails with FS_OUT_OF_MEMORY. */
    static char region[1 << 16];
    fs_context cx = fs_context_fixed(region, sizeof region);

    double log_posterior;
    if (gmm_dps(&cx, &log_posterior, &xs, &alphas, &means, &qs, &ls, gamma, m) != FS_OK) {
        fprintf(stderr, "%s\n", fs_error_message(&cx));
        return EXIT_FAILURE;
    }
    printf("%d points, %d components, %d dimensions: log posterior %f\n", N, K, D, log_posterior);
    return EXIT_SUCCESS;
}
