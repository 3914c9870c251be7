#pragma once

#include <stdint.h>

#define NL_SECOND_NS INT64_C(1000000000)
