// Plain structs that cross the boundary as plain objects, in either direction:
//
//   struct Range {
//     int32_t start = 0;
//     std::optional<int32_t> end;
//     static constexpr auto fields() { return std::tuple{Field{"start", &Range::start}, Field{"end", &Range::end}}; }
//   };
//
// Each field costs a look-up by name. A hot path passes arguments, or fills a typed array.
#pragma once

#include <tuple>

namespace rondo {

template <class Owner, class T>
struct Field {
  using Type = T;
  const char* name;
  T Owner::* member;
};

template <class T>
concept Record = requires { T::fields(); };

}  // namespace rondo
