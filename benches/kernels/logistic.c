#include "baseline.h"

fs_status logistic_dps(fs_context *cx, const fs_f64_1d_out *out, const fs_f64_2d *features, const fs_f64_1d *labels,
                       const fs_f64_1d *weights) {
    long d = weights->shape[0];
    double *restrict gradient = out->data;
    for (long j = 0; j < d; j++) gradient[j] = 0;
    for (long i = 0; i < features->shape[0]; i++) {
        const double *row = ROW(features, i);
        double score = 0;
        for (long j = 0; j < d; j++) score += row[j] * weights->data[j];
        double error = 1 / (1 + exp(-score)) - labels->data[i];
        for (long j = 0; j < d; j++) gradient[j] += row[j] * error;
    }
    return FS_OK;
}
