#include "engine/realm.h"

#include <algorithm>
#include <atomic>

#include "engine/teardown.h"

namespace rondo {
namespace {

struct EarlyReleasers final : ModuleState {
  // Newest first, and by index, since a step may add a state.
  void tell(void (EarlyReleaser::*step)()) {
    for (size_t i = all.size(); i-- > 0;) (all[i]->*step)();
  }

  std::vector<EarlyReleaser*> all;
};

}  // namespace

EarlyReleaser::EarlyReleaser(Realm& realm) { realm.state<EarlyReleasers>().all.push_back(this); }

Realm::Realm(v8::Local<v8::Context> context, Loop& loop, Pool& pool, Library& library, const Launch& launch)
    : isolate_(v8::Isolate::GetCurrent()),
      context_(isolate_, context),
      loop_(loop),
      pool_(pool),
      library_(library),
      launch_(launch) {
  isolate_->SetData(kIsolateSlot, this);
}

Realm::~Realm() {
  loop_.flush_corked();
  state<EarlyReleasers>().tell(&EarlyReleaser::cancel_requests);
  loop_.discard_tasks();
  state<EarlyReleasers>().tell(&EarlyReleaser::release_objects);
  loop_.discard_tasks();
  while (!states_.empty()) {
    std::unique_ptr<ModuleState> newest = std::move(states_.back());
    states_.pop_back();
    std::ranges::replace(slots_, newest.get(), nullptr);
  }
  loop_.discard_tasks();
  isolate_->SetData(kIsolateSlot, nullptr);
}

size_t Realm::next_slot() {
  static std::atomic<size_t> count = 0;
  return count++;
}

ModuleState& Realm::adopt(size_t slot, std::unique_ptr<ModuleState> state) {
  if (slot >= slots_.size()) slots_.resize(slot + 1);
  slots_[slot] = states_.emplace_back(std::move(state)).get();
  return *slots_[slot];
}

}  // namespace rondo
