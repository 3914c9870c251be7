/* Names as frames of folded stacks, which have no escapes: changed where a flame graph tool would misread them, and
 * kept distinct. A name is changed the same way at every depth. */
#ifndef NL_FRAMES_H
#define NL_FRAMES_H

#include "profile/draft.h"

typedef struct {
    nl_draft taken;    /* used for its set of names */
    uint32_t *of_name; /* in `taken` */
} nl_frames;

/* False if out of memory. Free it either way. */
bool nl_frames_make(nl_frames *frames, const nl_profile *profile);
const char *nl_frame_of(const nl_frames *frames, uint32_t name);
void nl_frames_free(nl_frames *frames);

#endif
