// Socket addresses, between text and the kernel's form.
#pragma once

#include <sys/socket.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace rondo::net {

struct Address {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;

  // A numeric IPv4 or IPv6 address. The latter may name its zone, as in fe80::1%eth0.
  static std::optional<Address> from_ip(std::string_view text, uint16_t port);
  // A file name, or an abstract name that starts with NUL. Refuses one that does not fit.
  static std::optional<Address> from_path(std::string_view path);

  sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }
  [[nodiscard]] const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage); }
  // 4 or 6, and 0 for a Unix socket.
  [[nodiscard]] int version() const;
  // The IP address in its shortest form, or the path.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] uint16_t port() const;

  template <class T>
  T& as() {
    return reinterpret_cast<T&>(storage);
  }
  template <class T>
  [[nodiscard]] const T& as() const {
    return reinterpret_cast<const T&>(storage);
  }
};

}  // namespace rondo::net
