/* C's calls on streams. The C library's own calls to the kernel cannot be redirected, so none is counted twice. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "interpose/file_calls.h"

enum { FOPEN, FCLOSE, FREAD, FGETS, FGETC, GETLINE, FSCANF, FWRITE, FPUTS, FPUTC, FPRINTF, FFLUSH, FSEEK };

static nl_file_event events[] = {
    [FOPEN] = {.name = "fopen()", .op = NL_FILE_OPEN},      [FCLOSE] = {.name = "fclose()", .op = NL_FILE_CLOSE},
    [FREAD] = {.name = "fread()", .op = NL_FILE_READ},      [FGETS] = {.name = "fgets()", .op = NL_FILE_READ},
    [FGETC] = {.name = "fgetc()", .op = NL_FILE_READ},      [GETLINE] = {.name = "getline()", .op = NL_FILE_READ},
    [FSCANF] = {.name = "fscanf()", .op = NL_FILE_READ},    [FWRITE] = {.name = "fwrite()", .op = NL_FILE_WRITE},
    [FPUTS] = {.name = "fputs()", .op = NL_FILE_WRITE},     [FPUTC] = {.name = "fputc()", .op = NL_FILE_WRITE},
    [FPRINTF] = {.name = "fprintf()", .op = NL_FILE_WRITE}, [FFLUSH] = {.name = "fflush()", .op = NL_FILE_SYNC},
    [FSEEK] = {.name = "fseek()", .op = NL_FILE_OTHER},
};

/* Negative for a stream that has none. */
static int descriptor_of(FILE *stream)
{
    int their_errno = errno;
    int descriptor = stream ? fileno_unlocked(stream) : -1;
    errno = their_errno;
    return descriptor;
}

/* --- Opening and closing --- */

#define REOPENS(name)                                                                \
    NL_DEFINE_HOOK(FILE *, name, (const char *path, const char *mode, FILE *stream)) \
    {                                                                                \
        nl_hooked_call hooked;                                                       \
        int old = descriptor_of(stream);                                             \
        nl_begin_opening(&hooked, &events[FOPEN], path);                             \
        FILE *result = NL_ORIGINAL(name)(path, mode, stream);                        \
        nl_forget_descriptors(old, (unsigned)old);                                   \
        nl_end_opening(&hooked, descriptor_of(result));                              \
        return result;                                                               \
    }

#define CLOSES(name)                                 \
    NL_DEFINE_HOOK(int, name, (FILE * stream))       \
    {                                                \
        nl_hooked_call hooked;                       \
        int file = descriptor_of(stream);            \
        nl_begin_on(&hooked, &events[FCLOSE], file); \
        nl_forget_descriptors(file, (unsigned)file); \
        int result = NL_ORIGINAL(name)(stream);      \
        nl_forget_descriptors(file, (unsigned)file); \
        nl_end_with(&hooked, 0);                     \
        return result;                               \
    }

/* clang-format off */
#define OPENS(name) \
    NL_OPENING_HOOK(FILE *, name, FOPEN, (const char *path, const char *mode), (path, mode), path, descriptor_of(result))
OPENS(fopen)
OPENS(fopen64)
NL_OPENING_HOOK(FILE *, tmpfile, FOPEN, (void), (), NULL, descriptor_of(result))
NL_OPENING_HOOK(FILE *, tmpfile64, FOPEN, (void), (), NULL, descriptor_of(result))
REOPENS(freopen)
REOPENS(freopen64)
CLOSES(fclose)
CLOSES(pclose)

/* --- Blocks, lines and characters --- */

#define ON_STREAM(type, name, event, parameters, arguments, bytes) \
    NL_FILE_HOOK(type, name, event, parameters, arguments, descriptor_of(stream), hooked.call.handler ? (bytes) : 0)

#define MOVES(name, event) ON_STREAM(size_t, name, event, (void *data, size_t size, size_t count, FILE *stream), \
                                     (data, size, count, stream), result * size)
#define READS_CHECKED(name) ON_STREAM(size_t, name, FREAD, (void *data, size_t room, size_t size, size_t count, \
                                      FILE *stream), (data, room, size, count, stream), result * size)
MOVES(fread, FREAD)
MOVES(fread_unlocked, FREAD)
READS_CHECKED(__fread_chk)
READS_CHECKED(__fread_unlocked_chk)
MOVES(fwrite, FWRITE)
MOVES(fwrite_unlocked, FWRITE)

