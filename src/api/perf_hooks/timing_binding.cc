// Times from the loop and the garbage collector, in milliseconds since the process started.
#include "engine/binding.h"
#include "loop/process_time.h"

namespace rondo {
namespace {

double to_ms(int64_t ns) { return static_cast<double>(ns) / kNanosecondsPerMs; }

double time_origin(Loop& loop) {
  const auto read = [&] {
    const Clock& clock = loop.clock();
    return to_ms(clock.wall_ns() - clock.elapsed_ns()) - process_time_ms(loop, 0);
  };
  if (loop.steering() != nullptr) return read();
  static const double origin_ms = read();  // once, so that every thread gives the same number
  return origin_ms;
}

double loop_start(Loop& loop) { return loop.turn() == 0 ? -1 : process_time_ms(loop, loop.first_turn_ns()); }
double idle_time(Loop& loop) { return to_ms(loop.total_sleep_ns()); }

std::array<uint64_t, 3> loop_counts(Loop& loop) {
  uv_metrics_t metrics{};
  uv_metrics_info(loop.uv(), &metrics);
  const ReadySet& ready = loop.ready_set();
  return {loop.turn(), metrics.events + ready.events(), metrics.events_waiting + ready.events_found_waiting()};
}

class CollectionWatch final : public ModuleState {
 public:
  explicit CollectionWatch(Realm& realm) : realm_(realm) {}
  ~CollectionWatch() override { stop(); }

  void start(Callback callback) {
    stop();
    callback_ = std::move(callback);
    realm_.isolate()->AddGCPrologueCallback(began, this);
    realm_.isolate()->AddGCEpilogueCallback(ended, this);
  }

  void stop() {
    if (!callback_) return;
    callback_.reset();
    realm_.isolate()->RemoveGCPrologueCallback(began, this);
    realm_.isolate()->RemoveGCEpilogueCallback(ended, this);
  }

 private:
  static void began(v8::Isolate* /*isolate*/, v8::GCType /*kind*/, v8::GCCallbackFlags /*flags*/, void* data) {
    auto* self = static_cast<CollectionWatch*>(data);
    self->began_ns_ = self->realm_.loop().clock().elapsed_ns();
  }

  // A chore, so that a collection does not keep the loop alive.
  static void ended(v8::Isolate* /*isolate*/, v8::GCType kind, v8::GCCallbackFlags flags, void* data) {
    auto* self = static_cast<CollectionWatch*>(data);
    Loop& loop = self->realm_.loop();
    loop.inbox()->post_chore([self, kind, flags, from_ns = self->began_ns_, to_ns = loop.clock().elapsed_ns()] {
      if (self->callback_)
        self->callback_(process_time_ms(self->realm_.loop(), from_ns), to_ms(to_ns - from_ns), kind, flags);
    });
  }

  Realm& realm_;
  Callback callback_;
  int64_t began_ns_ = 0;
};

constexpr std::array kBindings{
    expose<time_origin, "timeOrigin">,
    expose<loop_start, "loopStart">,
    expose<idle_time, "idleTime">,
    expose<loop_counts, "loopCounts">,
    expose<&CollectionWatch::start, "watchCollections", "callback">,
    expose<&CollectionWatch::stop, "unwatchCollections">,
};

}  // namespace

BindingTable timing_binding() { return kBindings; }

}  // namespace rondo
