// Shows the loop the timers and immediates that TypeScript queues, through four shared numbers.
#include <cmath>

#include "engine/binding.h"
#include "engine/door.h"

namespace rondo {
namespace {

class SharedAgenda final : public ModuleState, public Agenda {
 public:
  explicit SharedAgenda(Realm& realm) : realm_(realm) {}
  ~SharedAgenda() override { realm_.loop().set_agenda(nullptr); }

  void attach(HeldMutableBytes numbers, v8::Local<v8::Function> run_timers, v8::Local<v8::Function> run_immediates) {
    numbers_ = std::move(numbers);
    run_timers_.Reset(realm_.isolate(), run_timers);
    run_immediates_.Reset(realm_.isolate(), run_immediates);
    realm_.loop().set_agenda(this);
  }

  [[nodiscard]] std::optional<int64_t> next_deadline_ms() const override {
    if (std::isinf(shared().next_deadline_ms)) return std::nullopt;
    return static_cast<int64_t>(shared().next_deadline_ms);
  }
  [[nodiscard]] bool has_referenced_timers() const override { return shared().referenced_timers > 0; }
  [[nodiscard]] bool has_immediates() const override { return shared().immediates > 0; }
  [[nodiscard]] bool has_referenced_immediates() const override { return shared().referenced_immediates > 0; }
  void run_timers() override { run(run_timers_); }
  void run_immediates() override { run(run_immediates_); }

 private:
  // In the order of agenda.ts.
  struct Shared {
    double next_deadline_ms;
    double referenced_timers;
    double immediates;
    double referenced_immediates;
  };

  [[nodiscard]] const Shared& shared() const { return *reinterpret_cast<const Shared*>(numbers_.view.data()); }

  void run(const v8::Global<v8::Function>& batch) {
    const v8::HandleScope scope(realm_.isolate());
    realm_.state<Door>().run_batch(batch.Get(realm_.isolate()));
  }

  Realm& realm_;
  HeldMutableBytes numbers_;
  v8::Global<v8::Function> run_timers_;
  v8::Global<v8::Function> run_immediates_;
};

int64_t now_ms(Loop& loop) { return loop.clock().elapsed_ms(); }

constexpr std::array kBindings{
    expose<&SharedAgenda::attach, "attachAgenda", "numbers", "runTimers", "runImmediates">,
    expose<now_ms, "nowMs">,
};

}  // namespace

BindingTable timers_binding() { return kBindings; }

}  // namespace rondo