#define GETS(name) ON_STREAM(char *, name, FGETS, (char *line, int size, FILE *stream), (line, size, stream), \
                             result ? strlen(result) : 0)
#define GETS_CHECKED(name) ON_STREAM(char *, name, FGETS, (char *line, size_t room, int size, FILE *stream), \
                                     (line, room, size, stream), result ? strlen(result) : 0)
#define GETS_UP_TO(name) ON_STREAM(ssize_t, name, GETLINE, (char **line, size_t *room, int end, FILE *stream), \
                                   (line, room, end, stream), result)
#define PUTS(name) ON_STREAM(int, name, FPUTS, (const char *text, FILE *stream), (text, stream), \
                             result < 0 ? 0 : strlen(text))
GETS(fgets)
GETS(fgets_unlocked)
GETS_CHECKED(__fgets_chk)
GETS_CHECKED(__fgets_unlocked_chk)
GETS_UP_TO(getdelim)
GETS_UP_TO(__getdelim)
ON_STREAM(ssize_t, getline, GETLINE, (char **line, size_t *room, FILE *stream), (line, room, stream), result)
PUTS(fputs)
PUTS(fputs_unlocked)
NL_FILE_HOOK(int, puts, FPUTS, (const char *text), (text), descriptor_of(stdout), result < 0 ? 0 : strlen(text) + 1)

#define GETS_ONE(name) ON_STREAM(int, name, FGETC, (FILE *stream), (stream), result != EOF)
#define PUTS_ONE(name) ON_STREAM(int, name, FPUTC, (int byte, FILE *stream), (byte, stream), result != EOF)
GETS_ONE(fgetc)
GETS_ONE(getc)
GETS_ONE(_IO_getc)
PUTS_ONE(fputc)
PUTS_ONE(putc)
PUTS_ONE(_IO_putc)
NL_FILE_HOOK(int, putchar, FPUTC, (int byte), (byte), descriptor_of(stdout), result != EOF)

#define SEEKS(name) ON_STREAM(int, name, FSEEK, (FILE *stream, off_t at, int whence), (stream, at, whence), 0)
ON_STREAM(int, fflush, FFLUSH, (FILE *stream), (stream), 0)
ON_STREAM(int, fflush_unlocked, FFLUSH, (FILE *stream), (stream), 0)
SEEKS(fseek)
SEEKS(fseeko)
SEEKS(fseeko64)

/* --- Formatted text. A function with a variable list goes on to its twin that takes a va_list --- */

#define PRINTS(name, parameters, arguments, descriptor) \
    NL_FILE_HOOK(int, name, FPRINTF, parameters, arguments, descriptor, result)
PRINTS(vfprintf, (FILE *stream, const char *format, va_list rest), (stream, format, rest), descriptor_of(stream))
PRINTS(vprintf, (const char *format, va_list rest), (format, rest), descriptor_of(stdout))
PRINTS(vdprintf, (int file, const char *format, va_list rest), (file, format, rest), file)
PRINTS(__vfprintf_chk, (FILE *stream, int level, const char *format, va_list rest), (stream, level, format, rest),
       descriptor_of(stream))
PRINTS(__vprintf_chk, (int level, const char *format, va_list rest), (level, format, rest), descriptor_of(stdout))
PRINTS(__vdprintf_chk, (int file, int level, const char *format, va_list rest), (file, level, format, rest), file)
/* clang-format on */

static off_t position_of(FILE *stream)
{
    int their_errno = errno;
    off_t position = ftello(stream);
    errno = their_errno;
    return position;
}

/* Only the position tells how much a scan has read. Asking for it is a system call, so that is not timed. */
NL_PASSES_ON static int scan(__typeof__(vfscanf) *original, FILE *stream, const char *format, va_list rest)
{
    nl_file_row row = nl_row_for_call(descriptor_of(stream));
    if (!row)
        return original(stream, format, rest);
    nl_file_call call = {0};
    off_t start = position_of(stream);
    nl_file_call_begin(&call, events[FSCANF].id);
    int result = original(stream, format, rest);
    nl_file_call_end(&call);
    off_t bytes = position_of(stream) - start;
    nl_file_call_count(&call, row, events[FSCANF].op, (uint64_t)NL_MAX(bytes, 0));
    return result;
}

