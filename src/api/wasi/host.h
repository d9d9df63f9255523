// What one guest may reach, and WASI's calls on it, which have the names and parameters of the specification.
// It knows nothing of V8.
#pragma once

#include <optional>
#include <vector>

#include "api/wasi/abi.h"
#include "base/fd.h"

namespace rondo::wasi {

struct Descriptor {
  int fd;
  // Empty for a standard stream, which stays the program's.
  Fd owned;
  FileType type;
  Rights rights;
  Rights inheritable;
  uint16_t flags = 0;
  // The guest's name for a folder that it was given.
  std::optional<std::string> preopened_as;
  bool is_host_root = false;
};

class Host {
 public:
  using Status = Result<void>;

  Status add_stream(int fd);
  Status add_folder(std::string guest_name, const Path& path);

  std::vector<std::string> arguments;
  std::vector<std::string> environment;
  // Set for each call, since it moves when it grows.
  Memory memory;

  // system_calls.cc
  Status args_get(Pointer list, Pointer text);
  Status args_sizes_get(Pointer count, Pointer size);
  Status environ_get(Pointer list, Pointer text);
  Status environ_sizes_get(Pointer count, Pointer size);
  Status clock_res_get(uint32_t clock, Pointer out);
  Status clock_time_get(uint32_t clock, uint64_t precision, Pointer out);
  Status poll_oneoff(Pointer subscriptions, Pointer events, uint32_t count, Pointer out);
  Status proc_raise(uint32_t signal);
  Status random_get(Pointer buffer, uint32_t size);
  Status sched_yield();

  // descriptor_calls.cc
  Status fd_advise(uint32_t fd, uint64_t offset, uint64_t size, uint32_t advice);
  Status fd_allocate(uint32_t fd, uint64_t offset, uint64_t size);
  Status fd_close(uint32_t fd);
  Status fd_datasync(uint32_t fd);
  Status fd_fdstat_get(uint32_t fd, Pointer out);
  Status fd_fdstat_set_flags(uint32_t fd, uint32_t flags);
  Status fd_fdstat_set_rights(uint32_t fd, Rights rights, Rights inheritable);
  Status fd_filestat_get(uint32_t fd, Pointer out);
  Status fd_filestat_set_size(uint32_t fd, uint64_t size);
  Status fd_filestat_set_times(uint32_t fd, uint64_t accessed, uint64_t modified, uint32_t which);
  Status fd_pread(uint32_t fd, Pointer parts, uint32_t count, uint64_t offset, Pointer out);
  Status fd_prestat_get(uint32_t fd, Pointer out);
  Status fd_prestat_dir_name(uint32_t fd, Pointer buffer, uint32_t size);
  Status fd_pwrite(uint32_t fd, Pointer parts, uint32_t count, uint64_t offset, Pointer out);
  Status fd_read(uint32_t fd, Pointer parts, uint32_t count, Pointer out);
  Status fd_readdir(uint32_t fd, Pointer buffer, uint32_t size, uint64_t cookie, Pointer out);
  Status fd_renumber(uint32_t from, uint32_t to);
  Status fd_seek(uint32_t fd, uint64_t offset, uint32_t whence, Pointer out);
  Status fd_sync(uint32_t fd);
  Status fd_tell(uint32_t fd, Pointer out);
  Status fd_write(uint32_t fd, Pointer parts, uint32_t count, Pointer out);
  Status sock_accept(uint32_t fd, uint32_t flags, Pointer out);
  Status sock_recv(uint32_t fd, Pointer parts, uint32_t count, uint32_t flags, Pointer out, Pointer flags_out);
  Status sock_send(uint32_t fd, Pointer parts, uint32_t count, uint32_t flags, Pointer out);
  Status sock_shutdown(uint32_t fd, uint32_t how);

  // path_calls.cc
  Status path_create_directory(uint32_t fd, Pointer path, uint32_t size);
  Status path_filestat_get(uint32_t fd, uint32_t lookup, Pointer path, uint32_t size, Pointer out);
  Status path_filestat_set_times(uint32_t fd, uint32_t lookup, Pointer path, uint32_t size, uint64_t accessed,
                                 uint64_t modified, uint32_t which);
  Status path_link(uint32_t fd, uint32_t lookup, Pointer path, uint32_t size, uint32_t new_fd, Pointer new_path,
                   uint32_t new_size);
  Status path_open(uint32_t fd, uint32_t lookup, Pointer path, uint32_t size, uint32_t how, Rights rights,
                   Rights inheritable, uint32_t flags, Pointer out);
  Status path_readlink(uint32_t fd, Pointer path, uint32_t size, Pointer buffer, uint32_t room, Pointer out);
  Status path_remove_directory(uint32_t fd, Pointer path, uint32_t size);
  Status path_rename(uint32_t fd, Pointer path, uint32_t size, uint32_t new_fd, Pointer new_path, uint32_t new_size);
  Status path_symlink(Pointer target, uint32_t target_size, uint32_t fd, Pointer path, uint32_t size);
  Status path_unlink_file(uint32_t fd, Pointer path, uint32_t size);

 private:
  struct Entry {
    Fd folder;
    std::string name;
  };

  Result<Descriptor*> find(uint32_t fd, Rights needed);
  Result<uint32_t> add(int fd, Fd owned, Rights rights, Rights inheritable, uint32_t flags);
  template <class Move>
  Status transfer(uint32_t fd, Rights needed, Pointer parts, uint32_t count, Pointer out, Move move);
  // The file itself, and the folder in which it is or would be.
  Result<Fd> locate(uint32_t fd, Rights needed, uint32_t lookup, Pointer path, uint32_t size);
  Result<Entry> entry(uint32_t fd, Rights needed, Pointer path, uint32_t size);

  std::vector<std::optional<Descriptor>> descriptors_;
};

}  // namespace rondo::wasi
