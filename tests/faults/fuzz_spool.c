/* For libFuzzer. A spool file is refused with a cause, or gives a profile that can be shown and read back. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "readers/read.h"
#include "readers/spool/spool_file.h"
#include "viewers/formats/formats.h"
#include "viewers/terminal/text.h"

static void require(bool condition, const char *why)
{
    if (!condition) {
        fprintf(stderr, "%s\n", why);
        abort();
    }
}

static void write_and_read_back(const nl_profile *profile)
{
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    require(nl_write_xml(file, &(nl_view){profile}) && fflush(file) == 0, "no XML");
    FILE *again = fmemopen(text, size, "r");
    nl_error error = {0};
    nl_profile *copy = nl_read_stream(again, "recovered", (nl_read_options){0}, &error);
    require(copy, error.text);
    nestlog_profile_free(copy);
    fclose(again);
    require(nl_write_text(file, &(nl_view){profile}) && nl_write_folded(file, &(nl_view){profile}), "no text");
    fclose(file);
    free(text);
}

/* A file is nearly all zeros, so an input is a list of patches: an offset and a length of 24 and 16 bits, then the
 * bytes. */
static int make_file(const uint8_t *bytes, size_t size)
{
    enum { FILE_BYTES = 1 << 20, HEAD = 5 };
    int file = memfd_create("spool", 0);
    require(file >= 0 && ftruncate(file, FILE_BYTES) == 0, "no file");
    for (size_t at = 0, length; at + HEAD < size; at += HEAD + length) {
        const uint8_t *head = bytes + at;
        length = NL_MIN((size_t)(head[3] | head[4] << 8), size - at - HEAD);
        off_t offset = (head[0] | head[1] << 8 | head[2] << 16) % FILE_BYTES;
        require(pwrite(file, head + HEAD, length, offset) >= 0, "no patch");
    }
    return file;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    int file = make_file(bytes, size);
    nl_spool_header header;
    nl_error error = {0};
    nl_symbolizer symbolizer = {0};
    nl_profile *profile = nl_read_spool_file(file, (nl_spool_options){0}, &symbolizer, &header, &error);
    nl_symbolizer_free(&symbolizer);
    require(profile ? error.status == NESTLOG_OK : error.status == NESTLOG_ERROR_FILE, "the wrong status");
    if (profile)
        write_and_read_back(profile);
    nestlog_profile_free(profile);
    close(file);
    return 0;
}
