/* Stands in for a current Kokkos, and calls the tool as that does. Unless the tool declines, it fences around every
 * callback, and a fence inside a kernel, which would never end, fails the run. Each argument is a scene. */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ON_OPENMP = 1 << 24, ON_CUDA = 2 << 24 };

static void *tool;
static bool settings[256]; /* the first asks for fences */
static int open_kernels, fences;

#define CALL(name, types, ...)                                    \
    do {                                                          \
        void *callback = tool ? dlsym(tool, #name) : NULL;        \
        if (callback)                                             \
            (__extension__(void(*) types) callback)(__VA_ARGS__); \
    } while (0)

/* NESTLOG_FENCE finds this one too. */
__attribute__((visibility("default"))) int cuCtxSynchronize(void)
{
    if (open_kernels) {
        puts("a fence inside a kernel");
        exit(3);
    }
    fences++;
    return 0;
}

static void fence_for_tool(void)
{
    if (settings[0])
        cuCtxSynchronize();
}

static void launch(const char *name, uint32_t device, void (*body)(void))
{
    uint64_t token = 0;
    fence_for_tool();
    CALL(kokkosp_begin_parallel_for, (const char *, uint32_t, uint64_t *), name, device, &token);
    open_kernels++;
    if (body)
        body();
    open_kernels--;
    fence_for_tool();
    CALL(kokkosp_end_parallel_for, (uint64_t), token);
}

static void push_and_launch(void)
{
    fence_for_tool();
    CALL(kokkosp_push_profile_region, (const char *), "region");
    launch("inner", 0, NULL);
    CALL(kokkosp_pop_profile_region, (void), );
}

static void fence(const char *name)
{
    uint64_t token = 0;
    CALL(kokkosp_begin_fence, (const char *, uint32_t, uint64_t *), name, 0, &token);
    CALL(kokkosp_end_fence, (uint64_t), token);
}

int main(int argc, char **argv)
{
    const char *path = getenv("KOKKOS_TOOLS_LIBS");
    tool = path ? dlopen(path, RTLD_NOW | RTLD_GLOBAL) : NULL;
    CALL(kokkosp_init_library, (int, uint64_t, uint32_t, void *), 0, 20211015, 0, NULL);
    settings[0] = tool;
    CALL(kokkosp_request_tool_settings, (uint32_t, bool *), 1, settings);
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "nested") == 0)
            launch("outer", ON_OPENMP, push_and_launch);
        else if (strcmp(argv[i], "device") == 0)
            launch("on the device", ON_CUDA, NULL);
        else if (strcmp(argv[i], "fence") == 0)
            fence("before the halo");
        else
            printf("%s\n", tool ? "a tool" : "no tool");
    }
    printf("%d fences\n", fences);
}
