// The thread pool. Each lane has its own queue and threads, so that hashing cannot starve file reads.
// Threads start when a job finds none idle, up to UV_THREADPOOL_SIZE for each lane.
#pragma once

#include <pthread.h>

#include <array>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <vector>

#include "base/result.h"
#include "loop/inbox.h"
#include "loop/spinner.h"

namespace rondo {

enum class Lane : uint8_t { kFile, kCompute, kLookup };

// UV_THREADPOOL_SIZE as Node reads it: 4 if unset, at least 1 and at most 1024.
size_t parse_pool_size(const char* setting);

// Sees the jobs that one thread gives the pool.
class PoolObserver {
 public:
  virtual ~PoolObserver() = default;
  // Returns the task to queue in the job's place. A borrowed job is dropped unrun if no thread is free.
  virtual Task job_offered(Lane lane, Task job, bool borrowed) = 0;
};

struct LaneLoad {
  size_t threads;
  size_t running;
  size_t waiting;
};

// Shared by the runtimes of a process; every method is safe on any thread.
class Pool {
 public:
  Pool() = default;
  explicit Pool(size_t threads_per_lane) : threads_per_lane_(threads_per_lane) {}
  Pool(Pool&&) = delete;
  // Finishes the queued jobs.
  ~Pool();

  // Makes sure that the lane has a thread. After it succeeds, submit() cannot fail to run a job.
  Result<void> prepare(Lane lane);
  // Jobs of a lane start in the order given.
  void submit(Lane lane, Task job);
  // Runs the job only if a thread can take it at once. Such a job should end when has_waiting() holds.
  bool try_borrow(Lane lane, Task job);
  // Whether a job is queued with no thread free to take it. Cheap enough to ask often.
  [[nodiscard]] bool has_waiting(Lane lane) const;

  // Read from the environment at first use, so that a script can still set it.
  size_t threads_per_lane();
  LaneLoad load(Lane lane);

  // For the calling thread only, which is how each runtime sees its own jobs. Returns the observer replaced.
  static PoolObserver* observe_from_this_thread(PoolObserver* observer);
  // On a thread of the pool, its number in its lane, from 1.
  static size_t number_of_this_thread();

 private:
  struct LaneState {
    std::mutex mutex;
    std::condition_variable job_queued;
    std::deque<Task> jobs;
    std::vector<pthread_t> threads;
    size_t busy = 0;
    size_t asleep = 0;
    // A sleeper has been signalled, and has not yet looked at the queue.
    bool is_waking = false;
    bool closing = false;
    Spinner spinner;
    bool is_spinning = false;
    std::atomic<bool> has_jobs = false;
    std::atomic<bool> has_waiting = false;

    [[nodiscard]] size_t demand() const { return busy + jobs.size(); }
    void note_demand() { has_waiting.store(demand() > threads.size(), std::memory_order_relaxed); }
    Result<void> start_thread();
    void enqueue(Task job, std::unique_lock<std::mutex> lock);
    void wake_if_needed(std::unique_lock<std::mutex>& lock);
    void await_job(std::unique_lock<std::mutex>& lock);
    void serve();
  };

  LaneState& state(Lane lane) { return lanes_[static_cast<size_t>(lane)]; }

  std::array<LaneState, 3> lanes_;
  std::atomic<size_t> threads_per_lane_ = 0;
};

}  // namespace rondo
