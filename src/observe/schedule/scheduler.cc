#include "observe/schedule/scheduler.h"

#include <algorithm>

namespace rondo::schedule {
namespace {

// With no delay, things happen in roughly the order of an idle machine.
constexpr int64_t kFileJobUs = 20;
constexpr int64_t kOtherJobUs = 200;
constexpr int64_t kAnswerUs = 20;
constexpr int64_t kReadinessUs = 30;
constexpr int64_t kChildOutputUs = 500;
constexpr int64_t kExitUs = 2000;
// Or a long conversation with another program would look like a hang.
constexpr int64_t kRealDelayBudgetUs = 2'000'000;

Subject subject_of(std::string_view operation) {
  constexpr std::array<std::string_view, 10> kLooks{"readFile", "stat",     "access",   "exists",       "readdir",
                                                    "opendir",  "readlink", "realpath", "walkRealpath", "statfs"};
  return std::ranges::contains(kLooks, operation) ? Subject::kLook : Subject::kChange;
}

std::string_view describe(Descriptors::Kind kind) {
  constexpr std::array<std::string_view, 7> kNames{"connection to the server",
                                                   "data for the server",
                                                   "event on the socket",
                                                   "event on the pipe",
                                                   "datagram",
                                                   "exit of the child",
                                                   "input"};
  return kNames[static_cast<size_t>(kind)];
}

int64_t usual_time_us(Descriptors::Kind kind) {
  if (kind == Descriptors::Kind::kProcess) return kExitUs;
  return kind == Descriptors::Kind::kUnix ? kChildOutputUs : kReadinessUs;
}

}  // namespace

void Scheduler::enter(uint64_t cause, std::string_view what, std::string_view site) {
  cause_ = cause;
  begun_ = {};
  site_ = site;
  journal_.ran(cause, what, site);
}

uint64_t Scheduler::add(Event event) {
  events_.emplace(++last_number_, std::move(event));
  return last_number_;
}

uint64_t Scheduler::add_job() {
  const uint64_t number = add({.name = next_name(Kind::kJob),
                               .subject = Subject::kComputation,
                               .usual_us = kOtherJobUs,
                               .what = "job",
                               .site = site_});
  arrivals_.emplace(number, number);
  ++running_jobs_;
  return number;
}

void Scheduler::hold_start(std::string_view operation, Lane lane, Task start, bool keeps_order) {
  Event& event = events_.at(last_number_);
  event.start = std::move(start);
  event.keeps_order = keeps_order;
  if (!operation.empty()) event.what = operation;
  if (lane == Lane::kFile) event.usual_us = kFileJobUs;
  event.subject = subject_of(operation);
  --running_jobs_;
}

void Scheduler::accept(Answer answer) {
  const uint64_t number = std::exchange(answer.name, 0);
  Event& event = events_.at(number);
  event.answer = std::move(answer);
  --running_jobs_;
  if (event.stage == Stage::kAwaitsAnswer) arrivals_.emplace(number, number);
}

void Scheduler::add_descriptor(int fd) {
  // When the console first needs its stream is no part of the program's order.
  const uint64_t name = fd <= STDERR_FILENO ? mix(own_name_, fd) : next_name(Kind::kDescriptor);
  sources_[fd] = {.name = name, .serial = ++last_number_, .site = site_};
}

void Scheduler::remove_descriptor(int fd) {
  const auto source = sources_.extract(fd);
  if (const auto event = events_.find(source.mapped().held); event != events_.end()) event->second.resume = nullptr;
}

void Scheduler::add_readiness(int fd, Descriptors::Kind kind, Task resume) {
  Source& source = sources_.at(fd);
  const bool connects = kind == Descriptors::Kind::kDialed && source.events == 0;
  source.held = add({.name = mix(source.name, source.events++),
                     .subject = connects ? Subject::kConnect : Subject::kOther,
                     .usual_us = usual_time_us(kind),
                     .what = std::string(connects ? "connect" : describe(kind)),
                     .site = source.site,
                     .resume = std::move(resume)});
  // A listener's events are in series, so to hold one first would hold every client and reorder none.
  arrivals_.emplace(kind == Descriptors::Kind::kListener ? UINT64_MAX - source.serial : source.serial, source.held);
}

void Scheduler::add_start(int64_t after_us, Task start) {
  const uint64_t number = add({.name = mix(own_name_, UINT32_MAX),
                               .usual_us = after_us,
                               .what = "start of the child",
                               .site = site_,
                               .resume = std::move(start)});
  arrivals_.emplace(number, number);
}

int64_t Scheduler::protect(int64_t duration_us) {
  const int64_t now_us = family_.now_us();
  protected_.emplace(now_us + (duration_us / 2), now_us + duration_us);
  publish_bounds();
  return now_us;
}

void Scheduler::unprotect(int64_t since_us, int64_t duration_us) {
  const auto found = protected_.find({since_us + (duration_us / 2), since_us + duration_us});
  if (found != protected_.end()) protected_.erase(found);
  publish_bounds();
}

std::set<Scheduler::Slot>& Scheduler::delayed_like(const Event& event) {
  if (is_job(event.subject)) return delayed_jobs_;
  return event.subject == Subject::kConnect ? delayed_connects_ : delayed_others_;
}

void Scheduler::publish_bounds() {
  // A timer that was refreshed outlives its first deadline.
  while (!protected_.empty() && protected_.begin()->second < family_.now_us()) protected_.erase(protected_.begin());
  family_.publish({.job_release_us = first_due_us(delayed_jobs_),
                   .other_release_us = first_due_us(delayed_others_),
                   .delay_limit_us = protected_.empty() ? kNever : protected_.begin()->first});
}

void Scheduler::admit() {
  for (const auto& [rank, number] : std::exchange(arrivals_, {})) {
    enqueue(family_.now_us() + events_.at(number).usual_us, number);
  }
}

Scheduler::Released Scheduler::release(int64_t next_timer_us, bool in_real_time) {
  const Slot slot = queue_.extract(queue_.begin()).value();
  Event& event = events_.at(slot.number);
  if (delayed_like(event).erase(slot) > 0) publish_bounds();
  if (!is_job(event.subject) && !event.resume) {  // its descriptor has been closed
    events_.erase(slot.number);
    return {};
  }
  if (event.stage == Stage::kUndecided) {
    decide(slot.number, event, next_timer_us, in_real_time);
  } else if (event.stage == Stage::kStart) {
    start(event);
    enqueue(family_.now_us() + kAnswerUs, slot.number);
  } else {
    return finish(slot.number, event);
  }
  return {};
}

Scheduler::Slot Scheduler::enqueue(int64_t due_us, uint64_t number) {
  return *queue_.insert({.due_us = due_us, .place = ++last_place_, .number = number}).first;
}

Delay Scheduler::choose(const Event& event, int64_t next_timer_us, bool in_real_time) {
  const int64_t now_us = family_.now_us();
  publish_bounds();
  const bool has_unknown_rivals = in_real_time || family_.has_spawned() || family_.has_company();
  Situation situation{.now_us = now_us,
                      .bounds = family_.bounds(),
                      .connect_release_us = first_due_us(delayed_connects_),
                      .next_rival_us = has_unknown_rivals ? now_us : std::min(next_timer_us, next_due_us())};
  if (in_real_time && real_delay_us_ >= kRealDelayBudgetUs) situation.bounds.delay_limit_us = now_us;
  const Delay delay = strategy_.choose(event.name, event.subject, situation);
  const int64_t from_us = std::max(now_us, real_delay_end_us_);
  if (in_real_time && now_us + delay.us > from_us) {
    real_delay_end_us_ = now_us + delay.us;
    real_delay_us_ += real_delay_end_us_ - from_us;
  }
  return delay;
}

// The choice is made when the event would have happened, so the first to be asked is the one that is usually first.
void Scheduler::decide(uint64_t number, Event& event, int64_t next_timer_us, bool in_real_time) {
  const int64_t now_us = family_.now_us();
  Delay delay = choose(event, next_timer_us, in_real_time);
  delay.before_start = event.start && (delay.before_start || event.keeps_order);
  if (delay.us > 0) journal_.delayed(event.name, delay, event.what, event.site);

  int64_t due_us = now_us + delay.us;
  if (event.keeps_order) {
    due_us = std::max(due_us, ordered_jobs_end_us_);
    ordered_jobs_end_us_ = due_us + kAnswerUs + 1;
  }
  event.stage = event.start && (delay.before_start || delay.us == 0) ? Stage::kStart : Stage::kFinish;
  if (event.stage == Stage::kFinish && event.start) {
    start(event);
    due_us += kAnswerUs;
  }
  const Slot slot = enqueue(due_us, number);
  if (delay.us > 0) delayed_like(event).insert(slot);
  publish_bounds();
}

void Scheduler::start(Event& event) {
  event.stage = Stage::kFinish;
  ++running_jobs_;
  std::exchange(event.start, nullptr)();
}

Scheduler::Released Scheduler::finish(uint64_t number, Event& event) {
  if (is_job(event.subject) && !event.answer) {
    event.stage = Stage::kAwaitsAnswer;
    return {};
  }
  Task task = [this, name = event.name, what = std::move(event.what), site = std::move(event.site),
               inner = std::move(event.answer ? event.answer->task : event.resume)]() mutable {
    enter(name, what, site);
    inner();
  };
  std::optional<Answer> answer = std::move(event.answer);
  events_.erase(number);
  if (!answer) return task;
  answer->task = std::move(task);
  return std::move(*answer);
}

void Scheduler::let_go(std::vector<Answer>& answers) {
  for (auto& [number, event] : std::exchange(events_, {})) {
    if (event.start) event.start();
    if (event.answer) answers.push_back(std::move(*event.answer));
  }
  queue_.clear();
  arrivals_.clear();
}

}  // namespace rondo::schedule
