#include "baseline.h"

fs_status edits_dps(fs_context *cx, int32_t *out, const fs_i32_1d *a, const fs_i32_1d *b) {
    int32_t *restrict row = cx->scratch;
    long width = b->shape[0];
    for (long j = 0; j <= width; j++) row[j] = j;
    for (long i = 0; i < a->shape[0]; i++) {
        int32_t diagonal = row[0], left = row[0] = i + 1, letter = a->data[i];
        for (long j = 0; j < width; j++) {
            int32_t above = row[j + 1], best = MIN(above + 1, diagonal + (letter != b->data[j]));
            row[j + 1] = left = MIN(left + 1, best);
            diagonal = above;
        }
    }
    *out = row[width];
    return FS_OK;
}
