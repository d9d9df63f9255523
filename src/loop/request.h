// Work whose answer comes later. It keeps the loop alive until then, and its answer never overtakes
// the immediates queued in the turn that asked, however fast the work was.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "loop/loop.h"
#include "loop/pool.h"

namespace rondo {

// Made on the loop's thread. Every Request must be answered, exactly once.
class Request {
 public:
  explicit Request(Loop& loop);
  Request(Request&&) = default;
  Request& operator=(Request&&) = default;
  ~Request() = default;

  // From any thread. The task runs, and is destroyed, on the loop's thread.
  void answer(Task task) &&;

  // For work that was done on the spot, on the loop's thread.
  static void answer_at_once(Loop& loop, Task task);

 private:
  std::shared_ptr<Inbox> inbox_;
  uint64_t turn_;
  uint64_t name_;
};

// Gives the pool the job that answers the newest Request, now or when the loop's Steering says.
// `operation` is what the job does, such as "readFile".
void start_job(Loop& loop, Pool& pool, Lane lane, std::string_view operation, Task job);

}  // namespace rondo
