// How much memory a runtime may use: a Worker's resourceLimits.
#pragma once

#include <uv.h>

#include <algorithm>
#include <cstddef>

#include "base/record.h"

namespace rondo {

// In megabytes. One that is not positive gets its default, which follows the memory of the machine or cgroup.
struct Limits {
  double young_mb = 0;
  double old_mb = 0;
  double code_mb = 0;
  double stack_mb = 0;

  static constexpr auto fields() {
    return std::tuple{Field{"maxYoungGenerationSizeMb", &Limits::young_mb},
                      Field{"maxOldGenerationSizeMb", &Limits::old_mb}, Field{"codeRangeSizeMb", &Limits::code_mb},
                      Field{"stackSizeMb", &Limits::stack_mb}};
  }
};

inline constexpr double kBytesPerMb = 1 << 20;

// The machine's, or the cgroup's if that is less.
inline uint64_t usable_memory_bytes() {
  const uint64_t container_limit = uv_get_constrained_memory();
  return std::min(container_limit > 0 ? container_limit : UINT64_MAX, uv_get_total_memory());
}

inline size_t to_bytes(double megabytes) {
  constexpr double kLargestMb = 1 << 20;
  return static_cast<size_t>(std::min(megabytes, kLargestMb) * kBytesPerMb);
}

}  // namespace rondo
