/* Two modules, whose private names and tables are the same, share a program and a context. */
#include "host.h"
#include "other.h"

int main(void) {
    double first, second;
    fs_context cx = fs_context_heap();
    assert(square_dps(&cx, &first, 3) == FS_OK && other_square_dps(&cx, &second, 4) == FS_OK);
    assert(first + second == 25);
    fs_context_free(&cx);
    return 0;
}