#define SCANS(name)                                                              \
    NL_DEFINE_HOOK(int, name, (FILE * stream, const char *format, va_list rest)) \
    {                                                                            \
        return scan(NL_ORIGINAL(name), stream, format, rest);                    \
    }

#define WITH_LIST(name, twin, parameters, ...)     \
    NL_DEFINE_HOOK(int, name, parameters)          \
    {                                              \
        va_list rest;                              \
        va_start(rest, format);                    \
        int result = on_##twin(__VA_ARGS__, rest); \
        va_end(rest);                              \
        return result;                             \
    }

/* clang-format off */
SCANS(vfscanf)
SCANS(__isoc99_vfscanf)
SCANS(__isoc23_vfscanf)
WITH_LIST(fscanf, vfscanf, (FILE *stream, const char *format, ...), stream, format)
WITH_LIST(__isoc99_fscanf, __isoc99_vfscanf, (FILE *stream, const char *format, ...), stream, format)
WITH_LIST(__isoc23_fscanf, __isoc23_vfscanf, (FILE *stream, const char *format, ...), stream, format)
WITH_LIST(fprintf, vfprintf, (FILE *stream, const char *format, ...), stream, format)
WITH_LIST(printf, vprintf, (const char *format, ...), format)
WITH_LIST(dprintf, vdprintf, (int file, const char *format, ...), file, format)
WITH_LIST(__fprintf_chk, __vfprintf_chk, (FILE *stream, int level, const char *format, ...), stream, level, format)
WITH_LIST(__printf_chk, __vprintf_chk, (int level, const char *format, ...), level, format)
WITH_LIST(__dprintf_chk, __vdprintf_chk, (int file, int level, const char *format, ...), file, level, format)
/* clang-format on */

#define H NL_HOOK_OF
static const nl_hook hooks[] = {H(fopen),
                                H(fopen64),
                                H(tmpfile),
                                H(tmpfile64),
                                H(freopen),
                                H(freopen64),
                                H(fclose),
                                H(pclose),
                                H(fread),
                                H(fread_unlocked),
                                H(__fread_chk),
                                H(__fread_unlocked_chk),
                                H(fwrite),
                                H(fwrite_unlocked),
                                H(fgets),
                                H(fgets_unlocked),
                                H(__fgets_chk),
                                H(__fgets_unlocked_chk),
                                H(getdelim),
                                H(__getdelim),
                                H(fputs),
                                H(fputs_unlocked),
                                H(puts),
                                H(fgetc),
                                H(getc),
                                H(_IO_getc),
                                H(fputc),
                                H(putc),
                                H(_IO_putc),
                                H(putchar),
                                H(fflush),
                                H(fflush_unlocked),
                                H(fseek),
                                H(fseeko),
                                H(fseeko64),
                                H(vfprintf),
                                H(vprintf),
                                H(vdprintf),
                                H(__vfprintf_chk),
                                H(__vprintf_chk),
                                H(__vdprintf_chk),
                                H(vfscanf),
                                H(__isoc99_vfscanf),
                                H(__isoc23_vfscanf),
                                NL_HOOK_THROUGH(fscanf, vfscanf),
                                NL_HOOK_THROUGH(__isoc99_fscanf, __isoc99_vfscanf),
                                NL_HOOK_THROUGH(__isoc23_fscanf, __isoc23_vfscanf),
                                NL_HOOK_THROUGH(fprintf, vfprintf),
                                NL_HOOK_THROUGH(printf, vprintf),
                                NL_HOOK_THROUGH(dprintf, vdprintf),
                                NL_HOOK_THROUGH(__fprintf_chk, __vfprintf_chk),
                                NL_HOOK_THROUGH(__printf_chk, __vprintf_chk),
                                NL_HOOK_THROUGH(__dprintf_chk, __vdprintf_chk)};

/* Older programs have a function of their own by this name. */
static const nl_hook of_getline = H(getline);

static const nl_hook_set sets[] = {
    {.hooks = hooks, .count = NL_COUNT(hooks), .is_for_caller = nl_makes_programs_calls},
    {.hooks = &of_getline, .count = 1, .source = NL_IF_DEFINED_ONCE, .is_for_caller = nl_makes_programs_calls}};

const nl_file_hooks nl_stream_hooks = {
    .events = events, .event_count = NL_COUNT(events), .sets = sets, .set_count = NL_COUNT(sets)};
