#include "base/switch.h"

#include <string.h>

#include "base/array.h"

bool nl_text_to_switch(const char *text, bool *is_on)
{
    static const char *const words[] = {"off", "on", "no", "yes", "false", "true", "0", "1"};
    text += strspn(text, NL_BLANKS);
    size_t length = strcspn(text, NL_BLANKS);
    for (size_t i = 0; i < NL_COUNT(words) && !text[length + strspn(text + length, NL_BLANKS)]; i++) {
        if (strlen(words[i]) == length && strncasecmp(text, words[i], length) == 0) {
            *is_on = i % 2;
            return true;
        }
    }
    return false;
}
