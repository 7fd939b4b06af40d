#include "baseline.h"

fs_status histogram_dps(fs_context *cx, const fs_i32_1d_out *out, const fs_f64_1d *xs, int32_t bins) {
    int32_t *restrict counts = out->data;
    memset(counts, 0, bins * sizeof *counts);
    for (long i = 0; i < xs->shape[0]; i++) {
        int bin = (xs->data[i] + 4) * (bins / 8.0);
        counts[MIN(MAX(bin, 0), bins - 1)]++;
    }
    return FS_OK;
}
