#include "api/net/poller.h"

#include <fcntl.h>
#include <poll.h>

#include <array>
#include <bit>

#include "api/net/descriptor.h"
#include "loop/steering.h"

namespace rondo::net {
namespace {

// The kernel rotates its ready list, so descriptors beyond this many come first in the next turn.
constexpr size_t kEventsPerTurn = 1024;

}  // namespace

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
  serial_ = ++poller_->last_serial_;
  if (Steering* steering = poller_->loop_.steering()) steering->watch_began(fd);
}

void Watch::close_descriptor() {
  if (fd_ < 0) return;
  if (poller_ != nullptr) {
    want(0, false);
    poller_->register_wanted(*this);  // closing is not enough while a child shares the open file
    poller_->watches_[fd_] = nullptr;
    held_ = false;
    if (Steering* steering = poller_->loop_.steering()) steering->watch_ended(fd_);
  }
  if (fd_ > STDERR_FILENO) ::close(fd_);
  fd_ = -1;
}

void Watch::want(uint8_t events, bool keeps_loop_alive) {
  if (fd_ < 0 || poller_ == nullptr) return;
  wanted_ = events;
  // Interest is withdrawn only when an unwanted event comes, so a brief pause costs no system call.
  if ((wanted_ & ~registered_) != 0 && poller_->register_wanted(*this) < 0) post_ready(kHungUp, Phase::kPoll);
  if (std::exchange(keeps_loop_alive_, keeps_loop_alive) == keeps_loop_alive) return;
  poller_->count_keeper(keeps_loop_alive);
  if (Steering* steering = poller_->loop_.steering()) steering->watch_changed(fd_, keeps_loop_alive);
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
    if (watch != nullptr) watch->poller_ = nullptr;
  }
}

int Poller::open() {
  if (handle_) return 0;
  epoll_ = Fd(epoll_create1(EPOLL_CLOEXEC));
  if (!epoll_) return -errno;
  auto init = [&](uv_loop_t* loop, uv_poll_t* poll) { return uv_poll_init(loop, poll, epoll_.get()); };
  auto handle = open_handle<uv_poll_t>(loop_, this, "epoll_ctl", init);
  if (!handle) return handle.error()->errnum;
  handle_ = std::move(*handle);
  if (keepers_ == 0) uv_unref(as_handle(handle_.get()));
  return uv_poll_start(handle_.get(), UV_READABLE, [](uv_poll_t* poll, int /*status*/, int /*events*/) {
    static_cast<Poller*>(poll->data)->collect();
  });
}

Watch* Poller::find(Token token) const {
  Watch* watch = watches_[token.fd];
  return watch != nullptr && watch->serial_ == token.serial ? watch : nullptr;
}

int Poller::register_wanted(Watch& watch) {
  const uint8_t wanted = watch.held_ ? 0 : watch.wanted_;
  if (wanted == watch.registered_) return 0;
  if (const int status = open(); status < 0) return status;
  const Token token{.fd = watch.fd_, .serial = watch.serial_};
  epoll_event event{.events = wanted, .data = {.u64 = std::bit_cast<uint64_t>(token)}};
  const int change = wanted == 0 ? EPOLL_CTL_DEL : EPOLL_CTL_MOD;
  const int status =
      or_errno(epoll_ctl(epoll_.get(), watch.registered_ == 0 ? EPOLL_CTL_ADD : change, watch.fd_, &event));
  watch.registered_ = status == 0 ? wanted : 0;
  return status;
}

void Poller::count_keeper(bool keeps) {
  keeps ? ++keepers_ : --keepers_;
  if (handle_) (keepers_ > 0 ? uv_ref : uv_unref)(as_handle(handle_.get()));
}

void Poller::collect() {
  std::array<epoll_event, kEventsPerTurn> ready;  // NOLINT(*-member-init): the kernel fills what is used
  const int count = epoll_wait(epoll_.get(), ready.data(), ready.size(), 0);
  const bool holds = loop_.steering() != nullptr && loop_.steering()->reorders();
  for (int i = 0; i < count; ++i) {
    const uint64_t bits = ready[i].data.u64;  // packed, so no reference may bind to it
    const auto token = std::bit_cast<Token>(bits);
    const auto events = static_cast<uint8_t>(ready[i].events);
    holds ? hold(token, events) : loop_.post([this, token, events] { dispatch(token, events); });
  }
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
