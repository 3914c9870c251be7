/* Runs ten thousand threads in turn, and says what all but the first hundred have left behind. */
#include <dirent.h>
#include <malloc.h>
#include <nestlog.h>
#include <pthread.h>
#include <stdio.h>

static void *work(void *unused)
{
    NESTLOG_SCOPE("task");
    nestlog_flops(1);
    return unused;
}

static void run_threads(int count)
{
    for (pthread_t thread; count-- && pthread_create(&thread, NULL, work, NULL) == 0;)
        pthread_join(thread, NULL);
}

static long heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (long)(heap.uordblks + heap.hblkhd);
}

static int open_files(void)
{
    int count = 0;
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        return 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

int main(void)
{
    nestlog_init(MPI_COMM_NULL);
    run_threads(100);
    int files = open_files();
    long heap = heap_bytes();
    run_threads(9900);
    heap = heap_bytes() - heap;
    printf("%ld kB more heap, %d more files\n", heap / 1000, open_files() - files);
    return nestlog_finalize();
}
