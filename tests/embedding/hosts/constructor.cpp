// Calls a kernel before main has started.
#include "host.h"

static const double early = [] {
    fs_context cx = {};
    double result = 0;
    assert(square_dps(&cx, &result, 12) == FS_OK);
    return result;
}();

int main() { assert(early == 144); }
