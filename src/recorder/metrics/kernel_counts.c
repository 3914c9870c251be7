#include "recorder/metrics/kernel_counts.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "base/nanoseconds.h"

#define IO_FILE NL_THREAD_FOLDER "/io"
#define SIZES_FILE NL_THREAD_FOLDER "/statm"
#define STATUS_FILE NL_THREAD_FOLDER "/status"

enum {
    CPU = 1 << NL_USER_NS | 1 << NL_SYSTEM_NS,
    PEAK = 1 << NL_PEAK_RESIDENT,
    RESIDENT = 1 << NL_RESIDENT,
    IO = 1 << NL_BYTES_READ | 1 << NL_BYTES_WRITTEN
};

const char *nl_kernel_lacks(nl_kernel_count count)
{
    const char *file = 1 << count & IO ? IO_FILE : count == NL_RESIDENT ? SIZES_FILE : NULL;
    return file && access(file, R_OK) != 0 ? file : NULL;
}

static bool read_text(nl_kernel_reader *reader, nl_held_file *file, const char *path, char *text, size_t size)
{
    if (!nl_held_is_ours(file) && !nl_held_open(file, path, O_RDONLY))
        return false;
    ssize_t length = pread(file->descriptor, text, size - 1, 0);
    if (length <= 0)
        return false;
    text[length] = '\0';
    reader->own_bytes += length;
    return true;
}

static bool number_after(const char *text, const char *title, int64_t *number)
{
    const char *found = strstr(text, title);
    if (found)
        *number = strtoll(found + strlen(title), NULL, 10);
    return found;
}

/* Ten times as slow as getrusage, whose peak is however never below that of the program before the exec. */
static bool read_own_peak(nl_kernel_reader *reader, int64_t *kib)
{
    char text[4096];
    return read_text(reader, &reader->status, STATUS_FILE, text, sizeof text) && number_after(text, "VmHWM:", kib);
}

void nl_kernel_open(nl_kernel_reader *reader, uint32_t wanted)
{
    *reader = (nl_kernel_reader){.wanted = wanted};
    struct rusage usage;
    int64_t own_kib;
    if (wanted & PEAK && getrusage(RUSAGE_THREAD, &usage) == 0 && read_own_peak(reader, &own_kib) &&
        usage.ru_maxrss > own_kib)
        reader->inherited_peak_kib = usage.ru_maxrss;
}

void nl_kernel_close(nl_kernel_reader *reader)
{
    nl_held_close(&reader->io);
    nl_held_close(&reader->sizes);
    nl_held_close(&reader->status);
    reader->wanted = 0;
}

/* The thread's clock is exact. The kernel's share of it is an estimate, which may jump by more than the clock has. */
static void split_cpu_time(nl_kernel_reader *reader, struct timespec clock, struct timeval system, int64_t *values)
{
    int64_t cpu_ns = nl_timespec_ns(clock);
    int64_t system_ns = nl_timeval_ns(system);
    int64_t most_ns = reader->system_ns + cpu_ns - reader->cpu_ns;
    reader->cpu_ns = cpu_ns;
    values[NL_SYSTEM_NS] = reader->system_ns = system_ns < most_ns ? system_ns : most_ns;
    values[NL_USER_NS] = cpu_ns - reader->system_ns;
}

static bool read_usage(nl_kernel_reader *reader, int64_t *values)
{
    struct timespec clock; /* reading it also brings getrusage up to date, which else is as of the last tick */
    struct rusage usage;
    if ((reader->wanted & CPU && clock_gettime(CLOCK_THREAD_CPUTIME_ID, &clock) != 0) ||
        getrusage(RUSAGE_THREAD, &usage) != 0)
        return false;
    if (reader->wanted & CPU)
        split_cpu_time(reader, clock, usage.ru_stime, values);
    values[NL_YIELDS] = usage.ru_nvcsw;
    values[NL_PREEMPTIONS] = usage.ru_nivcsw;
    values[NL_MINOR_FAULTS] = usage.ru_minflt;
    values[NL_MAJOR_FAULTS] = usage.ru_majflt;
    int64_t faults = usage.ru_minflt + usage.ru_majflt; /* without a new one, this thread has not raised the peak */
    if (usage.ru_maxrss > reader->inherited_peak_kib)
        reader->peak_kib = usage.ru_maxrss;
    else if ((faults != reader->faults || !reader->peak_kib) && !read_own_peak(reader, &reader->peak_kib))
        return false;
    reader->faults = faults;
    values[NL_PEAK_RESIDENT] = reader->peak_kib * 1024;
    return true;
}

static bool read_resident(nl_kernel_reader *reader, int64_t *values)
{
    char text[160];
    int64_t pages;
    if (!read_text(reader, &reader->sizes, SIZES_FILE, text, sizeof text) || !number_after(text, " ", &pages))
        return false;
    values[NL_RESIDENT] = pages * getpagesize();
    return true;
}

static bool read_io(nl_kernel_reader *reader, int64_t *values)
{
    char text[256];
    int64_t own_bytes = reader->own_bytes, bytes_read;
    if (!read_text(reader, &reader->io, IO_FILE, text, sizeof text) || !number_after(text, "rchar:", &bytes_read))
        return false;
    values[NL_BYTES_READ] = bytes_read - own_bytes;
    return number_after(text, "wchar:", &values[NL_BYTES_WRITTEN]);
}

bool nl_kernel_read(nl_kernel_reader *reader, int64_t *values)
{
    return (!(reader->wanted & ~(RESIDENT | IO)) || read_usage(reader, values)) &&
           (!(reader->wanted & RESIDENT) || read_resident(reader, values)) &&
           (!(reader->wanted & IO) || read_io(reader, values));
}
