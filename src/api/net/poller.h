// Readiness for sockets, pipes, terminals and child processes. They go straight into the loop's
// ready set: a uv_poll_t for each would take 160 bytes, three system calls to open
// and two for each change of interest. Every readiness becomes a task of its own in the loop's queue.
#pragma once

#include <sys/epoll.h>

#include <cstdint>
#include <vector>

#include "loop/loop.h"

namespace rondo::net {

class Poller;

// A descriptor that the loop watches. It is closed with the Watch, unless it is 0, 1 or 2.
class Watch {
 public:
  static constexpr uint8_t kReadable = EPOLLIN;
  static constexpr uint8_t kWritable = EPOLLOUT;
  // Comes with whichever of the two was wanted.
  static constexpr uint8_t kHungUp = EPOLLHUP;

  explicit Watch(Poller& poller) : poller_(&poller) {}
  Watch(Watch&&) = delete;
  virtual ~Watch() { close_descriptor(); }

  // Negative when there is none.
  [[nodiscard]] int fd() const { return fd_; }
  [[nodiscard]] bool keeps_loop_alive() const { return keeps_loop_alive_; }

 protected:
  // Replaces the descriptor held before. Readiness already queued for that one is dropped.
  void adopt(int fd);
  void close_descriptor();
  // Level-triggered. A descriptor that cannot be watched is reported as hung up, so that the owner's
  // next system call meets the error.
  void want(uint8_t events, bool keeps_loop_alive);
  // These call back later, unless the descriptor has been closed by then.
  void post_ready(uint8_t events, Phase phase);
  void call_after_callback();

  // Runs in a loop task, so it may call JavaScript.
  virtual void on_ready(uint8_t events) = 0;
  // Must not call JavaScript.
  virtual void after_callback() {}

 private:
  friend class Poller;

  void register_before_polling();

  Poller* poller_;
  int fd_ = -1;
  uint32_t serial_ = 0;
  uint8_t wanted_ = 0;
  uint8_t registered_ = 0;
  bool keeps_loop_alive_ = false;
  bool will_register_ = false;
  bool held_ = false;  // by the loop's Steering
};

class Poller final : ReadySet::Listener {
 public:
  explicit Poller(Loop& loop) : loop_(loop) { loop.ready_set().set_listener(this); }
  Poller(Poller&&) = delete;
  ~Poller() override;

 private:
  friend class Watch;

  // Names a Watch in a way that outlives it. Its serial is never zero, so as a number it is a token for the ready set.
  struct Token {
    int fd;
    uint32_t serial;
  };

  [[nodiscard]] Watch* find(Token token) const;
  int register_wanted(Watch& watch);
  void descriptor_is_ready(uint64_t bits, uint32_t events) override;
  void dispatch(Token token, uint8_t events);
  void hold(Token token, uint8_t events);
  void resume(Token token);

  Loop& loop_;
  std::vector<Watch*> watches_;  // by descriptor
  uint32_t last_serial_ = 0;
};

}  // namespace rondo::net
