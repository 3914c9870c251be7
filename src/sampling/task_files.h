/* The kernel's files about a thread of this process. Reading them does not disturb it. */
#pragma once

#include "base/descriptors.h"

#define NL_TASKS "/proc/self/task"

/* Leaves the file open in `held`, unless that is NULL. The text is empty if it cannot be read. */
bool nl_task_read(pid_t thread, const char *name, nl_held_file *held, char *text, size_t size);
