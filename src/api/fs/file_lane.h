// Decides whether a file operation may skip the pool, and exports the ones that never do.
#pragma once

#include "engine/binding.h"
#include "loop/steering.h"

namespace rondo::fs {

// Once an operation has gone to the pool, the rest of that turn's go after it. Otherwise a stat or a
// close would always overtake the write or read just before it, which in Node it seldom does.
class FileLane : public ModuleState {
 public:
  explicit FileLane(Realm& realm) : loop_(realm.loop()) {}

  bool may_skip() { return budget() > 0 && (loop_.steering() == nullptr || !loop_.steering()->reorders()); }
  void note_skipped(size_t bytes_read) { budget() -= std::min(budget(), bytes_read + kCostOfCalls); }
  void note_queued() { budget() = 0; }

 private:
  // In bytes copied, and about two milliseconds' worth: a burst of reads must not stall the loop.
  static constexpr size_t kTurnBudget = size_t{8} << 20;
  static constexpr size_t kCostOfCalls = size_t{24} << 10;

  size_t& budget() {
    if (std::exchange(turn_, loop_.turn()) != loop_.turn()) budget_ = kTurnBudget;
    return budget_;
  }

  Loop& loop_;
  uint64_t turn_ = 0;
  size_t budget_ = kTurnBudget;
};

template <auto Fn, Name Js, Name... Params>
void queue_on_file_lane(const v8::FunctionCallbackInfo<v8::Value>& info) {
  Realm::of(info.GetIsolate()).state<FileLane>().note_queued();
  expose_blocking<Lane::kFile, Fn, Js, Params...>.queue(info);
}

// As expose_blocking.
template <auto Fn, Name Js, Name... Params>
inline constexpr Binding on_file_lane{
    .name = Js.text, .call = expose<Fn, Js, Params...>.call, .queue = &queue_on_file_lane<Fn, Js, Params...>};

}  // namespace rondo::fs
