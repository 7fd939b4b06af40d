#include "baseline.h"

static inline double normal(double d) {
    double k = 1 / (1 + 0.2316419 * fabs(d));
    double series = k * (0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))));
    double tail = 0.3989422804014327 * exp(-0.5 * d * d) * series;
    return d > 0 ? 1 - tail : tail;
}

fs_status options_dps(fs_context *cx, const fs_f64_1d_out *out, const fs_f64_1d *spots, const fs_f64_1d *strikes,
                      const fs_f64_1d *years, double rate, double volatility) {
    double *restrict prices = out->data;
    const double *spot = spots->data, *strike = strikes->data, *time = years->data;
    for (long i = 0, n = out->shape[0]; i < n; i++) {
        double spread = volatility * sqrt(time[i]);
        double d = (log(spot[i] / strike[i]) + (rate + 0.5 * volatility * volatility) * time[i]) / spread;
        prices[i] = spot[i] * normal(d) - strike[i] * exp(-rate * time[i]) * normal(d - spread);
    }
    return FS_OK;
}
