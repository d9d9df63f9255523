#include "observe/schedule/descriptors.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

#include <algorithm>
#include <cstring>

#include "api/net/address.h"
#include "api/net/descriptor.h"

namespace rondo::schedule {
namespace {

using net::Address;

template <class T>
T socket_option(int fd, int name) {
  T value{};
  socklen_t size = sizeof value;
  getsockopt(fd, SOL_SOCKET, name, &value, &size);
  return value;
}

std::optional<Address> ip_address(int fd, int (*ask)(int, sockaddr*, socklen_t*)) {
  Address address;
  if (ask(fd, address.get(), &address.size) < 0) return std::nullopt;
  const sa_family_t family = address.get()->sa_family;
  return family == AF_INET || family == AF_INET6 ? std::optional(address) : std::nullopt;
}

Descriptors::Kind classify(int fd) {
  using enum Descriptors::Kind;
  if (socket_option<int>(fd, SO_ACCEPTCONN) != 0) return kListener;
  switch (net::kind_of(fd)) {
    case net::Kind::kTcp:
      return ip_address(fd, getpeername) ? kAccepted : kDialed;
    case net::Kind::kUnix:
      return kUnix;
    case net::Kind::kUdp:
      return kUdp;
    case net::Kind::kPipe:
    case net::Kind::kTerminal:
      return kDevice;
    default:
      return kProcess;
  }
}

bool is_this_host(const std::string& ip) {
  return ip.starts_with("127.") || ip.starts_with("::ffff:127.") || ip == "::1" || ip == "::" || ip == "0.0.0.0";
}

}  // namespace

void Descriptors::add(int fd) {
  const Kind kind = classify(fd);
  entries_[fd] = {.kind = kind};
  unclaimed_.push_back(fd);
}

void Descriptors::remove(int fd) {
  claim_port(fd);  // its peer may not have been accepted yet
  entries_.erase(fd);
}

void Descriptors::set_keeps_loop_alive(int fd, bool keeps) {
  Entry& entry = entries_.at(fd);
  entry.keeps_loop_alive = keeps;
  if (entry.kind == Kind::kUdp) unclaimed_.push_back(fd);  // it is bound after it is opened
}

void Descriptors::set_held(int fd, bool held) {
  if (const auto entry = entries_.find(fd); entry != entries_.end()) entry->second.held = held;
}

void Descriptors::note_datagram(int fd, const sockaddr* to, socklen_t size) {
  const auto entry = entries_.find(fd);
  if (entry == entries_.end()) return;
  Address& address = entry->second.last_sent_to.emplace();
  std::memcpy(address.get(), to, size);
  entry->second.known_inside = false;
  unclaimed_.push_back(fd);
}

void Descriptors::claim_port(int fd) {
  if (const auto local = ip_address(fd, getsockname)) family_.claim_port(local->port());
}

void Descriptors::claim_ports() {
  for (const int fd : std::exchange(unclaimed_, {})) {
    if (!entries_.contains(fd)) continue;
    claim_port(fd);
    // Nagle's algorithm would keep bytes back on the kernel's own timer.
    const int on = 1;
    if (kind(fd) == Kind::kAccepted || kind(fd) == Kind::kDialed)
      setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  }
}

bool Descriptors::leads_inside(int fd, const Entry& entry) const {
  if (entry.kind == Kind::kProcess) return true;  // the survey of processes covers it
  if (entry.kind == Kind::kDevice) return false;
  if (entry.kind == Kind::kUnix) {
    // A child's pipes are socket pairs, which name their maker at both ends.
    return std::ranges::contains(family_.members(), socket_option<ucred>(fd, SO_PEERCRED).pid, &Member::process);
  }
  const auto peer = entry.last_sent_to ? entry.last_sent_to : ip_address(fd, getpeername);
  if (!peer || !family_.owns_port(peer->port())) return false;
  const auto local = ip_address(fd, getsockname);
  return is_this_host(peer->text()) || (local && local->text() == peer->text());
}

Descriptors::Waits Descriptors::waits() {
  Waits waits;
  bool converses = false;
  for (auto& [fd, entry] : entries_) {
    if (!entry.keeps_loop_alive) continue;
    const bool is_silent_udp = entry.kind == Kind::kUdp && !entry.last_sent_to && !ip_address(fd, getpeername);
    if (entry.kind == Kind::kListener || is_silent_udp) {
      waits.only_listens = true;
      continue;
    }
    converses = true;
    if (entry.held || entry.known_inside) continue;
    entry.known_inside = leads_inside(fd, entry);
    waits.for_outside |= !entry.known_inside;
  }
  waits.only_listens &= !converses;
  return waits;
}

}  // namespace rondo::schedule
