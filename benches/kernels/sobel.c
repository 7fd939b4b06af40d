#include "baseline.h"

fs_status sobel_dps(fs_context *cx, const fs_f32_2d_out *out, const fs_f32_2d *image) {
    for (long i = 0; i < out->shape[0]; i++) {
        const float *above = ROW(image, i), *here = ROW(image, i + 1), *below = ROW(image, i + 2);
        float *restrict edges = ROW(out, i);
        for (long j = 0; j < out->shape[1]; j++) {
            float across = (above[j + 2] + 2 * here[j + 2] + below[j + 2]) - (above[j] + 2 * here[j] + below[j]);
            float down = (below[j] + 2 * below[j + 1] + below[j + 2]) - (above[j] + 2 * above[j + 1] + above[j + 2]);
            edges[j] = sqrtf(across * across + down * down);
        }
    }
    return FS_OK;
}
