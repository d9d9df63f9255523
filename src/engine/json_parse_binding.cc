// Finds the keys of a JSON text that have escapes (see json_parse.ts). Other text gives offsets that mean nothing.
#include <simdutf.h>

#include <optional>
#include <vector>

#include "engine/binding.h"

namespace rondo {
namespace {

constexpr size_t kBlock = 32;

// No branches, so that the compiler takes a block at once. JSON inside a JSON string is full of escaped quotes.
template <class Char>
bool may_close_string(const Char* block) {
  uint8_t found = 0;
  for (const Char* at = block; at != block + kBlock; ++at) {
    found |= uint8_t{at[0] == '"'} & (uint8_t{at[-1] != '\\'} | uint8_t{at[-2] == '\\'});
  }
  return found != 0;
}

// The offset after the closing quote, or the text's size.
template <class Char>
size_t skip_string(std::basic_string_view<Char> text, size_t first_escape) {
  for (size_t block = first_escape + 2; block < text.size(); block += kBlock) {
    if (text.size() - block >= kBlock && !may_close_string(&text[block])) continue;
    for (size_t at = block; at < std::min(block + kBlock, text.size()); ++at) {
      // An even number of backslashes escape only each other.
      if (text[at] == '"' && (at - text.find_last_not_of('\\', at - 1)) % 2 == 1) return at + 1;
    }
  }
  return text.size();
}

template <class Char>
std::vector<uint32_t> find_escaped_keys_in(std::basic_string_view<Char> text) {
  std::vector<uint32_t> offsets;
  for (size_t at = 0;;) {
    const size_t escape = simdutf::find(text.begin() + at, text.end(), Char{'\\'}) - text.begin();
    if (escape == text.size()) return offsets;
    at = skip_string(text, escape);
    while (at < text.size() && text[at] <= ' ') ++at;
    if (at < text.size() && text[at] == ':') offsets.push_back(escape);
  }
}

std::optional<std::vector<uint32_t>> find_escaped_keys(v8::Isolate* isolate, v8::Local<v8::String> text) {
  const v8::String::ValueView view(isolate, text);
  auto offsets =
      view.is_one_byte()
          ? find_escaped_keys_in<char>({reinterpret_cast<const char*>(view.data8()), view.length()})
          : find_escaped_keys_in<char16_t>({reinterpret_cast<const char16_t*>(view.data16()), view.length()});
  if (offsets.empty()) return std::nullopt;
  return offsets;
}

constexpr std::array kBindings{expose<find_escaped_keys, "findEscapedKeys", "text">};

}  // namespace

BindingTable json_parse_binding() { return kBindings; }

}  // namespace rondo
