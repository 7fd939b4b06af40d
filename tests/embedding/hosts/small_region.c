/* Tries regions of every size, at several alignments, and watches the bytes on both sides of them. */
#include "host.h"

enum { LENGTH = 37, ROOM = 2048, MARGIN = 256, UNTOUCHED = 0xA5 };

int main(void) {
    static unsigned char memory[MARGIN + ROOM + MARGIN];
    double data[LENGTH];
    const fs_f64_1d xs = {data, {LENGTH}};
    for (int i = 0; i < LENGTH; i++) data[i] = i * 5 % LENGTH;

    for (size_t start = 0; start < MARGIN; start += 61) {
        bool has_fitted = false;
        for (size_t bytes = 0; bytes <= ROOM; bytes++) {
            double middle = 0;
            fs_context cx = fs_context_fixed(memory + start, bytes);
            memset(memory, UNTOUCHED, sizeof memory);
            const fs_status status = median_dps(&cx, &middle, &xs);
            assert(status == FS_OK ? middle == LENGTH / 2 : status == FS_OUT_OF_MEMORY && !has_fitted);
            assert(status != FS_OK || bytes >= sizeof data);
            assert(cx.top == memory + start);
            for (size_t i = 0; i < sizeof memory; i++) assert((start <= i && i < start + bytes) || memory[i] == UNTOUCHED);
            has_fitted = status == FS_OK;
        }
        assert(has_fitted);
    }
    return 0;
}
