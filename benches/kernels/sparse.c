#include "baseline.h"

fs_status sparse_dps(fs_context *cx, const fs_f64_1d_out *out, const fs_f64_1d *entries, const fs_i32_1d *columns,
                     const fs_i32_1d *starts, const fs_f64_1d *x) {
    double *restrict product = out->data;
    for (long row = 0; row < out->shape[0]; row++) {
        double total = 0;
        for (long k = starts->data[row]; k < starts->data[row + 1]; k++) total += entries->data[k] * x->data[columns->data[k]];
        product[row] = total;
    }
    return FS_OK;
}
