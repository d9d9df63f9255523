#include "api/wasi/abi.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <climits>

namespace rondo::wasi {

Failure refuse(int error) { return Failure(Error({.errnum = error})); }

uint16_t wasi_errno(int error) {
  static constexpr std::array kInOrder{0,
                                       E2BIG,
                                       EACCES,
                                       EADDRINUSE,
                                       EADDRNOTAVAIL,
                                       EAFNOSUPPORT,
                                       EAGAIN,
                                       EALREADY,
                                       EBADF,
                                       EBADMSG,
                                       EBUSY,
                                       ECANCELED,
                                       ECHILD,
                                       ECONNABORTED,
                                       ECONNREFUSED,
                                       ECONNRESET,
                                       EDEADLK,
                                       EDESTADDRREQ,
                                       EDOM,
                                       EDQUOT,
                                       EEXIST,
                                       EFAULT,
                                       EFBIG,
                                       EHOSTUNREACH,
                                       EIDRM,
                                       EILSEQ,
                                       EINPROGRESS,
                                       EINTR,
                                       EINVAL,
                                       EIO,
                                       EISCONN,
                                       EISDIR,
                                       ELOOP,
                                       EMFILE,
                                       EMLINK,
                                       EMSGSIZE,
                                       EMULTIHOP,
                                       ENAMETOOLONG,
                                       ENETDOWN,
                                       ENETRESET,
                                       ENETUNREACH,
                                       ENFILE,
                                       ENOBUFS,
                                       ENODEV,
                                       ENOENT,
                                       ENOEXEC,
                                       ENOLCK,
                                       ENOLINK,
                                       ENOMEM,
                                       ENOMSG,
                                       ENOPROTOOPT,
                                       ENOSPC,
                                       ENOSYS,
                                       ENOTCONN,
                                       ENOTDIR,
                                       ENOTEMPTY,
                                       ENOTRECOVERABLE,
                                       ENOTSOCK,
                                       ENOTSUP,
                                       ENOTTY,
                                       ENXIO,
                                       EOVERFLOW,
                                       EOWNERDEAD,
                                       EPERM,
                                       EPIPE,
                                       EPROTO,
                                       EPROTONOSUPPORT,
                                       EPROTOTYPE,
                                       ERANGE,
                                       EROFS,
                                       ESPIPE,
                                       ESRCH,
                                       ESTALE,
                                       ETIMEDOUT,
                                       ETXTBSY,
                                       EXDEV,
                                       kNotCapable};
  static_assert(kInOrder.size() == 77);
  const auto* found = std::ranges::find(kInOrder, error);
  return found != kInOrder.end() ? found - kInOrder.begin() : wasi_errno(EIO);
}

FileType type_of(uint32_t mode) {
  if (S_ISREG(mode)) return FileType::kRegular;
  if (S_ISDIR(mode)) return FileType::kDirectory;
  if (S_ISLNK(mode)) return FileType::kLink;
  if (S_ISCHR(mode)) return FileType::kCharacterDevice;
  if (S_ISBLK(mode)) return FileType::kBlockDevice;
  return S_ISSOCK(mode) || S_ISFIFO(mode) ? FileType::kStream : FileType::kUnknown;
}

int host_flags(uint32_t fd_flags) {
  auto when = [&](int flag, int host) { return (fd_flags & flag) != 0 ? host : 0; };
  return when(kAppend, O_APPEND) | when(kDataSynced, O_DSYNC) | when(kNonBlocking, O_NONBLOCK) |
         when(kReadSynced | kSynced, O_SYNC);
}

Result<std::array<timespec, 2>> host_times(uint64_t accessed_ns, uint64_t modified_ns, uint32_t which) {
  // Two bits for each: take the time given, and take the present.
  const uint32_t accessed = which & 3;
  const uint32_t modified = which >> 2;
  if (accessed == 3 || modified >= 3) return refuse(EINVAL);
  auto time = [](uint64_t ns, uint32_t choice) {
    return choice == 1 ? to_timespec(ns) : timespec{0, choice == 0 ? UTIME_OMIT : UTIME_NOW};
  };
  return std::array{time(accessed_ns, accessed), time(modified_ns, modified)};
}

Result<FileStat> stat_of(int fd) {
  struct stat facts{};
  TRY(succeeded(fstat(fd, &facts)));
  return FileStat{facts.st_dev,
                  facts.st_ino,
                  static_cast<uint64_t>(type_of(facts.st_mode)),
                  facts.st_nlink,
                  static_cast<uint64_t>(facts.st_size),
                  to_nanoseconds(facts.st_atim),
                  to_nanoseconds(facts.st_mtim),
                  to_nanoseconds(facts.st_ctim)};
}

Result<std::string> Memory::path(Pointer at, uint32_t size) const {
  const MutableByteView bytes = TRY(view(at, size));
  if (size >= PATH_MAX) return refuse(ENAMETOOLONG);
  std::string text(as_text(bytes));
  // Some guests count the NUL that ends it.
  if (text.ends_with('\0')) text.pop_back();
  if (text.contains('\0')) return refuse(EINVAL);
  return text;
}

}  // namespace rondo::wasi
