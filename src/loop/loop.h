// The event loop. What it hears from its ready set or from libuv only posts a task, and the loop runs
// tasks phase by phase once the poll has returned. So every completion passes one queue, and
// JavaScript never runs inside libuv.
#pragma once

#include <uv.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "base/result.h"
#include "loop/clock.h"
#include "loop/inbox.h"
#include "loop/observer.h"
#include "loop/ready_set.h"

namespace rondo {

class Steering;

// The program's timers and immediates, which are queued outside the loop.
class Agenda {
 public:
  virtual ~Agenda() = default;

  // In Clock::elapsed_ms().
  [[nodiscard]] virtual std::optional<int64_t> next_deadline_ms() const = 0;
  [[nodiscard]] virtual bool has_referenced_timers() const = 0;
  [[nodiscard]] virtual bool has_immediates() const = 0;
  [[nodiscard]] virtual bool has_referenced_immediates() const = 0;
  virtual void run_timers() = 0;
  virtual void run_immediates() = 0;
};

class Loop {
 public:
  // Deadlines, in Clock::elapsed_ms().
  static constexpr int64_t kAtOnce = 0;
  static constexpr int64_t kNoDeadline = INT64_MAX;

  // Fails only if the process is out of descriptors or memory.
  static Result<std::unique_ptr<Loop>> create();
  Loop(Loop&&) = delete;
  // Every handle must have been closed.
  ~Loop();

  // Runs turns until nothing referenced is left, or stop() is called.
  void run();
  // One turn that sleeps until something arrives, referenced or not.
  void await_event();
  void stop() { stopping_ = true; }
  [[nodiscard]] bool alive() const;
  // For what keeps the loop alive without being a request or a libuv handle, as it begins and ceases to.
  void count_keeper(bool keeps) { keeps ? ++keepers_ : --keepers_; }
  // A peer has been asked something. If it is on this machine, waking takes longer than its answer, so the next poll
  // spins before it sleeps.
  void expect_answer() { expects_answer_ = true; }
  // For teardown: waits for the requests in flight, and destroys every queued task without running it.
  void discard_tasks();

  // Queues a completion for the next pending, poll or close phase. Only from the loop's thread.
  void post(Task task, Phase phase = Phase::kPoll);
  // Queues a chore for the first poll phase at or after a time. It does not keep the loop alive.
  void post_at(int64_t elapsed_ms, Task chore);
  // For other threads. Holding it does not keep the loop alive; a Request does.
  [[nodiscard]] const std::shared_ptr<Inbox>& inbox() const { return inbox_; }

  // Runs a task when the callback in progress ends, or at exit: the place to flush corked writes.
  // The task must not call JavaScript.
  void after_callback(Task task) { corked_.push_back(std::move(task)); }
  // The same for when the phase in progress ends.
  void after_phase(Task task) { batched_.push_back(std::move(task)); }
  void end_callback() {
    if (!corked_.empty()) run_all(corked_);
  }
  // Runs the tasks of both kinds now.
  void flush_corked() {
    end_callback();
    if (!batched_.empty()) run_all(batched_);
  }

  void set_agenda(Agenda* agenda) { agenda_ = agenda; }
  void set_observer(Observer* observer) { observer_ = observer; }
  [[nodiscard]] Observer* observer() const { return observer_; }
  void set_steering(Steering* steering) { steering_ = steering; }
  [[nodiscard]] Steering* steering() const { return steering_; }
  Clock& clock() { return clock_; }
  ReadySet& ready_set() { return ready_set_; }
  uv_loop_t* uv() { return &uv_; }
  // For an add-on, whose handles the loop cannot count: from now on libuv runs in every turn.
  uv_loop_t* lend_uv() {
    uv_is_lent_ = true;
    return &uv_;
  }
  // Zero until the first turn begins.
  [[nodiscard]] uint64_t turn() const { return turn_; }
  // In Clock::elapsed_ns().
  [[nodiscard]] int64_t first_turn_ns() const { return first_turn_ns_; }
  // From any thread. It counts a sleep that has not ended.
  [[nodiscard]] int64_t total_sleep_ns() const;
  [[nodiscard]] size_t requests_in_flight() const { return requests_in_flight_; }

 private:
  friend class Request;
  friend class Steering;
  friend struct HandleCount;

  Loop() = default;
  Result<void> open();
  void begin_turn();
  void finish_turn();
  void poll();
  void wait_for_events(std::optional<int64_t> timeout_ms);
  [[nodiscard]] bool uses_uv() const { return open_handles_ > 0 || uv_is_lent_; }
  [[nodiscard]] int64_t program_deadline_ms() const;
  [[nodiscard]] int64_t chore_deadline_ms() const { return chores_.empty() ? kNoDeadline : chores_.begin()->first; }
  [[nodiscard]] std::optional<int64_t> poll_timeout_ms() const;
  void note_sleep(int64_t from_ns, int64_t to_ns);
  bool mail_comes_soon();
  bool answer_comes_soon();
  void take_mail();
  void collect_chores();
  void collect_answers();
  void run_phase(Phase phase);
  void report(Phase phase);
  static void run_all(std::vector<Task>& tasks);
  [[nodiscard]] bool has_queued_tasks() const;
  std::vector<Task>& queue(Phase phase) { return queues_[static_cast<size_t>(phase)]; }

  uv_loop_t uv_{};
  // libuv polls only while a handle is referenced, but the agenda may be all that keeps this loop alive.
  uv_async_t anchor_{};
  ReadySet ready_set_;
  bool opened_ = false;
  bool uv_is_lent_ = false;
  bool stopping_ = false;
  bool awaiting_event_ = false;
  bool had_mail_ = false;
  bool expects_answer_ = false;
  Spinner answer_spinner_;
  Clock clock_;
  Agenda* agenda_ = nullptr;
  Observer* observer_ = nullptr;
  Steering* steering_ = nullptr;
  std::shared_ptr<Inbox> inbox_;
  std::array<std::vector<Task>, static_cast<size_t>(Phase::kClose) + 1> queues_;
  std::vector<Task> running_;
  std::vector<Task> corked_;
  std::vector<Task> batched_;
  std::vector<Answer> answers_;
  std::multimap<int64_t, Task> chores_;
  uint64_t turn_ = 0;
  int64_t first_turn_ns_ = 0;
  int64_t total_sleep_ns_ = 0;
  // The same for other threads. During a sleep it is negative: the stopwatch's reading must be added, and one.
  std::atomic<int64_t> shown_sleep_ns_ = 0;
  size_t keepers_ = 0;
  size_t requests_in_flight_ = 0;
  size_t open_handles_ = 0;
};

}  // namespace rondo
