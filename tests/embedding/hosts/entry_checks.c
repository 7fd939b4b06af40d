#include "host.h"

static fs_status scale(const double *input, int64_t length, double *output, int64_t room, fs_context cx) {
    const fs_f64_1d xs = {input, {length}};
    const fs_f64_1d_out out = {output, {room}};
    return scale_dps(&cx, &out, 2, &xs);
}

int main(void) {
    double memory[16] = {0}, region[16];
    const fs_context cx = fs_context_fixed(region, sizeof region);

    assert(scale(memory, 4, memory + 4, 4, cx) == FS_OK);
    assert(scale(NULL, 0, NULL, 0, cx) == FS_OK);

    assert(scale(memory, 4, memory + 8, 3, cx) == FS_SHAPE_MISMATCH);
    assert(scale(memory, 4, memory + 8, 5, cx) == FS_SHAPE_MISMATCH);

    assert(scale(memory, -1, memory + 8, 4, cx) == FS_BAD_ARGUMENT);
    assert(scale(memory, 4, memory + 8, -4, cx) == FS_BAD_ARGUMENT);
    assert(scale(memory, (INT64_C(1) << 32) + 4, memory + 8, 4, cx) == FS_BAD_ARGUMENT);
    assert(scale(NULL, 4, memory + 8, 4, cx) == FS_BAD_ARGUMENT);
    assert(scale(memory, 4, NULL, 4, cx) == FS_BAD_ARGUMENT);

    assert(scale(memory, 4, memory, 4, cx) == FS_OVERLAP);
    assert(scale(memory, 4, memory + 3, 4, cx) == FS_OVERLAP);
    assert(scale(memory, 4, region + 2, 4, cx) == FS_OVERLAP);
    return 0;
}
