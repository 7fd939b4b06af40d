/* Results, shapes and failures, and arithmetic that a C compiler would otherwise be free to change. */
#include "host.h"

int main(void) {
    const double data[5] = {3, -1, 4, -1, 5};
    const fs_f64_1d xs = {data, {5}}, shape_only = {NULL, {5}};
    double filled[5], number;
    volatile double near_one = 1 + 0x1p-30;
    int32_t whole, rest;
    bool has_wrapped;
    fs_f64_1d_out out = {filled, {0}};
    fs_context cx = fs_context_heap();

    assert(scale_size(&cx, &out, 2, &shape_only) == FS_OK && out.shape[0] == 5);
    assert(scale_dps(&cx, &out, 2, &xs) == FS_OK && filled[0] == 6 && filled[4] == 10);
    assert(positives_size(&cx, &out, &xs) == FS_OK && out.shape[0] == 3);
    assert(positives_dps(&cx, &out, &xs) == FS_OK && filled[1] == 4 && filled[2] == 5);

    assert(square_dps(&cx, &number, 100) == FS_OUT_OF_BOUNDS);
    assert(strstr(fs_error_message(&cx), "kernel.fs:4:") && strstr(fs_error_message(&cx), "index 100"));
    assert(quotient_dps(&cx, &whole, &rest, 1, 0) == FS_DIVIDE_BY_ZERO);
    assert(quotient_dps(&cx, &whole, &rest, -7, 2) == FS_OK && whole == -3 && rest == -1);

    assert(overflows_dps(&cx, &has_wrapped, INT32_MAX) == FS_OK && has_wrapped);
    assert(multiplyAdd_dps(&cx, &number, near_one, near_one, -1) == FS_OK && number == 0x1p-29);
    fs_context_free(&cx);
    return 0;
}
