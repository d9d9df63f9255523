// Heap snapshots and CPU profiles.
#include <ctime>
#include <map>

#include "api/v8/cpu_profile.h"
#include "engine/binding.h"

namespace rondo {
namespace {

class ChunkStream final : public v8::OutputStream {
 public:
  // `take` returns false to stop.
  explicit ChunkStream(std::function<bool(std::string_view)> take) : take_(std::move(take)) {}

 private:
  void EndOfStream() override {}
  int GetChunkSize() override { return 1 << 16; }
  WriteResult WriteAsciiChunk(char* data, int size) override {
    return take_({data, static_cast<size_t>(size)}) ? kContinue : kAbort;
  }

  std::function<bool(std::string_view)> take_;
};

void snapshot_heap(v8::Isolate* isolate, bool internals, bool numbers, ChunkStream stream) {
  using Profiler = v8::HeapProfiler;
  Profiler::HeapSnapshotOptions options;
  if (internals) options.snapshot_mode = Profiler::HeapSnapshotMode::kExposeInternals;
  if (numbers) options.numerics_mode = Profiler::NumericsMode::kExposeNumericValues;
  const v8::HeapSnapshot* snapshot = isolate->GetHeapProfiler()->TakeHeapSnapshot(options);
  snapshot->Serialize(&stream);
  const_cast<v8::HeapSnapshot*>(snapshot)->Delete();  // NOLINT(*-const-cast): as V8 documents
}

Result<void> write_heap_snapshot(v8::Isolate* isolate, const Path& path, bool internals, bool numbers) {
  std::FILE* file = std::fopen(path.c_str(), "we");
  if (file == nullptr) return fail_errno({.syscall = "open", .path = path.text});
  auto write = [&](std::string_view chunk) { return std::fwrite(chunk.data(), chunk.size(), 1, file) == 1; };
  snapshot_heap(isolate, internals, numbers, ChunkStream(write));
  const bool failed = std::ferror(file) != 0;
  if (std::fclose(file) != 0 || failed) return fail_errno({.syscall = "write", .path = path.text});
  return {};
}

std::vector<Result<Bytes>> heap_snapshot_chunks(v8::Isolate* isolate, bool internals, bool numbers) {
  std::vector<Result<Bytes>> chunks;
  auto keep = [&](std::string_view chunk) { return chunks.emplace_back(Bytes::copy_of(as_bytes(chunk))).has_value(); };
  snapshot_heap(isolate, internals, numbers, ChunkStream(keep));
  return chunks;
}

// The collector is no place to take a snapshot. So the heap gets more room until JavaScript can be interrupted, and
// then has its limit back; a worker's own callback is next in line.
class LastSnapshots final : public ModuleState {
 public:
  // A file's name is `stem`, the time, `thread` and its number.
  void arm(v8::Isolate* isolate, uint32_t count, const Path& stem, std::string thread) {
    if (isolate_ != nullptr) return;
    isolate_ = isolate;
    count_ = count;
    stem_ = stem.text;
    thread_ = std::move(thread);
    isolate->AddNearHeapLimitCallback(make_room, this);
  }

 private:
  static size_t make_room(void* data, size_t limit, size_t /*initial_limit*/) {
    auto& self = *static_cast<LastSnapshots*>(data);
    if (self.own_limit_ != 0) return limit;
    self.own_limit_ = limit;
    self.isolate_->RequestInterrupt(
        [](v8::Isolate* /*isolate*/, void* same) { static_cast<LastSnapshots*>(same)->write(); }, data);
    constexpr size_t kLargestAllocation = size_t{1} << 30;
    return limit + kLargestAllocation;
  }

  void write() {
    const time_t now = time(nullptr);
    tm local{};
    std::array<char, 32> stamp{};
    strftime(stamp.data(), stamp.size(), ".%Y%m%d.%H%M%S.", localtime_r(&now, &local));
    std::array<char, 32> ending{};
    std::snprintf(ending.data(), ending.size(), ".%03u.heapsnapshot", ++written_);
    const Path path{stem_ + stamp.data() + thread_ + ending.data()};
    const v8::HandleScope scope(isolate_);
    const Result<void> outcome = write_heap_snapshot(isolate_, path, false, false);
    std::fprintf(stderr, outcome ? "Wrote snapshot to %s\n" : "rondo: could not write the heap snapshot: %s\n",
                 outcome ? path.c_str() : outcome.error()->message.c_str());
    isolate_->RemoveNearHeapLimitCallback(make_room, std::exchange(own_limit_, 0));
    if (written_ < count_) isolate_->AddNearHeapLimitCallback(make_room, this);
  }

  v8::Isolate* isolate_ = nullptr;
  uint32_t count_ = 0;
  uint32_t written_ = 0;
  size_t own_limit_ = 0;
  std::string stem_;
  std::string thread_;
};

// Profiles that overlap share one profiler.
struct Profilers final : ModuleState {
  std::map<int32_t, std::weak_ptr<v8::CpuProfiler>> by_interval;
};

Result<std::unique_ptr<CpuProfiling>> start_profiling(v8::Isolate* isolate, Profilers& profilers, int32_t interval_us) {
  std::shared_ptr<v8::CpuProfiler> profiler = profilers.by_interval[interval_us].lock();
  if (!profiler) profilers.by_interval[interval_us] = profiler = make_cpu_profiler(isolate, interval_us);
  auto profiling = std::make_unique<CpuProfiling>(std::move(profiler));
  if (profiling->is_running()) return profiling;
  return fail(ErrorClass::kError, "ERR_CPU_PROFILE_TOO_MANY", "There are too many CPU profiles");
}

constexpr std::array kBindings{
    expose<write_heap_snapshot, "writeHeapSnapshot", "filename", "exposeInternals", "exposeNumericValues">,
    expose<heap_snapshot_chunks, "heapSnapshotChunks", "exposeInternals", "exposeNumericValues">,
    expose<&LastSnapshots::arm, "snapshotNearHeapLimit", "limit", "stem", "thread">,
    expose<start_profiling, "startProfiling", "interval">,
    expose<&CpuProfiling::stop, "stopProfiling", "profiling">,
};

}  // namespace

BindingTable profiles_binding() { return kBindings; }

}  // namespace rondo
