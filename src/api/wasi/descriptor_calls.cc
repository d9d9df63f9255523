// The guest's table of descriptors, and the calls on one that is open.
#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include <algorithm>
#include <climits>

#include "api/wasi/host.h"

namespace rondo::wasi {
namespace {

using Status = Host::Status;

constexpr Rights kAll = (Rights{kAccept} << 1) - 1;
constexpr Rights kTerminalRights = kRead | kWrite | kSetFlags | kStat | kPoll;
constexpr Rights kOnlyFileRights = kDatasync | kRead | kSeek | kTell | kWrite | kAllocate | kTruncate;
constexpr Rights kFileRights = kOnlyFileRights | kSetFlags | kSync | kAdvise | kStat | kSetTimes | kPoll;
constexpr Rights kFolderRights = kAll & ~(kOnlyFileRights | kShutdown | kAccept);

// Its rights, and those of what is opened from it. A guest knows a terminal by its lack of a right to seek.
std::pair<Rights, Rights> rights_of(int fd, FileType type) {
  if (type == FileType::kDirectory) return {kFolderRights, kFolderRights | kFileRights};
  if (type == FileType::kRegular) return {kFileRights, 0};
  if (type == FileType::kStream) return {kTerminalRights | kShutdown | kAccept, kAll};
  return isatty(fd) == 1 ? std::pair<Rights, Rights>{kTerminalRights, 0} : std::pair{kAll, kAll};
}

// A standard stream is shared with the program, so the guest's choice of blocking is kept here and not in the kernel.
Result<ssize_t> when_ready(const Descriptor& descriptor, int16_t event, auto call) {
  const bool blocks = (descriptor.flags & kNonBlocking) == 0;
  pollfd wanted{descriptor.fd, event};
  if (!blocks && !descriptor.owned && poll(&wanted, 1, 0) == 0) return refuse(EAGAIN);
  for (;;) {
    const ssize_t result = retry_interrupted(call);
    if (result >= 0 || errno != EAGAIN || !blocks) return sys(result);
    poll(&wanted, 1, -1);
  }
}

// For the calls that return their error.
Status returned(int error) { return error == 0 ? Status() : refuse(error); }

}  // namespace

Result<Descriptor*> Host::find(uint32_t fd, Rights needed) {
  if (fd >= descriptors_.size() || !descriptors_[fd]) return refuse(EBADF);
  if ((needed & ~descriptors_[fd]->rights) != 0) return refuse(kNotCapable);
  return &*descriptors_[fd];
}

Result<uint32_t> Host::add(int fd, Fd owned, Rights rights, Rights inheritable, uint32_t flags) {
  const auto type = static_cast<FileType>(TRY(stat_of(fd)).type);
  const auto [most, most_inheritable] = rights_of(fd, type);
  auto place = std::ranges::find_if(descriptors_, [](const auto& slot) { return !slot; });
  if (place == descriptors_.end()) place = descriptors_.emplace(place);
  place->emplace(fd, std::move(owned), type, rights & most, inheritable & most_inheritable,
                 static_cast<uint16_t>(flags));
  return place - descriptors_.begin();
}

Status Host::add_stream(int fd) {
  const bool appends = (TRY(sys(fcntl(fd, F_GETFL))) & O_APPEND) != 0;
  TRY(add(fd, {}, kAll, kAll, appends ? kAppend : 0));
  return {};
}

Status Host::add_folder(std::string guest_name, const Path& path) {
  const int fd = TRY(sys(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)));
  Descriptor& folder = *descriptors_[TRY(add(fd, Fd(fd), kAll, kAll, 0))];
  folder.preopened_as = std::move(guest_name);
  std::array<char, PATH_MAX> real{};
  folder.is_host_root = realpath(path.c_str(), real.data()) != nullptr && std::string_view(real.data()) == "/";
  return {};
}

template <class Move>
Status Host::transfer(uint32_t fd, Rights needed, Pointer parts, uint32_t count, Pointer out, Move move) {
  const Descriptor& descriptor = *TRY(find(fd, needed));
  // Checked first, so that no bytes move without the guest's knowing.
  TRY(memory.view(out, sizeof(uint32_t)));
  std::array<iovec, IOV_MAX> vectors;
  count = std::min<uint32_t>(count, vectors.size());
  for (uint64_t i = 0; i < count; ++i) {
    const auto [at, size] = TRY(memory.load<std::array<uint32_t, 2>>(parts + (8 * i)));
    vectors[i] = {TRY(memory.view(at, size)).data(), size};
  }
  auto call = [&] { return move(descriptor.fd, vectors.data(), static_cast<int>(count)); };
  return memory.store<uint32_t>(out, TRY(when_ready(descriptor, (needed & kRead) != 0 ? POLLIN : POLLOUT, call)));
}

