/* From NumPy 2.4.6: numpy.histogram(float32 keys, bins, range=(low, high)), or for float_edges with no range, on
 * keys from low to high. The probes are at and beside its edges; bin -1 is a miss. edge_hash folds the bits of all the
 * edges, in order, as hash * 31 + bits modulo 2^32. */
#pragma once

#include "kernels/input/edges.h"

/* clang-format off */
static const struct numpy_histogram {
    struct bin_range range;
    uint32_t bins, edge_hash;
    struct { float key; int bin; } probes[12];
} numpy_histograms[] = {
    {{0, 1, false}, 10, 2745829953u,
     {{-0x1p-149f, -1}, {0x0p+0f, 0}, {0x1p-149f, 0},
      {0x1.333332p-2f, 2}, {0x1.333334p-2f, 3}, {0x1.333336p-2f, 3},
      {0x1.666664p-1f, 6}, {0x1.666666p-1f, 7}, {0x1.666668p-1f, 7},
      {0x1.fffffep-1f, 9}, {0x1p+0f, 9}, {0x1.000002p+0f, -1}}},
    {{-0.3, 0.7, false}, 1000, 3458746301u,
     {{-0x1.333336p-2f, -1}, {-0x1.333334p-2f, 0}, {-0x1.333332p-2f, 0},
      {-0x1p-149f, 299}, {0x0p+0f, 300}, {0x1p-149f, 300},
      {0x1.e872aep-2f, 776}, {0x1.e872bp-2f, 777}, {0x1.e872b2p-2f, 777},
      {0x1.666664p-1f, 999}, {0x1.666666p-1f, 999}, {0x1.666668p-1f, -1}}},
    {{-0.3, 0.7, false}, 1000003, 2024490437u,
     {{-0x1.333336p-2f, -1}, {-0x1.333334p-2f, 0}, {-0x1.333332p-2f, 0},
      {-0x1.e32eb2p-21f, 299999}, {-0x1.e32ebp-21f, 300000}, {-0x1.e32eaep-21f, 300000},
      {0x1.e93e8ap-2f, 777779}, {0x1.e93e8cp-2f, 777780}, {0x1.e93e8ep-2f, 777780},
      {0x1.666664p-1f, 1000002}, {0x1.666666p-1f, 1000002}, {0x1.666668p-1f, -1}}},
    {{-2.7f, 3.1f, true}, 1000, 2900923386u,
     {{-0x1.59999cp+1f, -1}, {-0x1.59999ap+1f, 0}, {-0x1.599998p+1f, 0},
      {-0x1.eb851ep-1f, 299}, {-0x1.eb851cp-1f, 300}, {-0x1.eb851ap-1f, 300},
      {0x1.ce7d5ap+0f, 776}, {0x1.ce7d5cp+0f, 777}, {0x1.ce7d5ep+0f, 777},
      {0x1.8ccccap+1f, 999}, {0x1.8cccccp+1f, 999}, {0x1.8ccccep+1f, -1}}},
    {{-2.7f, 3.1f, true}, 300001, 387552078u,
     {{-0x1.59999cp+1f, -1}, {-0x1.59999ap+1f, 0}, {-0x1.599998p+1f, 0},
      {-0x1.eb85e6p-1f, 89999}, {-0x1.eb85e4p-1f, 90000}, {-0x1.eb85e2p-1f, 90000},
      {0x1.cfa4d2p+0f, 233333}, {0x1.cfa4d4p+0f, 233334}, {0x1.cfa4d6p+0f, 233334},
      {0x1.8ccccap+1f, 300000}, {0x1.8cccccp+1f, 300000}, {0x1.8ccccep+1f, -1}}},
    {{1000000.1, 1000100.3, false}, 150, 2324943941u,
     {{0x1.e84802p+19f, -1}, {0x1.e84804p+19f, 0}, {0x1.e84806p+19f, 0},
      {0x1.e84bc4p+19f, 44}, {0x1.e84bc6p+19f, 45}, {0x1.e84bc8p+19f, 45},
      {0x1.e851bp+19f, 115}, {0x1.e851b2p+19f, 116}, {0x1.e851b4p+19f, 116},
      {0x1.e85488p+19f, 149}, {0x1.e8548ap+19f, 149}, {0x1.e8548cp+19f, -1}}},
    {{-3.141592653589793, 2.718281828459045, false}, 60000, 3096746744u,
     {{-0x1.921fb8p+1f, -1}, {-0x1.921fb6p+1f, 0}, {-0x1.921fb4p+1f, 0},
      {-0x1.62359ap+0f, 17999}, {-0x1.623598p+0f, 18000}, {-0x1.623596p+0f, 18000},
      {0x1.6a807p+0f, 46665}, {0x1.6a8072p+0f, 46666}, {0x1.6a8074p+0f, 46666},
      {0x1.5bf0a6p+1f, 59999}, {0x1.5bf0a8p+1f, 59999}, {0x1.5bf0aap+1f, -1}}},
    {{0.001f, 255.9f, true}, 4096, 141330082u,
     {{0x1.0624dcp-10f, -1}, {0x1.0624dep-10f, 0}, {0x1.0624ep-10f, 0},
      {0x1.32e202p+6f, 1227}, {0x1.32e204p+6f, 1228}, {0x1.32e206p+6f, 1228},
      {0x1.8df84ap+7f, 3184}, {0x1.8df84cp+7f, 3185}, {0x1.8df84ep+7f, 3185},
      {0x1.ffcccap+7f, 4095}, {0x1.ffccccp+7f, 4095}, {0x1.ffcccep+7f, -1}}},
    {{-1e-40, 3e-39, false}, 100, 3711155246u,
     {{-0x1.16c3p-133f, -1}, {-0x1.16c2p-133f, 0}, {-0x1.16c1p-133f, 0},
      {0x1.21366p-130f, 29}, {0x1.21368p-130f, 30}, {0x1.2136ap-130f, 30},
      {0x1.8e739p-129f, 76}, {0x1.8e73ap-129f, 77}, {0x1.8e73bp-129f, 77},
      {0x1.055638p-128f, 99}, {0x1.05564p-128f, 99}, {0x1.055648p-128f, -1}}},
};
/* clang-format on */
