#ifndef FS_PRELUDE
#define FS_PRELUDE

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
#define FS_CAST(type, value) static_cast<type>(value)
#define FS_ADDRESS(pointer) reinterpret_cast<uintptr_t>(pointer)
#define FS_NULL nullptr
extern "C" {
#else
#define FS_CAST(type, value) ((type)(value))
#define FS_ADDRESS(pointer) ((uintptr_t)(pointer))
#define FS_NULL NULL
#endif

typedef enum {
    FS_OK,
    FS_OUT_OF_BOUNDS,
    FS_SHAPE_MISMATCH,
    FS_DIVIDE_BY_ZERO,
    FS_FAILED,
    FS_OUT_OF_MEMORY,
    FS_TOO_DEEP,
    FS_OVERLAP,
    FS_BAD_ARGUMENT
} fs_status;

/* What a call needs from its host, and where it reports a failure. Each thread needs its own.
   All zeros is a valid context, with no memory for temporary arrays. */
typedef struct fs_context {
    /* The free part of the region for temporary arrays. A call leaves both as it found them. */
    unsigned char *top;
    unsigned char *limit;
    /* Called, if set, when the free part is too small. It points top and limit at a chunk of at least so many
       bytes and returns 1, or returns 0. It picks a chunk after the one that ends at limit, and frees none. */
    int32_t (*grow)(struct fs_context *cx, size_t bytes);
    /* For the use of grow: its chunks, and the allocator that they come from. */
    void *chunks;
    void *(*allocate)(size_t bytes);
    void (*release)(void *block);
    /* The bytes of stack that recursion may use, or 0 for @DEFAULT_STACK_BUDGET@. */
    size_t stack_budget;
    /* Set on entry, from the budget. */
    size_t stack_limit;
    /* 1 for any x86-64, 2 to 4 for x86-64-v2 to -v4, or 0 until a call has asked the processor. */
    int32_t cpu_level;
    /* The last failure. In its message, the bytes 1 and 2 stand for the operands, and 3 for the text. */
    uint32_t origin;
    const char *message;
    int64_t operands[2];
    size_t text_length;
    size_t reserved[8];
    char text[@TEXT_CAPACITY@];
} fs_context;

/* A context whose temporary arrays live in the buffer. Calls with it never allocate. */
static inline fs_context fs_context_fixed(void *buffer, size_t bytes) {
    fs_context cx;
    memset(&cx, 0, sizeof cx);
    if (buffer) {
        cx.top = FS_CAST(unsigned char *, buffer);
        cx.limit = cx.top + bytes;
    }
    return cx;
}

typedef struct fs_chunk {
    struct fs_chunk *next;
    unsigned char *start;
    size_t size;
} fs_chunk;

/* The grow hook of a heap context. Each new chunk is at least twice the last, and later calls use them again. */
static inline int32_t fs_context_grow(fs_context *cx, size_t bytes) {
    const size_t alignment = 64, overhead = sizeof(fs_chunk) + alignment;
    fs_chunk *chunk, *last = FS_NULL, *found = FS_NULL;
    for (chunk = FS_CAST(fs_chunk *, cx->chunks); chunk; chunk = chunk->next) {
        if (chunk->start + chunk->size == cx->limit) found = FS_NULL;
        else if (!found && chunk->size >= bytes) found = chunk;
        last = chunk;
    }
    if (!found) {
        size_t size = last ? 2 * last->size : 65536;
        void *block = FS_NULL;
        if (bytes > SIZE_MAX / 4) return 0;
        if (size > bytes) block = cx->allocate(overhead + size);
        if (!block) block = cx->allocate(overhead + (size = bytes));
        if (!block) return 0;
        found = FS_CAST(fs_chunk *, block);
        found->next = FS_NULL;
        found->start = FS_CAST(unsigned char *, block) + overhead - (FS_ADDRESS(block) + overhead) % alignment;
        found->size = size;
        if (last) last->next = found;
        else cx->chunks = found;
    }
    cx->top = found->start;
    cx->limit = found->start + found->size;
    return 1;
}

/* A context that takes what it needs from malloc, and keeps it until fs_context_free. */
static inline fs_context fs_context_heap(void) {
    fs_context cx = fs_context_fixed(FS_NULL, 0);
    cx.grow = fs_context_grow;
    cx.allocate = malloc;
    cx.release = free;
    return cx;
}

/* Gives back a heap context's memory. The context can still be used. It does nothing to a fixed one. */
static inline void fs_context_free(fs_context *cx) {
    while (cx->chunks) {
        fs_chunk *chunk = FS_CAST(fs_chunk *, cx->chunks);
        cx->chunks = chunk->next;
        cx->release(chunk);
        cx->top = cx->limit = FS_NULL;
    }
}

/* The place and the cause of the last failure. The text lasts until the context is next used. */
static inline const char *fs_error_message(fs_context *cx) {
    char expanded[sizeof cx->text];
    size_t length = 0;
    const char *at;
    if (!cx->message) return "";
    if (!strpbrk(cx->message, "\1\2\3")) return cx->message;
    for (at = cx->message; *at; at++) {
        char digits[20];
        const char *piece = at;
        size_t size = 1;
        if (*at == 3) {
            piece = cx->text;
            size = cx->text_length;
        } else if (*at == 1 || *at == 2) {
            const int64_t operand = cx->operands[*at - 1];
            uint64_t rest = operand < 0 ? 0 - FS_CAST(uint64_t, operand) : FS_CAST(uint64_t, operand);
            size = 0;
            do digits[sizeof digits - ++size] = FS_CAST(char, '0' + rest % 10);
            while (rest /= 10);
            if (operand < 0) digits[sizeof digits - ++size] = '-';
            piece = digits + sizeof digits - size;
        }
        if (size > sizeof expanded - 1 - length) size = sizeof expanded - 1 - length;
        memcpy(expanded + length, piece, size);
        length += size;
    }
    /* The whole message is now the text, so asking again gives the same. */
    memcpy(cx->text, expanded, length);
    cx->text[length] = 0;
    cx->text_length = length;
    cx->message = "\3";
    return cx->text;
}

#ifdef __cplusplus
}
#endif

#endif
