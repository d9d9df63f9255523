// Percent-encoding, with the URL Standard's sets of bytes to encode.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace rondo::url {

class ByteSet {
 public:
  constexpr ByteSet() = default;
  [[nodiscard]] constexpr ByteSet with(std::string_view bytes) const {
    ByteSet set = *this;
    for (const char byte : bytes) set.members_[static_cast<uint8_t>(byte)] = 1;
    return set;
  }
  [[nodiscard]] constexpr ByteSet with_range(size_t first, size_t last) const {
    ByteSet set = *this;
    for (size_t byte = first; byte <= last; ++byte) set.members_[byte] = 1;
    return set;
  }
  [[nodiscard]] constexpr bool has(char byte) const { return flag(byte) != 0; }
  // The index of the first member in the text, or the text's size.
  [[nodiscard]] constexpr size_t find_in(std::string_view text) const {
    size_t at = 0;
    // Four lookups share a branch.
    for (; at + 4 <= text.size(); at += 4) {
      if ((flag(text[at]) | flag(text[at + 1]) | flag(text[at + 2]) | flag(text[at + 3])) != 0) break;
    }
    while (at < text.size() && !has(text[at])) ++at;
    return at;
  }
  [[nodiscard]] constexpr bool occurs_in(std::string_view text) const { return find_in(text) < text.size(); }

 private:
  [[nodiscard]] constexpr unsigned flag(char byte) const { return members_[static_cast<uint8_t>(byte)]; }

  std::array<uint8_t, 256> members_{};
};

inline constexpr ByteSet kControlSet = ByteSet().with_range(0, 0x1f).with_range(0x7f, 0xff);
inline constexpr ByteSet kFragmentSet = kControlSet.with(" \"<>`");
inline constexpr ByteSet kQuerySet = kControlSet.with(" \"#<>");
inline constexpr ByteSet kSpecialQuerySet = kQuerySet.with("'");
inline constexpr ByteSet kPathSet = kQuerySet.with("?^`{}");
inline constexpr ByteSet kUserinfoSet = kPathSet.with("/:;=@[\\]|");
inline constexpr ByteSet kFormSet = kUserinfoSet.with("$%&+,!'()~");
// For pathToFileURL, where no character may keep a meaning that it has in URLs.
inline constexpr ByteSet kFilePathSet = kPathSet.with("%[\\]|~");

// Forms write a space as '+'.
enum class Space : uint8_t { kEscaped, kPlus };

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }
constexpr bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }
// Negative for what is not a hexadecimal digit.
constexpr int hex_value(char c) {
  if (is_digit(c)) return c - '0';
  return to_lower(c) >= 'a' && to_lower(c) <= 'f' ? to_lower(c) - 'a' + 10 : -1;
}

void append_encoded(std::string& out, std::string_view text, const ByteSet& set, Space space = Space::kEscaped);
std::string percent_encode(std::string_view text, const ByteSet& set, Space space = Space::kEscaped);
// A '%' without two hexadecimal digits stays as it is.
std::string percent_decode(std::string_view text, Space space = Space::kEscaped);

}  // namespace rondo::url
