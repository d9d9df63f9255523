// Asks the kernel what a family's processes and their descendants are doing. This covers what cannot speak for
// itself: a child that is still starting or is not rondo, a member blocked in a synchronous call, a pool thread.
#pragma once

#include <cstdint>

#include "observe/schedule/family.h"

namespace rondo::schedule {

// Each includes the ones before it.
enum class Activity : uint8_t {
  kSettled,
  // Something sleeps outside a loop, perhaps on a real timer of its own.
  kSleeping,
  kRunning,
};

// It also frees the seats of the members that have ended.
Activity survey(Family& family);

// One system call.
size_t count_own_threads();

}  // namespace rondo::schedule
