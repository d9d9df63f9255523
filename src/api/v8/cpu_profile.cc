#include "api/v8/cpu_profile.h"

#include "base/json_writer.h"

namespace rondo {
namespace {

// V8's own serializer does not escape names, and a regular expression's name is its source.
void write_node(const v8::CpuProfileNode& node, JsonWriter& json) {
  const std::string script = node.GetScriptResourceNameStr();
  json.open('{').field("id", node.GetNodeId()).key("callFrame").open('{');
  json.field("functionName", node.GetFunctionNameStr()).field("scriptId", std::to_string(node.GetScriptId()));
  json.field("url", script.starts_with('/') ? "file://" + script : script);
  json.field("lineNumber", node.GetLineNumber() - 1).field("columnNumber", node.GetColumnNumber() - 1).close('}');
  json.field("hitCount", node.GetHitCount()).key("children").open('[');
  for (int i = 0; i < node.GetChildrenCount(); ++i) json.value(node.GetChild(i)->GetNodeId());
  json.close(']').key("positionTicks").open('[');
  std::vector<v8::CpuProfileNode::LineTick> ticks(node.GetHitLineCount());
  if (node.GetLineTicks(ticks.data(), ticks.size())) {
    for (const auto& tick : ticks) json.open('{').field("line", tick.line).field("ticks", tick.hit_count).close('}');
  }
  json.close(']').close('}');
  for (int i = 0; i < node.GetChildrenCount(); ++i) write_node(*node.GetChild(i), json);
}

std::string to_json(const v8::CpuProfile& profile) {
  JsonWriter json;
  write_node(*profile.GetTopDownRoot(), json.open('{').key("nodes").open('['));
  json.close(']').field("startTime", profile.GetStartTime()).field("endTime", profile.GetEndTime());
  json.key("samples").open('[');
  for (int i = 0; i < profile.GetSamplesCount(); ++i) json.value(profile.GetSample(i)->GetNodeId());
  json.close(']').key("timeDeltas").open('[');
  for (int i = 0; i < profile.GetSamplesCount(); ++i) {
    json.value(profile.GetSampleTimestamp(i) - (i == 0 ? profile.GetStartTime() : profile.GetSampleTimestamp(i - 1)));
  }
  return json.close(']').close('}').take();
}

}  // namespace

CpuProfiling::CpuProfiling(v8::Isolate* isolate, int interval_us) : profiler_(v8::CpuProfiler::New(isolate)) {
  profiler_->SetSamplingInterval(interval_us);
  id_ = profiler_->Start(v8::CpuProfilingOptions()).id;
}

std::string CpuProfiling::stop() {
  if (profiler_ == nullptr) return "";
  const v8::CpuProfile* profile = profiler_->Stop(id_);
  std::string json = profile == nullptr ? "" : to_json(*profile);
  dispose();
  return json;
}

void CpuProfiling::dispose() {
  if (profiler_ == nullptr) return;
  profiler_->Stop(id_);  // Dispose() would leave the sampling thread running
  std::exchange(profiler_, nullptr)->Dispose();
}

}  // namespace rondo
