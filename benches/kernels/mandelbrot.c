#include "baseline.h"

fs_status mandelbrot_dps(fs_context *cx, double *out, double width, int32_t size, int32_t steps) {
    long count = 0;
    for (int i = 0; i < size; i++)
        for (int j = 0; j < size; j++) {
            double re = width * ((double)j / size - 0.5) - 0.7, im = width * ((double)i / size - 0.5), x = 0, y = 0;
            int step = 0;
            for (; step < steps && x * x + y * y <= 4; step++) {
                double next = x * x - y * y + re;
                y = 2 * x * y + im, x = next;
            }
            count += step == steps;
        }
    *out = count;
    return FS_OK;
}
