// V8's statistics and switches.
#include <v8-initialization.h>
#include <v8-script.h>
#include <v8-statistics.h>

#include "api/v8/heap_figures.h"
#include "engine/binding.h"

namespace rondo {

#define RONDO_FIGURE(name) {#name, statistics.name()}

Figures heap_statistics(v8::Isolate* isolate) {
  v8::HeapStatistics statistics;
  isolate->GetHeapStatistics(&statistics);
  return {RONDO_FIGURE(total_heap_size),
          RONDO_FIGURE(total_heap_size_executable),
          RONDO_FIGURE(total_physical_size),
          RONDO_FIGURE(total_available_size),
          RONDO_FIGURE(used_heap_size),
          RONDO_FIGURE(heap_size_limit),
          RONDO_FIGURE(malloced_memory),
          RONDO_FIGURE(peak_malloced_memory),
          RONDO_FIGURE(does_zap_garbage),
          RONDO_FIGURE(number_of_native_contexts),
          RONDO_FIGURE(number_of_detached_contexts),
          RONDO_FIGURE(total_global_handles_size),
          RONDO_FIGURE(used_global_handles_size),
          RONDO_FIGURE(external_memory),
          RONDO_FIGURE(total_allocated_bytes)};
}

SpaceFigures space_statistics(v8::Isolate* isolate) {
  SpaceFigures spaces;
  for (size_t i = 0; i < isolate->NumberOfHeapSpaces(); ++i) {
    v8::HeapSpaceStatistics statistics;
    isolate->GetHeapSpaceStatistics(&statistics, i);
    spaces.emplace_back(statistics.space_name(),
                        Figures{RONDO_FIGURE(space_size), RONDO_FIGURE(space_used_size),
                                RONDO_FIGURE(space_available_size), RONDO_FIGURE(physical_space_size)});
  }
  return spaces;
}

namespace {

Figures code_statistics(v8::Isolate* isolate) {
  v8::HeapCodeStatistics statistics;
  isolate->GetHeapCodeAndMetadataStatistics(&statistics);
  return {RONDO_FIGURE(code_and_metadata_size), RONDO_FIGURE(bytecode_and_metadata_size),
          RONDO_FIGURE(external_script_source_size), RONDO_FIGURE(cpu_profiler_metadata_size)};
}

#undef RONDO_FIGURE

// Programs poll these, and making the names costs ten times what reading the figures does.
std::vector<uint64_t> heap_figures(v8::Isolate* isolate) {
  const Figures figures = heap_statistics(isolate);
  std::vector<uint64_t> values(figures.size());
  std::ranges::transform(figures, values.begin(), &Figures::value_type::second);
  return values;
}

void set_flags(std::string_view flags) { v8::V8::SetFlagsFromString(flags.data(), flags.size()); }
uint32_t cached_data_version() { return v8::ScriptCompiler::CachedDataVersionTag(); }
bool is_one_byte(v8::Local<v8::String> text) { return text->IsOneByte(); }

constexpr std::array kBindings{
    expose<heap_statistics, "heapStatistics">,
    expose<heap_figures, "heapFigures">,
    expose<code_statistics, "codeStatistics">,
    expose<space_statistics, "spaceStatistics">,
    expose<set_flags, "setFlagsFromString", "flags">,
    expose<cached_data_version, "cachedDataVersionTag">,
    expose<is_one_byte, "isStringOneByteRepresentation", "content">,
};

}  // namespace

BindingTable heap_binding() { return kBindings; }

}  // namespace rondo
