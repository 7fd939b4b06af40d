/* Prints the greatest error of each function of elementary.fs, in ulps, against the C library's long double. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "elementary.h"

#define COUNT 400000
#define LENGTH(array) ((int)(sizeof array / sizeof *array))

static uint64_t random_bits(void) {
    static uint64_t state = 88172645463325252u;
    state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    return state;
}

static double uniform(double low, double high) { return low + (high - low) * ldexp(random_bits() >> 11, -53); }

static const double special[] = {
    0, 0.5, 1, 2, 3, 0.625, 20, 32, 33, 71, 88.72, 88.73, 103.9, 104, 672, 709.78, 709.79, 745.13, 745.14, 2e5,
    5e-324, 1e-45, DBL_MIN, FLT_MIN, DBL_MAX, FLT_MAX, INFINITY, NAN};

static double signed_special(int i) { return (i % 2 ? -1 : 1) * special[i / 2 % LENGTH(special)]; }

/* Every pair of special values comes first. Then the whole range, and the places where precision is hard to keep. */
static void choose_arguments(int i, int min_exponent, int max_exponent, double *x, double *y) {
    int specials = 2 * LENGTH(special);
    *y = i % 3 == 0 ? floor(uniform(-33, 34)) : i % 3 == 1 ? uniform(-33, 33) : uniform(-2, 2);
    if (i < specials * specials) *x = signed_special(i), *y = signed_special(i / specials);
    else if (i % 7 == 0) *x = ldexp(uniform(-2, 2), (int)uniform(min_exponent, max_exponent));
    else if (i % 7 == 1) *x = ldexp(uniform(-2, 2), (int)uniform(-20, 20));
    else if (i % 7 == 2) *x = uniform(min_exponent, max_exponent) * 0.7;
    else if (i % 7 == 3) *x = uniform(-10, 10);
    else if (i % 7 == 4) *x = uniform(0, 2);
    else if (i % 7 == 5) *x = 1 + ldexp(uniform(-1, 1), (int)uniform(-50, 0));
    else *x = floor(exp2(uniform(0, 17))) * acosl(0);
}

/* A wrong sign, or a NaN or an infinity on one side only, is an infinite error. `nearest` is `exact`, rounded. */
static double ulps(double found, long double exact, double nearest, int digits, int min_exponent) {
    if (isnan(found) || isnan(nearest)) return isnan(found) && isnan(nearest) ? 0 : INFINITY;
    if (!signbit(found) != !signbit(nearest)) return INFINITY;
    if (isinf(found) || isinf(nearest) || exact == 0) return found == nearest ? 0 : INFINITY;
    int exponent;
    frexpl(exact, &exponent);
    return ldexpl(fabsl(found - exact), digits - (exponent < min_exponent ? min_exponent : exponent));
}

#define MEASURE(name, type, view, LIMITS, reference)                                                          \
    do {                                                                                                      \
        static type xs[COUNT], ys[COUNT], results[COUNT];                                                     \
        for (int i = 0; i < COUNT; i++) {                                                                     \
            double x, y;                                                                                      \
            choose_arguments(i, LIMITS##_MIN_EXP - LIMITS##_MANT_DIG, LIMITS##_MAX_EXP, &x, &y);              \
            xs[i] = x, ys[i] = y;                                                                             \
        }                                                                                                     \
        if (name##_dps(&cx, &(view##_out){results, {COUNT}}, &(view){xs, {COUNT}}, &(view){ys, {COUNT}}))     \
            return EXIT_FAILURE;                                                                              \
        double worst = 0;                                                                                     \
        int at = 0;                                                                                           \
        for (int i = 0; i < COUNT; i++) {                                                                     \
            long double x = xs[i], y = ys[i], exact = ((void)y, reference);                                   \
            double error = ulps(results[i], exact, (type)exact, LIMITS##_MANT_DIG, LIMITS##_MIN_EXP);         \
            if (error > worst) worst = error, at = i;                                                         \
        }                                                                                                     \
        printf("%-7s %.3f ulp at x = %.17g, y = %.17g\n", #name, worst, (double)xs[at], (double)ys[at]);      \
    } while (0)

#define MEASURE_BOTH(name, reference)                        \
    MEASURE(name##64, double, fs_f64_1d, DBL, reference);    \
    MEASURE(name##32, float, fs_f32_1d, FLT, reference)

/* People truncate `10.0 ** 3.0` to an int, so a whole power that a float can hold must be exact. */
static double error_of_whole_powers(fs_context *cx) {
    for (double x = 2; x < 5000; x++) {
        for (double y = 1, exact = x; exact < 0x1p53; y++, exact *= x) {
            double found;
            const fs_f64_1d xs = {&x, {1}}, ys = {&y, {1}};
            if (pow64_dps(cx, &(fs_f64_1d_out){&found, {1}}, &xs, &ys) != FS_OK || found != exact) return INFINITY;
        }
    }
    return 0;
}

int main(void) {
    fs_context cx = fs_context_heap();
    MEASURE_BOTH(exp, expl(x));
    MEASURE_BOTH(log, logl(x));
    MEASURE_BOTH(sin, sinl(x));
    MEASURE_BOTH(cos, cosl(x));
    MEASURE_BOTH(tanh, tanhl(x));
    MEASURE_BOTH(pow, powl(x, y));
    printf("whole   %.3f ulp\n", error_of_whole_powers(&cx));
    fs_context_free(&cx);
    return EXIT_SUCCESS;
}
