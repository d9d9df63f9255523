// UDP sockets. Binding and options are the same calls as for TCP, in net/socket_binding.cc.
#include <netinet/in.h>

#include <algorithm>
#include <cstring>

#include "api/net/address.h"
#include "api/net/descriptor.h"
#include "api/net/io_state.h"
#include "engine/binding.h"
#include "loop/steering.h"

namespace rondo::dgram {
namespace {

using net::Address;
using net::or_errno;

constexpr int kReadsPerTurn = 32;

// Calls back with (bytes, address, version, port) for a datagram, (error), or () when there is room to send.
// A short datagram is left in the window, and comes as its size. The address is left out if it is the last one again.
class Datagrams : public Native, public net::Watch {
 public:
  Datagrams(net::IoState& io, int fd, Callback listener) : Watch(io.poller), io_(io), listener_(std::move(listener)) {
    adopt(fd);
  }

  void watch(bool receiving, bool sending, bool referenced) {
    receiving_ = receiving;
    want((receiving ? kReadable : 0) | (sending ? kWritable : 0), sending || (receiving && referenced));
  }

  void close() {
    close_descriptor();
    listener_.reset();
  }

 private:
  void on_ready(uint8_t events) override {
    const Pin pin(*this);
    int reads = (events & kReadable) != 0 ? kReadsPerTurn : 0;
    while (reads > 0 && receiving_ && listener_ && receive()) --reads;
    if ((events & kWritable) != 0 && listener_) listener_();
  }

  bool receive() {
    Address from;
    const MutableByteView buffer = io_.read_buffer;
    const ssize_t count = or_errno(recvfrom(fd(), buffer.data(), buffer.size(), MSG_DONTWAIT, from.get(), &from.size));
    if (count < 0) {
      if (count != -EAGAIN) listener_(count);
      return false;
    }
    const ByteView bytes = buffer.first(static_cast<size_t>(count));
    std::optional<std::string> address;
    if (from.size != last_from_.size || std::memcmp(from.get(), last_from_.get(), from.size) != 0) {
      last_from_ = from;
      address = from.text();
    }
    if (bytes.size() > net::kShortSize) {
      listener_(Bytes::copy_of(bytes), address, from.version(), from.port());
    } else {
      std::ranges::copy(bytes, io_.window.view.begin());
      listener_(count, address, from.version(), from.port());
    }
    return true;
  }

  net::IoState& io_;
  Callback listener_;
  Address last_from_;
  bool receiving_ = false;
};

std::unique_ptr<Datagrams> new_datagrams(net::IoState& io, int fd, Callback listener) {
  return std::make_unique<Datagrams>(io, fd, std::move(listener));
}

int64_t send_datagram(Loop& loop, int fd, ByteView bytes, std::optional<std::string_view> ip, uint16_t port) {
  loop.flush_corked();  // the peer may answer with a signal
  if (!ip) return or_errno(send(fd, bytes.data(), bytes.size(), MSG_DONTWAIT));
  const auto peer = Address::from_ip(*ip, port);
  if (peer && loop.steering() != nullptr) loop.steering()->datagram_sent(fd, peer->get(), peer->size);
  return peer ? or_errno(sendto(fd, bytes.data(), bytes.size(), MSG_DONTWAIT, peer->get(), peer->size)) : -EINVAL;
}

int set_peer(int fd, std::optional<std::string_view> ip, uint16_t port) {
  const auto peer = ip ? Address::from_ip(*ip, port) : Address{};  // AF_UNSPEC disconnects
  return peer ? or_errno(connect(fd, peer->get(), peer->size)) : -EINVAL;
}

template <class T>
int set_option(int fd, int level, int name, const T& value) {
  return or_errno(setsockopt(fd, level, name, &value, sizeof value));
}

int set_multicast_interface(int fd, std::string_view ip) {
  const auto local = Address::from_ip(ip, 0);
  if (!local) return -EINVAL;
  if (local->version() == 4) return set_option(fd, IPPROTO_IP, IP_MULTICAST_IF, local->as<sockaddr_in>().sin_addr);
  return set_option(fd, IPPROTO_IPV6, IPV6_MULTICAST_IF, local->as<sockaddr_in6>().sin6_scope_id);
}

int change_membership4(int fd, bool join, const Address& group, const Address& local, const Address* source) {
  const in_addr group_ip = group.as<sockaddr_in>().sin_addr;
  const in_addr local_ip = local.as<sockaddr_in>().sin_addr;
  if (source == nullptr) {
    const ip_mreq request{.imr_multiaddr = group_ip, .imr_interface = local_ip};
    return set_option(fd, IPPROTO_IP, join ? IP_ADD_MEMBERSHIP : IP_DROP_MEMBERSHIP, request);
  }
  const ip_mreq_source request{
      .imr_multiaddr = group_ip, .imr_interface = local_ip, .imr_sourceaddr = source->as<sockaddr_in>().sin_addr};
  return set_option(fd, IPPROTO_IP, join ? IP_ADD_SOURCE_MEMBERSHIP : IP_DROP_SOURCE_MEMBERSHIP, request);
}

int change_membership6(int fd, bool join, const Address& group, const Address& local, const Address* source) {
  const uint32_t index = local.as<sockaddr_in6>().sin6_scope_id;
  if (source == nullptr) {
    const group_req request{.gr_interface = index, .gr_group = group.storage};
    return set_option(fd, IPPROTO_IPV6, join ? MCAST_JOIN_GROUP : MCAST_LEAVE_GROUP, request);
  }
  const group_source_req request{.gsr_interface = index, .gsr_group = group.storage, .gsr_source = source->storage};
  return set_option(fd, IPPROTO_IPV6, join ? MCAST_JOIN_SOURCE_GROUP : MCAST_LEAVE_SOURCE_GROUP, request);
}

int change_membership(int fd, bool join, std::string_view group_ip, std::optional<std::string_view> local_ip,
                      std::optional<std::string_view> source_ip) {
  const auto group = Address::from_ip(group_ip, 0);
  if (!group) return -EINVAL;
  const int version = group->version();
  const auto local = Address::from_ip(local_ip.value_or(version == 4 ? "0.0.0.0" : "::"), 0);
  const auto source = Address::from_ip(source_ip.value_or(group_ip), 0);
  if (!local || !source || local->version() != version || source->version() != version) return -EINVAL;
  return (version == 4 ? change_membership4 : change_membership6)(fd, join, *group, *local,
                                                                  source_ip ? &*source : nullptr);
}

constexpr std::array kBindings{
    expose<new_datagrams, "newDatagrams", "fd", "listener">,
    expose<&Datagrams::watch, "watchDatagrams", "socket", "receiving", "sending", "referenced">,
    expose<&Datagrams::close, "closeDatagrams", "socket">,
    expose<send_datagram, "sendDatagram", "fd", "buffer", "address", "port">,
    expose<set_peer, "setPeer", "fd", "address", "port">,
    expose<set_multicast_interface, "setMulticastInterface", "fd", "multicastInterface">,
    expose<change_membership, "changeMembership", "fd", "join", "groupAddress", "interfaceAddress", "sourceAddress">,
};

}  // namespace
}  // namespace rondo::dgram

namespace rondo {
BindingTable datagram_binding() { return dgram::kBindings; }
}  // namespace rondo
