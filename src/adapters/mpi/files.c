#include "adapters/mpi/files.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/private_api.h"

/* A program has few open at a time. */
static struct open_file {
    struct open_file *next;
    MPI_File handle;
    nl_file_row row;
} * open_files;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The name of a file system may stand in front, as in "lustre:/scratch/out". */
static const char *without_prefix(const char *name)
{
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789");
    for (name += length > 1 && name[length] == ':' ? length + 1 : 0; strncmp(name, "./", 2) == 0;)
        name += 2;
    return name;
}

/* Links are not followed, since every rank would then ask the file system about each folder of the path. */
nl_file_row nl_file_named(const char *name, size_t length)
{
    int their_errno = errno;
    char *given = name ? strndup(name, length) : NULL, *folder = getcwd(NULL, 0), *path = NULL;
    for (size_t end = given ? strlen(given) : 0; length != SIZE_MAX && end && given[end - 1] == ' ';)
        given[--end] = '\0';
    const char *own = given ? without_prefix(given) : NULL;
    bool is_whole = own && (*own == '/' || !folder);
    if (own && asprintf(&path, "%s%s%s", is_whole ? "" : folder, is_whole || !folder[1] ? "" : "/", own) < 0)
        path = NULL;
    nl_file_row row = nestlog_private_file_row(path);
    free(path);
    free(folder);
    free(given);
    errno = their_errno;
    return row;
}

static struct open_file **link_to(MPI_File handle)
{
    struct open_file **link = &open_files;
    while (*link && (*link)->handle != handle)
        link = &(*link)->next;
    return link;
}

nl_file_row nl_file_opened(MPI_File handle, const char *name, size_t length)
{
    nl_file_row row = nl_file_named(name, length);
    struct open_file *file = malloc(sizeof *file);
    if (!file)
        return row;
    pthread_mutex_lock(&lock);
    *file = (struct open_file){.next = open_files, .handle = handle, .row = row};
    open_files = file;
    pthread_mutex_unlock(&lock);
    return row;
}

static nl_file_row look_up(MPI_File handle, bool forgets)
{
    pthread_mutex_lock(&lock);
    struct open_file **link = link_to(handle), *file = *link;
    nl_file_row row = file ? file->row : 0;
    if (file && forgets) {
        *link = file->next;
        free(file);
    }
    pthread_mutex_unlock(&lock);
    return row ? row : nestlog_private_file_row(NULL);
}

nl_file_row nl_file_of(MPI_File handle)
{
    return look_up(handle, false);
}

nl_file_row nl_file_closing(MPI_File handle)
{
    return look_up(handle, true);
}

nl_file_scope nl_file_call_enter(nl_call_event *event, nl_file_op op)
{
    nestlog_private_begin_wait();
    nl_call_enter(event);
    return (nl_file_scope){.op = op};
}

void nl_file_call_leave(const nl_file_scope *scope)
{
    uint64_t bytes = nl_call_moved.amounts[NL_BYTES_SENT] + nl_call_moved.amounts[NL_BYTES_RECEIVED];
    if (nl_open_call > 0)
        nestlog_private_end_file_call(nl_open_call, scope->row, scope->op, bytes);
    nl_open_call = 0;
}
