// Runs a child to its end while the caller waits, feeding and emptying all its pipes at once so that
// neither side can block the other.
#pragma once

#include <csignal>

#include "api/child_process/launch_child.h"
#include "base/bytes.h"

namespace rondo::child {

struct Limits {
  double timeout_ms = 0;  // none if zero
  double max_output = 0;  // over all pipes
  int kill_signal = SIGTERM;
};

struct Outcome {
  pid_t pid = 0;  // zero if the child never started
  int error = 0;
  Ending ending;
  std::vector<std::optional<Bytes>> output;  // for each pipe but standard input
};

// `input` holds what to send to each pipe, at its index.
Outcome run_to_end(const Command& command, const std::vector<std::optional<HeldBytes>>& input, const Limits& limits);

}  // namespace rondo::child
