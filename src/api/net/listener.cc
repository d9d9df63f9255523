#include "api/net/listener.h"

#include <fcntl.h>
#include <sys/socket.h>

#include "api/fs/owned_descriptors.h"
#include "api/net/descriptor.h"

namespace rondo::net {
namespace {

Fd open_reserve() { return Fd(open("/", O_PATH | O_CLOEXEC)); }

}  // namespace

Listener::Listener(IoState& io, int fd, Callback on_accept)
    : Watch(io.poller), on_accept_(std::move(on_accept)), reserve_(open_reserve()) {
  adopt(fd);
  set_referenced(true);
}

void Listener::close() {
  close_descriptor();
  on_accept_.reset();
  reserve_ = Fd();
}

// One connection a turn, as on Node: a failed accept4 costs as much as a successful one, and processes
// that share the socket each get their part.
void Listener::on_ready(uint8_t /*events*/) {
  const int accepted = or_errno(accept4(fd(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
  if (accepted == -EAGAIN || accepted == -ECONNABORTED) return;
  if ((accepted == -EMFILE || accepted == -ENFILE) && reserve_) return turn_away_waiting();
  // A worker may be terminated before its callback has adopted the socket.
  if (accepted >= 0) Realm::of(v8::Isolate::GetCurrent()).state<fs::OwnedDescriptors>().own(accepted);
  on_accept_(accepted);
}

// Left in the queue, they would keep the socket readable and the loop spinning.
void Listener::turn_away_waiting() {
  reserve_ = Fd();
  int refused = 0;
  while (refused < SOMAXCONN && Fd(accept4(fd(), nullptr, nullptr, SOCK_CLOEXEC))) ++refused;
  reserve_ = open_reserve();
}

}  // namespace rondo::net
