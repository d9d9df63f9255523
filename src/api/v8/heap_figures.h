// V8's statistics as named numbers, which any thread may carry.
#pragma once

#include <v8-isolate.h>

#include <vector>

namespace rondo {

using Figures = std::vector<std::pair<const char*, uint64_t>>;

using SpaceFigures = std::vector<std::pair<const char*, Figures>>;

Figures heap_statistics(v8::Isolate* isolate);
SpaceFigures space_statistics(v8::Isolate* isolate);

}  // namespace rondo
