// The wording that the tools share.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace rondo::observe {

inline double to_ms(int64_t duration_ns) { return static_cast<double>(duration_ns) / 1e6; }

// "42 µs", "3.1 ms", "250 ms" or "12.5 s".
std::string duration_text(int64_t duration_ns);
// "1 job" or "2 jobs".
std::string counted(size_t count, std::string_view noun);
// Replaces control characters, so that a program's text cannot command the terminal.
std::string printable(std::string_view text);

// Waits until all is written. Gives zero or errno.
int write_fully(int fd, std::string_view text);

}  // namespace rondo::observe
