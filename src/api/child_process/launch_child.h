// Starts a program. The child borrows this process's memory until it calls exec, so the cost does not
// grow with the heap as fork's does. posix_spawn works the same way, but cannot change the user or
// search the child's own PATH.
#pragma once

#include <sys/types.h>

#include <expected>
#include <optional>
#include <string>
#include <vector>

#include "base/fd.h"
#include "base/record.h"

namespace rondo::child {

// In Command::stdio, besides a descriptor to share. As in stdio_plan.ts.
inline constexpr int kIgnore = -1;
inline constexpr int kPipe = -2;

struct Command {
  std::string file;
  std::vector<std::string> args;
  std::optional<std::vector<std::string>> env;  // this process's if absent
  std::optional<Path> cwd;
  std::vector<int> stdio;
  bool detached = false;
  std::optional<int32_t> uid;
  std::optional<int32_t> gid;

  static constexpr auto fields() {
    return std::tuple{Field{"file", &Command::file},   Field{"args", &Command::args},
                      Field{"env", &Command::env},     Field{"cwd", &Command::cwd},
                      Field{"stdio", &Command::stdio}, Field{"detached", &Command::detached},
                      Field{"uid", &Command::uid},     Field{"gid", &Command::gid}};
  }
};

struct Child {
  pid_t pid = 0;
  // Readable once the child has ended.
  Fd pidfd;
  // This process's end for each kPipe, at the same index. They are Unix sockets, as on Node.
  std::vector<Fd> pipes;
};

struct Ending {
  int code = 0;
  int signal = 0;
};

// Fails with a negative errno.
std::expected<Child, int> launch(const Command& command);
// Waits for the child to end, and frees its id.
Ending reap(pid_t pid);

}  // namespace rondo::child
