// Work that takes less time than waking a thread is done on the spot. Its callback still comes in a later turn.
#include <atomic>

#include "api/zlib/checksums.h"
#include "api/zlib/one_shot.h"
#include "engine/binding.h"

namespace rondo {
namespace {

using zlib::Settings;

// Each is about 20 microseconds of deflate, as long as a trip to the pool occupies the loop. Brotli and Zstandard
// always make the trip: a few of their bytes can stand for any amount of work.
constexpr size_t kMostQuickWhole = 4096;
constexpr size_t kMostQuickStep = 1024;

template <class Work>
Result<void> run_async(Realm& realm, bool quick, Callback callback, Work work) {
  if (!quick) return run_on_pool(realm, Lane::kCompute, std::move(callback), std::move(work));
  complete_later(realm.loop(), std::move(callback), work());
  return {};
}

Result<void> queue_whole(Realm& realm, Callback callback, Settings settings, HeldBytes input, int32_t flush,
                         size_t limit) {
  if (!settings.params.empty()) TRY(make_coder(settings));  // a bad parameter throws
  const bool quick = is_deflate_family(settings.mode) && input.view.size() <= kMostQuickWhole;
  return run_async(realm, quick, std::move(callback),
                   [&pool = realm.pool(), settings = std::move(settings), input = std::move(input), flush, limit] {
                     return code_whole(pool, settings, input.view, flush, limit);
                   });
}

class CoderHandle final : public Native {
 public:
  // Bytes read, bytes written, and the error that came after them.
  using Step = std::tuple<size_t, size_t, std::optional<Error>>;

  static Result<std::unique_ptr<CoderHandle>> open(const Settings& settings) {
    auto handle = std::make_unique<CoderHandle>();
    handle->mode_ = settings.mode;
    handle->shared_ = std::make_shared<Shared>(TRY(make_coder(settings)));
    return handle;
  }

  Result<Step> step(ByteView in, MutableByteView out, int32_t flush) { return run(*TRY(idle_coder()), in, out, flush); }

  Result<void> queue_step(Realm& realm, Callback callback, HeldBytes in, HeldMutableBytes out, int32_t flush) {
    TRY(idle_coder());
    const bool quick = is_deflate_family(mode_) && in.view.size() <= kMostQuickStep;
    shared_->busy = true;
    return run_async(realm, quick, std::move(callback),
                     [shared = shared_, in = std::move(in), out = std::move(out), flush]() -> Result<Step> {
                       Step done = run(*shared->coder, in.view, out.view, flush);
                       shared->busy = false;
                       return done;
                     });
  }

  Result<void> reset() { return TRY(idle_coder())->reset(); }

  // A later write may be on the pool already, so the change waits until the coder is next idle.
  void set_params(int32_t level, int32_t strategy) { new_params_ = {level, strategy}; }

  void close() { shared_.reset(); }

  [[nodiscard]] size_t footprint() const override { return is_deflater(mode_) ? 320 * 1024 : 48 * 1024; }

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

  zlib::Mode mode_ = zlib::Mode::kGzip;
  std::optional<std::pair<int32_t, int32_t>> new_params_;
  std::shared_ptr<Shared> shared_;
};

constexpr std::array kBindings{
    expose<zlib::code_whole, "codeWhole", "settings", "buffer", "flush", "limit">,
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
