/* A profile as bytes, to move between the ranks of one job. Not a file format: both ends run the same build.
 * The bytes are the profile's own arrays, so nothing is copied on either side. */
#pragma once

#include "profile/profile.h"

#define NL_PACK_ONE(type, array) +1
enum { NL_PACK_PARTS = 0 NL_PROFILE_ARRAYS(NL_PACK_ONE) };

/* Travels first, so that the receiver can make room or decline. */
typedef struct {
    uint64_t layout; /* differs between builds and byte orders that cannot read each other */
    nl_about about;
    uint32_t counts[NL_PACK_PARTS];
} nl_pack_header;

typedef struct {
    void *bytes;
    size_t size;
} nl_pack_part;

void nl_pack_describe(const nl_profile *profile, nl_pack_header *header);

/* A profile with the header's shape, whose parts are still to be filled. */
nl_profile *nl_pack_make_room(const nl_pack_header *header, nl_error *error);

void nl_pack_parts(const nl_profile *profile, nl_pack_part parts[NL_PACK_PARTS]);
