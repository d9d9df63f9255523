// A family's clock as one of its runtimes shows it.
#pragma once

#include <memory>

#include "loop/loop.h"
#include "observe/schedule/family.h"

namespace rondo::schedule {

// With `late_first_turn`, a logical clock gains a millisecond between the main script and the first timers phase.
std::unique_ptr<TimeSource> make_time_source(Loop& loop, Family& family, bool late_first_turn);

}  // namespace rondo::schedule
