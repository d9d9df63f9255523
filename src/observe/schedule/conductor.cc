#include "observe/schedule/conductor.h"

#include <algorithm>
#include <cstdlib>

#include "observe/schedule/family_time.h"

namespace rondo::schedule {
namespace {

// A child that never rests must not stop the timer that would kill it.
constexpr int64_t kPatienceUs = 3'000'000;
// A pool job that takes longer may be blocked, on a FIFO say, rather than working.
constexpr int64_t kQuickJobUs = 2'000;
// Unreferenced timers alone move the clock this far past the last event: they may be all that a hung loop has.
constexpr int64_t kUnreferencedReachUs = 3'600'000'000;
constexpr int64_t kJumpsOfAHang = 100'000;
// A chain of queued tasks, or of chores such as compilations, takes time from here on, so that timers still fire.
constexpr int64_t kFreeTurns = 16;
constexpr int64_t kFreeChores = 100;
constexpr int64_t kShortestNapUs = 100;
constexpr int64_t kLongestNapUs = 20'000;
constexpr int kHungExitCode = 124;

// A turn that does not sleep still takes time, or a program that polls with immediates would wait for ever.
int64_t cost_of_turn_us(int64_t turns_without_rest) { return std::min(5 + (turns_without_rest / 4), kUsPerMs); }

// c-ares keeps a libuv timer while it has a query out, and an add-on may use libuv for anything.
bool waits_in_real_time(uv_loop_t* loop) {
  bool waits = loop->active_reqs.count > 0;
  auto visit = [](uv_handle_t* handle, void* found) {
    *static_cast<bool*>(found) |= handle->type == UV_TIMER && uv_is_active(handle) != 0 && uv_has_ref(handle) != 0;
  };
  uv_walk(loop, visit, &waits);
  return waits;
}

}  // namespace

Conductor::Conductor(Loop& loop, Pool& pool, Family family, Journal journal, std::optional<Strategy> strategy,
                     uint64_t name)
    : Steering(loop), pool_(pool), family_(std::move(family)), journal_(std::move(journal)) {
  const bool late_first_turn = strategy && strategy->delays_first_turn(name);
  if (late_first_turn) journal_.delayed(name, {.us = kUsPerMs}, "first turn", "");
  if (strategy) scheduler_.emplace(family_, journal_, std::move(*strategy), name);
  time_ = make_time_source(loop, family_, late_first_turn);
  loop.clock().set_source(time_.get());
  loop.set_steering(this);
}

Conductor::~Conductor() {
  loop().set_steering(nullptr);
  loop().clock().set_source(nullptr);
}

void Conductor::await_start(int64_t after_us) {
  if (!scheduler_) return;
  starting_ = true;
  scheduler_->add_start(after_us, [] {});
  poll();
}

void Conductor::poll() {
  family_.begin_polling();
  waiting_since_us_ = real_us();
  ran_at_us_ = family_.now_us();
  chores_without_turn_ = 0;
  while (!try_turn()) {
  }
  family_.end_polling();
  report_skip();
}

// The order matters: whatever came to rest before the look has left its events for the collection.
bool Conductor::try_turn() {
  const uint32_t news = family_.news();
  const uint32_t generation = family_.generation();
  const Activity activity = !scheduler_ && demand().is_now ? Activity::kRunning : look_around();
  // Only between two looks that found nobody running: threads that hand work to each other can all seem asleep once.
  if (pace_offset_us_ && (activity != Activity::kRunning || out_of_patience_)) {
    family_.flow_to(std::min(real_us() - *pace_offset_us_, paced_wake_us_));
  }
  collect_events();
  const Demand demand = this->demand();
  if (demand.is_now && !scheduler_) return true;

  if (std::exchange(generation_, generation) != generation) generation_since_us_ = real_us();
  const bool is_overdue = real_us() - generation_since_us_ > kPatienceUs;
  out_of_patience_ = activity == Activity::kRunning && (out_of_patience_ || is_overdue);
  if (activity == Activity::kRunning && !out_of_patience_) {
    const bool jobs_have_ended = awaits_jobs_ && running_jobs() == 0;
    if (!jobs_have_ended) await_others(news, demand);
    return false;
  }

  if (scheduler_) {
    // Events are timed only while nobody runs. Otherwise their times and their order would be a real race.
    if (family_.generation() != generation) return false;
    scheduler_->admit();
  }
  const Wish wish = this->wish(demand, activity);
  family_.settle(generation, wish);
  const Family::Verdict verdict = family_.verdict(generation);
  if (!verdict.is_mine || (!verdict.all_settled && !is_overdue && !out_of_patience_)) {
    await_others(news, demand);
    return false;
  }

  const bool waits_outside = verdict.waits_outside || wish.wake_us > family_.blocked_until_us();
  const bool may_jump = verdict.urgent && !waits_outside && wish.wake_us != kNever;
  if (may_jump) {
    pace_offset_us_.reset();
  } else if (!has_caught_up(wish.wake_us)) {
    if (!waits_outside) end_if_stuck();
    nap(news, wish.wake_us, false);
    return false;
  }
  return family_.take_turn(generation) && take_turn(demand, wish.wake_us, may_jump);
}

bool Conductor::take_turn(const Demand& demand, int64_t wake_us, bool jumps) {
  if (jumps) family_.jump_to(wake_us);
  waiting_since_us_ = real_us();
  if (demand.is_chore && demand.wake_us == wake_us) {
    do_chores();
    return false;
  }
  turns_without_rest_ = demand.is_now ? turns_without_rest_ + 1 : 0;
  if (!scheduler_ || scheduler_->next_due_us() > wake_us) {
    if (jumps && !demand.is_now && ++jumps_without_event_ == kJumpsOfAHang) end_as_hung();
    return true;
  }
  note_event();
  Scheduler::Released released = scheduler_->release(demand.rival_us, !jumps);
  if (auto* answer = std::get_if<Answer>(&released)) {
    answers().push_back(std::move(*answer));
  } else if (auto* task = std::get_if<Task>(&released)) {
    std::exchange(starting_, false) ? (*task)() : loop().post(std::move(*task));
  } else {
    family_.begin_polling();
    return false;
  }
  return true;
}

// Whether there are any depends on the collector and on the code cache. So they get no turn, which would move events.
void Conductor::do_chores() {
  family_.end_polling();
  run_chores();
  family_.begin_polling();
  ran_at_us_ = family_.now_us();
  ++chores_without_turn_;
}

void Conductor::note_event() {
  jumps_without_event_ = 0;
  last_event_us_ = family_.now_us();
}

size_t Conductor::running_jobs() const { return scheduler_ ? scheduler_->running_jobs() : loop().requests_in_flight(); }

bool Conductor::has_others() const { return family_.has_spawned() || family_.has_company() || settled_threads_ == 0; }

Activity Conductor::look_around() {
  awaits_jobs_ = running_jobs() > 0;
  if (awaits_jobs_ && real_us() - waiting_since_us_ < kQuickJobUs) return Activity::kRunning;
  // A new thread may be an add-on's.
  const size_t threads = count_own_threads();
  if (!awaits_jobs_ && !has_others() && threads == settled_threads_) return Activity::kSettled;
  // A worker's thread still runs after it has left the family, and the count does not show that.
  const bool is_alone = !family_.has_company();
  const Activity activity = survey(family_);
  settled_threads_ = activity == Activity::kSettled && is_alone ? threads : 0;
  return activity;
}

void Conductor::collect_events() {
  descriptors_.claim_ports();
  wait_for_events(0);
  take_mail();
  if (!scheduler_) {
    if (has_queued_tasks() || !answers().empty()) note_event();
    return;
  }
  std::erase_if(answers(), [this](Answer& answer) {
    if (answer.name == 0) return false;
    scheduler_->accept(std::move(answer));
    return true;
  });
}

Conductor::Demand Conductor::demand() const {
  if (starting_) return {};
  const int64_t now_us = family_.now_us();
  const int64_t program_us = time_of(program_deadline_ms(), now_us);
  int64_t chore_us = time_of(chore_deadline_ms(), now_us);
  if (!scheduler_) {
    const int64_t wake_us = std::min(program_us, chore_us);
    return {.wake_us = wake_us, .is_now = wake_us == now_us};
  }
  if (program_us == now_us) {
    const bool takes_time =
        (agenda() != nullptr && agenda()->has_referenced_immediates()) || turns_without_rest_ > kFreeTurns;
    const int64_t cost_us = takes_time ? cost_of_turn_us(turns_without_rest_) : 0;
    return {.wake_us = std::max(now_us, ran_at_us_ + cost_us), .rival_us = now_us, .is_now = true};
  }
  if (chores_without_turn_ > kFreeChores) chore_us = std::max(chore_us, ran_at_us_ + kUsPerMs);
  return {.wake_us = std::min(program_us, chore_us), .rival_us = program_us, .is_chore = chore_us < program_us};
}

// Never in the past.
int64_t Conductor::time_of(int64_t deadline_ms, int64_t now_us) const {
  if (deadline_ms == Loop::kNoDeadline) return kNever;
  // A real clock jumps by whole milliseconds, just as a sleep would have lasted.
  const int64_t from_us = scheduler_ ? now_us - (now_us % kUsPerMs) : now_us;
  return std::max(now_us, from_us + ((deadline_ms - time_->elapsed_ms()) * kUsPerMs));
}

Wish Conductor::wish(const Demand& demand, Activity activity) {
  const Descriptors::Waits waits = descriptors_.waits();
  const int64_t due_us = scheduler_ ? scheduler_->next_due_us() : kNever;
  const bool is_referenced =
      demand.is_now || due_us != kNever || (agenda() != nullptr && agenda()->has_referenced_timers());
  const bool is_in_reach =
      (!waits.only_listens || journal_.is_kept()) && demand.wake_us - last_event_us_ <= kUnreferencedReachUs;
  return {.wake_us = std::min(demand.wake_us, due_us),
          .urgent = is_referenced || is_in_reach,
          .waits_outside = waits.for_outside || activity != Activity::kSettled || running_jobs() > 0 ||
                           waits_in_real_time(loop().uv())};
}

// Lets time pass at its real speed.
bool Conductor::has_caught_up(int64_t wake_us) {
  if (scheduler_ && !pace_offset_us_) pace_offset_us_ = real_us() - family_.now_us();
  paced_wake_us_ = wake_us;
  return wake_us <= family_.now_us();
}

// A logical clock stands still meanwhile.
void Conductor::await_others(uint32_t news, const Demand& demand) {
  pace_offset_us_.reset();
  nap(news, scheduler_ ? kNever : demand.wake_us, true);
}

// Nothing wakes a loop when another process comes to rest, so it looks again, less often as time goes by.
void Conductor::nap(uint32_t news, int64_t wake_us, bool expects_others) {
  const int64_t left_us = wake_us - family_.now_us();
  const bool must_look_again = expects_others || awaits_jobs_ || journal_.is_kept() || has_others();
  const int64_t interval_us = std::clamp((real_us() - waiting_since_us_) / 8, kShortestNapUs, kLongestNapUs);
  const int64_t duration_us = std::max<int64_t>(must_look_again ? std::min(left_us, interval_us) : left_us, 0);
  const bool hears_events = !family_.has_company() && duration_us >= kUsPerMs;
  if (hears_events || (running_jobs() > 0 && left_us >= kUsPerMs)) {
    return wait_for_events(wake_us == kNever && !must_look_again
                               ? std::nullopt
                               : std::optional(std::max<int64_t>(duration_us / kUsPerMs, 1)));
  }
  family_.nap(news, duration_us);
}

void Conductor::report_skip() {
  const int64_t skipped_us = family_.skipped_us();
  const int64_t skip_ns = (skipped_us - std::exchange(reported_skip_us_, skipped_us)) * 1000;
  if (skip_ns == 0) return;
  const int64_t from_ns = loop().clock().stopwatch_ns();
  loop().clock().skip(skip_ns);
  note_sleep(from_ns, from_ns + skip_ns);
}

// Under --explore no stranger will call, so a family that waits only for itself has hung.
void Conductor::end_if_stuck() {
  // Long enough for V8's threads and the kernel's timers to have their say.
  constexpr int64_t kGraceUs = 300'000;
  if (real_us() - generation_since_us_ > kGraceUs && survey(family_) == Activity::kSettled) end_as_hung();
}

void Conductor::end_as_hung() {
  if (!journal_.is_kept()) return;
  journal_.hung();
  std::_Exit(kHungExitCode);
}

void Conductor::let_go() {
  if (scheduler_) scheduler_->let_go(answers());
}

uint64_t Conductor::request_began() { return scheduler_ ? scheduler_->add_job() : 0; }

void Conductor::start_job(std::string_view operation, Lane lane, Task start) {
  if (!scheduler_) return start();
  scheduler_->hold_start(operation, lane, std::move(start), pool_.threads_per_lane() == 1);
}

void Conductor::watch_began(int fd) {
  descriptors_.add(fd);
  if (scheduler_) scheduler_->add_descriptor(fd);
}

void Conductor::watch_changed(int fd, bool keeps_loop_alive) {
  descriptors_.set_keeps_loop_alive(fd, keeps_loop_alive);
}

void Conductor::watch_ended(int fd) {
  descriptors_.remove(fd);
  if (scheduler_) scheduler_->remove_descriptor(fd);
}

void Conductor::datagram_sent(int fd, const sockaddr* to, socklen_t size) { descriptors_.note_datagram(fd, to, size); }

void Conductor::hold_readiness(int fd, Task resume) {
  descriptors_.set_held(fd, true);
  scheduler_->add_readiness(fd, descriptors_.kind(fd), [this, fd, resume = std::move(resume)]() mutable {
    descriptors_.set_held(fd, false);
    resume();
  });
}

}  // namespace rondo::schedule
