#include "base/source_version.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/lookup.h"
#include "base/nanoseconds.h"
#include "base/text.h"

#define CHECKSUM "sum:"
#define BUILD_TIME "built:"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static bool read_text(nl_string *text, int descriptor)
{
    char block[4096], last = 0;
    for (ssize_t count; text->count <= NL_MOST_SOURCE_BYTES && (count = read(descriptor, block, sizeof block));) {
        if (count < 0)
            return false;
        size_t kept = 0, mark = strlen(BYTE_ORDER_MARK);
        bool has_mark = !text->count && (size_t)count >= mark && memcmp(block, BYTE_ORDER_MARK, mark) == 0;
        for (size_t i = has_mark ? mark : 0; i < (size_t)count; i++) {
            char byte = block[i];
            if (byte && !(byte == '\n' && last == '\r'))
                block[kept++] = (char)(byte == '\r' ? '\n' : byte);
            last = byte;
        }
        nl_string_add_bytes(text, block, kept);
    }
    return !text->failed && text->count <= NL_MOST_SOURCE_BYTES;
}

bool nl_source_read(nl_source_text *source, const char *path)
{
    *source = (nl_source_text){0};
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    int descriptor = S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return false;
    source->modified_ns = (uint64_t)nl_timespec_ns(status.st_mtim);
    bool is_read = read_text(&source->text, descriptor);
    close(descriptor);
    return is_read;
}

/* Blanks, and empty lines at the end, move no code to another line. */
static unsigned long long checksum_of(const nl_source_text *source)
{
    uint64_t sum = NL_HASH_START, up_to_last_word = sum;
    NL_EACH (const char, byte, source->text.items, source->text.count) {
        if (*byte == ' ' || *byte == '\t')
            continue;
        sum = nl_hash_bytes(sum, byte, 1);
        up_to_last_word = *byte == '\n' ? up_to_last_word : sum;
    }
    return up_to_last_word;
}

void nl_add_source_version(nl_string *version, const char *path, uint64_t built_ns)
{
    nl_source_text source = {0};
    if (path && nl_source_read(&source, path) && source.modified_ns <= built_ns)
        nl_string_format(version, CHECKSUM "%llx", checksum_of(&source));
    else
        nl_string_format(version, BUILD_TIME "%llu", (unsigned long long)built_ns);
    free(source.text.items);
}

uint64_t nl_build_time_in(const char *text)
{
    const char *time = strstr(text, BUILD_TIME);
    return time ? strtoull(time + strlen(BUILD_TIME), NULL, 10) : 0;
}

nl_source_state nl_source_compare(const nl_source_text *source, const char *version)
{
    if (nl_text_starts(version, CHECKSUM))
        return strtoull(version + strlen(CHECKSUM), NULL, 16) == checksum_of(source) ? NL_AS_BUILT : NL_CHANGED;
    uint64_t built_ns = nl_build_time_in(version);
    return built_ns && source->modified_ns > built_ns ? NL_NEWER_THAN_BUILD : NL_AS_BUILT;
}
