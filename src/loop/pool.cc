#include "loop/pool.h"

#include <algorithm>
#include <cstdlib>

#include "base/quiet_thread.h"

namespace rondo {
namespace {

struct ThisThread {
  PoolObserver* observer;
  size_t number;
};

ThisThread& this_thread() {
  thread_local ThisThread state{};
  return state;
}

Task observed(Lane lane, Task job, bool borrowed) {
  PoolObserver* observer = this_thread().observer;
  return observer == nullptr ? std::move(job) : observer->job_offered(lane, std::move(job), borrowed);
}

}  // namespace

size_t parse_pool_size(const char* setting) {
  if (setting == nullptr) return 4;
  // Text that is no number counts as zero, and a negative number as a huge one.
  const auto size = static_cast<uint32_t>(std::strtol(setting, nullptr, 10));
  return std::clamp<size_t>(size, 1, 1024);
}

Pool::~Pool() {
  const auto close = [](LaneState& lane) {
    std::unique_lock lock(lane.mutex);
    if (lane.threads.empty()) return false;
    lane.closing = true;
    lane.job_queued.notify_all();
    // By index: a running job may still start a thread.
    for (size_t i = 0; i < lane.threads.size(); ++i) {  // NOLINT(modernize-loop-convert)
      const pthread_t thread = lane.threads[i];
      lock.unlock();
      pthread_join(thread, nullptr);
      lock.lock();
    }
    lane.threads.clear();
    if (!lane.jobs.empty()) std::ignore = lane.start_thread();
    return true;
  };
  // In rounds: a job may queue another on a lane that has closed.
  while (std::ranges::count_if(lanes_, close) > 0) {
  }
}

size_t Pool::threads_per_lane() {
  if (threads_per_lane_ == 0) threads_per_lane_ = parse_pool_size(std::getenv("UV_THREADPOOL_SIZE"));
  return threads_per_lane_;
}

LaneLoad Pool::load(Lane lane) {
  LaneState& target = state(lane);
  const std::scoped_lock lock(target.mutex);
  return {.threads = target.threads.size(), .running = target.busy, .waiting = target.jobs.size()};
}

PoolObserver* Pool::observe_from_this_thread(PoolObserver* observer) {
  return std::exchange(this_thread().observer, observer);
}

size_t Pool::number_of_this_thread() { return this_thread().number; }

Result<void> Pool::prepare(Lane lane) {
  LaneState& target = state(lane);
  const std::scoped_lock lock(target.mutex);
  return target.threads.empty() ? target.start_thread() : Result<void>();
}

void Pool::submit(Lane lane, Task job) {
  job = observed(lane, std::move(job), /*borrowed=*/false);
  LaneState& target = state(lane);
  std::unique_lock lock(target.mutex);
  // If no more threads can start, the job waits for those there are.
  if (target.demand() >= target.threads.size() && target.threads.size() < threads_per_lane()) {
    std::ignore = target.start_thread();
  }
  target.enqueue(std::move(job), std::move(lock));
}

bool Pool::try_borrow(Lane lane, Task job) {
  job = observed(lane, std::move(job), /*borrowed=*/true);
  LaneState& target = state(lane);
  std::unique_lock lock(target.mutex);
  if (target.demand() >= threads_per_lane()) return false;
  if (target.demand() >= target.threads.size() && !target.start_thread()) return false;
  target.enqueue(std::move(job), std::move(lock));
  return true;
}

bool Pool::has_waiting(Lane lane) const {
  return lanes_[static_cast<size_t>(lane)].has_waiting.load(std::memory_order_relaxed);
}

Result<void> Pool::LaneState::start_thread() {
  threads.push_back(TRY(start_quiet_thread("rondo-pool", [this] { serve(); })));
  return {};
}

void Pool::LaneState::enqueue(Task job, std::unique_lock<std::mutex> lock) {
  jobs.push_back(std::move(job));
  note_demand();
  wake_if_needed(lock);
}

// One thread at a time is on its way to the queue, and it calls the next if it leaves jobs behind. So a burst of
// small jobs costs few wake-ups. This unlocks.
void Pool::LaneState::wake_if_needed(std::unique_lock<std::mutex>& lock) {
  has_jobs.store(!jobs.empty(), std::memory_order_release);
  const bool wakes = !jobs.empty() && asleep > 0 && !is_spinning && !std::exchange(is_waking, true);
  lock.unlock();
  if (wakes) job_queued.notify_one();
}

void Pool::LaneState::await_job(std::unique_lock<std::mutex>& lock) {
  if (jobs.empty() && !is_spinning && spinner.is_due()) {
    is_spinning = true;
    lock.unlock();
    spinner.wait_for(has_jobs);
    lock.lock();
    is_spinning = false;
  }
  while (jobs.empty() && !closing) {
    ++asleep;
    job_queued.wait(lock);
    --asleep;
    is_waking = false;
  }
}

void Pool::LaneState::serve() {
  std::unique_lock lock(mutex);
  this_thread().number = std::ranges::find(threads, pthread_self()) - threads.begin() + 1;
  while (true) {
    await_job(lock);
    if (jobs.empty()) return;
    Task job = std::move(jobs.front());
    jobs.pop_front();
    ++busy;
    wake_if_needed(lock);
    std::exchange(job, nullptr)();
    lock.lock();
    --busy;
    note_demand();
  }
}

}  // namespace rondo
