// The system's resolver, on the pool's own lane for it, so that a slow name server delays no file.
#include <netdb.h>

#include <cstring>

#include "api/net/address.h"
#include "engine/binding.h"

namespace rondo::dns {
namespace {

Failure fail_lookup(int code, std::string_view syscall) {
  constexpr auto kStatuses = std::to_array<std::pair<int, int>>({
      {EAI_ADDRFAMILY, UV_EAI_ADDRFAMILY},
      {EAI_AGAIN, UV_EAI_AGAIN},
      {EAI_BADFLAGS, UV_EAI_BADFLAGS},
      {EAI_FAMILY, UV_EAI_FAMILY},
      {EAI_MEMORY, UV_EAI_MEMORY},
      {EAI_NODATA, UV_EAI_NODATA},
      {EAI_NONAME, UV_EAI_NONAME},
      {EAI_OVERFLOW, UV_EAI_OVERFLOW},
      {EAI_SERVICE, UV_EAI_SERVICE},
      {EAI_SOCKTYPE, UV_EAI_SOCKTYPE},
  });
  if (code == EAI_SYSTEM && errno != 0) return fail_errno({.syscall = syscall});
  const auto* known = std::ranges::find(kStatuses, code, &std::pair<int, int>::first);
  return fail_system(known == kStatuses.end() ? UV_EAI_FAIL : known->second, {.syscall = syscall});
}

Result<std::vector<std::string>> find_addresses(const std::string& hostname, int version, int flags) {
  constexpr size_t kLongestName = 255;
  if (hostname.size() > kLongestName) return fail_system(UV_EINVAL, {.syscall = "getaddrinfo"});
  addrinfo hints{};
  hints.ai_flags = flags;
  hints.ai_socktype = SOCK_STREAM;
  if (version != 0) hints.ai_family = version == 4 ? AF_INET : AF_INET6;
  addrinfo* list = nullptr;
  if (const int code = getaddrinfo(hostname.c_str(), nullptr, &hints, &list)) return fail_lookup(code, "getaddrinfo");
  std::vector<std::string> found;
  for (const addrinfo* entry = list; entry != nullptr; entry = entry->ai_next) {
    net::Address address;
    std::memcpy(&address.storage, entry->ai_addr, entry->ai_addrlen);
    if (address.version() != 0) found.push_back(address.text());
  }
  freeaddrinfo(list);
  if (found.empty()) return fail_lookup(EAI_NODATA, "getaddrinfo");
  return found;
}

Result<std::pair<std::string, std::string>> find_names(const std::string& ip, uint16_t port) {
  const auto address = net::Address::from_ip(ip, port);
  if (!address) return fail_system(UV_EINVAL, {.syscall = "getnameinfo"});
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> service{};
  const int code =
      getnameinfo(address->get(), address->size, host.data(), host.size(), service.data(), service.size(), NI_NAMEREQD);
  if (code != 0) return fail_lookup(code, "getnameinfo");
  return std::pair<std::string, std::string>(host.data(), service.data());
}

constexpr std::array kBindings{
    expose_blocking<Lane::kLookup, find_addresses, "findAddresses", "hostname", "family", "hints">,
    expose_blocking<Lane::kLookup, find_names, "findNames", "address", "port">,
};

}  // namespace
}  // namespace rondo::dns

namespace rondo {
BindingTable lookup_binding() { return dns::kBindings; }
}  // namespace rondo
