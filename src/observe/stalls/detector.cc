#include "observe/stalls/detector.h"

#include <v8-exception.h>
#include <v8-microtask-queue.h>
#include <v8-microtask.h>

#include "base/check.h"
#include "base/quiet_thread.h"
#include "engine/binding_table.h"
#include "engine/door.h"
#include "engine/library.h"

namespace rondo::observe {
namespace {

constexpr int64_t kSecondNs = 1000 * kNanosecondsPerMs;
constexpr size_t kMostUnpublished = 100;
constexpr int64_t kShortThresholdNs = 80 * kNanosecondsPerMs;
constexpr std::array kFamilies{"fs", "crypto", "zlib", "child_process"};
constexpr std::array<std::string_view, 8> kRegExpMethods{"exec",    "test",       "match",  "matchAll",
                                                         "replace", "replaceAll", "search", "split"};

// In the order of json_calls.ts, from 1.
constexpr std::array<std::pair<Cause, const char*>, 3> kBuiltins{
    {{Cause::kJson, "JSON.parse"}, {Cause::kJson, "JSON.stringify"}, {Cause::kGarbageCollection, ""}}};

void blame_builtin(Sample& sample, int32_t builtin) { std::tie(sample.cause, sample.call) = kBuiltins[builtin - 1]; }

void blame_family(Sample& sample, const char* family) {
  sample.cause = Cause::kSyncCall;
  sample.call = sample.stack.api.empty() ? std::string("a call of ") + family : sample.stack.api;
}

Stall pool_wait(const Job& job, int64_t until_ns) {
  const size_t known = std::min<size_t>(job.ahead, job.oldest_ahead.size());
  return {.culprit = {.cause = Cause::kPoolWait, .call = name_of(job.lane), .kind = Kind::kIo, .site = job.origin.site},
          .duration_ns = until_ns - job.queued_ns,
          .is_ongoing = job.thread == 0,
          .jobs_ahead = job.ahead,
          .oldest_ahead = {job.oldest_ahead.begin(), job.oldest_ahead.begin() + known}};
}

}  // namespace

StallDetector::StallDetector(Realm& realm) : realm_(realm), lookout_(realm.state<Lookout>()) {
  size_t count = 0;
  families_.reserve(kFamilies.size());
  for (const char* name : kFamilies) {
    Family& family = families_.emplace_back(name);
    for (const BindingModule& module : binding_modules()) {
      if (!module.id.starts_with(std::string("api/") + name + "/")) continue;
      for (const Binding& binding : module.table()) {
        const auto* call = reinterpret_cast<const void*>(binding.call);
        check(++count < members_.size(), "the table of blocking calls has room");
        choose(call);
        member(call) = {.binding = call, .family = &family};
      }
    }
  }
}

StallDetector::Member& StallDetector::member(const void* binding) {
  for (size_t slot = reinterpret_cast<uintptr_t>(binding) >> 4;; ++slot) {
    Member& found = members_[slot % members_.size()];
    if (found.binding == binding || found.binding == nullptr) return found;
  }
}

StallDetector::~StallDetector() {
  if (!watchdog_) return;
  last_words_.reset();
  pthread_join(*watchdog_, nullptr);
  realm_.isolate()->RemoveGCPrologueCallback(collection_began, this);
  realm_.isolate()->RemoveGCEpilogueCallback(collection_ended, this);
  realm_.set_call_observer(nullptr);
  lookout_.remove(this);
}

Result<void> StallDetector::start(int32_t threshold_ms, bool as_json, HeldMutableBytes signals) {
  threshold_ns_ = threshold_ms * kNanosecondsPerMs;
  period_ns_ = std::clamp(threshold_ns_ / 10, kNanosecondsPerMs / 2, 50 * kNanosecondsPerMs);
  if (threshold_ns_ < kShortThresholdNs) lookout_.time_exactly();
  shared_ = std::move(signals);
  signals_ = reinterpret_cast<Signals*>(shared_.view.data());
  reporter_.emplace(lookout_.sites(), as_json);
  watchdog_ = TRY(start_quiet_thread("rondo-stalls", [this] { watch(); }));
  last_words_.emplace(LastWords::Needs::kNothing, [this] { finish(); });
  realm_.isolate()->AddGCPrologueCallback(collection_began, this);
  realm_.isolate()->AddGCEpilogueCallback(collection_ended, this);
  realm_.set_call_observer(this);
  lookout_.add(this);
  begin(lookout_.now_ns());
  return {};
}

void StallDetector::begin(int64_t now_ns) {
  began_ns_.store(now_ns, std::memory_order_relaxed);
  unsampled_collection_ns_ = 0;
  progress_at_last_sample_ = lookout_.running().progress + 1;
  if (is_parked_.load(std::memory_order_relaxed)) [[unlikely]] {
    const Lock lock(mutex_);
    is_parked_ = false;
    wake_.notify_one();
  }
}

void StallDetector::end(int64_t now_ns) {
  const int64_t began_ns = began_ns_.load(std::memory_order_relaxed);
  began_ns_.store(kIdle, std::memory_order_relaxed);
  if (now_ns - began_ns >= threshold_ns_ || is_suspect_.load(std::memory_order_relaxed)) judge(began_ns, now_ns);
}

[[gnu::cold, gnu::noinline]] void StallDetector::judge(int64_t began_ns, int64_t now_ns) {
  if (std::exchange(watches_ticks_, false)) lookout_.watch_ticks(false);
  const Lock lock(mutex_);
  if (now_ns - began_ns >= threshold_ns_) {
    const Sample unsampled{.kind = lookout_.running_kind(), .site = lookout_.running().site};
    tally_.add_garbage_collection(unsampled_collection_ns_);
    // Time that no sample covers went to a built-in that V8 could not interrupt, with nothing after it.
    tally_.add(unsampled, now_ns - std::max(began_ns, sampled_until_ns_) - unsampled_collection_ns_);
    report({.culprit = tally_.verdict(unsampled), .duration_ns = now_ns - began_ns});
  }
  tally_ = {};
  signals_->wants_sample = 0;
  probe_has_run_ = false;
  is_suspect_ = false;
}

void StallDetector::next_callback() {
  const int64_t now_ns = lookout_.now_ns();
  end(now_ns);
  begin(now_ns);
}

Sample StallDetector::sample_here() const {
  return {.stack = capture_stack(realm_.isolate()), .kind = lookout_.running_kind(), .site = lookout_.running().site};
}

// A sample stands for all the time since the last.
void StallDetector::record(Sample sample) {
  const Lock lock(mutex_);
  const int64_t now_ns = lookout_.now_ns();
  const int64_t since_ns = std::max(began_ns_.load(), std::exchange(sampled_until_ns_, now_ns));
  signals_->wants_sample = 0;
  if (since_ns == kIdle) return;
  const int64_t collection_ns = std::exchange(unsampled_collection_ns_, 0);
  tally_.add_garbage_collection(collection_ns);
  tally_.add(std::move(sample), now_ns - since_ns - collection_ns);
  if (!std::exchange(watches_ticks_, true)) lookout_.watch_ticks(true);
  is_suspect_ = true;
}

void StallDetector::interrupted() {
  interrupt_is_pending_ = false;
  if (signals_->wants_sample == 0) return;
  v8::Isolate* isolate = realm_.isolate();
  const int64_t waited_ns = lookout_.now_ns() - asked_ns_;
  Sample sample = sample_here();
  const int32_t progress = lookout_.running().progress;
  const bool has_moved_on = progress - std::exchange(progress_at_last_sample_, progress) > 1;
  // In JavaScript, V8 stops only where a function or a loop starts. So at a call, it has stopped in a built-in.
  const std::string& callee = sample.stack.callee;
  if (std::exchange(probe_has_run_, false) || has_moved_on) {
    sample.cause = Cause::kChain;
  } else if (std::ranges::contains(kRegExpMethods, callee)) {
    sample.cause = Cause::kRegExp;
  } else if (callee == "wait") {
    sample.cause = Cause::kSyncCall;
    sample.call = "Atomics.wait";
  } else if (callee == "stringify") {  // another context's
    blame_builtin(sample, 2);
  } else if (const int32_t builtin = signals_->running_builtin; builtin != 0) {
    blame_builtin(sample, builtin);
  } else if (sample.stack.api.ends_with("Sync")) {
    blame_family(sample, "");
  } else {
    sample.is_late = waited_ns - unsampled_collection_ns_ > std::max(threshold_ns_ / 2, 20 * kNanosecondsPerMs);
    // A function that is only just starting has done nothing: its caller is nearer the truth.
    if (Stack& stack = sample.stack; sample.is_late && callee.empty() && stack.api.empty() && stack.frames.size() > 1) {
      stack.frames.erase(stack.frames.begin());
      stack.source.clear();
    }
  }
  record(std::move(sample));

  // Promises report no progress. If a microtask that is queued now has run by the next sample, they are making some.
  if (v8::MicrotasksScope::IsRunningMicrotasks(isolate) && !std::exchange(probe_is_queued_, true)) {
    auto probe = [](void* data) {
      auto* self = static_cast<StallDetector*>(data);
      self->probe_is_queued_ = false;
      self->probe_has_run_ = true;
    };
    isolate->EnqueueMicrotask(probe, this);
  }
}

void StallDetector::builtin_returned(int32_t builtin) {
  Sample sample = sample_here();
  blame_builtin(sample, builtin);
  record(std::move(sample));
}

void StallDetector::call_began(const void* binding) {
  Family* family = member(binding).family;
  if (family == nullptr) return;
  if (family->allowance.spend(lookout_.callback_began_ns())) sample_before_call(*family);
  running_family_.store(family->name, std::memory_order_relaxed);
  want_next_end(true);
}

// The rare parts stand apart, so that the usual call sets up no frame for them.
[[gnu::cold, gnu::noinline]] void StallDetector::sample_before_call(const Family& family) {
  Sample sample = sample_here();
  blame_family(sample, family.name);
  const Lock lock(mutex_);
  call_sample_ = std::move(sample);
  has_call_sample_ = true;
}

void StallDetector::call_ended() {
  const char* family = running_family_.load(std::memory_order_relaxed);
  running_family_.store(nullptr, std::memory_order_relaxed);
  want_next_end(false);
  if (has_call_sample_ || signals_->wants_sample.load(std::memory_order_relaxed) != 0) sample_after_call(family);
}

[[gnu::cold, gnu::noinline]] void StallDetector::sample_after_call(const char* family) {
  if (std::exchange(has_call_sample_, false)) {
    const Lock lock(mutex_);
    call_sample_.reset();
  }
  if (signals_->wants_sample == 0 || realm_.isolate()->IsExecutionTerminating()) return;
  // Any other binding counts only if it kept the sample waiting: the interrupt can tell more.
  if (family == nullptr && lookout_.now_ns() - asked_ns_ < kNanosecondsPerMs) return;
  Sample sample = sample_here();
  if (family != nullptr) {
    blame_family(sample, family);
  } else if (const int32_t builtin = signals_->running_builtin; builtin != 0) {
    blame_builtin(sample, builtin);
  }
  record(std::move(sample));
}

void StallDetector::collection_began(v8::Isolate* /*isolate*/, v8::GCType /*type*/, v8::GCCallbackFlags /*flags*/,
                                     void* self) {
  auto* detector = static_cast<StallDetector*>(self);
  detector->collection_began_ns_ = detector->lookout_.now_ns();
}

void StallDetector::collection_ended(v8::Isolate* /*isolate*/, v8::GCType /*type*/, v8::GCCallbackFlags /*flags*/,
                                     void* self) {
  auto* detector = static_cast<StallDetector*>(self);
  const int64_t now_ns = detector->lookout_.now_ns();
  const int64_t duration_ns = now_ns - std::exchange(detector->collection_began_ns_, now_ns);
  detector->unsampled_collection_ns_ += duration_ns;
  // V8 also collects between callbacks.
  if (detector->began_ns_ != kIdle || duration_ns < detector->threshold_ns_) return;
  const Lock lock(detector->mutex_);
  detector->report({.culprit = {.cause = Cause::kGarbageCollection}, .duration_ns = duration_ns});
}

void StallDetector::job_ended(const Job& job) {
  if (job.started_ns - job.queued_ns < threshold_ns_) return;
  const Lock lock(mutex_);
  report(pool_wait(job, job.started_ns));
}

void StallDetector::report(const Stall& stall) {
  if (is_finished_) return;
  reporter_->report(stall, lookout_.now_ns());
  if (unpublished_.size() == kMostUnpublished) return;
  unpublished_.push_back(reporter_->to_json(stall, 0));
  if (unpublished_.size() > 1) return;
  // This neither keeps the loop alive nor changes the order of the program's callbacks.
  realm_.loop().post_at(0, [&realm = realm_] {
    const v8::HandleScope scope(realm.isolate());
    const v8::TryCatch failure(realm.isolate());
    v8::Local<v8::Value> wanted;
    if (!call_library(realm, "observe/stalls/start", "prepareToPublish").ToLocal(&wanted)) return;
    if (wanted->IsTrue()) realm.state<Door>().run_export("observe/stalls/start", "publish");
  });
}

std::vector<std::string> StallDetector::take_unpublished() {
  const Lock lock(mutex_);
  return std::exchange(unpublished_, {});
}

void StallDetector::finish() {
  const Lock lock(mutex_);
  const int64_t now_ns = lookout_.now_ns();
  if (const int64_t began_ns = began_ns_; now_ns - began_ns >= threshold_ns_) {
    reporter_->report(stall_so_far(began_ns, now_ns), now_ns);
  }
  for (const Job& job : lookout_.jobs().uncollected()) {
    if (job.started_ns - job.queued_ns >= threshold_ns_) reporter_->report(pool_wait(job, job.started_ns), now_ns);
  }
  reporter_->summarize();
  is_finished_ = true;
  wake_.notify_one();
}

void StallDetector::watch() {
  Lock lock(mutex_);
  int64_t busy_at_ns = lookout_.now_ns();
  while (!is_finished_) {
    const int64_t began_ns = began_ns_;
    const int64_t now_ns = lookout_.now_ns();
    if (began_ns != kIdle) busy_at_ns = now_ns;
    const bool is_held = now_ns - began_ns >= period_ns_;
    if (is_held) check_callback(began_ns, now_ns);
    check_pool(now_ns);
    // An idle process should not be woken a hundred times a second.
    is_parked_ = now_ns - busy_at_ns > kSecondNs;
    const int64_t pause_ns = is_held ? period_ns_ : period_ns_ * 5 / 2;
    wake_.wait_for(lock, std::chrono::nanoseconds(is_parked_ ? kSecondNs : pause_ns));
    if (!is_parked_ && now_ns - busy_at_ns > kSecondNs) busy_at_ns = lookout_.now_ns();
  }
}

void StallDetector::check_callback(int64_t began_ns, int64_t now_ns) {
  is_suspect_ = true;
  if (signals_->wants_sample.exchange(1) == 0) asked_ns_ = now_ns;
  want_next_end(true);
  if (!interrupt_is_pending_.exchange(true)) {
    realm_.isolate()->RequestInterrupt(
        [](v8::Isolate*, void* self) { static_cast<StallDetector*>(self)->interrupted(); }, this);
  }
  // A stall that goes on is reported after a second, and again each time it has grown tenfold.
  const int64_t age_ns = now_ns - began_ns;
  if (age_ns < std::max(kSecondNs, threshold_ns_)) next_notice_ns_ = 0;
  if (age_ns < std::max({kSecondNs, threshold_ns_, next_notice_ns_})) return;
  next_notice_ns_ = age_ns * 10;
  Stall stall = stall_so_far(began_ns, now_ns);
  stall.is_ongoing = true;
  reporter_->report(stall, now_ns);
}

Stall StallDetector::stall_so_far(int64_t began_ns, int64_t now_ns) const {
  // The loop's thread is held, so these stand still; the worst that a race could do is name the next callback.
  const Lookout::Running& running = lookout_.running();
  Sample in_progress = call_sample_.value_or(Sample{.kind = static_cast<Kind>(running.kind), .site = running.site});
  if (const char* family = running_family_) blame_family(in_progress, family);
  if (const int32_t builtin = signals_->running_builtin) blame_builtin(in_progress, builtin);
  Tally tally = tally_;
  tally.add(in_progress, now_ns - std::max(began_ns, sampled_until_ns_));
  return {.culprit = tally.verdict(in_progress), .duration_ns = now_ns - began_ns};
}

// A job whose lane is stuck never ends, so nothing else would tell of it.
void StallDetector::check_pool(int64_t now_ns) {
  for (size_t lane = 0; lane < kLaneNames.size(); ++lane) {
    const std::optional<Job> job = lookout_.jobs().oldest_waiting(static_cast<Lane>(lane));
    const int64_t age_ns = job ? now_ns - job->queued_ns : 0;
    if (!job) next_pool_notice_ns_[lane] = 0;
    if (age_ns < std::max({kSecondNs, threshold_ns_, next_pool_notice_ns_[lane]})) continue;
    next_pool_notice_ns_[lane] = age_ns * 10;
    reporter_->report(pool_wait(*job, now_ns), now_ns);
  }
}

}  // namespace rondo::observe
