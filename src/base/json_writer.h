// Writes JSON text, putting in the commas. The text is also safe inside an HTML <script> element.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

namespace rondo {

class JsonWriter {
 public:
  // `bracket` is '{' or '[', and then its match.
  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);
  JsonWriter& key(std::string_view name);

  JsonWriter& value(std::string_view utf8);
  JsonWriter& value(const char* utf8) { return value(std::string_view(utf8)); }
  // To three decimal places.
  JsonWriter& value(double number);
  template <std::integral T>
  JsonWriter& value(T number) {
    if constexpr (std::same_as<T, bool>) {
      return literal(number ? "true" : "false");
    } else {
      return literal(std::to_string(number));
    }
  }

  template <class T>
  JsonWriter& field(std::string_view name, const T& content) {
    return key(name).value(content);
  }
  template <class... Ts>
  JsonWriter& row(const Ts&... items) {
    open('[');
    (value(items), ...);
    return close(']');
  }

  [[nodiscard]] std::string take() { return std::move(text_); }

 private:
  JsonWriter& literal(std::string_view text);

  std::string text_;
  bool after_value_ = false;
};

}  // namespace rondo
