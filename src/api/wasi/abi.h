// WASI preview 1 as a guest sees it: its numbers, its structures and its memory. A failure is a Result whose errnum is
// the host's errno, or kNotCapable; it becomes WASI's number on the way out.
#pragma once

#include <array>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <span>

#include "base/bytes.h"

namespace rondo::wasi {

using Pointer = uint32_t;
using Rights = uint64_t;

inline constexpr int kNotCapable = 1 << 16;

Failure refuse(int error);
uint16_t wasi_errno(int error);

// The result of a system call, or its errno.
template <class T>
Result<T> sys(T result) {
  if (result < 0) return refuse(errno);
  return result;
}
inline Result<void> succeeded(int64_t result) {
  if (result < 0) return refuse(errno);
  return {};
}

enum Right : Rights {
  kDatasync = 1 << 0,
  kRead = 1 << 1,
  kSeek = 1 << 2,
  kSetFlags = 1 << 3,
  kSync = 1 << 4,
  kTell = 1 << 5,
  kWrite = 1 << 6,
  kAdvise = 1 << 7,
  kAllocate = 1 << 8,
  kCreateDirectory = 1 << 9,
  kCreateFile = 1 << 10,
  kLinkSource = 1 << 11,
  kLinkTarget = 1 << 12,
  kOpen = 1 << 13,
  kReadDirectory = 1 << 14,
  kReadLink = 1 << 15,
  kRenameSource = 1 << 16,
  kRenameTarget = 1 << 17,
  kStatPath = 1 << 18,
  kTruncatePath = 1 << 19,
  kSetPathTimes = 1 << 20,
  kStat = 1 << 21,
  kTruncate = 1 << 22,
  kSetTimes = 1 << 23,
  kSymlink = 1 << 24,
  kRemoveDirectory = 1 << 25,
  kUnlink = 1 << 26,
  kPoll = 1 << 27,
  kShutdown = 1 << 28,
  kAccept = 1 << 29,
};

enum FdFlag : uint16_t { kAppend = 1, kDataSynced = 2, kNonBlocking = 4, kReadSynced = 8, kSynced = 16 };

enum class FileType : uint8_t { kUnknown, kBlockDevice, kCharacterDevice, kDirectory, kRegular, kStream = 6, kLink };

FileType type_of(uint32_t mode);
int host_flags(uint32_t fd_flags);
Result<std::array<timespec, 2>> host_times(uint64_t accessed_ns, uint64_t modified_ns, uint32_t which);

inline constexpr uint64_t kSecond = 1'000'000'000;
inline uint64_t to_nanoseconds(timespec time) { return time.tv_sec < 0 ? 0 : (time.tv_sec * kSecond) + time.tv_nsec; }
inline timespec to_timespec(uint64_t ns) {
  return {static_cast<time_t>(ns / kSecond), static_cast<long>(ns % kSecond)};
}

// Padding is spelled out, so that none of the host's stack reaches the guest.
struct FileStat {
  uint64_t device, inode, type, links, size, accessed, modified, changed;
};
Result<FileStat> stat_of(int fd);

// Another thread of the guest may change it at any moment, so each value is read once.
class Memory {
 public:
  Memory() = default;
  explicit Memory(MutableByteView bytes) : bytes_(bytes) {}

  [[nodiscard]] Result<MutableByteView> view(uint64_t at, uint64_t size) const {
    if (at > bytes_.size() || size > bytes_.size() - at) return refuse(EOVERFLOW);
    return bytes_.subspan(at, size);
  }
  template <class T>
  Result<T> load(uint64_t at) const {
    T value;
    std::memcpy(&value, TRY(view(at, sizeof value)).data(), sizeof value);
    return value;
  }
  template <class T>
  Result<void> store(uint64_t at, const T& value) const {
    std::memcpy(TRY(view(at, sizeof value)).data(), &value, sizeof value);
    return {};
  }
  [[nodiscard]] Result<std::string> path(Pointer at, uint32_t size) const;

 private:
  MutableByteView bytes_;
};

}  // namespace rondo::wasi
