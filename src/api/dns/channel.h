// A c-ares channel driven by the loop. It asks name servers directly, with no thread, and knows nothing of V8.
#pragma once

#include <ares.h>

#include <functional>
#include <map>
#include <tuple>
#include <variant>

#include "base/bytes.h"
#include "loop/handle.h"

namespace rondo::dns {

// A record's fields, in the order of the wire. Addresses and names are text; a TXT record gives each of its strings.
using Field = std::variant<uint32_t, std::string, Bytes>;
using ResourceRecord = std::tuple<int /*type*/, uint32_t /*ttl*/, std::vector<Field>>;

class Channel {
 public:
  // Runs inside c-ares, so it should only queue work. `failure` is empty or a code such as ENOTFOUND.
  using Answer = std::move_only_function<void(std::string_view failure, std::vector<ResourceRecord>)>;

  struct Limits {
    int timeout_ms;  // negative for the default
    int tries;
    int longest_timeout_ms;  // zero for the default
  };

  static Result<std::shared_ptr<Channel>> open(Loop& loop, Limits limits);
  explicit Channel(Loop& loop) : loop_(loop) {}
  Channel(Channel&&) = delete;
  // Drops the queries in flight, unanswered.
  ~Channel();

  void query(const std::string& name, uint16_t type, Answer answer);
  // Gives PTR records, from the hosts file if it has the address.
  void reverse(std::string_view ip, Answer answer);
  void cancel();

  // Both are like "1.2.3.4:53,[::1]:53". Setting gives the reason for a failure.
  [[nodiscard]] std::string servers() const;
  std::optional<std::string_view> set_servers(const std::string& list);
  // An address that is not given is left to the system.
  void set_local_addresses(std::string_view ipv4, std::string_view ipv6);

 private:
  void watch(ares_socket_t fd, bool reads, bool writes);
  void post_processing(ares_socket_t readable, ares_socket_t writable);
  void set_alarm();

  Loop& loop_;
  std::weak_ptr<Channel> self_;  // for tasks, which may outlive it
  ares_channel_t* ares_ = nullptr;
  Handle<uv_timer_t> alarm_;  // running, and so keeping the loop alive, while there are queries
  std::map<ares_socket_t, Handle<uv_poll_t>> sockets_;
};

}  // namespace rondo::dns
