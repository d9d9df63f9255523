#pragma once

namespace rondo {

inline constexpr const char* kVersion = "0.1.0";
// The release of Node whose API rondo follows. Packages read it to choose their code paths.
inline constexpr const char* kNodeVersion = "26.10.0";

}  // namespace rondo
