// What the strategies that count in one global copy share.
#pragma once

#include "../launch.cuh"

// Rows of struct short_stream.
// clang-format off
#define GLOBAL_FAMILY_SHORT_STREAMS \
    {ON_UNIFORM | ON_ZIPF, 256, 1 << 19}, \
    {ON_ZIPF, 1 << 20, 1 << 21}, \
    {ON_ZIPF | ON_HOT, 1 << 24, 1 << 22}, \
    {ON_UNIFORM, 1 << 18, 1 << 22}
// clang-format on
