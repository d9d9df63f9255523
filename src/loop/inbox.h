// How other threads reach a loop. Tasks that arrive together share one wake-up.
#pragma once

#include <uv.h>

#include <atomic>
#include <functional>
#include <mutex>
#include <vector>

namespace rondo {

using Task = std::move_only_function<void()>;

class Inbox {
 public:
  explicit Inbox(uv_async_t* wake_up) : wake_up_(wake_up) {}

  // From any thread. The task runs in a poll phase, or is dropped if the loop has gone.
  void post(Task task);

  // The rest is for the loop's own thread.
  [[nodiscard]] bool has_mail() const { return has_mail_.load(std::memory_order_acquire); }
  void take_into(std::vector<Task>& tasks);
  // False if there is mail already. A sender makes a system call only between this and end_sleep().
  bool begin_sleep();
  void end_sleep();
  void close();

 private:
  std::mutex mutex_;
  std::vector<Task> tasks_;
  std::atomic<bool> has_mail_ = false;
  bool asleep_ = false;
  uv_async_t* wake_up_;
};

}  // namespace rondo
