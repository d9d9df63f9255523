#pragma once

#include <uv.h>

#include <cstddef>

namespace rondo {

// How many processors the process may use. It is asked once, because libuv reads /proc and /sys for it.
inline size_t core_count() {
  static const size_t count = uv_available_parallelism();
  return count;
}

}  // namespace rondo
