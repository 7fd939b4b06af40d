#include "baseline.h"

fs_status fir_dps(fs_context *cx, const fs_f32_1d_out *out, const fs_f32_1d *signal, const fs_f32_1d *taps) {
    float *restrict filtered = out->data;
    for (long i = 0; i < out->shape[0]; i++) filtered[i] = 0;
    for (long k = 0; k < taps->shape[0]; k++)
        for (long i = 0; i < out->shape[0]; i++) filtered[i] += taps->data[k] * signal->data[i + k];
    return FS_OK;
}
