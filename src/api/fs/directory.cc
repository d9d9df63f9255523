#include "api/fs/directory.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <uv.h>

#include <algorithm>
#include <climits>
#include <deque>

namespace rondo::fs {
namespace {

constexpr size_t kBatchBytes = size_t{32} << 10;
constexpr int kDirectoryFlags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;

EntryType entry_type(unsigned kernel_type) {
  switch (kernel_type) {
    case DT_REG:
      return EntryType::kFile;
    case DT_DIR:
      return EntryType::kDirectory;
    case DT_LNK:
      return EntryType::kLink;
    case DT_FIFO:
      return EntryType::kFifo;
    case DT_SOCK:
      return EntryType::kSocket;
    case DT_CHR:
      return EntryType::kCharacter;
    case DT_BLK:
      return EntryType::kBlock;
    default:
      return EntryType::kUnknown;
  }
}

EntryType look_up_type(int directory, const char* name, int flags) {
  struct stat status{};
  if (::fstatat(directory, name, &status, flags) < 0) return EntryType::kUnknown;
  return entry_type(IFTODT(status.st_mode));
}

// Adds what the kernel fits into `scratch`. False at the end of the directory.
Result<bool> read_batch(int fd, MutableByteView scratch, std::vector<Entry>& entries, const SystemCall& described) {
  const ssize_t size = retry_interrupted([&] { return ::getdents64(fd, scratch.data(), scratch.size()); });
  if (size < 0 && errno == ENOENT) return false;  // removed while open, which leaves it empty
  if (size < 0) return fail_errno(described);
  for (ssize_t at = 0; at < size;) {
    const auto* record = reinterpret_cast<const dirent64*>(scratch.data() + at);
    at += record->d_reclen;
    const std::string_view name(static_cast<const char*>(record->d_name));
    if (name == "." || name == "..") continue;
    Entry& entry = entries.emplace_back(std::string(name), entry_type(record->d_type));
    if (entry.type == EntryType::kUnknown) entry.type = look_up_type(fd, entry.name.c_str(), AT_SYMLINK_NOFOLLOW);
  }
  return size > 0;
}

Result<std::vector<Entry>> read_all(int fd, const SystemCall& described) {
  Bytes scratch = TRY(Bytes::allocate(kBatchBytes));
  std::vector<Entry> entries;
  for (bool more = true; more;) more = TRY(read_batch(fd, scratch.view(), entries, described));
  return entries;
}

Result<Fd> open_at(int parent, const char* name, int flags, const SystemCall& described) {
  Fd fd(retry_interrupted([&] { return ::openat(parent, name, kDirectoryFlags | flags); }));
  if (!fd) return fail_errno(described);
  return fd;
}

void append(Listing& listing, std::string_view prefix, const Entry& entry) {
  listing.first.bytes.append(prefix).append(entry.name).push_back('\0');
  listing.second.push_back(static_cast<char>(entry.type));
}

// Someone else removing a file first is as good as removing it.
Result<void> unless_missing(Result<void> result) {
  if (!result && result.error()->errnum == -ENOENT) return {};
  return result;
}

// Works from the parent's descriptor, so that swapping a directory for a link cannot lead it out of the tree.
// NOLINTNEXTLINE(misc-no-recursion): PATH_MAX bounds the depth
Result<void> remove_entry(int parent, const Entry& entry, const std::string& path) {
  const char* name = entry.name.c_str();
  if (entry.type != EntryType::kDirectory) {
    return attempt({.syscall = "unlink", .path = path}, [&] { return ::unlinkat(parent, name, 0); });
  }
  auto remove_empty = [&] {
    return attempt({.syscall = "rmdir", .path = path}, [&] { return ::unlinkat(parent, name, AT_REMOVEDIR); });
  };
  const SystemCall listing{.syscall = "scandir", .path = path};
  if (path.size() >= PATH_MAX) return fail_system(-ENAMETOOLONG, listing);
  Result<Fd> directory = open_at(parent, name, O_NOFOLLOW, listing);
  if (!directory) {
    if (remove_empty()) return {};  // an empty directory goes even if it cannot be read
    return Failure(std::move(directory.error()));
  }
  const std::vector<Entry> children = TRY(read_all(directory->get(), listing));
  for (const Entry& child : children) {
    TRY(unless_missing(remove_entry(directory->get(), child, join(path, child.name))));
  }
  return remove_empty();
}

bool may_pass_on_retry(int errnum) {
  return errnum == -EBUSY || errnum == -EMFILE || errnum == -ENFILE || errnum == -ENOTEMPTY || errnum == -EPERM;
}

// Zero if the directory is there now, or else an errno.
int make_unless_present(const std::string& path, uint32_t mode, bool& made) {
  made = retry_interrupted([&] { return ::mkdir(path.c_str(), mode); }) == 0;
  if (made) return 0;
  const int errnum = errno;
  if (errnum == ENOENT) return errnum;
  return look_up_type(AT_FDCWD, path.c_str(), 0) == EntryType::kDirectory ? 0 : errnum;
}

}  // namespace

Result<std::vector<Entry>> read_directory(const Path& path) {
  const SystemCall described{.syscall = "scandir", .path = path.text};
  const Fd directory = TRY(open_at(AT_FDCWD, path.c_str(), 0, described));
  std::vector<Entry> entries = TRY(read_all(directory.get(), described));
  std::ranges::sort(entries, {}, &Entry::name);
  return entries;
}

Result<Listing> list_directory(const Path& path, bool recursive, Form form) {
  Listing listing{{.form = form}, {}};
  for (std::deque<std::string> waiting(1); !waiting.empty(); waiting.pop_front()) {
    const std::string& below = waiting.front();
    const Path directory = below.empty() ? path : Path{join(path.text, below)};
    const std::string prefix = join(below, "");
    const std::vector<Entry> entries = TRY(read_directory(directory));
    for (const Entry& entry : entries) {
      append(listing, prefix, entry);
      if (!recursive) continue;
      EntryType type = entry.type;
      if (type == EntryType::kLink) type = look_up_type(AT_FDCWD, join(directory.text, entry.name).c_str(), 0);
      if (type == EntryType::kDirectory) waiting.push_back(prefix + entry.name);
    }
  }
  return listing;
}

Result<int> open_directory(const Path& path) {
  return TRY(open_at(AT_FDCWD, path.c_str(), 0, {.syscall = "opendir", .path = path.text})).release();
}

Result<Listing> continue_listing(int fd, uint32_t count, Form form) {
  Bytes scratch = TRY(Bytes::allocate(std::clamp<size_t>(count, 4, 4096) * sizeof(dirent64)));
  std::vector<Entry> entries;
  for (bool more = true; more && entries.empty();) {
    more = TRY(read_batch(fd, scratch.view(), entries, {.syscall = "readdir"}));
  }
  Listing listing{{.form = form}, {}};
  for (const Entry& entry : entries) append(listing, "", entry);
  return listing;
}

Result<void> make_directory(const Path& path, uint32_t mode) {
  return attempt({.syscall = "mkdir", .path = path.text}, [&] { return ::mkdir(path.c_str(), mode); });
}

Result<std::optional<Path>> make_directories(const Path& path, uint32_t mode) {
  std::optional<Path> first;
  // Climbs while parents are missing, then comes down once: a missing parent on the way down is an error.
  std::vector<std::string> waiting{path.text};
  for (bool climbing = true; !waiting.empty();) {
    bool made = false;
    const int errnum = make_unless_present(waiting.back(), mode, made);
    std::string parent = parent_of(waiting.back());
    if (errnum == ENOENT && climbing && parent != waiting.back()) {
      waiting.push_back(std::move(parent));
      continue;
    }
    if (errnum != 0) return fail_system(-errnum, {.syscall = "mkdir", .path = path.text});
    if (made && !first) first = Path{std::move(waiting.back())};
    waiting.pop_back();
    climbing = false;
  }
  return first;
}

Result<void> remove_directory(const Path& path) {
  return attempt({.syscall = "rmdir", .path = path.text}, [&] { return ::rmdir(path.c_str()); });
}

Result<void> remove_tree(const Path& path, bool recursive, bool force, uint32_t retries, int retry_delay_ms) {
  struct stat status{};
  Result<void> result =
      attempt({.syscall = "lstat", .path = path.text}, [&] { return ::lstat(path.c_str(), &status); });
  if (!result) return force ? unless_missing(std::move(result)) : std::move(result);
  if (S_ISDIR(status.st_mode) && !recursive) {
    return refuse({"ERR_FS_EISDIR", "Path is a directory", EISDIR}, "rm", "is a directory", path.text);
  }
  const Entry root{path.text, entry_type(IFTODT(status.st_mode))};
  for (uint64_t tries = 1;; ++tries) {
    result = unless_missing(remove_entry(AT_FDCWD, root, path.text));
    if (result || !recursive || tries > retries || !may_pass_on_retry(result.error()->errnum)) return result;
    uv_sleep(static_cast<unsigned>(std::min<uint64_t>(tries * static_cast<uint64_t>(retry_delay_ms), INT_MAX)));
  }
}

}  // namespace rondo::fs
