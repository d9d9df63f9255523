// The figures behind rondo:loop, counted from when it is first loaded.
#include "engine/binding.h"
#include "observe/lookout.h"
#include "observe/loop_module/distribution.h"
#include "observe/text.h"

namespace rondo {
namespace observe {
namespace {

using Figures = std::array<double, 6>;

Figures figures_of(const Distribution& durations) {
  auto at = [&](double share) { return to_ms(durations.percentile_ns(share)); };
  return {static_cast<double>(durations.count()),
          to_ms(durations.sum_ns()),
          at(0.5),
          at(0.9),
          at(0.99),
          to_ms(durations.max_ns())};
}

class Metrics final : public ModuleState, public Tool {
 public:
  explicit Metrics(Realm& realm) : lookout_(realm.state<Lookout>()) {
    lookout_.add(this);
    lookout_.time_exactly();
  }
  ~Metrics() override { lookout_.remove(this); }

  [[nodiscard]] std::tuple<uint64_t, double, std::vector<std::pair<const char*, double>>> phases() const {
    std::vector<std::pair<const char*, double>> rows;
    rows.reserve(kPhaseNames.size());
    for (size_t i = 0; i < kPhaseNames.size(); ++i) rows.emplace_back(kPhaseNames[i], to_ms(phase_ns_[i]));
    return {turns_, to_ms(asleep_ns_), rows};
  }

  [[nodiscard]] Figures delay() const { return figures_of(delay_); }

  std::vector<std::tuple<const char*, size_t, size_t, size_t, Figures, Figures>> lanes(Pool& pool) {
    lookout_.collect_jobs();
    decltype(lanes(pool)) rows;
    for (size_t i = 0; i < kLaneNames.size(); ++i) {
      const LaneLoad load = pool.load(static_cast<Lane>(i));
      rows.emplace_back(kLaneNames[i], load.threads, load.running, load.waiting, figures_of(waits_[i]),
                        figures_of(runs_[i]));
    }
    return rows;
  }

  void reset() {
    delay_ = {};
    waits_.fill({});
    runs_.fill({});
  }

 private:
  void turn_began(uint64_t /*turn*/) override {
    if (turns_++ > 0) delay_.record(busy_in_turn_ns_);
    busy_in_turn_ns_ = 0;
    phase_.reset();
  }

  void phase_began(Phase phase) override { phase_ = phase; }
  void slept(int64_t from_ns, int64_t to_ns) override { asleep_ns_ += to_ns - from_ns; }

  void callback_ended() override {
    if (!phase_) return;
    const int64_t duration_ns = lookout_.now_ns() - lookout_.callback_began_ns();
    phase_ns_[static_cast<size_t>(*phase_)] += duration_ns;
    busy_in_turn_ns_ += duration_ns;
  }

  void job_ended(const Job& job) override {
    if (job.borrowed) return;
    waits_[static_cast<size_t>(job.lane)].record(job.started_ns - job.queued_ns);
    runs_[static_cast<size_t>(job.lane)].record(job.ended_ns - job.started_ns);
  }

  Lookout& lookout_;
  uint64_t turns_ = 0;
  std::optional<Phase> phase_;
  std::array<int64_t, kPhaseNames.size()> phase_ns_{};
  int64_t asleep_ns_ = 0;
  int64_t busy_in_turn_ns_ = 0;
  Distribution delay_;
  std::array<Distribution, kLaneNames.size()> waits_;
  std::array<Distribution, kLaneNames.size()> runs_;
};

constexpr std::array kBindings{
    expose<&Metrics::phases, "phases">,
    expose<&Metrics::delay, "delay">,
    expose<&Metrics::lanes, "lanes">,
    expose<&Metrics::reset, "reset">,
};

}  // namespace
}  // namespace observe

BindingTable metrics_binding() { return observe::kBindings; }

}  // namespace rondo
