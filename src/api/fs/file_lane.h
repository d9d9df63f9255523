// Exports file operations, and decides where a queued one runs: on the spot if the page cache can serve it, on the
// relay if it is one of many reads, and otherwise on the pool.
#pragma once

#include "api/fs/conversions.h"
#include "api/fs/relay.h"
#include "engine/binding.h"

namespace rondo::fs {

enum class Effect : uint8_t {
  // Only looks at what a path names, so other operations may overtake it.
  kLooks,
  // The same, for a whole file.
  kReads,
  // Changes something, or uses a descriptor. Once one has gone to the pool, the rest of that turn's go after it.
  // Otherwise a stat or a close would always overtake the write just before it, which in Node it seldom does.
  kActs,
};

class FileLane : public ModuleState {
 public:
  explicit FileLane(Realm& realm) : realm_(realm) {}

  // Null if the next operation should not run on the spot.
  PageCache* usable_cache(Effect effect);

  template <class T>
  Result<void> answer_now(Callback callback, Result<T> result, size_t bytes_read = 0) {
    turn().spent += bytes_read + kCostOfCalls;
    complete_later(realm_.loop(), std::move(callback), std::move(result));
    return {};
  }

  template <class Work>
  Result<void> answer_from_pool(Effect effect, std::string_view name, Callback callback, Work work) {
    if (effect == Effect::kActs) keep_order();
    return run_on_pool(realm_, Lane::kFile, std::move(callback), std::move(work), name);
  }

  // `work(nullptr)` gives a Result. `work(cache)` gives one only if that needs no wait.
  template <class Work>
  Result<void> answer(Effect effect, std::string_view name, Callback callback, Work work) {
    if (PageCache* cache = usable_cache(effect)) {
      if (auto result = work(cache)) {
        const size_t size = size_of(*result);
        return answer_now(std::move(callback), std::move(*result), size);
      }
    }
    return answer_from_pool(effect, name, std::move(callback),
                            [work = std::move(work)]() mutable { return *work(nullptr); });
  }

  template <class Work>
  Result<void> answer_read(std::string_view name, Callback callback, Work work) {
    Relay* relay = usable_relay();
    if (relay == nullptr) return answer(Effect::kReads, name, std::move(callback), std::move(work));
    relay->pass([request = Request(realm_.loop()), callback = std::move(callback),
                 work = std::move(work)](PageCache* cache) mutable {
      auto result = work(cache);
      if (!result) return false;
      // As in run_on_pool, what the work holds is let go on the loop's thread.
      std::move(request).answer([callback = std::move(callback), result = std::move(*result),
                                 work = std::move(work)]() mutable { callback.complete(std::move(result)); });
      return true;
    });
    return {};
  }

 private:
  // In bytes copied, and about two milliseconds' worth: a burst of reads must not stall the loop.
  static constexpr size_t kTurnBudget = size_t{8} << 20;
  static constexpr size_t kCostOfCalls = size_t{24} << 10;

  struct Turn {
    uint64_t number = 0;
    size_t spent = 0;
    size_t reads = 0;
    bool has_acted = false;
  };

  static size_t size_of(const Result<Contents>& read) { return read ? read->bytes.size() : 0; }
  static size_t size_of(const auto& /*other*/) { return 0; }

  Turn& turn();
  bool may_skip_pool();
  Relay& relay();
  // Null unless the next read is better passed on.
  Relay* usable_relay();
  void keep_order();

  Realm& realm_;
  Turn turn_;
  std::shared_ptr<Relay> relay_;
};

// An operation borrows what it writes, which is all that its sync form needs.
template <class T>
using Kept = std::conditional_t<std::same_as<T, Payload>, HeldPayload, T>;

template <Effect E, auto Blocking, auto Cached, Name Js>
struct Queued;

template <Effect E, class T, class... Args, Result<T> (*Blocking)(Args...), auto Cached, Name Js>
struct Queued<E, Blocking, Cached, Js> {
  static Result<void> queue(FileLane& lane, Callback callback, Kept<std::remove_cvref_t<Args>>... args) {
    if constexpr (std::is_null_pointer_v<decltype(Cached)>) {
      return lane.answer_from_pool(E, Js.text, std::move(callback),
                                   [... args = std::move(args)] { return Blocking(args...); });
    } else {
      auto work = [... args = std::move(args)](PageCache* cache) -> PageCache::Maybe<T> {
        if (cache == nullptr) return Blocking(args...);
        return (cache->*Cached)(args...).transform([](auto found) { return Result<T>(std::move(found)); });
      };
      return lane.answer(E, Js.text, std::move(callback), std::move(work));
    }
  }
};

// As expose_blocking, but with a `queue` of one's own.
template <auto Queue, auto Blocking, Name Js, Name... Params>
inline constexpr Binding expose_queued{.name = Js.text,
                                       .call = expose<Blocking, Js, Params...>.call,
                                       .queue = expose<Queue, Js, "callback", Params...>.call};

// The queued form tries a method of PageCache first.
template <Effect E, auto Cached, auto Blocking, Name Js, Name... Params>
inline constexpr Binding expose_eager = expose_queued<&Queued<E, Blocking, Cached, Js>::queue, Blocking, Js, Params...>;

template <auto Blocking, Name Js, Name... Params>
inline constexpr Binding expose_looking = expose_eager<Effect::kLooks, nullptr, Blocking, Js, Params...>;

// What sockets hold back goes before a change to a file, which another process may answer with a signal.
template <auto Blocking, Name Js>
struct Acting;

template <class T, class... Args, Result<T> (*Blocking)(Args...), Name Js>
struct Acting<Blocking, Js> {
  static Result<T> call(Loop& loop, Args... args) {
    loop.flush_corked();
    return Blocking(std::forward<Args>(args)...);
  }
  static Result<void> queue(Loop& loop, FileLane& lane, Callback callback, Kept<std::remove_cvref_t<Args>>... args) {
    loop.flush_corked();
    return Queued<Effect::kActs, Blocking, nullptr, Js>::queue(lane, std::move(callback), std::move(args)...);
  }
};

template <auto Blocking, Name Js, Name... Params>
inline constexpr Binding expose_acting =
    expose_queued<&Acting<Blocking, Js>::queue, &Acting<Blocking, Js>::call, Js, Params...>;

}  // namespace rondo::fs
