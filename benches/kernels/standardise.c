#include "baseline.h"

fs_status standardise_dps(fs_context *cx, const fs_f64_1d_out *out, const fs_f64_1d *xs) {
    long n = xs->shape[0];
    const double *x = xs->data;
    double *restrict scores = out->data, sum = 0, squares = 0;
    for (long i = 0; i < n; i++) sum += x[i];
    double mean = sum / n;
    for (long i = 0; i < n; i++) squares += (x[i] - mean) * (x[i] - mean);
    double scale = 1 / sqrt(squares / n);
    for (long i = 0; i < n; i++) {
        double raised = MAX((x[i] - mean) * scale, -3.0);
        scores[i] = MIN(raised, 3.0);
    }
    return FS_OK;
}
