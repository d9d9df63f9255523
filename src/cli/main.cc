#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>
#include <v8-initialization.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "api/crypto/library_options.h"
#include "base/version.h"
#include "cli/env_files.h"
#include "cli/loader_tables.h"
#include "engine/option_table.h"
#include "runtime/options.h"
#include "runtime/runtime.h"

namespace rondo {
namespace {

constexpr int kBadUsage = 9;
constexpr int64_t kSettledMs = 30;

int refuse(const char* program, const std::string& message, int exit_code) {
  std::fprintf(stderr, "%s: %s\n", program, message.c_str());
  return exit_code;
}

// Puts the process in the state that Node programs assume, whatever the parent left.
void prepare_process() {
  // Otherwise the first file opened would become a standard stream.
  for (int fd = 0; fd <= 2; ++fd) {
    if (fcntl(fd, F_GETFD) == -1 && open("/dev/null", O_RDWR) == -1) std::abort();
  }
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  // The writer gets EPIPE or EFBIG instead.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // It starts Node's debugger, so scripts send it freely. Unlike SIG_IGN, a handler does not pass to other programs.
  std::signal(SIGUSR1, [](int /*number*/) {});
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur < files.rlim_max) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
}

// Tools that run `node --version` expect Node's answer.
std::string version_line(std::string_view program) {
  const bool is_node = program == "node" || program.ends_with("/node");
  return is_node ? std::string("v") + kNodeVersion : std::string("rondo ") + kVersion;
}

Result<CommandLine> read_command(const std::vector<std::string>& words) {
  auto parse = [&] {
    const char* pending = std::getenv("NODE_PENDING_DEPRECATION");
    std::string inherited = pending != nullptr && std::string_view(pending) == "1" ? "--pending-deprecation " : "";
    for (const char* variable : {"NODE_OPTIONS", "RONDO_OPTIONS"}) {
      if (const char* options = std::getenv(variable)) inherited.append(options).append(" ");
    }
    return parse_command_line(words, inherited);
  };
  CommandLine command = TRY(parse());
  if (command.env_files.empty()) return command;
  TRY(apply_env_files(command));
  return parse();
}

std::vector<std::string> engine_flags_of(const CommandLine& command) {
  std::vector<std::string> flags = command.engine_flags;
  if (const std::optional<double> percent = number_option(command.launch, "--max-old-space-size-percentage")) {
    const double megabytes = static_cast<double>(usable_memory_bytes()) / kBytesPerMb * *percent / 100;
    flags.push_back("--max-old-space-size=" + std::to_string(static_cast<int64_t>(megabytes)));
  }
  if (command.launch.has("--v8-options")) flags.emplace_back("--help");
  return flags;
}

// By default glibc returns memory to the kernel after each collection of a stream's chunks, and then
// faults it in again: a third of the time of a bulk transfer. engine/buffer_pressure.cc returns it later.
void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
}

// WebAssembly then checks its memory's bounds by guard pages instead of by code, at 8 GB of addresses for each memory.
void use_guard_pages_for_wasm(const Launch& launch) {
  rlimit addresses{};
  if (launch.has("--disable-wasm-trap-handler") || getrlimit(RLIMIT_AS, &addresses) != 0) return;
  if (addresses.rlim_cur == RLIM_INFINITY) v8::V8::EnableWebAssemblyTrapHandler(/*use_v8_signal_handler=*/true);
}

int run(int argc, char** argv) {
  keep_freed_memory();
  prepare_process();
  const Result<std::unique_ptr<Loop>> loop = Loop::create();
  if (!loop) return refuse(argv[0], loop.error()->message, 1);

  argv = uv_setup_args(argc, argv);  // makes room for process.title
  const Result<CommandLine> command = read_command({argv, argv + argc});
  if (!command) return refuse(argv[0], command.error()->message, kBadUsage);
  if (command->launch.has("--version")) return std::puts(version_line(command->launch.argv0).c_str()) < 0 ? 1 : 0;
  if (command->launch.has("--help")) return std::fputs(usage().c_str(), stdout) < 0 ? 1 : 0;
  if (const auto unknown = Platform::set_flags(engine_flags_of(*command)); !unknown.empty()) {
    const char* reason = is_unbuilt_option(unknown.front()) ? "rondo lacks this option of Node's: " : "bad option: ";
    return refuse(argv[0], reason + unknown.front(), kBadUsage);
  }
  if (command->launch.has("--v8-options")) return 0;  // V8 has printed them

  use_guard_pages_for_wasm(command->launch);
  if (const Result<void> applied = crypto::apply_openssl_options(command->launch); !applied) {
    return refuse(argv[0], applied.error()->message, kBadUsage);
  }

  const Image image = Image::parse(embedded_image());
  Platform platform(static_cast<int>(number_option(command->launch, "--v8-pool-size").value_or(0)));
  Pool pool;
  Runtime runtime({.platform = platform, .pool = pool, .image = image}, **loop, command->launch);
  // Not at once, because a short script would pay for it and gain nothing.
  (*loop)->post_at(kSettledMs, release_loader_tables);
  const int exit_code = runtime.run();
#ifndef __SANITIZE_ADDRESS__
  // The kernel frees everything sooner. The sanitizer build does tear down, to find leaks.
  std::fflush(nullptr);
  std::_Exit(exit_code);
#endif
  return exit_code;
}

}  // namespace
}  // namespace rondo

int main(int argc, char** argv) { return rondo::run(argc, argv); }
