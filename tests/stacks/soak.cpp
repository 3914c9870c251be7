// Threads that do what has hung or crashed samplers, all at once. The arguments are the seconds and a library to load.
// It prints how many sleeps and reads were cut short, and whether its own SIGPROF timer ran.
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <stdexcept>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <thread>
#include <ucontext.h>
#include <unistd.h>
#include <vector>

#include "spin.h"

// Like many hand-written kernels, it moves the stack and spoils the frame pointer without telling its tables.
extern "C" void lying_kernel();
#ifdef __aarch64__
#define SPOIL_AND_SPIN                                                                                                \
    "stp x29, x30, [sp, #-32]!\nmov x29, #0xdead0000\nmov x30, x29\nmov x0, #0x2e0000\n1: subs x0, x0, #1\nb.ne 1b\n" \
    "ldp x29, x30, [sp], #32\n"
#else
#define SPOIL_AND_SPIN \
    "push %rbp\nmov $0xdead0000, %ebp\npush %rbp\nmov $3000000, %ecx\n1: dec %ecx\njnz 1b\npop %rbp\npop %rbp\n"
#endif
asm(".text\n.balign 4\n.type lying_kernel, @function\nlying_kernel:\n.cfi_startproc\n" SPOIL_AND_SPIN
    "ret\n.cfi_endproc\n.size lying_kernel, .-lying_kernel");

namespace
{

std::atomic<bool> is_over;
std::atomic<int> cut_short, own_ticks;
const char *library;

void load()
{
    void *loaded = dlopen(library, RTLD_NOW);
    reinterpret_cast<void (*)()>(dlsym(loaded, "brief"))();
    dlclose(loaded);
}

void allocate()
{
    std::vector<std::vector<char>> blocks;
    for (size_t size = 1; size < 1 << 20; size *= 2)
        blocks.emplace_back(size);
}

void throw_and_catch()
{
    try {
        throw std::runtime_error("thrown");
    } catch (const std::exception &error) {
        cut_short += !*error.what();
    }
}

void fork_and_exec()
{
    pid_t child = fork();
    if (child == 0)
        _exit(execl("/proc/self/exe", "soak", nullptr));
    int status = 1;
    waitpid(child, &status, 0);
    cut_short += status != 0;
}

// NOLINTNEXTLINE(misc-no-recursion)
OWN_FRAME void recurse(int levels)
{
    volatile int after = levels;
    if (levels)
        recurse(levels - 1);
    else
        SPIN(0.002);
    cut_short += after != levels;
}

void spin_briefly()
{
    SPIN(0.005);
}

// 16 kB, above a page that may not be touched.
void switch_stacks()
{
    const size_t page = sysconf(_SC_PAGESIZE), size = 16 << 10;
    char *pages =
        static_cast<char *>(mmap(nullptr, page + size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    mprotect(pages, page, PROT_NONE);
    ucontext_t here, there;
    getcontext(&there);
    there.uc_stack = {pages + page, 0, size};
    there.uc_link = &here;
    makecontext(&there, spin_briefly, 0);
    swapcontext(&here, &there);
    munmap(pages, page + size);
}

void block_signals()
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    spin_briefly();
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void sleep_and_read()
{
    sigset_t own_timer;
    sigemptyset(&own_timer);
    sigaddset(&own_timer, SIGPROF);
    pthread_sigmask(SIG_BLOCK, &own_timer, nullptr);
    int ends[2];
    char byte = 0;
    cut_short += pipe(ends) != 0;
    std::thread writer([&] { cut_short += usleep(200) != 0 || write(ends[1], "x", 1) != 1; });
    SPIN(0.0002);
    cut_short += usleep(100) != 0 || read(ends[0], &byte, 1) != 1;
    writer.join();
    close(ends[0]);
    close(ends[1]);
}

} // namespace

int main(int argc, char **argv)
{
    if (argc == 1) // the child of fork_and_exec
        return 0;
    library = argv[2];
    signal(SIGPROF, [](int) { own_ticks++; });
    const itimerval often = {{0, 1000}, {0, 1000}};
    setitimer(ITIMER_PROF, &often, nullptr);
    void (*const scenes[])() = {load,          allocate,      throw_and_catch, fork_and_exec, [] { recurse(10000); },
                                switch_stacks, block_signals, sleep_and_read,  lying_kernel};
    std::vector<std::thread> threads;
    for (auto scene : scenes)
        threads.emplace_back([scene] {
            while (!is_over)
                scene();
        });
    std::this_thread::sleep_for(std::chrono::seconds(strtol(argv[1], nullptr, 10)));
    is_over = true;
    for (auto &thread : threads)
        thread.join();
    printf("%d %d\n", cut_short.load(), own_ticks > 0);
}
