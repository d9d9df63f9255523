// V8's sampling heap profiler.
#include <v8-profiler.h>

#include "engine/binding.h"

namespace rondo {
namespace {

using Allocations = v8::AllocationProfile;
using Text = v8::Local<v8::String>;
// In the order of heap_profile_binding.d.ts.
using Frame = std::tuple<uint32_t, uint32_t, size_t, Text, int, Text, int, int>;
using Sample = std::tuple<size_t, uint32_t, uint64_t>;

bool start_sampling(v8::Isolate* isolate, uint64_t interval_bytes, int32_t depth, uint8_t flags) {
  return isolate->GetHeapProfiler()->StartSamplingHeapProfiler(interval_bytes, depth,
                                                               static_cast<v8::HeapProfiler::SamplingFlags>(flags));
}

std::pair<std::vector<Frame>, std::vector<Sample>> stop_sampling(v8::Isolate* isolate) {
  const std::unique_ptr<Allocations> profile(isolate->GetHeapProfiler()->GetAllocationProfile());
  isolate->GetHeapProfiler()->StopSamplingHeapProfiler();
  if (!profile) return {};
  std::vector<Frame> frames;
  std::vector<std::pair<const Allocations::Node*, uint32_t>> pending{{profile->GetRootNode(), 0}};
  for (size_t i = 0; i < pending.size(); ++i) {
    const auto [node, parent] = pending[i];
    size_t own_bytes = 0;
    for (const Allocations::Allocation& allocation : node->allocations) own_bytes += allocation.size * allocation.count;
    frames.emplace_back(node->node_id, parent, own_bytes, node->name, node->script_id, node->script_name,
                        node->line_number - 1, node->column_number - 1);
    for (const Allocations::Node* child : node->children) pending.emplace_back(child, i);
  }
  std::vector<Sample> samples;
  for (const Allocations::Sample& sample : profile->GetSamples()) {
    samples.emplace_back(sample.size * sample.count, sample.node_id, sample.sample_id);
  }
  return {std::move(frames), std::move(samples)};
}

constexpr std::array kBindings{
    expose<start_sampling, "startSampling", "sampleInterval", "stackDepth", "flags">,
    expose<stop_sampling, "stopSampling">,
};

}  // namespace

BindingTable heap_profile_binding() { return kBindings; }

}  // namespace rondo
