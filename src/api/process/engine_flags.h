// The flags of V8 that Node lets NODE_OPTIONS hold.
#pragma once

#include <array>
#include <string_view>

namespace rondo {

inline constexpr auto kInheritableEngineFlags = std::to_array<std::string_view>(
    {"--disallow-code-generation-from-strings", "--expose-gc", "--interpreted-frames-native-stack", "--jitless",
     "--max-heap-size", "--max-old-space-size", "--max-semi-space-size", "--perf-basic-prof",
     "--perf-basic-prof-only-functions", "--perf-prof", "--perf-prof-unwinding-info", "--stack-trace-limit"});

}  // namespace rondo
