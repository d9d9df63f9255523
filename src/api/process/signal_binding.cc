// Signals that the program listens for. Listening does not keep the loop alive.
#include <csignal>
#include <map>

#include "engine/binding.h"
#include "loop/handle.h"

namespace rondo {
namespace {

class SignalWatchers final : public ModuleState {
 public:
  explicit SignalWatchers(Realm& realm) : loop_(realm.loop()) {}

  Result<void> start(int32_t number, Callback callback) {
    Handle<uv_signal_t> handle = TRY(open_handle<uv_signal_t>(loop_, this, "uv_signal_init", uv_signal_init));
    if (int status = uv_signal_start(handle.get(), on_signal, number); status < 0) {
      return fail_system(status, {.syscall = "uv_signal_start"});
    }
    uv_unref(as_handle(handle.get()));
    watchers_.insert_or_assign(number, Watcher{.handle = std::move(handle), .callback = std::move(callback)});
    return {};
  }

  void stop(int32_t number) {
    watchers_.erase(number);
    // libuv has restored the system's default, but rondo's is to ignore these.
    if (number == SIGPIPE || number == SIGXFSZ) std::signal(number, SIG_IGN);
  }

 private:
  struct Watcher {
    Handle<uv_signal_t> handle;
    Callback callback;
  };

  static void on_signal(uv_signal_t* handle, int number) {
    auto* self = static_cast<SignalWatchers*>(handle->data);
    self->loop_.post([self, number] {
      if (auto found = self->watchers_.find(number); found != self->watchers_.end()) found->second.callback();
    });
  }

  Loop& loop_;
  std::map<int32_t, Watcher> watchers_;
};

constexpr std::array kBindings{
    expose<&SignalWatchers::start, "watchSignal", "number", "callback">,
    expose<&SignalWatchers::stop, "unwatchSignal", "number">,
};

}  // namespace

BindingTable signal_binding() { return kBindings; }

}  // namespace rondo
