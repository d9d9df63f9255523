// A library loaded on first use, because each one linked in the ordinary way slows every start.
#pragma once

#include <dlfcn.h>

#include <string>

#include "base/result.h"

namespace rondo {

// It is never unloaded. The executable's search path finds it.
class SharedLibrary {
 public:
  explicit SharedLibrary(const char* file) : handle_(dlopen(file, RTLD_LAZY | RTLD_LOCAL)) { note_failure(handle_); }

  // Null if it is missing, which status() then reports.
  template <class Function>
  Function* find(const char* name) {
    void* address = handle_ != nullptr ? dlsym(handle_, name) : nullptr;
    note_failure(address);
    return reinterpret_cast<Function*>(address);
  }

  [[nodiscard]] Result<void> status() const {
    if (failure_.empty()) return {};
    return fail(ErrorClass::kError, "ERR_DLOPEN_FAILED", failure_);
  }

 private:
  void note_failure(const void* result) {
    if (result != nullptr || !failure_.empty()) return;
    const char* reason = dlerror();
    failure_ = reason != nullptr ? reason : "a library function is missing";
  }

  std::string failure_;
  void* handle_;
};

}  // namespace rondo

// In a struct with a SharedLibrary named `library`: a member that points to the C function of this name.
#define RONDO_IMPORT(name) decltype(&::name) name = library.find<decltype(::name)>(#name)
