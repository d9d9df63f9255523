// For rondo's own broken invariants. Anything a program or a peer can cause is a Result instead.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <source_location>

namespace rondo {

inline void check(bool holds, const char* invariant, std::source_location where = std::source_location::current()) {
  if (holds) [[likely]] {
    return;
  }
  std::fprintf(stderr, "rondo: internal error at %s:%u: expected that %s\n", where.file_name(), where.line(),
               invariant);
  std::abort();
}

}  // namespace rondo
