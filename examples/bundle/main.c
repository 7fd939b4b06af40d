/* Two cameras look at two points. Prints how far each observation is from where its point should appear. */
#include <stdio.h>
#include <stdlib.h>

#include "bundle.h"

enum { CAMERAS = 2, POINTS = 2, OBSERVATIONS = 3 };

int main(void) {
    /* The second camera has moved along x, and made a quarter turn about z. */
    static const double camera_data[CAMERAS][11] = {
        {0, 0, 0, 0, 0, 0, 100, 0, 0, 0, 0},
        {0, 0, 1.5707963267948966, 1, 0, 0, 100, 0, 0, 0, 0},
    };
    static const double point_data[POINTS][3] = {{1, 2, 10}, {-1, 0, 5}};
    static const double weight_data[OBSERVATIONS] = {1, 2, 1};
    static const int32_t camera_and_point[OBSERVATIONS][2] = {{0, 0}, {1, 0}, {0, 1}};
    static const double feature_data[OBSERVATIONS][2] = {{10.5, 19}, {-21, 0.25}, {-20.25, 1}};
    double error_data[OBSERVATIONS][2];

    const fs_f64_2d cameras = {camera_data[0], {CAMERAS, 11}}, points = {point_data[0], {POINTS, 3}};
    const fs_f64_1d weights = {weight_data, {OBSERVATIONS}};
    const fs_i32_2d seen = {camera_and_point[0], {OBSERVATIONS, 2}};
    const fs_f64_2d features = {feature_data[0], {OBSERVATIONS, 2}};
    /* The host knows this shape, so it has no need of bundle_size. The call checks it. */
    const fs_f64_2d_out errors = {error_data[0], {OBSERVATIONS, 2}};

    static char region[4096];
    fs_context cx = fs_context_fixed(region, sizeof region);
    if (bundle_dps(&cx, &errors, &cameras, &points, &weights, &seen, &features) != FS_OK) {
        fprintf(stderr, "%s\n", fs_error_message(&cx));
        return EXIT_FAILURE;
    }
    for (int i = 0; i < OBSERVATIONS; i++) printf("%.2f %.2f\n", error_data[i][0], error_data[i][1]);
    return EXIT_SUCCESS;
}
