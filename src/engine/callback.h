// A JavaScript function kept for later, with the async context in which it was handed over.
#pragma once

#include <v8-exception.h>
#include <v8-function.h>

#include <array>
#include <span>

#include "engine/param.h"
#include "loop/request.h"

namespace rondo {

// Call it only from a loop task, never from inside a binding or a libuv callback: each call goes
// through the door, which drains ticks and microtasks and deals with what is thrown. The Callback
// may be destroyed or replaced while it runs. Any thread may move it; only the loop's may destroy it.
class Callback {
 public:
  Callback() = default;
  Callback(Realm& realm, v8::Local<v8::Function> function);

  explicit operator bool() const { return target_ != nullptr; }
  void reset() { target_.reset(); }

  template <class... Args>
  void operator()(Args&&... args) const {
    Realm& realm = target_->realm;
    const v8::HandleScope scope(realm.isolate());
    const v8::TryCatch conversion(realm.isolate());
    std::array<v8::Local<v8::Value>, kReserved + sizeof...(Args)> values;
    if (all_to_js(realm, values.data() + kReserved, std::forward<Args>(args)...)) return enter(values);
    fail_conversion(conversion);
  }

  // Calls back as Node's APIs do: with (error), (null) or (null, value).
  template <class T>
  void complete(Result<T> result) const {
    if (!result) return (*this)(std::move(result.error()));
    if constexpr (std::is_void_v<T>) {
      (*this)(nullptr);
    } else {
      (*this)(nullptr, std::move(*result));
    }
  }

 private:
  friend struct Param<Callback>;

  // The door's own leading arguments: the async context and the function.
  static constexpr size_t kReserved = 2;

  struct Target {
    Realm& realm;
    v8::Global<v8::Function> function;
    v8::Global<v8::Value> context;
  };

  void enter(std::span<v8::Local<v8::Value>> values) const;
  // An argument that cannot be converted, such as too long a string, reaches the function as (error).
  void fail_conversion(const v8::TryCatch& conversion) const;

  std::unique_ptr<Target> target_;
};

template <>
struct Param<Callback> : Loaded<Callback> {
  bool load(const Argument& argument);
};

template <class T>
Task completion(Callback callback, Result<T> result) {
  return
      [callback = std::move(callback), result = std::move(result)]() mutable { callback.complete(std::move(result)); };
}

// Runs `work`, which returns a Result, on the pool, then completes the callback with it.
// `work` is destroyed on the loop's thread after the callback, so it may hold a Native::Pin.
template <class Work>
Result<void> run_on_pool(Realm& realm, Lane lane, Callback callback, Work work, std::string_view operation = {}) {
  TRY(realm.pool().prepare(lane));
  start_job(realm.loop(), realm.pool(), lane, operation,
            [request = Request(realm.loop()), callback = std::move(callback), work = std::move(work)]() mutable {
              auto result = work();
              std::move(request).answer([callback = std::move(callback), result = std::move(result),
                                         work = std::move(work)]() mutable { callback.complete(std::move(result)); });
            });
  return {};
}

// Completes the callback in a later turn with a result that needed no thread.
template <class T>
void complete_later(Loop& loop, Callback callback, Result<T> result) {
  Request::answer_at_once(loop, completion(std::move(callback), std::move(result)));
}

}  // namespace rondo
