// Puts a Conductor in charge of the loop, and tells it of the causes that only TypeScript sees.
#include <v8-initialization.h>

#include "engine/binding.h"
#include "observe/schedule/conductor.h"

namespace rondo::schedule {
namespace {

// Names cross into JavaScript as doubles.
constexpr uint64_t kNameMask = (uint64_t{1} << 53) - 1;

struct PlannedDelay {
  uint32_t tag = 0;
  int64_t us = 0;
  bool before_start = false;

  static constexpr auto fields() {
    return std::tuple{Field{"tag", &PlannedDelay::tag}, Field{"us", &PlannedDelay::us},
                      Field{"beforeStart", &PlannedDelay::before_start}};
  }
};

struct Settings {
  // With none, only time is virtual.
  std::optional<int64_t> seed;
  std::optional<std::vector<PlannedDelay>> plan;
  std::string family;
  int64_t name = 0;
  std::string journal;
  bool lists_events = false;

  static constexpr auto fields() {
    return std::tuple{Field{"seed", &Settings::seed},       Field{"plan", &Settings::plan},
                      Field{"family", &Settings::family},   Field{"name", &Settings::name},
                      Field{"journal", &Settings::journal}, Field{"listsEvents", &Settings::lists_events}};
  }
};

Strategy strategy_of(uint64_t seed, const std::optional<std::vector<PlannedDelay>>& delays) {
  if (!delays) return {seed, std::nullopt};
  Plan plan;
  for (const PlannedDelay& delay : *delays) plan[delay.tag] = {.us = delay.us, .before_start = delay.before_start};
  return {seed, std::move(plan)};
}

// V8 reads the flag when a context first needs a number. It is no part of the key of the code cache.
void seed_math_random(uint64_t seed) {
  v8::V8::SetFlagsFromString(("--random-seed=" + std::to_string((seed % INT32_MAX) + 1)).c_str());
}

class Steered : public ModuleState {
 public:
  explicit Steered(Realm& realm) : realm_(realm) {}

  // Returns the family's address.
  Result<std::string> steer(const Settings& settings) {
    const auto name = static_cast<uint64_t>(settings.name);
    const bool is_worker = gettid() != getpid();
    const std::string address = is_worker ? Family::address_in_this_process() : settings.family;
    Family family = TRY(Family::join(address, settings.seed.has_value(), name));
    std::optional<Strategy> strategy;
    if (family.is_logical()) strategy = strategy_of(settings.seed.value_or(0), settings.plan);
    if (settings.seed) seed_math_random(mix(*settings.seed, name));
    conductor_ =
        std::make_unique<Conductor>(realm_.loop(), realm_.pool(), std::move(family),
                                    Journal(settings.journal, settings.lists_events), std::move(strategy), name);
    return conductor_->family().address();
  }

  void await_start(int64_t after_us) { conductor_->await_start(after_us); }

  uint64_t name_cause(Scheduler::Kind kind) { return scheduler().next_name(kind) & kNameMask; }
  void enter_cause(int64_t name, int64_t repeat, std::string_view what, std::string_view site) {
    scheduler().enter(mix(name, repeat), what, site);
  }
  void set_site(std::string site) { scheduler().set_site(std::move(site)); }
  int64_t protect(double ms) { return scheduler().protect(to_us(ms)); }
  void unprotect(int64_t since_us, double ms) { scheduler().unprotect(since_us, to_us(ms)); }

  void note_spawn() { conductor_->family().note_spawn(); }
  void block_for(std::optional<double> ms) {
    Family& family = conductor_->family();
    family.set_blocked_until(ms ? family.now_us() + to_us(*ms) : kNever);
  }
  void pass_time(int64_t since_us, double ms) { conductor_->family().flow_to(since_us + to_us(ms)); }

 private:
  static int64_t to_us(double ms) { return static_cast<int64_t>(std::clamp(ms, 0.0, 1e12) * kUsPerMs); }
  Scheduler& scheduler() { return *conductor_->scheduler(); }

  Realm& realm_;
  std::unique_ptr<Conductor> conductor_;
};

constexpr std::array kBindings{
    expose<&Steered::steer, "steer", "settings">,
    expose<&Steered::await_start, "awaitStart", "afterUs">,
    expose<&Steered::name_cause, "nameCause", "kind">,
    expose<&Steered::enter_cause, "enterCause", "name", "repeat", "what", "site">,
    expose<&Steered::set_site, "setSite", "site">,
    expose<&Steered::protect, "protectTimeout", "ms">,
    expose<&Steered::unprotect, "unprotectTimeout", "sinceUs", "ms">,
    expose<&Steered::note_spawn, "noteSpawn">,
    expose<&Steered::block_for, "blockFor", "ms">,
    expose<&Steered::pass_time, "passTime", "sinceUs", "ms">,
};

}  // namespace
}  // namespace rondo::schedule

namespace rondo {
BindingTable schedule_binding() { return schedule::kBindings; }
}  // namespace rondo
