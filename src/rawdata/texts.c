#include "rawdata/texts.h"

#include <string.h>

bool nl_fail_damaged(nl_error *error)
{
    return nl_fail(error, NESTLOG_ERROR_FILE, "the recording is damaged");
}

const char *nl_record_text(const nl_text_record *record, int position)
{
    const char *text = record->texts;
    while (position--)
        text += strlen(text) + 1;
    return text;
}

static bool is_whole(const nl_text_record *record, uint32_t room)
{
    if (room < sizeof *record || record->bytes < sizeof *record || record->bytes > room || record->bytes % 4)
        return false;
    const char *text = record->texts, *end = (const char *)record + record->bytes;
    for (int i = 0; i < NL_TEXTS_IN_RECORD; i++, text++)
        if (!(text = memchr(text, '\0', NL_MIN((size_t)(end - text), NL_MAX_NAME_BYTES + 1))))
            return false;
    return true;
}

bool nl_recording_texts(const nl_recording *recording, nl_text_records *list)
{
    NL_EACH (const nl_block_view, view, recording->blocks.items, recording->blocks.count) {
        for (uint32_t at = 0; view->block->kind == NL_TEXTS && at < view->count;) {
            const nl_text_record *record = (const void *)((const char *)(view->block + 1) + at);
            if (!is_whole(record, view->count - at))
                return false;
            NL_APPEND(list, record);
            at += record->bytes;
        }
    }
    return true;
}

nl_text_records nl_recording_addresses(const nl_recording *recording)
{
    nl_text_records list = {0};
    nl_recording_texts(recording, &list);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list.count; i++)
        if (list.items[i]->type == NL_TEXT_ADDRESS)
            list.items[kept++] = list.items[i];
    list.count = kept;
    return list;
}
