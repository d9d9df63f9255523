// Finding one run of bytes in another, in time that is linear whatever they hold.
#pragma once

#include <optional>

#include "base/bytes.h"

namespace rondo {

enum class Direction : uint8_t { kForward, kBackward };

// The offset of the first or last match among those at a multiple of `unit`, which is 1 or 2.
// The needle is a whole, non-zero number of units.
std::optional<size_t> find_bytes(ByteView haystack, ByteView needle, size_t unit, Direction direction);

}  // namespace rondo
