/* Exercises the helpers of a generated header, as C and as C++. */
#include "first.h"
#include "second.h"
#include "first.h"

#include <assert.h>
#include <stdio.h>

#define AT(field) offsetof(fs_context, field)

static void print_layout(void) {
    const size_t offsets[] = { AT(limit), AT(grow), AT(chunks), AT(allocate), AT(release), AT(stack_budget),
        AT(stack_limit), AT(cpu_level), AT(origin), AT(message), AT(operands), AT(text_length), AT(text) };
    size_t field;
    printf("%zu ", sizeof(fs_context));
    for (field = 0; field < sizeof offsets / sizeof *offsets; field++) printf("%s%zu", field ? ", " : "[", offsets[field]);
    puts("]");
}

static void check_heap(void) {
    fs_context cx = fs_context_heap();
    unsigned char *small, *large;
    assert(cx.grow(&cx, 100) && cx.limit - cx.top >= 100);
    small = cx.top;
    assert(cx.grow(&cx, 1000000) && cx.limit - cx.top >= 1000000);
    large = cx.top;
    memset(large, 1, 1000000);
    assert(cx.grow(&cx, 100) && cx.top != small && cx.top != large);
    assert(!cx.grow(&cx, SIZE_MAX) && !cx.grow(&cx, SIZE_MAX / 8));

    cx.top = cx.limit = FS_NULL;
    assert(cx.grow(&cx, 100) && cx.top == small);
    assert(cx.grow(&cx, 100) && cx.top == large);
    fs_context_free(&cx);
    fs_context_free(&cx);
    assert(!cx.chunks && !cx.top);
}

static void print_message(void) {
    char buffer[16];
    fs_context cx = fs_context_fixed(buffer, sizeof buffer);
    assert(cx.limit - cx.top == 16 && !*fs_error_message(&cx));

    cx.message = "long \3\3";
    memset(cx.text, 'x', cx.text_length = sizeof cx.text);
    assert(strlen(fs_error_message(&cx)) == sizeof cx.text - 1);

    cx.message = "f.fs:1:2: \1 of \2: \3";
    cx.operands[0] = INT64_MIN;
    memcpy(cx.text, "why", cx.text_length = 3);
    fs_error_message(&cx);
    puts(fs_error_message(&cx));
}

int main(void) {
    print_layout();
    check_heap();
    print_message();
    return 0;
}
