// How other threads reach a loop. Tasks that arrive together share one wake-up.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <utility>
#include <vector>

#include "base/fd.h"
#include "loop/spinner.h"

namespace rondo {

using Task = std::move_only_function<void()>;

// The outcome of a Request.
struct Answer {
  uint64_t asked_in_turn;
  // What the loop's Steering calls the request.
  uint64_t name;
  Task task;
};

class Inbox {
 public:
  // `bell` is an eventfd, which wakes the loop.
  explicit Inbox(Fd bell) : bell_(std::move(bell)) {}

  // From any thread. The task runs in a poll phase, or is dropped if the loop has gone.
  void post(Task task);
  void post_answer(Answer answer);
  // A chore is work of the engine's or of rondo's own, whose moment is no part of the program's order.
  void post_chore(Task chore);

  // The rest is for the loop's own thread.
  [[nodiscard]] bool has_mail() const { return has_mail_.load(std::memory_order_acquire); }
  // Waits a moment for mail, without sleeping. True if it came.
  bool linger() { return spinner_.is_due() && spinner_.wait_for(has_mail_); }
  void take_into(std::vector<Task>& tasks, std::vector<Answer>& answers, std::vector<Task>& chores);
  // False if there is mail already. A sender makes a system call only between this and end_sleep().
  bool begin_sleep();
  void end_sleep();
  void close();

 private:
  template <class Item>
  void deliver(std::vector<Item>& box, Item item);

  std::mutex mutex_;
  std::vector<Task> tasks_;
  std::vector<Answer> answers_;
  std::vector<Task> chores_;
  std::atomic<bool> has_mail_ = false;
  bool asleep_ = false;
  Spinner spinner_;
  Fd bell_;
};

}  // namespace rondo
