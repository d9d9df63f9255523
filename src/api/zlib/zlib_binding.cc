// Work that takes less time than waking a thread is done on the spot. Its callback still comes in a later turn.

#include <atomic>

#include "api/zlib/checksums.h"
#include "api/zlib/one_shot.h"
#include "base/cores.h"
#include "engine/binding.h"

namespace rondo {
namespace {

using zlib::Settings;

// A bare mode stands for its default settings, which saves reading nine properties.
struct SettingsOrMode {
  Settings settings;
};

}  // namespace

template <>
struct Param<SettingsOrMode> {
  bool load(const Argument& argument) {
    is_mode_ = argument.value->IsNumber();
    return is_mode_ ? mode_.load(argument) : settings_.load(argument);
  }
  SettingsOrMode get() { return {is_mode_ ? Settings{.mode = mode_.get()} : settings_.get()}; }

 private:
  Param<zlib::Mode> mode_;
  Param<Settings> settings_;
  bool is_mode_ = false;
};

namespace {

Result<zlib::Whole> whole_now(Pool& pool, const SettingsOrMode& given, ByteView input, int32_t flush, size_t limit) {
  return code_whole(pool, given.settings, input, flush, limit);
}

// A quick job is best done on the spot. But when many come in one turn, idle threads can take some of them.
class Bursts final : public ModuleState {
 public:
  bool should_share(Realm& realm, size_t input_size) {
    constexpr size_t kLeastWorthSharing = 1024;
    constexpr size_t kLeastBurst = 3;
    // A steered run must be repeatable.
    if (input_size < kLeastWorthSharing || realm.loop().steering() != nullptr) return false;
    if (std::exchange(turn_, realm.loop().turn()) != realm.loop().turn()) jobs_ = 0;
    if (++jobs_ < kLeastBurst) return false;
    const LaneLoad load = realm.pool().load(Lane::kCompute);
    return core_count() > 1 && load.running + load.waiting < realm.pool().threads_per_lane() &&
           realm.pool().prepare(Lane::kCompute);
  }

 private:
  uint64_t turn_ = 0;
  size_t jobs_ = 0;
};

Result<void> queue_whole(Realm& realm, Bursts& bursts, Callback callback, SettingsOrMode given, HeldBytes input,
                         int32_t flush, size_t limit) {
  if (!bursts.should_share(realm, input.view.size())) {
    if (std::optional<zlib::Whole> whole = code_whole_if_quick(given.settings, input.view, flush, limit)) {
      complete_later(realm.loop(), std::move(callback), Result<zlib::Whole>(std::move(*whole)));
      return {};
    }
  }
  if (!given.settings.params.empty()) TRY(make_coder(given.settings));  // a bad parameter throws
  return run_on_pool(realm, Lane::kCompute, std::move(callback),
                     [&pool = realm.pool(), given = std::move(given), input = std::move(input), flush, limit] {
                       return code_whole(pool, given.settings, input.view, flush, limit);
                     });
}

class CoderHandle final : public Native {
 public:
  // Bytes read, bytes written, and the error that came after them.
  using Step = std::tuple<size_t, size_t, std::optional<Error>>;

  static Result<std::unique_ptr<CoderHandle>> open(Realm& realm, const SettingsOrMode& given) {
    // Borrowed threads decide which step gives which output, and a steered run must be repeatable.
    Pool* pool = realm.loop().steering() == nullptr ? &realm.pool() : nullptr;
    return std::make_unique<CoderHandle>(realm.isolate(), TRY(make_coder(given.settings, pool)),
                                         compresses(given.settings.mode) ? 320 * 1024 : 48 * 1024);
  }

  // Not a footprint(), which would count until the handle is collected, although most are closed long before.
  CoderHandle(v8::Isolate* isolate, std::unique_ptr<zlib::Coder> coder, int64_t usual_size)
      : isolate_(isolate), usual_size_(usual_size), shared_(std::make_shared<Shared>(std::move(coder))) {
    isolate_->AdjustAmountOfExternalAllocatedMemory(usual_size_);
  }
  ~CoderHandle() override { close(); }

  Result<Step> step(ByteView in, MutableByteView out, int32_t flush) { return run(*TRY(idle_coder()), in, out, flush); }

  Result<void> queue_step(Realm& realm, Callback callback, HeldBytes in, HeldMutableBytes out, int32_t flush) {
    constexpr size_t kMostQuickRoom = size_t{256} * 1024;
    if (TRY(idle_coder())->is_quick(in.view.size(), flush) && out.view.size() <= kMostQuickRoom) {
      complete_later(realm.loop(), std::move(callback), step(in.view, out.view, flush));
      return {};
    }
    TRY(realm.pool().prepare(Lane::kCompute));
    shared_->busy = true;
    return run_on_pool(realm, Lane::kCompute, std::move(callback),
                       [shared = shared_, in = std::move(in), out = std::move(out), flush]() -> Result<Step> {
                         Step done = run(*shared->coder, in.view, out.view, flush);
                         shared->busy = false;
                         return done;
                       });
  }

  Result<void> reset() { return TRY(idle_coder())->reset(); }

  // A later write may be on the pool already, so the change waits until the coder is next idle.
  void set_params(int32_t level, int32_t strategy) { new_params_ = {level, strategy}; }

  void close() {
    if (std::exchange(shared_, nullptr)) isolate_->AdjustAmountOfExternalAllocatedMemory(-usual_size_);
  }

 private:
  // A step in progress keeps the coder, so the handle may close or be collected meanwhile.
  struct Shared {
    std::unique_ptr<zlib::Coder> coder;
    std::atomic<bool> busy = false;
  };

  static Step run(zlib::Coder& coder, ByteView in, MutableByteView out, int32_t flush) {
    ByteView unread = in;
    MutableByteView room = out;
    Result<void> result = coder.run(unread, room, flush);
    return {in.size() - unread.size(), out.size() - room.size(),
            result ? std::nullopt : std::optional(std::move(result.error()))};
  }

  Result<zlib::Coder*> idle_coder() {
    if (!shared_ || shared_->busy) {
      return fail(ErrorClass::kError, "ERR_INVALID_STATE", shared_ ? "A write is in progress" : "zlib binding closed");
    }
    if (const auto params = std::exchange(new_params_, std::nullopt)) {
      shared_->coder->set_params(params->first, params->second);
    }
    return shared_->coder.get();
  }

  v8::Isolate* isolate_;
  int64_t usual_size_;
  std::optional<std::pair<int32_t, int32_t>> new_params_;
  std::shared_ptr<Shared> shared_;
};

constexpr std::array kBindings{
    expose<whole_now, "codeWhole", "settings", "buffer", "flush", "limit">,
    expose<queue_whole, "queueWhole", "callback", "settings", "buffer", "flush", "limit">,
    expose<&CoderHandle::open, "openCoder", "settings">,
    expose<&CoderHandle::step, "step", "coder", "input", "output", "flush">,
    expose<&CoderHandle::queue_step, "queueStep", "coder", "callback", "input", "output", "flush">,
    expose<&CoderHandle::reset, "resetCoder", "coder">,
    expose<&CoderHandle::set_params, "setParams", "coder", "level", "strategy">,
    expose<&CoderHandle::close, "closeCoder", "coder">,
    expose<zlib::crc32, "crc32", "data", "value">,
    expose<zlib::crc32c, "crc32c", "data", "value">,
};

}  // namespace

BindingTable zlib_binding() { return kBindings; }

}  // namespace rondo
