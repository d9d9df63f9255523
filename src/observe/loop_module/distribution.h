// Percentiles of durations, to within 2%, in fixed memory. The HdrHistogram of perf_hooks would do, but
// it is a library to load and is recorded into from JavaScript; this is updated on every turn.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace rondo::observe {

class Distribution {
 public:
  void record(int64_t duration_ns) {
    const auto value = static_cast<uint64_t>(std::max<int64_t>(duration_ns, 0));
    const int shift = std::max(std::bit_width(value) - kBits - 1, 0);
    ++counts_[(shift << kBits) + (value >> shift)];
    ++count_;
    sum_ns_ += static_cast<int64_t>(value);
    max_ns_ = std::max(max_ns_, duration_ns);
  }

  // `share` is from 0 to 1.
  [[nodiscard]] int64_t percentile_ns(double share) const {
    auto to_pass = static_cast<int64_t>(std::ceil(share * static_cast<double>(count_)));
    size_t bucket = 0;
    while ((to_pass -= counts_[bucket]) > 0) ++bucket;
    const int shift = std::max(static_cast<int>(bucket >> kBits) - 1, 0);
    const auto least = static_cast<int64_t>((bucket - (shift << kBits)) << shift);
    return std::min(least + ((int64_t{1} << shift) / 2), max_ns_);
  }

  [[nodiscard]] int64_t count() const { return count_; }
  [[nodiscard]] int64_t sum_ns() const { return sum_ns_; }
  [[nodiscard]] int64_t max_ns() const { return max_ns_; }

 private:
  // Each power of two has this many bits' worth of buckets.
  static constexpr int kBits = 5;

  std::array<int64_t, 64 << kBits> counts_{};
  int64_t count_ = 0;
  int64_t sum_ns_ = 0;
  int64_t max_ns_ = 0;
};

}  // namespace rondo::observe
