/* What the kernel has counted for this thread and its process. */
#pragma once

#include <stdint.h>

#include "base/descriptors.h"

#define NL_THREAD_FOLDER "/proc/thread-self"

/* Positions in an array of values. */
typedef enum {
    NL_USER_NS,
    NL_SYSTEM_NS,
    NL_YIELDS,
    NL_PREEMPTIONS,
    NL_MINOR_FAULTS,
    NL_MAJOR_FAULTS,
    NL_PEAK_RESIDENT,
    NL_RESIDENT,
    NL_BYTES_READ,
    NL_BYTES_WRITTEN,
    NL_KERNEL_COUNTS
} nl_kernel_count;

typedef struct {
    uint32_t wanted; /* a bit for each count */
    nl_held_file io, sizes, status;
    int64_t own_bytes;                           /* read from those files */
    int64_t cpu_ns, system_ns, peak_kib, faults; /* when last read */
    int64_t inherited_peak_kib; /* of the program that started this one, if that was higher than ours */
} nl_kernel_reader;

/* The file that this count needs and this system lacks, or NULL. */
const char *nl_kernel_lacks(nl_kernel_count count);

void nl_kernel_open(nl_kernel_reader *reader, uint32_t wanted);
void nl_kernel_close(nl_kernel_reader *reader);

/* Sets at least the values that are wanted. */
bool nl_kernel_read(nl_kernel_reader *reader, int64_t *values);
