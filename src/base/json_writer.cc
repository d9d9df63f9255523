#include "base/json_writer.h"

#include <array>
#include <charconv>
#include <cmath>

namespace rondo {

JsonWriter& JsonWriter::literal(std::string_view text) {
  if (after_value_) text_ += ',';
  text_ += text;
  after_value_ = true;
  return *this;
}

JsonWriter& JsonWriter::open(char bracket) {
  literal({&bracket, 1});
  after_value_ = false;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  text_ += bracket;
  after_value_ = true;
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  text_ += ':';
  after_value_ = false;
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view utf8) {
  constexpr std::string_view kHex = "0123456789abcdef";
  literal("\"");
  for (const char character : utf8) {
    const auto byte = static_cast<uint8_t>(character);
    if (byte < ' ' || byte == '<') {
      text_.append("\\u00").append({kHex[byte >> 4], kHex[byte & 15]});
    } else {
      if (byte == '"' || byte == '\\') text_ += '\\';
      text_ += character;
    }
  }
  text_ += '"';
  return *this;
}

JsonWriter& JsonWriter::value(double number) {
  if (!std::isfinite(number)) return literal("null");
  std::array<char, 32> digits{};
  const char* end = std::to_chars(digits.begin(), digits.end(), std::round(number * 1000) / 1000).ptr;
  return literal({digits.data(), end});
}

}  // namespace rondo
