// The user and groups that the process runs as.
#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include <cstring>

#include "engine/binding.h"

namespace rondo {
namespace {

// `find` is getpwnam_r or the like. It says ERANGE until the buffer is large enough.
template <class Entry, class Key, class Field>
auto look_up(int (*find)(Key, Entry*, char*, size_t, Entry**), Key key, Field field) {
  Entry entry{};
  Entry* found = nullptr;
  std::string buffer(4096, '\0');
  while (find(key, &entry, buffer.data(), buffer.size(), &found) == ERANGE) buffer.resize(buffer.size() * 2);
  return found != nullptr ? std::optional(field(entry)) : std::nullopt;
}

std::optional<uint32_t> user_id(const std::string& name) {
  return look_up(getpwnam_r, name.c_str(), [](const passwd& user) { return user.pw_uid; });
}

std::optional<uint32_t> group_id(const std::string& name) {
  return look_up(getgrnam_r, name.c_str(), [](const group& entry) { return entry.gr_gid; });
}

std::optional<std::string> user_name(uint32_t id) {
  return look_up(getpwuid_r, id, [](const passwd& user) { return std::string(user.pw_name); });
}

// Node words these errors its own way: "EPERM, Operation not permitted".
Result<void> outcome(int status, std::string_view syscall) {
  if (status == 0) return {};
  const int error = errno;
  Failure failure = fail_system(-error, {.syscall = syscall});
  failure.error()->message = failure.error()->code + ", " + std::strerror(error);
  return failure;
}

template <auto Get>
uint32_t read_id() {
  return Get();
}

template <auto Set, Name Syscall>
Result<void> write_id(uint32_t id) {
  return outcome(Set(id), Syscall.text);
}

std::vector<uint32_t> read_groups() {
  std::vector<gid_t> groups(std::max(getgroups(0, nullptr), 0));
  groups.resize(std::max(getgroups(static_cast<int>(groups.size()), groups.data()), 0));
  if (!std::ranges::contains(groups, getegid())) groups.push_back(getegid());
  return groups;
}

Result<void> write_groups(const std::vector<uint32_t>& groups) {
  return outcome(setgroups(groups.size(), groups.data()), "setgroups");
}

Result<void> init_groups(const std::string& user, uint32_t extra_group) {
  return outcome(initgroups(user.c_str(), extra_group), "initgroups");
}

constexpr std::array kBindings{
    expose<user_id, "userId", "name">,
    expose<group_id, "groupId", "name">,
    expose<user_name, "userName", "id">,
    expose<read_id<getuid>, "getuid">,
    expose<read_id<geteuid>, "geteuid">,
    expose<read_id<getgid>, "getgid">,
    expose<read_id<getegid>, "getegid">,
    expose<write_id<setuid, "setuid">, "setuid", "id">,
    expose<write_id<seteuid, "seteuid">, "seteuid", "id">,
    expose<write_id<setgid, "setgid">, "setgid", "id">,
    expose<write_id<setegid, "setegid">, "setegid", "id">,
    expose<read_groups, "getgroups">,
    expose<write_groups, "setgroups", "groups">,
    expose<init_groups, "initgroups", "user", "extraGroup">,
};

}  // namespace

BindingTable credentials_binding() { return kBindings; }

}  // namespace rondo
