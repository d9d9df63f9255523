// The calls that take a path. The kernel resolves each one beneath its folder, so neither `..`, a symbolic link nor a
// rename at the same moment leads out. Any other system call gets a descriptor, or a last name that it does not follow.
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <cstdio>

#include "api/wasi/host.h"

namespace rondo::wasi {
namespace {

using Status = Host::Status;

int link_flag(uint32_t lookup) { return (lookup & 1) != 0 ? 0 : O_NOFOLLOW; }

Result<Fd> open_beneath(const Descriptor& folder, const std::string& path, int flags) {
  if (path.starts_with('/')) return refuse(kNotCapable);
  // Nothing is outside the host's root, so there a link may be absolute.
  const open_how how{.flags = static_cast<uint64_t>(flags | O_CLOEXEC),
                     .mode = (flags & O_CREAT) != 0 ? 0666U : 0U,
                     .resolve = RESOLVE_NO_MAGICLINKS | uint64_t{folder.is_host_root ? 0U : RESOLVE_BENEATH}};
  // EAGAIN says that something was renamed while `..` was followed.
  for (int tries = 0;; ++tries) {
    const int64_t fd =
        retry_interrupted([&] { return syscall(SYS_openat2, folder.fd, path.c_str(), &how, sizeof how); });
    if (fd >= 0) return Fd(fd);
    if (errno != EAGAIN || tries == 100) return refuse(errno == EXDEV ? kNotCapable : errno);
  }
}

}  // namespace

Result<Fd> Host::locate(uint32_t fd, Rights needed, uint32_t lookup, Pointer path, uint32_t size) {
  const Descriptor& folder = *TRY(find(fd, needed));
  return open_beneath(folder, TRY(memory.path(path, size)), O_PATH | link_flag(lookup));
}

Result<Host::Entry> Host::entry(uint32_t fd, Rights needed, Pointer path, uint32_t size) {
  const Descriptor& folder = *TRY(find(fd, needed));
  const std::string text = TRY(memory.path(path, size));
  const size_t last = text.find_last_not_of('/');
  const size_t start = last == std::string::npos ? 0 : text.rfind('/', last) + 1;
  if (last == std::string::npos || text.substr(start, last + 1 - start) == "..") {
    return Entry{TRY(open_beneath(folder, text, O_PATH | O_DIRECTORY)), "."};
  }
  return Entry{TRY(open_beneath(folder, text.substr(0, start) + ".", O_PATH | O_DIRECTORY)), text.substr(start)};
}

Status Host::path_open(uint32_t fd, uint32_t lookup, Pointer path, uint32_t size, uint32_t how, Rights rights,
                       Rights inheritable, uint32_t flags, Pointer out) {
  const bool creates = (how & 1) != 0;
  const bool is_folder = (how & 2) != 0;
  const bool is_exclusive = (how & 4) != 0;
  const bool truncates = (how & 8) != 0;
  const Descriptor& folder =
      *TRY(find(fd, kOpen | (creates ? kCreateFile : kOpen) | (truncates ? kTruncatePath : kOpen)));
  if (((rights | inheritable) & ~folder.inheritable) != 0) return refuse(kNotCapable);
  TRY(memory.view(out, sizeof(uint32_t)));
  const bool reads = (rights & (kRead | kReadDirectory)) != 0;
  const bool writes = !is_folder && (rights & (kWrite | kAllocate | kTruncate)) != 0;
  const int access = !writes ? O_RDONLY : reads ? O_RDWR : O_WRONLY;
  const int manner =
      (creates ? O_CREAT : 0) | (is_folder ? O_DIRECTORY : 0) | (is_exclusive ? O_EXCL : 0) | (truncates ? O_TRUNC : 0);
  Fd file = TRY(open_beneath(folder, TRY(memory.path(path, size)),
                             access | manner | host_flags(flags) | link_flag(lookup) | O_NOCTTY));
  const int opened = file.get();
  return memory.store(out, TRY(add(opened, std::move(file), rights, inheritable, flags)));
}

Status Host::path_filestat_get(uint32_t fd, uint32_t lookup, Pointer path, uint32_t size, Pointer out) {
  const Fd file = TRY(locate(fd, kStatPath, lookup, path, size));
  return memory.store(out, TRY(stat_of(file.get())));
}

Status Host::path_filestat_set_times(uint32_t fd, uint32_t lookup, Pointer path, uint32_t size, uint64_t accessed,
                                     uint64_t modified, uint32_t which) {
  const auto times = TRY(host_times(accessed, modified, which));
  const Fd file = TRY(locate(fd, kSetPathTimes, lookup, path, size));
  return succeeded(utimensat(file.get(), "", times.data(), AT_EMPTY_PATH));
}

Status Host::path_readlink(uint32_t fd, Pointer path, uint32_t size, Pointer buffer, uint32_t room, Pointer out) {
  const Fd link = TRY(locate(fd, kReadLink, 0, path, size));
  const ssize_t length =
      readlinkat(link.get(), "", reinterpret_cast<char*>(TRY(memory.view(buffer, room)).data()), room);
  // With an empty path, this is how the kernel says that it is not a link.
  if (length < 0) return refuse(errno == ENOENT ? EINVAL : errno);
  return memory.store<uint32_t>(out, length);
}

Status Host::path_link(uint32_t fd, uint32_t lookup, Pointer path, uint32_t size, uint32_t new_fd, Pointer new_path,
                       uint32_t new_size) {
  const Fd file = TRY(locate(fd, kLinkSource, lookup, path, size));
  const Entry to = TRY(entry(new_fd, kLinkTarget, new_path, new_size));
  // To link by descriptor takes a privilege, unless it goes through /proc.
  const std::string from = "/proc/self/fd/" + std::to_string(file.get());
  return succeeded(linkat(AT_FDCWD, from.c_str(), to.folder.get(), to.name.c_str(), AT_SYMLINK_FOLLOW));
}

Status Host::path_create_directory(uint32_t fd, Pointer path, uint32_t size) {
  const Entry at = TRY(entry(fd, kCreateDirectory, path, size));
  return succeeded(mkdirat(at.folder.get(), at.name.c_str(), 0777));
}

Status Host::path_remove_directory(uint32_t fd, Pointer path, uint32_t size) {
  const Entry at = TRY(entry(fd, kRemoveDirectory, path, size));
  return succeeded(unlinkat(at.folder.get(), at.name.c_str(), AT_REMOVEDIR));
}

Status Host::path_unlink_file(uint32_t fd, Pointer path, uint32_t size) {
  const Entry at = TRY(entry(fd, kUnlink, path, size));
  return succeeded(unlinkat(at.folder.get(), at.name.c_str(), 0));
}

Status Host::path_rename(uint32_t fd, Pointer path, uint32_t size, uint32_t new_fd, Pointer new_path,
                         uint32_t new_size) {
  const Entry from = TRY(entry(fd, kRenameSource, path, size));
  const Entry to = TRY(entry(new_fd, kRenameTarget, new_path, new_size));
  return succeeded(renameat(from.folder.get(), from.name.c_str(), to.folder.get(), to.name.c_str()));
}

Status Host::path_symlink(Pointer target, uint32_t target_size, uint32_t fd, Pointer path, uint32_t size) {
  const std::string contents = TRY(memory.path(target, target_size));
  if (contents.starts_with('/')) return refuse(EPERM);
  const Entry at = TRY(entry(fd, kSymlink, path, size));
  return succeeded(symlinkat(contents.c_str(), at.folder.get(), at.name.c_str()));
}

}  // namespace rondo::wasi
