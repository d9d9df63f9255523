// The pool jobs of one runtime, from when each is queued until the loop's thread has collected it.
#pragma once

#include <array>
#include <list>
#include <memory>
#include <mutex>
#include <vector>

#include "loop/clock.h"
#include "loop/pool.h"
#include "observe/sites.h"

namespace rondo::observe {

inline constexpr std::array kLaneNames{"file", "compute", "lookup"};
inline const char* name_of(Lane lane) { return kLaneNames[static_cast<size_t>(lane)]; }

// Who asked for a job.
struct JobOrigin {
  SiteId site = 0;
  // That of the callback which its result will reach.
  int32_t ticket = 0;
  // The run of a callback that queued it.
  int32_t cause = 0;
};

struct Job {
  Lane lane;
  JobOrigin origin;
  // It helps other work along on a thread that had nothing to do.
  bool borrowed = false;
  // From 1. Zero while it waits.
  uint16_t thread = 0;
  int64_t queued_ns = 0;
  int64_t started_ns = 0;
  int64_t ended_ns = 0;
  // The jobs of this runtime that were in the lane when it was queued, and the sites of the oldest.
  uint32_t ahead = 0;
  std::array<SiteId, 4> oldest_ahead{};
  bool collected = false;
};

// Every method is safe on any thread.
class JobLog : public std::enable_shared_from_this<JobLog> {
 public:
  // A loop outlives its jobs' answers but not what their threads do next, so this keeps a clock of its own.
  void follow(const Clock& clock);

  Task watched(Lane lane, Task task, bool borrowed, JobOrigin origin);

  // The jobs that have ended since the last call. A job answers just before it ends, so the
  // one whose ticket is about to run counts as ended.
  std::vector<Job> collect(int32_t running_ticket = 0);
  [[nodiscard]] bool has_news() const { return has_news_.load(std::memory_order_relaxed); }
  // Waiting, running or ended.
  [[nodiscard]] std::vector<Job> uncollected() const;
  [[nodiscard]] std::optional<Job> oldest_waiting(Lane lane) const;

 private:
  using Entry = std::list<Job>::iterator;
  class Helpers;

  [[nodiscard]] int64_t now_ns() const;
  Entry add(Lane lane, bool borrowed, JobOrigin origin);
  void run(Entry job, Task& task);

  std::atomic<int64_t> clock_offset_ns_ = 0;
  std::atomic<bool> has_news_ = false;
  mutable std::mutex mutex_;
  std::array<std::list<Job>, kLaneNames.size()> lanes_;  // oldest first
  std::vector<Job> ended_;
};

}  // namespace rondo::observe
