/* Calls the kernels of edges.fs at every length and CPU level, on arrays that touch a page which cannot be read. */
#define _DEFAULT_SOURCE
#include <assert.h>
#include <stdio.h>
#include <sys/mman.h>

#include "edges.h"

#ifndef GUARD_ACCESS
#define GUARD_ACCESS PROT_NONE
#endif

enum { ROOM = 1 << 16, GUARD = 1 << 16, LONGEST = 70, WIDEST = 19 };

static char *rooms[2];
static int at_end;

static char *guarded_room(void) {
    char *pages = mmap(NULL, ROOM + 2 * GUARD, GUARD_ACCESS, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert(pages != MAP_FAILED && mprotect(pages + GUARD, ROOM, PROT_READ | PROT_WRITE) == 0);
    return pages + GUARD;
}

static void *place(int room, size_t bytes) { return rooms[room] + (at_end ? ROOM - bytes : 0); }

/* Fills `in` with 1, 2, 3, ..., runs the call, and compares each element of `out`. */
#define TRY(type, in_count, out_count, call, expected)                                                   \
    do {                                                                                                 \
        type *in = place(0, (in_count) * sizeof(type)), *out = place(1, (out_count) * sizeof(type));     \
        for (int i = 0; i < (in_count); i++) in[i] = (type)(i + 1);                                      \
        assert((call) == FS_OK);                                                                         \
        for (int i = 0; i < (out_count); i++) assert(out[i] == (expected));                              \
    } while (0)

#define MAP(type, view, kernel, expected) \
    TRY(type, n, n, kernel(cx, &(view##_out){out, {n}}, &(view){in, {n}}), expected)

static void try_length(fs_context *cx, int n) {
    MAP(double, fs_f64_1d, scaled_dps, 2 * in[i]);
    MAP(double, fs_f64_1d, reversed_dps, n - i);
    MAP(double, fs_f64_1d, smoothed_dps, i == 0 || i == n - 1 ? in[i] : 2 * in[i]);
    MAP(double, fs_f64_1d, shifted_dps, i < n - 1 ? in[i] + 1 : 0);
    MAP(float, fs_f32_1d, singles_dps, in[i] + 1);
    MAP(uint8_t, fs_u8_1d, bytes_dps, in[i] + 1);
    TRY(double, n, 1, total_dps(cx, out, &(fs_f64_1d){in, {n}}), n * (n + 1) / 2);
    for (int w = 0; w <= WIDEST; w++) {
        TRY(double, n * w, n * w, centred_dps(cx, &(fs_f64_2d_out){out, {n, w}}, &(fs_f64_2d){in, {n, w}}),
            in[i] - (i / w * w * w + w * (w + 1) / 2));
        TRY(double, w * n, n, columnTotals_dps(cx, &(fs_f64_1d_out){out, {n}}, &(fs_f64_2d){in, {w, n}}, n),
            w * (i + 1) + n * w * (w - 1) / 2);
    }
}

int main(void) {
    fs_context cx = fs_context_heap();
    rooms[0] = guarded_room();
    rooms[1] = guarded_room();
    /* The first call finds the processor's level. */
    try_length(&cx, 1);
    int best = cx.cpu_level;
    for (cx.cpu_level = 1; cx.cpu_level <= best; cx.cpu_level++)
        for (at_end = 0; at_end <= 1; at_end++)
            for (int n = 0; n <= LONGEST; n++) try_length(&cx, n);
    fs_context_free(&cx);
    printf("safe up to level %d\n", best);
}
