#include "api/fs/whole_file.h"

#include <atomic>

namespace rondo::fs {
namespace {

constexpr size_t kLargestFile = (size_t{1} << 31) - 1;
constexpr size_t kFirstGuess = size_t{16} << 10;
// How much moves between two looks at the stop flag.
constexpr size_t kStride = size_t{4} << 20;

Result<void> check_not_stopped(const StopFlag& stop, std::string_view syscall) {
  if (stop && !stop->view.empty() && std::atomic_ref(stop->view[0]).load(std::memory_order_relaxed) != 0) {
    return fail_system(-ECANCELED, {.syscall = syscall});
  }
  return {};
}

Failure too_large(size_t size) {
  return fail(ErrorClass::kRangeError, "ERR_FS_FILE_TOO_LARGE",
              "File size (" + std::to_string(size) + ") is greater than 2 GiB");
}

Result<Contents> read_to_end(int fd, Form form, const StopFlag& stop) {
  struct stat status{};
  TRY(attempt({.syscall = "fstat"}, [&] { return ::fstat(fd, &status); }));
  // The size is only a hint: procfs and pipes report 0, and a file may grow. A spare byte shows when it has.
  const size_t expected = S_ISREG(status.st_mode) ? static_cast<size_t>(status.st_size) : 0;
  if (expected > kLargestFile) return too_large(expected);
  Bytes bytes = TRY(Bytes::allocate(expected == 0 ? kFirstGuess : expected + 1));
  size_t filled = 0;
  while (true) {
    TRY(check_not_stopped(stop, "read"));
    const size_t count = TRY(read_some(fd, clamp_range(bytes.view(), filled, stop ? kStride : SIZE_MAX), {}));
    filled += count;
    if (count == 0 || filled == expected) break;
    if (filled > kLargestFile) return too_large(filled);
    if (filled == bytes.size()) TRY(bytes.resize(std::min(filled * 2, kLargestFile + 1)));
  }
  TRY(bytes.resize(filled));
  return Contents{std::move(bytes), form};
}

Result<void> write_all(int fd, ByteView bytes, const StopFlag& stop) {
  while (!bytes.empty()) {
    TRY(check_not_stopped(stop, "write"));
    bytes = bytes.subspan(TRY(write_some(fd, clamp_range(bytes, 0, stop ? kStride : SIZE_MAX), {})));
  }
  return {};
}

}  // namespace

Result<Contents> read_file(const FileRef& file, int flags, Form form, const StopFlag& stop) {
  if (const int* fd = std::get_if<int>(&file)) return read_to_end(*fd, form, stop);
  const Fd opened(TRY(open_file(std::get<Path>(file), flags, DEFFILEMODE)));
  return read_to_end(opened.get(), form, stop);
}

Result<void> write_file(const FileRef& file, const Payload& payload, int flags, uint32_t mode, const StopFlag& stop) {
  if (const int* fd = std::get_if<int>(&file)) return write_all(*fd, payload.view, stop);
  TRY(check_not_stopped(stop, "open"));
  Fd opened(TRY(open_file(std::get<Path>(file), flags, mode)));
  TRY(write_all(opened.get(), payload.view, stop));
  return close_file(opened.release());  // a network file system may report a failed write only now
}

}  // namespace rondo::fs
