// Steers one loop of a family. In place of the loop's sleep, it waits until all that is under way has come to
// rest, and then moves the clock to whatever is due next. With a Scheduler that includes held events, and the
// run is a discrete-event simulation in which real work takes no time.
#pragma once

#include <memory>
#include <optional>

#include "loop/pool.h"
#include "loop/steering.h"
#include "observe/schedule/process_tree.h"
#include "observe/schedule/scheduler.h"

namespace rondo::schedule {

class Conductor final : public Steering {
 public:
  // With no strategy, it only skips time.
  Conductor(Loop& loop, Pool& pool, Family family, Journal journal, std::optional<Strategy> strategy, uint64_t name);
  ~Conductor() override;

  Family& family() { return family_; }
  // Null if it only skips time.
  Scheduler* scheduler() { return scheduler_ ? &*scheduler_ : nullptr; }
  // For a child, before its program: the start of a process is an event too.
  void await_start(int64_t after_us);

  void poll() override;
  void let_go() override;
  [[nodiscard]] bool reorders() const override { return scheduler_.has_value(); }
  uint64_t request_began() override;
  void start_job(std::string_view operation, Lane lane, Task start) override;
  void worker_began() override { settled_threads_ = 0; }
  void watch_began(int fd) override;
  void watch_changed(int fd, bool keeps_loop_alive) override;
  void watch_ended(int fd) override;
  void datagram_sent(int fd, const sockaddr* to, socklen_t size) override;
  void hold_readiness(int fd, Task resume) override;

 private:
  // When the loop wants to run, leaving held events aside.
  struct Demand {
    int64_t wake_us = kNever;
    // The same, for the program's own sake.
    int64_t rival_us = kNever;
    bool is_now = false;
    // The wake is for a chore alone.
    bool is_chore = false;
  };

  // True if the loop is to go on with its turn.
  bool try_turn();
  bool take_turn(const Demand& demand, int64_t wake_us, bool jumps);
  void do_chores();
  void note_event();
  [[nodiscard]] bool has_others() const;
  Activity look_around();
  void collect_events();
  [[nodiscard]] Demand demand() const;
  [[nodiscard]] int64_t time_of(int64_t deadline_ms, int64_t now_us) const;
  Wish wish(const Demand& demand, Activity activity);
  [[nodiscard]] size_t running_jobs() const;
  bool has_caught_up(int64_t wake_us);
  void await_others(uint32_t news, const Demand& demand);
  void nap(uint32_t news, int64_t wake_us, bool expects_others);
  void report_skip();
  void end_if_stuck();
  void end_as_hung();

  Pool& pool_;
  Family family_;
  Journal journal_;
  Descriptors descriptors_{family_};
  std::optional<Scheduler> scheduler_;
  std::unique_ptr<TimeSource> time_;
  bool starting_ = false;
  // As of the last look.
  bool awaits_jobs_ = false;
  // How many threads the process had when it was last seen alone and settled; zero if it was not.
  size_t settled_threads_ = count_own_threads();
  int64_t reported_skip_us_ = family_.skipped_us();
  uint32_t generation_ = 0;
  // In real time.
  int64_t generation_since_us_ = 0;
  int64_t waiting_since_us_ = 0;
  // Until all has come to rest again.
  bool out_of_patience_ = false;
  // Real time less the family's, while the two must pass at one speed.
  std::optional<int64_t> pace_offset_us_;
  int64_t paced_wake_us_ = 0;
  // The family's time when the loop last ran. What takes time counts from here, as the clock may flow meanwhile.
  int64_t ran_at_us_ = 0;
  int64_t turns_without_rest_ = 0;
  int64_t chores_without_turn_ = 0;
  int64_t jumps_without_event_ = 0;
  int64_t last_event_us_ = family_.now_us();
};

}  // namespace rondo::schedule
