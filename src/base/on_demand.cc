#include "base/on_demand.h"

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "base/quiet_thread.h"

namespace rondo {
namespace {

// The function's name follows it.
struct Import {
  std::atomic<void*> target;
  const char* file;
};

// For a process that is out of descriptors: a thread takes a table of its own, with none open.
void* open_library_apart(const char* file, int mode) {
  void* library = nullptr;
  const Result<pthread_t> thread = start_quiet_thread("rondo-loader", [&] {
    constexpr int kCloseRange = 436;  // these two are newer than the headers
    constexpr int kUnshare = 2;
    syscall(kCloseRange, 0, ~0U, kUnshare);
    library = dlopen(file, mode);
  });
  if (thread) pthread_join(*thread, nullptr);
  return library;
}

[[noreturn]] void give_up() {
  std::fprintf(stderr, "rondo: error while loading shared libraries: %s\n", dlerror());
  constexpr int kAsTheDynamicLoaderDoes = 127;
  std::_Exit(kAsTheDynamicLoaderDoes);
}

void* open_library(const char* file, int mode) {
  void* library = dlopen(file, mode);
  if (library == nullptr) library = open_library_apart(file, mode);
  if (library == nullptr) give_up();
  return library;
}

}  // namespace

void* load_library(const char* file) { return open_library(file, RTLD_LAZY | RTLD_GLOBAL); }

extern "C" void* rondo_resolve_import(Import* import) {
  const int callers_error = errno;
  // Locally, or an add-on that carries its own SQLite, say, would be bound to this one instead.
  void* library = open_library(import->file, RTLD_LAZY | RTLD_LOCAL);
  void* function = dlsym(library, reinterpret_cast<const char*>(import + 1));
  if (function == nullptr) give_up();
  import->target.store(function, std::memory_order_release);
  errno = callers_error;
  return function;
}

}  // namespace rondo
