#include "observe/job_log.h"

#include <uv.h>

#include <algorithm>

namespace rondo::observe {

// Sees the threads that a job borrows from its own thread.
class JobLog::Helpers final : public PoolObserver {
 public:
  Helpers(JobLog& log, SiteId site) : log_(log), site_(site) { Pool::observe_from_this_thread(this); }
  Helpers(Helpers&&) = delete;
  ~Helpers() override { Pool::observe_from_this_thread(nullptr); }

  Task job_offered(Lane lane, Task job, bool borrowed) override {
    return log_.watched(lane, std::move(job), borrowed, {.site = site_});
  }

 private:
  JobLog& log_;
  SiteId site_;
};

void JobLog::follow(const Clock& clock) { clock_offset_ns_ = clock.stopwatch_ns() - static_cast<int64_t>(uv_hrtime()); }

int64_t JobLog::now_ns() const { return static_cast<int64_t>(uv_hrtime()) + clock_offset_ns_; }

JobLog::Entry JobLog::add(Lane lane, bool borrowed, JobOrigin origin) {
  Job job{.lane = lane, .origin = origin, .borrowed = borrowed, .queued_ns = now_ns()};
  const std::scoped_lock lock(mutex_);
  std::list<Job>& jobs = lanes_[static_cast<size_t>(lane)];
  job.ahead = jobs.size();
  auto other = jobs.begin();
  for (SiteId& site : job.oldest_ahead) site = other == jobs.end() ? 0 : other++->origin.site;
  return jobs.insert(jobs.end(), job);
}

Task JobLog::watched(Lane lane, Task task, bool borrowed, JobOrigin origin) {
  // A borrowed job may be dropped, so it is noted only when it runs.
  const std::optional<Entry> queued = borrowed ? std::nullopt : std::optional(add(lane, false, origin));
  return [self = shared_from_this(), queued, lane, origin, task = std::move(task)]() mutable {
    self->run(queued ? *queued : self->add(lane, true, origin), task);
  };
}

void JobLog::run(Entry job, Task& task) {
  const Helpers helpers(*this, job->origin.site);
  std::unique_lock lock(mutex_);
  job->thread = Pool::number_of_this_thread();
  job->started_ns = now_ns();
  lock.unlock();
  task();
  lock.lock();
  job->ended_ns = now_ns();
  if (!job->collected) ended_.push_back(*job);
  lanes_[static_cast<size_t>(job->lane)].erase(job);
  has_news_ = true;
}

std::vector<Job> JobLog::collect(int32_t running_ticket) {
  const std::scoped_lock lock(mutex_);
  for (std::list<Job>& jobs : lanes_) {
    for (Job& job : jobs) {
      if (running_ticket == 0 || job.thread == 0) break;
      if (job.origin.ticket != running_ticket || std::exchange(job.collected, true)) continue;
      job.ended_ns = now_ns();
      ended_.push_back(job);
    }
  }
  has_news_ = false;
  return std::exchange(ended_, {});
}

std::vector<Job> JobLog::uncollected() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Job> all = ended_;
  for (const std::list<Job>& jobs : lanes_) {
    std::ranges::copy_if(jobs, std::back_inserter(all), [](const Job& job) { return !job.collected; });
  }
  return all;
}

std::optional<Job> JobLog::oldest_waiting(Lane lane) const {
  const std::scoped_lock lock(mutex_);
  const std::list<Job>& jobs = lanes_[static_cast<size_t>(lane)];
  const auto found = std::ranges::find(jobs, 0, &Job::thread);
  return found == jobs.end() ? std::nullopt : std::optional(*found);
}

}  // namespace rondo::observe
