#include "baseline.h"

typedef struct { double x, y, z; } point;

static inline point slope(point p) { return (point){10 * (p.y - p.x), p.x * (28 - p.z) - p.y, p.x * p.y - 2.5 * p.z}; }
static inline point along(point p, point k, double h) { return (point){p.x + k.x * h, p.y + k.y * h, p.z + k.z * h}; }

fs_status lorenz_dps(fs_context *cx, const fs_f64_2d_out *out, const fs_f64_2d *starts, double dt, int32_t steps) {
    for (long i = 0; i < starts->shape[0]; i++) {
        point p = ((const point *)starts->data)[i];
        for (int step = 0; step < steps; step++) {
            point k1 = slope(p), k2 = slope(along(p, k1, 0.5 * dt)), k3 = slope(along(p, k2, 0.5 * dt));
            point k4 = slope(along(p, k3, dt));
            p = along(p, along(along(k1, k4, 1), along(k2, k3, 1), 2), dt / 6);
        }
        ((point *)out->data)[i] = p;
    }
    return FS_OK;
}
