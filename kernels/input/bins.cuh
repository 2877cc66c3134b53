// From a key as it is stored to its counter. Any result of `counters` or more is a miss.
#pragma once

#include "edges.h"
#include "generator.h"

namespace countbench
{

struct integer_keys {
    // The high word is checked before narrowing: 2^32 + 1 is not key 1.
    template <class Key>
    __device__ uint32_t operator()(Key key) const
    {
        return sizeof key == sizeof(uint64_t) && uint64_t(key) >> 32 ? KEY_MISS : uint32_t(key);
    }
};

// The bins of struct bin_range. Float arithmetic finds x's place to within a known margin. That settles most values;
// one that is within the margin of an edge is compared with the edge itself, worked out as NumPy does.
class float_bins
{
  public:
    float_bins(bin_range range, uint32_t count)
        : low(range.low), top(range.high), count(count), float_edges(range.float_edges)
    {
        step = float_edges ? (top - float(low)) / float(count) : (range.high - low) / count;
        double per_unit = count / (range.high - low), largest = fmax(fmax(fabs(low), fabs(range.high)), 0x1p-126);
        // Each rounding, of an edge or of the estimate, is worth 2^-24 of the largest value or of twice that.
        double margin = largest * per_unit * 0x1p-24 * (float_edges ? 14 : 6);
        coarse = margin >= 0.25 || !(per_unit > 0x1p-100 && per_unit < 0x1p100);
        scale = coarse ? 0 : per_unit;
        below = coarse ? 0 : -low * per_unit - margin;
        above = coarse ? 1 : -low * per_unit + margin;
    }

    __device__ uint32_t operator()(float x) const
    {
        uint32_t least = whole_part(fmaf(x, scale, below)), most = whole_part(fmaf(x, scale, above));
        if (least == most)
            return most;
        if (coarse)
            return search(*this, x);
        return most - (most == count ? x <= top : x < edge(most));
    }

  private:
    double low, step;
    float top, scale, below, above;
    uint32_t count;
    bool float_edges, coarse; // coarse: floats cannot place a value to within a bin

    // Rounds down. NaN, and anything outside 0..2^23, gives 2^23 or more.
    static __device__ uint32_t whole_part(float place)
    {
        return __float_as_uint(__fadd_rd(place, 0x1p23f)) - __float_as_uint(0x1p23f);
    }

    __device__ float edge(uint32_t i) const
    {
        return float_edges ? __fadd_rn(__fmul_rn(i, step), low) : float(__dadd_rn(__dmul_rn(i, step), low));
    }

    static __device__ __noinline__ uint32_t search(float_bins bins, float x)
    {
        if (!(x >= bins.edge(0) && x <= bins.top))
            return KEY_MISS;
        uint32_t bin = min(__double2uint_rd((x - bins.low) / bins.step), bins.count - 1);
        while (x < bins.edge(bin))
            bin--;
        while (bin + 1 < bins.count && x >= bins.edge(bin + 1))
            bin++;
        return bin;
    }
};

} // namespace countbench
