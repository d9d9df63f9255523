// Looks into the heap: at each collection, and for the objects of a class.
#include <v8-profiler.h>

#include "api/v8/heap_figures.h"
#include "engine/binding.h"

namespace rondo {
namespace {

using HeapState = std::pair<Figures, SpaceFigures>;
// V8's GCType, the heap before, the microseconds taken and the heap after.
using Collection = std::tuple<int32_t, HeapState, double, HeapState>;

// JavaScript holds it until it is stopped, since a collection must not remove its own callbacks.
class CollectionLog final : public Native {
 public:
  explicit CollectionLog(Realm& realm) : realm_(realm) {
    realm.isolate()->AddGCPrologueCallback(began, this);
    realm.isolate()->AddGCEpilogueCallback(ended, this);
  }
  ~CollectionLog() override { stop(); }

  static std::unique_ptr<CollectionLog> start(Realm& realm) { return std::make_unique<CollectionLog>(realm); }

  std::vector<Collection> stop() {
    if (std::exchange(is_stopped_, true)) return {};
    realm_.isolate()->RemoveGCPrologueCallback(began, this);
    realm_.isolate()->RemoveGCEpilogueCallback(ended, this);
    return std::move(collections_);
  }

 private:
  static HeapState state_of(v8::Isolate* isolate) { return {heap_statistics(isolate), space_statistics(isolate)}; }

  static void began(v8::Isolate* isolate, v8::GCType /*type*/, v8::GCCallbackFlags /*flags*/, void* self) {
    auto& log = *static_cast<CollectionLog*>(self);
    log.before_ = state_of(isolate);
    log.began_ns_ = log.realm_.loop().clock().stopwatch_ns();
  }

  static void ended(v8::Isolate* isolate, v8::GCType type, v8::GCCallbackFlags /*flags*/, void* self) {
    auto& log = *static_cast<CollectionLog*>(self);
    if (!log.before_) return;
    const double cost_us = static_cast<double>(log.realm_.loop().clock().stopwatch_ns() - log.began_ns_) / 1000;
    log.collections_.emplace_back(type, *std::exchange(log.before_, std::nullopt), cost_us, state_of(isolate));
  }

  Realm& realm_;
  bool is_stopped_ = false;
  std::optional<HeapState> before_;
  int64_t began_ns_ = 0;
  std::vector<Collection> collections_;
};

struct InheritsFrom final : v8::QueryObjectPredicate {
  bool Filter(v8::Local<v8::Object> object) override {
    for (auto above = object->GetPrototypeV2(); above->IsObject(); above = above.As<v8::Object>()->GetPrototypeV2()) {
      if (above == prototype) return true;
    }
    return false;
  }

  v8::Local<v8::Value> prototype;
};

// It collects garbage first.
std::vector<v8::Local<v8::Object>> heirs_of(Realm& realm, v8::Local<v8::Value> prototype) {
  InheritsFrom predicate;
  predicate.prototype = prototype;
  std::vector<v8::Global<v8::Object>> found;
  realm.isolate()->GetHeapProfiler()->QueryObjects(realm.context(), &predicate, &found);
  std::vector<v8::Local<v8::Object>> heirs;
  heirs.reserve(found.size());
  for (const auto& object : found) heirs.push_back(object.Get(realm.isolate()));
  return heirs;
}

constexpr std::array kBindings{
    expose<&CollectionLog::start, "startLog">,
    expose<&CollectionLog::stop, "stopLog", "log">,
    expose<heirs_of, "heirsOf", "prototype">,
};

}  // namespace

BindingTable heap_watch_binding() { return kBindings; }

}  // namespace rondo
