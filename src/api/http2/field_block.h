// How header fields cross between nghttp2 and JavaScript: one string, in which each field is a mark, its name,
// a NUL, its value and a NUL. Neither side lets a NUL into a name or a value.
#pragma once

#include <string>
#include <string_view>

namespace rondo::http2 {

inline constexpr char kPlainMark = '+';
// Never to be put in the compression table.
inline constexpr char kSensitiveMark = '!';

inline void append_field(std::string& block, std::string_view name, std::string_view value, bool is_sensitive) {
  block.append(1, is_sensitive ? kSensitiveMark : kPlainMark)
      .append(name)
      .append(1, '\0')
      .append(value)
      .append(1, '\0');
}

// Calls visit(name, value, is_sensitive).
template <class Visit>
void for_each_field(std::string_view block, Visit visit) {
  while (!block.empty()) {
    const size_t name_end = block.find('\0', 1);
    const size_t value_end = name_end == std::string_view::npos ? name_end : block.find('\0', name_end + 1);
    if (value_end == std::string_view::npos) return;
    visit(block.substr(1, name_end - 1), block.substr(name_end + 1, value_end - name_end - 1),
          block.front() == kSensitiveMark);
    block.remove_prefix(value_end + 1);
  }
}

}  // namespace rondo::http2
