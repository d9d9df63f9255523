// UTF-8 to UTF-16 for text in which few characters are not ASCII, as in JSON, source code and logs. One such character
// sends simdutf through a whole block twelve bytes at a time; this widens the ASCII around it in place.
#pragma once

#include <cstddef>
#include <string_view>

namespace rondo {

// `out` has room for as many units as `in` has bytes. Gives their number. What is ill-formed becomes U+FFFD, as the
// Encoding Standard says.
size_t utf8_to_utf16(std::string_view in, char16_t* out);

}  // namespace rondo
