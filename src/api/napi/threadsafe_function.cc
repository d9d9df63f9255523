// Node-API: functions that any thread may call. The calls queue here, and run in a poll phase.
#include <condition_variable>
#include <deque>
#include <mutex>

#include "api/napi/env.h"
#include "loop/handle.h"

using namespace rondo;
using namespace rondo::napi;

// The loop's side closes it, once. Its memory goes when every thread has let go as well.
struct napi_threadsafe_function__ : std::enable_shared_from_this<napi_threadsafe_function__> {
  using Lock = std::unique_lock<std::mutex>;

  napi_status push(void* data, bool blocking) {
    const auto keep = shared_from_this();
    Lock lock(mutex);
    auto is_full = [this] { return capacity > 0 && calls.size() >= capacity && !closing; };
    if (!blocking && is_full()) return napi_queue_full;
    has_room.wait(lock, [&] { return !is_full(); });
    if (closing) return drop_thread() ? napi_closing : napi_invalid_arg;
    calls.push_back(data);
    wake();
    return napi_ok;
  }

  napi_status release(bool abort) {
    const auto keep = shared_from_this();
    const Lock lock(mutex);
    if (!drop_thread()) return napi_invalid_arg;
    if (abort) refuse_more();
    if (abort || threads == 0) wake();
    return napi_ok;
  }

  // The rest is for the loop's thread. Calls that arrive meanwhile wait for another turn.
  void dispatch() {
    Lock lock(mutex);
    woken = false;
    for (size_t due = calls.size(); due > 0 && !closing; --due) {
      void* data = calls.front();
      calls.pop_front();
      has_room.notify_one();
      lock.unlock();
      env->enter(way_in, [&] { call(data); });
      lock.lock();
    }
    if (closed || (!closing && (threads > 0 || !calls.empty()))) return;
    lock.unlock();
    env->enter(way_in, [this] { close(); });
  }

  void close() {
    const auto keep = shared_from_this();
    env->cleanups.erase(cleanup);
    Lock lock(mutex);
    refuse_more();
    const std::deque<void*> unmade = std::exchange(calls, {});
    lock.unlock();
    env->finalize(finalizer);
    // With no environment, the add-on only frees its data.
    for (void* data : unmade) {
      if (call_js != nullptr) call_js(nullptr, nullptr, finalizer.hint, data);
    }
    function.Reset();
    way_in.reset();
    keep_alive.reset();
    lock.lock();
    closed = true;
    if (threads == 0) self.reset();
  }

  napi_env env = nullptr;
  v8::Global<v8::Value> function;
  napi_threadsafe_function_call_js call_js = nullptr;
  Finalizer finalizer;  // its hint is the add-on's context
  Callback way_in;
  Handle<uv_async_t> keep_alive;
  Cleanups::iterator cleanup;

  std::mutex mutex;
  std::shared_ptr<napi_threadsafe_function__> self;
  std::shared_ptr<Inbox> inbox;
  size_t capacity = 0;
  size_t threads = 0;
  bool closing = false;

 private:
  void call(void* data) const {
    napi_value target = handle(function.Get(env->isolate));
    if (call_js != nullptr) return call_js(env, target, finalizer.hint, data);
    napi_call_function(env, handle(v8::Undefined(env->isolate)), target, 0, nullptr, nullptr);
  }

  // These three need the lock.
  bool drop_thread() {
    if (threads == 0) return false;
    if (--threads == 0 && closed) self.reset();
    return true;
  }

  void refuse_more() {
    closing = true;
    has_room.notify_all();
  }

  void wake() {
    if (!closed && !std::exchange(woken, true)) inbox->post([keep = shared_from_this()] { keep->dispatch(); });
  }

  std::deque<void*> calls;
  std::condition_variable has_room;
  bool woken = false;
  bool closed = false;
};

napi_status napi_create_threadsafe_function(napi_env env, napi_value func, napi_value /*resource*/, napi_value name,
                                            size_t max_queue_size, size_t initial_thread_count,
                                            void* thread_finalize_data, napi_finalize thread_finalize_cb, void* context,
                                            napi_threadsafe_function_call_js call_js_cb,
                                            napi_threadsafe_function* result) {
  auto body = [&] {
    if (initial_thread_count == 0 || (func == nullptr && call_js_cb == nullptr)) return napi_invalid_arg;
    if (func != nullptr && !local(func)->IsFunction()) return napi_function_expected;
    auto keep_alive =
        open_handle<uv_async_t>(env->realm.loop(), nullptr, "uv_async_init",
                                [](uv_loop_t* loop, uv_async_t* raw) { return uv_async_init(loop, raw, nullptr); });
    if (!keep_alive) return napi_generic_failure;
    const auto made = std::make_shared<napi_threadsafe_function__>();
    made->env = env;
    made->function.Reset(env->isolate, local(func));
    made->call_js = call_js_cb;
    made->finalizer = {thread_finalize_cb, thread_finalize_data, context};
    made->way_in = env->capture();
    made->keep_alive = std::move(*keep_alive);
    made->cleanup = env->cleanups.insert(env->cleanups.end(), [raw = made.get()] { raw->close(); });
    made->self = made;
    made->inbox = env->realm.loop().inbox();
    made->capacity = max_queue_size;
    made->threads = initial_thread_count;
    return give(result, made.get());
  };
  return checked_call(env, body, name, result);
}

napi_status napi_get_threadsafe_function_context(napi_threadsafe_function func, void** result) {
  return missing(func, result) ? napi_invalid_arg : give(result, func->finalizer.hint);
}

napi_status napi_call_threadsafe_function(napi_threadsafe_function func, void* data,
                                          napi_threadsafe_function_call_mode is_blocking) {
  return func == nullptr ? napi_invalid_arg : func->push(data, is_blocking == napi_tsfn_blocking);
}

napi_status napi_acquire_threadsafe_function(napi_threadsafe_function func) {
  if (func == nullptr) return napi_invalid_arg;
  const std::scoped_lock lock(func->mutex);
  if (func->closing) return napi_closing;
  ++func->threads;
  return napi_ok;
}

napi_status napi_release_threadsafe_function(napi_threadsafe_function func,
                                             napi_threadsafe_function_release_mode mode) {
  return func == nullptr ? napi_invalid_arg : func->release(mode == napi_tsfn_abort);
}

napi_status napi_ref_threadsafe_function(napi_env /*env*/, napi_threadsafe_function func) {
  if (func == nullptr) return napi_invalid_arg;
  if (func->keep_alive) uv_ref(as_handle(func->keep_alive.get()));
  return napi_ok;
}

napi_status napi_unref_threadsafe_function(napi_env /*env*/, napi_threadsafe_function func) {
  if (func == nullptr) return napi_invalid_arg;
  if (func->keep_alive) uv_unref(as_handle(func->keep_alive.get()));
  return napi_ok;
}
