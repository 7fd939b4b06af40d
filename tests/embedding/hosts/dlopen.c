#include "host.h"

#include <dlfcn.h>

int main(void) {
    fs_status (*square)(fs_context *, double *, int32_t);
    double result;
    fs_context cx = fs_context_heap();
    void *library = dlopen("./kernel.so", RTLD_NOW), *symbol;
    assert(library && (symbol = dlsym(library, "square_dps")));
    memcpy(&square, &symbol, sizeof square);
    assert(square(&cx, &result, 9) == FS_OK && result == 81);
    fs_context_free(&cx);
    return dlclose(library);
}
