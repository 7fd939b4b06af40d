/* The C library, with files as integers and with empty arrays allowed to be null. Only what is called is linked. */

static inline void fs_memmove(char *to, const char *from, size_t bytes) { if (bytes) memmove(to, from, bytes); }
static inline int64_t fs_strlen(const char *text) { return (int64_t)strlen(text); }
static inline double fs_strtod(const char *text, void *end) { return strtod(text, (char **)end); }
static inline int64_t fs_fopen(const char *path, const char *mode) { return (intptr_t)fopen(path, mode); }
static inline int32_t fs_getc(int64_t file) { return getc((FILE *)(intptr_t)file); }
static inline int32_t fs_ferror(int64_t file) { return ferror((FILE *)(intptr_t)file); }
static inline void fs_fclose(int64_t file) { fclose((FILE *)(intptr_t)file); }

static inline void fs_fwrite(const char *bytes, size_t size, size_t count, void *file) {
    if (count) fwrite(bytes, size, count, (FILE *)file);
}

/* Stores seconds and nanoseconds on a steady clock. Each system numbers its clocks differently. */
static inline void fs_clock_gettime(int32_t linux_number, char *parts) {
#ifdef CLOCK_MONOTONIC
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    fs_store_i64(parts, now.tv_sec);
    fs_store_i64(parts + 8, now.tv_nsec);
#else
    fs_store_i64(parts, 0);
    fs_store_i64(parts + 8, (int64_t)(1e9 * clock() / CLOCKS_PER_SEC));
#endif
    (void)linux_number;
}

static inline int32_t fs_call_grow(char *hook, void *cx, size_t bytes) {
    return ((int32_t (*)(fs_context *, size_t))(uintptr_t)hook)((fs_context *)cx, bytes);
}
