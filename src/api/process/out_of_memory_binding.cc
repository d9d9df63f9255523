// No JavaScript can run once memory is exhausted, so report.ts composes what does not change ahead of time, and this
// adds the time and the heap's figures.
#include <v8-statistics.h>

#include <cstdio>
#include <ctime>

#include "api/process/out_of_memory.h"
#include "engine/binding.h"

namespace rondo {
namespace {

struct LastReport : ModuleState {
  void prepare(std::string file, std::string members) {
    path = std::move(file);
    rest = std::move(members);
  }

  std::string path;  // empty for no report
  std::string rest;  // JSON: the header's remaining members, its closing brace, and more sections
};

void write_report(const LastReport& report, v8::Isolate* isolate) {
  std::FILE* standard = report.path == "stdout" ? stdout : stderr;
  const bool is_file = report.path.starts_with('/');
  std::FILE* out = is_file ? std::fopen(report.path.c_str(), "we") : standard;
  if (out == nullptr) return;
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> moment{};
  std::strftime(moment.data(), moment.size(), "%FT%TZ", gmtime_r(&now, &parts));
  v8::HeapStatistics heap;
  isolate->GetHeapStatistics(&heap);
  std::fprintf(out,
               R"({"header":{"dumpEventTime":"%s","dumpEventTimeStamp":"%ld000",%s,)"
               R"("javascriptHeap":{"totalMemory":%zu,"usedMemory":%zu,"memoryLimit":%zu,"externalMemory":%zu}})"
               "\n",
               moment.data(), now, report.rest.c_str(), heap.total_heap_size(), heap.used_heap_size(),
               heap.heap_size_limit(), heap.external_memory());
  std::fflush(out);
  if (is_file) std::fprintf(stderr, "\nWriting Node.js report to file: %s\n", report.path.c_str());
}

constexpr std::array kBindings{expose<&LastReport::prepare, "prepareLastReport", "path", "rest">};

}  // namespace

void die_without_memory(const char* where, const v8::OOMDetails& details) {
  std::fprintf(stderr, "FATAL ERROR: %s Allocation failed - %s out of memory\n", where,
               details.is_heap_oom ? "JavaScript heap" : "process");
  v8::Isolate* isolate = v8::Isolate::TryGetCurrent();
  // Without the system's memory, even finding the state could fail.
  if (Realm* realm = isolate != nullptr && details.is_heap_oom ? Realm::find(isolate) : nullptr) {
    if (const auto& report = realm->state<LastReport>(); !report.path.empty()) write_report(report, isolate);
  }
  std::abort();
}

BindingTable out_of_memory_binding() { return kBindings; }

}  // namespace rondo