Status Host::fd_read(uint32_t fd, Pointer parts, uint32_t count, Pointer out) {
  return transfer(fd, kRead, parts, count, out, readv);
}

Status Host::fd_write(uint32_t fd, Pointer parts, uint32_t count, Pointer out) {
  return transfer(fd, kWrite, parts, count, out, writev);
}

Status Host::fd_pread(uint32_t fd, Pointer parts, uint32_t count, uint64_t offset, Pointer out) {
  return transfer(fd, kRead | kSeek, parts, count, out, [&](auto... leading) { return preadv(leading..., offset); });
}

Status Host::fd_pwrite(uint32_t fd, Pointer parts, uint32_t count, uint64_t offset, Pointer out) {
  return transfer(fd, kWrite | kSeek, parts, count, out, [&](auto... leading) { return pwritev(leading..., offset); });
}

Status Host::fd_advise(uint32_t fd, uint64_t offset, uint64_t size, uint32_t advice) {
  static constexpr std::array kAdvice{POSIX_FADV_NORMAL,   POSIX_FADV_SEQUENTIAL, POSIX_FADV_RANDOM,
                                      POSIX_FADV_WILLNEED, POSIX_FADV_DONTNEED,   POSIX_FADV_NOREUSE};
  if (advice >= kAdvice.size()) return refuse(EINVAL);
  return returned(posix_fadvise(TRY(find(fd, kAdvise))->fd, offset, size, kAdvice[advice]));
}

Status Host::fd_allocate(uint32_t fd, uint64_t offset, uint64_t size) {
  return returned(posix_fallocate(TRY(find(fd, kAllocate))->fd, offset, size));
}

Status Host::fd_close(uint32_t fd) {
  const int owned = TRY(find(fd, 0))->owned.release();
  descriptors_[fd].reset();
  return owned < 0 ? Status() : succeeded(close(owned));
}

Status Host::fd_datasync(uint32_t fd) { return succeeded(fdatasync(TRY(find(fd, kDatasync))->fd)); }

Status Host::fd_sync(uint32_t fd) { return succeeded(fsync(TRY(find(fd, kSync))->fd)); }

Status Host::fd_fdstat_get(uint32_t fd, Pointer out) {
  const Descriptor& descriptor = *TRY(find(fd, 0));
  const uint64_t type_and_flags = static_cast<uint64_t>(descriptor.type) | (uint64_t{descriptor.flags} << 16);
  return memory.store(out, std::array{type_and_flags, descriptor.rights, descriptor.inheritable});
}

Status Host::fd_fdstat_set_flags(uint32_t fd, uint32_t flags) {
  Descriptor& descriptor = *TRY(find(fd, kSetFlags));
  const uint32_t changeable = descriptor.owned ? kAppend | kNonBlocking : kNonBlocking;
  if (((flags ^ descriptor.flags) & ~changeable) != 0) return refuse(ENOTSUP);
  if (descriptor.owned) TRY(succeeded(fcntl(descriptor.fd, F_SETFL, host_flags(flags))));
  descriptor.flags = flags;
  return {};
}

Status Host::fd_fdstat_set_rights(uint32_t fd, Rights rights, Rights inheritable) {
  Descriptor& descriptor = *TRY(find(fd, rights));
  if ((inheritable & ~descriptor.inheritable) != 0) return refuse(kNotCapable);
  descriptor.rights = rights;
  descriptor.inheritable = inheritable;
  return {};
}

Status Host::fd_filestat_get(uint32_t fd, Pointer out) {
  return memory.store(out, TRY(stat_of(TRY(find(fd, kStat))->fd)));
}

Status Host::fd_filestat_set_size(uint32_t fd, uint64_t size) {
  return succeeded(ftruncate(TRY(find(fd, kTruncate))->fd, size));
}

Status Host::fd_filestat_set_times(uint32_t fd, uint64_t accessed, uint64_t modified, uint32_t which) {
  const auto times = TRY(host_times(accessed, modified, which));
  return succeeded(futimens(TRY(find(fd, kSetTimes))->fd, times.data()));
}

Status Host::fd_prestat_get(uint32_t fd, Pointer out) {
  const auto& name = TRY(find(fd, 0))->preopened_as;
  if (!name) return refuse(EBADF);
  return memory.store(out, std::array{0U, static_cast<uint32_t>(name->size())});
}

Status Host::fd_prestat_dir_name(uint32_t fd, Pointer buffer, uint32_t size) {
  const auto& name = TRY(find(fd, 0))->preopened_as;
  if (!name) return refuse(EBADF);
  if (size < name->size()) return refuse(ENOBUFS);
  std::ranges::copy(*name, TRY(memory.view(buffer, size)).begin());
  return {};
}

