#include "recorder/last_error.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* On the heap, because the library's thread storage is initial-exec, of which dlopen has only a few hundred bytes. */
static pthread_key_t key;
static bool has_key;

static void make_key(void)
{
    has_key = pthread_key_create(&key, free) == 0;
}

static nl_error *this_threads_error(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_key);
    nl_error *error = has_key ? pthread_getspecific(key) : NULL;
    if (has_key && !error && (error = calloc(1, sizeof *error)) && pthread_setspecific(key, error) != 0) {
        free(error);
        return NULL;
    }
    return error;
}

nestlog_status nl_set_error(nestlog_status status, const char *format, ...)
{
    nl_error *error = this_threads_error();
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->text, sizeof error->text, format, arguments);
        va_end(arguments);
    }
    return status;
}

nestlog_status nl_set_error_from(const nl_error *error)
{
    return error->status == NESTLOG_OK ? NESTLOG_OK : nl_set_error(error->status, "%s", error->text);
}

const char *nestlog_last_error(void)
{
    const nl_error *error = this_threads_error();
    return error ? error->text : "out of memory";
}
