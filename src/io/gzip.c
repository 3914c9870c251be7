#define ZLIB_CONST
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#include "io/gzip.h"

#include "loader/on_demand.h"

enum { GZIP_WINDOW = MAX_WBITS + 16, MEMORY_LEVEL = 8 };

#define FUNCTIONS(X) X(gzdopen) X(gzdirect) X(gzread) X(gzerror) X(gzclose) X(deflateInit2_) X(deflate) X(deflateEnd)

NL_ON_DEMAND(zlib, NL_ZLIB_SONAME, NL_SHARED_COPY, FUNCTIONS)

bool nl_gzip_is_there(void)
{
    return load_zlib();
}

static ssize_t expand(void *source, char *bytes, size_t room)
{
    int count = zlib.gzread(source, bytes, (unsigned)room), status;
    if (count > 0)
        return count;
    zlib.gzerror(source, &status);
    if (status != Z_ERRNO)
        errno = status == Z_MEM_ERROR ? ENOMEM : EBADMSG;
    return status == Z_OK ? 0 : -1;
}

static int close_input(void *source)
{
    zlib.gzclose(source);
    return 0;
}

FILE *nl_gzip_open_input(int descriptor, bool *is_compressed)
{
    gzFile source = nl_gzip_is_there() ? zlib.gzdopen(descriptor, "r") : NULL;
    if (!source) {
        close(descriptor);
        return NULL;
    }
    *is_compressed = !zlib.gzdirect(source);
    FILE *file = fopencookie(source, "r", (cookie_io_functions_t){.read = expand, .close = close_input});
    if (!file)
        zlib.gzclose(source);
    return file;
}

typedef struct {
    z_stream stream;
    FILE *file;
} compressor;

/* The file keeps any error for its owner. */
static void pass_on(compressor *to, int flush)
{
    unsigned char chunk[1 << 14];
    do {
        to->stream.next_out = chunk;
        to->stream.avail_out = sizeof chunk;
        zlib.deflate(&to->stream, flush);
        fwrite(chunk, 1, sizeof chunk - to->stream.avail_out, to->file);
    } while (to->stream.avail_out == 0);
}

static ssize_t take_bytes(void *cookie, const char *bytes, size_t size)
{
    compressor *to = cookie;
    to->stream.next_in = (const unsigned char *)bytes;
    to->stream.avail_in = (unsigned)size;
    pass_on(to, Z_NO_FLUSH);
    return (ssize_t)size;
}

static int close_output(void *cookie)
{
    compressor *to = cookie;
    pass_on(to, Z_FINISH);
    zlib.deflateEnd(&to->stream);
    free(to);
    return 0;
}

FILE *nl_gzip_open_output(FILE *file)
{
    compressor *to = nl_gzip_is_there() ? calloc(1, sizeof *to) : NULL;
    if (!to || zlib.deflateInit2_(&to->stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL,
                                  Z_DEFAULT_STRATEGY, ZLIB_VERSION, sizeof to->stream) != Z_OK) {
        free(to);
        return NULL;
    }
    to->file = file;
    FILE *compressing = fopencookie(to, "w", (cookie_io_functions_t){.write = take_bytes, .close = close_output});
    if (!compressing)
        close_output(to);
    return compressing;
}
