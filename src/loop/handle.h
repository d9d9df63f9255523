// A libuv handle that closes itself. Open every handle this way: the loop counts them, and skips
// the system call in its poll phase when there are none.
#pragma once

#include <uv.h>

#include <memory>
#include <string_view>
#include <utility>

#include "base/result.h"
#include "loop/loop.h"

namespace rondo {

struct HandleCount {
  static size_t& of(uv_loop_t* loop) { return static_cast<Loop*>(loop->data)->open_handles_; }
};

template <class T>
uv_handle_t* as_handle(T* raw) {
  return reinterpret_cast<uv_handle_t*>(raw);
}

// libuv uses a handle until its close callback: the owner goes now, the memory later.
struct CloseHandle {
  template <class T>
  void operator()(T* raw) const {
    as_handle(raw)->data = nullptr;  // cancelled writes still call back, and must find no owner
    uv_close(as_handle(raw), [](uv_handle_t* closed) {
      --HandleCount::of(closed->loop);
      delete reinterpret_cast<T*>(closed);
    });
  }
};

template <class T>
using Handle = std::unique_ptr<T, CloseHandle>;

// `init` is uv_tcp_init or the like, and `owner` is what the handle's callbacks find in `data`.
template <class T, class Init>
Result<Handle<T>> open_handle(Loop& loop, void* owner, std::string_view syscall, Init init) {
  auto raw = std::make_unique<T>();
  if (int status = init(loop.uv(), raw.get()); status < 0) return fail_system(status, {.syscall = syscall});
  ++HandleCount::of(loop.uv());
  as_handle(raw.get())->data = owner;
  return Handle<T>(raw.release());
}

}  // namespace rondo
