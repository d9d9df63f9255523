// The parts of `process` that ask the system about this process, or change it.
#include <fcntl.h>
#include <sys/stat.h>
#include <v8-statistics.h>

#include <cstring>

#include "api/process/engine_flags.h"
#include "engine/binding.h"
#include "engine/buffer_allocator.h"
#include "engine/option_table.h"

namespace rondo {
namespace {

std::optional<uint32_t> reported_umask() {
  constexpr std::string_view kLabel = "\nUmask:";
  std::array<char, 256> status{};
  const Fd file(open("/proc/self/status", O_RDONLY | O_CLOEXEC));
  if (read(file.get(), status.data(), status.size() - 1) < 0) return std::nullopt;
  const size_t at = std::string_view(status.data()).find(kLabel);
  if (at == std::string_view::npos) return std::nullopt;
  return std::strtoul(&status[at + kLabel.size()], nullptr, 8);
}

// No call only reads the mask, and a file that the pool made between the two below would have no permissions.
uint32_t swap_umask(Pool& pool, std::optional<uint32_t> mask) {
  if (const LaneLoad load = pool.load(Lane::kFile); !mask && load.running + load.waiting > 0) {
    if (const std::optional<uint32_t> reported = reported_umask()) return *reported;
  }
  const mode_t previous = umask(mask.value_or(0777));
  if (!mask) umask(previous);
  return previous;
}

int32_t send_signal(Loop& loop, int32_t pid, int32_t signal) {
  loop.flush_corked();  // the signal may end this process
  return uv_kill(pid, signal);
}

std::string read_title() {
  std::string title(256, '\0');
  while (uv_get_process_title(title.data(), title.size()) == UV_ENOBUFS && title.size() < (1U << 24)) {
    title.resize(title.size() * 2);
  }
  title.resize(title.find('\0'));
  return title;
}

void write_title(const std::string& title) { uv_set_process_title(title.c_str()); }

// libuv reads /proc/self/stat, which takes the kernel longer to compose.
Result<size_t> resident_bytes() {
  std::array<char, 128> pages{};
  const Fd file(open("/proc/self/statm", O_RDONLY | O_CLOEXEC));
  if (!file || read(file.get(), pages.data(), pages.size() - 1) < 0) {
    return fail_errno({.syscall = "uv_resident_set_memory"});
  }
  return std::strtoull(pages.data() + std::strcspn(pages.data(), " "), nullptr, 10) * getpagesize();
}

// Figures cross in an array of the caller's, since making one costs as much as the system call.
void report(std::span<double> out, std::initializer_list<uint64_t> figures) {
  std::copy_n(figures.begin(), std::min(figures.size(), out.size()), out.begin());
}

void heap_bytes(v8::Isolate* isolate, std::span<double> out) {
  v8::HeapStatistics heap;
  isolate->GetHeapStatistics(&heap);
  report(out, {heap.total_heap_size(), heap.used_heap_size(), heap.external_memory(),
               BufferAllocator::of(isolate).allocated_bytes()});
}

uint64_t constrained_memory() { return uv_get_constrained_memory(); }
uint64_t available_memory() { return uv_get_available_memory(); }

Result<void> resource_usage(bool this_thread, std::span<double> out) {
  uv_rusage_t use{};
  if (int status = this_thread ? uv_getrusage_thread(&use) : uv_getrusage(&use); status < 0) {
    return fail_system(status, {.syscall = "uv_getrusage"});
  }
  auto microseconds = [](uv_timeval_t time) { return static_cast<uint64_t>((time.tv_sec * 1'000'000) + time.tv_usec); };
  report(out, {microseconds(use.ru_utime), microseconds(use.ru_stime), use.ru_maxrss, use.ru_ixrss, use.ru_idrss,
               use.ru_isrss, use.ru_minflt, use.ru_majflt, use.ru_nswap, use.ru_inblock, use.ru_oublock, use.ru_msgsnd,
               use.ru_msgrcv, use.ru_nsignals, use.ru_nvcsw, use.ru_nivcsw});
  return {};
}

Result<void> replace_process(Loop& loop, const Path& file, std::vector<std::string> args,
                             std::vector<std::string> env) {
  auto pointers = [](std::vector<std::string>& words) {
    std::vector<char*> list(words.size() + 1);
    std::ranges::transform(words, list.begin(), [](std::string& word) { return word.data(); });
    return list;
  };
  loop.flush_corked();
  for (int fd = 0; fd <= 2; ++fd) fcntl(fd, F_SETFD, 0);
  execve(file.c_str(), pointers(args).data(), pointers(env).data());
  return fail_errno({.syscall = "execve", .path = file.text});
}

std::vector<std::string_view> inheritable_options() {
  std::vector<std::string_view> names(kInheritableEngineFlags.begin(), kInheritableEngineFlags.end());
  for (const Option& option : option_table()) {
    if (option.source != OptionSource::kAnywhere) continue;
    names.push_back(option.name);
    if (!option.alias.empty()) names.push_back(option.alias);
  }
  return names;
}

constexpr std::array kBindings{
    expose<swap_umask, "swapUmask", "mask">,
    expose<send_signal, "sendSignal", "pid", "signal">,
    expose<read_title, "readTitle">,
    expose<write_title, "writeTitle", "title">,
    expose<resident_bytes, "residentBytes">,
    expose<heap_bytes, "heapBytes", "out">,
    expose<constrained_memory, "constrainedMemory">,
    expose<available_memory, "availableMemory">,
    expose<resource_usage, "resourceUsage", "thisThread", "out">,
    expose<replace_process, "replaceProcess", "execPath", "args", "env">,
    expose<inheritable_options, "inheritableOptions">,
};

}  // namespace

BindingTable system_binding() { return kBindings; }

}  // namespace rondo
