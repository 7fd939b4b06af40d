/* Starts the program as `fsc run` does: on a very large stack, with a region as large as the machine's memory. */

int32_t fs_main(char *cx, char *arguments, char *results);

typedef struct {
    int argc;
    char **argv;
    size_t stack_budget;
    int exit_status;
} fs_launch;

static fs_context fs_launch_context(void);

/* Unlike fs_error_message, it is not limited by the context's room for text. */
static void fs_report(const fs_context *cx) {
    const char *at;
    for (at = cx->message; *at; at++) {
        if (*at == 3) fwrite(cx->text, 1, cx->text_length, stderr);
        else if (*at == 1 || *at == 2) fprintf(stderr, "%lld", (long long)cx->operands[*at - 1]);
        else fputc(*at, stderr);
    }
    fputc('\n', stderr);
}

static void *fs_run(void *request) {
    fs_launch *launch = (fs_launch *)request;
    const int skipped = launch->argc > 0;
    uint64_t arguments[2], result = 0;
    fs_context cx = fs_launch_context();
    cx.stack_budget = launch->stack_budget;
    arguments[0] = (uint64_t)(launch->argc - skipped);
    arguments[1] = (uintptr_t)(launch->argv + skipped);
    if (fs_main((char *)&cx, (char *)arguments, (char *)&result) != FS_OK) {
        fflush(stdout);
        fs_report(&cx);
        result = 1;
    }
    fs_context_free(&cx);
    launch->exit_status = (int)(result & 255);
    return NULL;
}

#ifdef __linux__

#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* The machine's memory or the container's share, but at most half of a limited address space. */
static size_t fs_usable_memory(void) {
    size_t bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE), share;
    struct rlimit limit;
    FILE *container = fopen("/sys/fs/cgroup/memory.max", "r");
    if (container) {
        if (fscanf(container, "%zu", &share) == 1 && share < bytes) bytes = share;
        fclose(container);
    }
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur / 2 < bytes) bytes = limit.rlim_cur / 2;
    return bytes;
}

/* Pages cost nothing until they are touched. Past the first megabyte they are huge, and so fault less often. */
static fs_context fs_launch_context(void) {
    const size_t smallest = 1 << 20;
    size_t bytes;
    for (bytes = fs_usable_memory(); bytes > smallest; bytes /= 2) {
        void *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (start == MAP_FAILED) continue;
        madvise((char *)start + smallest, bytes - smallest, MADV_HUGEPAGE);
        return fs_context_fixed(start, bytes);
    }
    return fs_context_heap();
}

/* Recursion may use half of the stack. */
static void fs_start(fs_launch *launch) {
    size_t bytes;
    for (bytes = (size_t)1 << 30; bytes >= 1 << 20; bytes /= 4) {
        pthread_attr_t attributes;
        pthread_t thread;
        int has_started;
        launch->stack_budget = bytes / 2;
        pthread_attr_init(&attributes);
        has_started = !pthread_attr_setstacksize(&attributes, bytes) && !pthread_create(&thread, &attributes, fs_run, launch);
        pthread_attr_destroy(&attributes);
        if (has_started) {
            pthread_join(thread, NULL);
            return;
        }
    }
    fputs("cannot start a thread\n", stderr);
}

#else

static fs_context fs_launch_context(void) { return fs_context_heap(); }

/* Recursion may use half of the smallest stack that systems commonly give. */
static void fs_start(fs_launch *launch) {
    launch->stack_budget = 512 << 10;
    fs_run(launch);
}

#endif

int main(int argc, char **argv) {
    fs_launch launch = {argc, argv, 0, 1};
    fs_start(&launch);
    return launch.exit_status;
}
