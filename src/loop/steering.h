// What a tool can decide for the loop: when work starts, when each completion is delivered, and what time it is.
// With no steering, each of these questions costs one untaken branch.
#pragma once

#include <sys/socket.h>

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "loop/loop.h"
#include "loop/pool.h"

namespace rondo {

class Steering {
 public:
  explicit Steering(Loop& loop) : loop_(loop) {}
  Steering(Steering&&) = delete;
  virtual ~Steering() = default;

  // Takes the place of the loop's wait, and hands it the answers that are to run in this turn.
  virtual void poll() = 0;
  // For teardown: starts every job, and hands over every answer, that it has kept back.
  virtual void let_go() = 0;
  // Whether it keeps work back. A shortcut that does a pool job on the spot must then not be taken.
  [[nodiscard]] virtual bool reorders() const = 0;

  // Returns the name that the Request's answer will bear.
  virtual uint64_t request_began() = 0;
  // `start` gives the pool the job of the newest Request.
  virtual void start_job(std::string_view operation, Lane lane, Task start) = 0;

  // A worker's thread has been started. Its loop is not steered yet.
  virtual void worker_began() = 0;

  virtual void watch_began(int fd) = 0;
  virtual void watch_changed(int fd, bool keeps_loop_alive) = 0;
  virtual void watch_ended(int fd) = 0;
  virtual void datagram_sent(int fd, const sockaddr* to, socklen_t size) = 0;
  // The descriptor is ready, and stays unwatched until `resume` has run as a task. Only if it reorders().
  virtual void hold_readiness(int fd, Task resume) = 0;

 protected:
  [[nodiscard]] Loop& loop() const { return loop_; }
  [[nodiscard]] const Agenda* agenda() const { return loop_.agenda_; }
  // When the program next has work, and when the next chore is due.
  [[nodiscard]] int64_t program_deadline_ms() const { return loop_.program_deadline_ms(); }
  [[nodiscard]] int64_t chore_deadline_ms() const { return loop_.chore_deadline_ms(); }
  [[nodiscard]] bool has_queued_tasks() const { return loop_.has_queued_tasks(); }
  void wait_for_events(std::optional<int64_t> timeout_ms) { loop_.wait_for_events(timeout_ms); }
  void note_sleep(int64_t from_ns, int64_t to_ns) { loop_.note_sleep(from_ns, to_ns); }
  // The loop delivers the answers that it finds here after poll(). Their requests count as in flight until then.
  std::vector<Answer>& answers() { return loop_.answers_; }
  void take_mail() { loop_.take_mail(); }
  // Runs those that are due, without a turn. No task may be queued.
  void run_chores() {
    loop_.awaiting_event_ = false;
    loop_.collect_chores();
    loop_.run_phase(Phase::kPoll);
  }

 private:
  Loop& loop_;
};

}  // namespace rondo
