#include "api/net/poller.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <bit>

#include "loop/steering.h"

namespace rondo::net {

void Watch::adopt(int fd) {
  close_descriptor();
  std::vector<Watch*>& watches = poller_->watches_;
  // A program may open one descriptor twice, and epoll takes each number once.
  while (fd >= 0 && std::cmp_less(fd, watches.size()) && watches[fd] != nullptr) {
    fd = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  }
  if (fd < 0) return;
  if (std::cmp_greater_equal(fd, watches.size())) watches.resize(static_cast<size_t>(fd) + 1);
  watches[fd] = this;
  fd_ = fd;
  serial_ = poller_->last_serial_ = std::max(poller_->last_serial_ + 1, 1U);
  if (Steering* steering = poller_->loop_.steering()) steering->watch_began(fd);
}

void Watch::close_descriptor() {
  if (fd_ < 0) return;
  if (poller_ != nullptr) {
    want(0, false);
    poller_->register_wanted(*this);  // closing is not enough while a child shares the open file
    poller_->watches_[fd_] = nullptr;
    held_ = will_register_ = false;
    if (Steering* steering = poller_->loop_.steering()) steering->watch_ended(fd_);
  }
  if (fd_ > STDERR_FILENO) ::close(fd_);
  fd_ = -1;
}

void Watch::want(uint8_t events, bool keeps_loop_alive) {
  if (fd_ < 0 || poller_ == nullptr) return;
  wanted_ = events;
  // Interest is withdrawn only when an unwanted event comes, so a brief pause costs no system call.
  if ((wanted_ & ~registered_) != 0) register_before_polling();
  if (std::exchange(keeps_loop_alive_, keeps_loop_alive) == keeps_loop_alive) return;
  poller_->loop_.count_keeper(keeps_loop_alive);
  if (Steering* steering = poller_->loop_.steering()) steering->watch_changed(fd_, keeps_loop_alive);
}

// Not at once, since the descriptor may be closed or want something else by then.
void Watch::register_before_polling() {
  if (std::exchange(will_register_, true)) return;
  poller_->loop_.after_phase([poller = poller_, token = Poller::Token{.fd = fd_, .serial = serial_}] {
    Watch* watch = poller->find(token);
    if (watch == nullptr) return;
    watch->will_register_ = false;
    if (poller->register_wanted(*watch) < 0) watch->post_ready(kHungUp, Phase::kPoll);
  });
}

void Watch::post_ready(uint8_t events, Phase phase) {
  if (fd_ < 0 || poller_ == nullptr) return;
  const Poller::Token token{.fd = fd_, .serial = serial_};
  poller_->loop_.post(
      [poller = poller_, token, events] {
        if (Watch* watch = poller->find(token)) watch->on_ready(events == kHungUp ? events | watch->wanted_ : events);
      },
      phase);
}

void Watch::call_after_callback() {
  if (fd_ < 0 || poller_ == nullptr) return;
  poller_->loop_.after_callback([poller = poller_, token = Poller::Token{.fd = fd_, .serial = serial_}] {
    if (Watch* watch = poller->find(token)) watch->after_callback();
  });
}

Poller::~Poller() {
  for (Watch* watch : watches_) {
    if (watch == nullptr) continue;
    watch->wanted_ = 0;
    register_wanted(*watch);
    watch->poller_ = nullptr;
  }
  loop_.ready_set().set_listener(nullptr);
}

Watch* Poller::find(Token token) const {
  Watch* watch = watches_[token.fd];
  return watch != nullptr && watch->serial_ == token.serial ? watch : nullptr;
}

int Poller::register_wanted(Watch& watch) {
  const uint8_t wanted = watch.held_ ? 0 : watch.wanted_;
  const auto token = std::bit_cast<uint64_t>(Token{.fd = watch.fd_, .serial = watch.serial_});
  const int status = loop_.ready_set().change(watch.fd_, token, watch.registered_, wanted);
  watch.registered_ = status == 0 ? wanted : 0;
  return status;
}

void Poller::descriptor_is_ready(uint64_t bits, uint32_t events) {
  const auto token = std::bit_cast<Token>(bits);
  const auto ready = static_cast<uint8_t>(events);
  if (loop_.steering() != nullptr && loop_.steering()->reorders()) return hold(token, ready);
  loop_.post([this, token, ready] { dispatch(token, ready); });
}

void Poller::hold(Token token, uint8_t events) {
  Watch* watch = find(token);
  if (watch == nullptr) return;
  watch->held_ = watch->wanted_ != 0 && (events & (watch->wanted_ | EPOLLERR | EPOLLHUP)) != 0;
  register_wanted(*watch);
  if (watch->held_) loop_.steering()->hold_readiness(token.fd, [this, token] { resume(token); });
}

// What the descriptor is ready for may have changed while it was held.
void Poller::resume(Token token) {
  Watch* watch = find(token);
  if (watch == nullptr) return;
  watch->held_ = false;
  register_wanted(*watch);
  pollfd now{.fd = token.fd, .events = watch->wanted_};
  if (::poll(&now, 1, 0) > 0) dispatch(token, static_cast<uint8_t>(now.revents));
}

void Poller::dispatch(Token token, uint8_t events) {
  Watch* watch = find(token);
  if (watch == nullptr) return;
  const bool hung_up = (events & (EPOLLERR | EPOLLHUP)) != 0;
  if (hung_up || (events & ~watch->wanted_) != 0) register_wanted(*watch);
  const uint8_t due = hung_up ? watch->wanted_ : events & watch->wanted_;
  if (due != 0) watch->on_ready(hung_up ? due | Watch::kHungUp : due);
}

}  // namespace rondo::net