// A cookie is the kernel's own place in the folder. An entry that does not fit is cut short, as WASI wants.
Status Host::fd_readdir(uint32_t fd, Pointer buffer, uint32_t size, uint64_t cookie, Pointer out) {
  const int folder = TRY(find(fd, kReadDirectory))->fd;
  MutableByteView room = TRY(memory.view(buffer, size));
  auto put = [&](const void* data, size_t length) {
    length = std::min(length, room.size());
    std::copy_n(static_cast<const uint8_t*>(data), length, room.begin());
    room = room.subspan(length);
  };
  TRY(succeeded(lseek(folder, cookie, SEEK_SET)));
  alignas(dirent64) std::array<char, 4096 + sizeof(dirent64)> entries;
  while (!room.empty()) {
    const int64_t filled = TRY(sys(syscall(SYS_getdents64, folder, entries.data(), entries.size() - sizeof(dirent64))));
    if (filled == 0) break;
    for (int64_t at = 0; at < filled;) {
      const auto& entry = *reinterpret_cast<const dirent64*>(&entries[at]);
      at += entry.d_reclen;
      const std::string_view name = entry.d_name;
      if (name == "." || name == "..") continue;
      const uint64_t size_and_type = name.size() | (static_cast<uint64_t>(type_of(DTTOIF(entry.d_type))) << 32);
      const std::array<uint64_t, 3> head{static_cast<uint64_t>(entry.d_off), entry.d_ino, size_and_type};
      put(head.data(), sizeof head);
      put(entry.d_name, name.size());
    }
  }
  return memory.store<uint32_t>(out, size - room.size());
}

Status Host::fd_renumber(uint32_t from, uint32_t to) {
  TRY(find(from, 0));
  TRY(find(to, 0));
  if (from != to) descriptors_[to] = std::exchange(descriptors_[from], std::nullopt);
  return {};
}

Status Host::fd_seek(uint32_t fd, uint64_t offset, uint32_t whence, Pointer out) {
  if (whence > SEEK_END) return refuse(EINVAL);
  const int file = TRY(find(fd, offset == 0 && whence == SEEK_CUR ? kTell : kSeek))->fd;
  return memory.store<int64_t>(out, TRY(sys(lseek(file, offset, whence))));
}

Status Host::fd_tell(uint32_t fd, Pointer out) { return fd_seek(fd, 0, SEEK_CUR, out); }

Status Host::sock_accept(uint32_t fd, uint32_t flags, Pointer out) {
  if ((flags & ~kNonBlocking) != 0) return refuse(EINVAL);
  TRY(memory.view(out, sizeof(uint32_t)));
  const Descriptor& server = *TRY(find(fd, kAccept));
  auto take = [&] { return accept4(server.fd, nullptr, nullptr, SOCK_CLOEXEC | host_flags(flags)); };
  const int accepted = TRY(when_ready(server, POLLIN, take));
  return memory.store(out, TRY(add(accepted, Fd(accepted), server.inheritable, server.inheritable, flags)));
}

Status Host::sock_recv(uint32_t fd, Pointer parts, uint32_t count, uint32_t flags, Pointer out, Pointer flags_out) {
  if (flags > 3) return refuse(EINVAL);
  TRY(memory.view(flags_out, sizeof(uint16_t)));
  msghdr message{};
  TRY(transfer(fd, kRead, parts, count, out, [&](int socket, iovec* vectors, size_t length) {
    message = {.msg_iov = vectors, .msg_iovlen = length};
    return recvmsg(socket, &message, ((flags & 1) != 0 ? MSG_PEEK : 0) | ((flags & 2) != 0 ? MSG_WAITALL : 0));
  }));
  return memory.store<uint16_t>(flags_out, (message.msg_flags & MSG_TRUNC) != 0 ? 1 : 0);
}

Status Host::sock_send(uint32_t fd, Pointer parts, uint32_t count, uint32_t flags, Pointer out) {
  if (flags != 0) return refuse(EINVAL);
  return transfer(fd, kWrite, parts, count, out, [](int socket, iovec* vectors, size_t length) {
    const msghdr message{.msg_iov = vectors, .msg_iovlen = length};
    return sendmsg(socket, &message, MSG_NOSIGNAL);
  });
}

Status Host::sock_shutdown(uint32_t fd, uint32_t how) {
  if (how < 1 || how > 3) return refuse(EINVAL);
  return succeeded(shutdown(TRY(find(fd, kShutdown))->fd, how - 1));
}

}  // namespace rondo::wasi
