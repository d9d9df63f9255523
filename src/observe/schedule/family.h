// The loops of one run: its first process, and every worker and child rondo process below it. They share a
// clock, in shared memory, because a child that skipped its own ten-second timer would otherwise outrun its
// parent's short one.
//
// The clock moves only when every loop has settled: it has looked for events since anything last ran, and has
// said when it next wants to run. The earliest then takes the turn.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/fd.h"
#include "base/result.h"

namespace rondo::schedule {

inline constexpr int64_t kNever = INT64_MAX;
inline constexpr int64_t kUsPerMs = 1000;

int64_t real_us();

// What a settled loop waits for. Times are the family's.
struct Wish {
  int64_t wake_us = kNever;
  // Whether that is reason enough to move the clock.
  bool urgent = false;
  // Something outside the family may answer, so time must pass at its real speed.
  bool waits_outside = false;
};

// What the delays of one loop must respect in the others.
struct Bounds {
  // When the first event that is being delayed is due: of the pool jobs, and of the rest.
  int64_t job_release_us = kNever;
  int64_t other_release_us = kNever;
  // Later than this, a delay could trip a timeout.
  int64_t delay_limit_us = kNever;
};

struct Member {
  pid_t process;
  pid_t thread;
  bool polling;
};

class Family {
 public:
  struct Verdict {
    bool all_settled = true;
    bool is_mine = true;
    bool urgent = false;
    bool waits_outside = false;
  };

  // A logical clock moves only when it is told to. Any other is the real one, plus what was skipped.
  // `address` is another member's; if it is empty or has gone, a new family begins. `name` breaks ties.
  static Result<Family> join(const std::string& address, bool logical, uint64_t name);
  // The address of a family that another thread of this process belongs to.
  static std::string address_in_this_process();
  Family(Family&& other) noexcept;
  ~Family();

  [[nodiscard]] std::string address() const;
  [[nodiscard]] bool is_logical() const;
  [[nodiscard]] int64_t now_us() const;
  // Add it to now_us() for the time since the Unix epoch. Only for a logical clock.
  [[nodiscard]] int64_t epoch_us() const;
  // How much time has passed without being waited for.
  [[nodiscard]] int64_t skipped_us() const;
  void jump_to(int64_t time_us);
  // For time that has really passed.
  void flow_to(int64_t time_us);

  // Changes whenever a member may have given another something to do.
  [[nodiscard]] uint32_t generation() const;
  void begin_polling();
  void settle(uint32_t generation, const Wish& wish);
  // Members that are not polling are left out: the caller has seen that they are asleep.
  [[nodiscard]] Verdict verdict(uint32_t generation) const;
  // False if another member has acted since that generation.
  bool take_turn(uint32_t generation);
  void end_polling();
  // For nap(): read it before looking at anything that the nap should not miss.
  [[nodiscard]] uint32_t news() const;
  void nap(uint32_t news, int64_t duration_us) const;

  void publish(const Bounds& bounds);
  [[nodiscard]] Bounds bounds() const;
  // While this member is blocked with a real timeout, the others must not jump past it.
  void set_blocked_until(int64_t time_us);
  [[nodiscard]] int64_t blocked_until_us() const;

  [[nodiscard]] std::vector<Member> members() const;
  [[nodiscard]] bool has_company() const;
  // Frees the seat of a member that has ended.
  void forget(pid_t thread);
  void note_spawn();
  [[nodiscard]] bool has_spawned() const;
  void claim_port(uint16_t port);
  [[nodiscard]] bool owns_port(uint16_t port) const;

 private:
  struct Seat;
  struct Shared;

  Family(Fd memory, Shared* shared) : memory_(std::move(memory)), shared_(shared) {}
  bool take_seat(uint64_t name);
  [[nodiscard]] std::span<Seat> seats() const;
  void begin_generation();
  void spread_news();

  Fd memory_;
  Shared* shared_;
  Seat* seat_ = nullptr;
};

}  // namespace rondo::schedule
