#include "baseline.h"

fs_status cholesky_dps(fs_context *cx, const fs_f64_2d_out *out, const fs_f64_2d *a, double shift) {
    long n = a->shape[0];
    memset(out->data, 0, n * n * sizeof(double));
    for (long i = 0; i < n; i++)
        for (long j = 0; j <= i; j++) {
            double sum = 0;
            for (long k = 0; k < j; k++) sum += ROW(out, i)[k] * ROW(out, j)[k];
            double rest = ROW(a, i)[j] - sum;
            ROW(out, i)[j] = i == j ? sqrt(rest + shift) : rest / ROW(out, j)[j];
        }
    return FS_OK;
}
