#include "baseline.h"

fs_status covariance_dps(fs_context *cx, const fs_f64_2d_out *out, const fs_f64_2d *table) {
    long n = table->shape[0], d = table->shape[1];
    double *restrict means = cx->scratch, *restrict centred = means + d, *restrict sums = out->data;
    for (long j = 0; j < d; j++) means[j] = 0;
    for (long i = 0; i < n; i++)
        for (long j = 0; j < d; j++) means[j] += ROW(table, i)[j];
    for (long j = 0; j < d; j++) means[j] /= n;
    for (long j = 0; j < d * d; j++) sums[j] = 0;
    for (long i = 0; i < n; i++) {
        for (long j = 0; j < d; j++) centred[j] = ROW(table, i)[j] - means[j];
        for (long a = 0; a < d; a++)
            for (long b = 0; b < d; b++) sums[a * d + b] += centred[a] * centred[b];
    }
    for (long j = 0; j < d * d; j++) sums[j] /= n - 1;
    return FS_OK;
}
