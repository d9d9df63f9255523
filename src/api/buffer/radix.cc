// Hex goes 16 digits at a time through the compiler's vector types, which need no dispatch: every
// 64-bit processor has registers that wide.
#include "api/buffer/radix.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace rondo {
namespace {

static_assert(std::endian::native == std::endian::little);

using Bytes8 = uint8_t __attribute__((vector_size(8)));
using Bytes16 = uint8_t __attribute__((vector_size(16)));
using Pairs8 = uint16_t __attribute__((vector_size(16)));

constexpr uint8_t kNotDigit = 0xff;
using DigitValues = std::array<uint8_t, 256>;

consteval DigitValues values_of(std::string_view alphabet, std::string_view other_alphabet) {
  DigitValues values{};
  values.fill(kNotDigit);
  for (size_t i = 0; i < alphabet.size(); ++i) {
    values[static_cast<uint8_t>(alphabet[i])] = values[static_cast<uint8_t>(other_alphabet[i])] = i;
  }
  return values;
}

constexpr std::string_view kHexDigits = "0123456789abcdef";
constexpr DigitValues kHexValues = values_of(kHexDigits, "0123456789ABCDEF");
constexpr DigitValues kBase64Values = values_of("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
                                                "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_");

template <class Char>
uint8_t value_of(const DigitValues& values, Char unit) {
  const auto index = static_cast<std::make_unsigned_t<Char>>(unit);
  return index < 0x80 ? values[index] : kNotDigit;
}

bool decode_hex_block(const char* in, uint8_t* out) {
  Bytes16 text;
  std::memcpy(&text, in, sizeof text);
  const Bytes16 digit = text - '0';
  const Bytes16 letter = (text | 0x20) - 'a';
  const auto is_digit = std::bit_cast<Bytes16>(digit < 10);
  const auto valid = std::bit_cast<std::array<uint64_t, 2>>(is_digit | std::bit_cast<Bytes16>(letter < 6));
  if ((valid[0] & valid[1]) != UINT64_MAX) return false;
  const auto pairs = std::bit_cast<Pairs8>((digit & is_digit) | ((letter + 10) & ~is_digit));
  const auto bytes = __builtin_convertvector((pairs << 4) | (pairs >> 8), Bytes8);
  std::memcpy(out, &bytes, sizeof bytes);
  return true;
}

template <class Char>
size_t decode_hex_pairs(std::basic_string_view<Char> in, MutableByteView out) {
  const size_t limit = std::min(in.size() / 2, out.size());
  size_t done = 0;
  if constexpr (sizeof(Char) == 1) {
    while (limit - done >= sizeof(Bytes8) && decode_hex_block(&in[done * 2], &out[done])) done += sizeof(Bytes8);
  }
  for (; done < limit; ++done) {
    const uint8_t high = value_of(kHexValues, in[done * 2]);
    const uint8_t low = value_of(kHexValues, in[(done * 2) + 1]);
    if (high == kNotDigit || low == kNotDigit) break;
    out[done] = (high << 4) | low;
  }
  return done;
}

template <class Char>
size_t decode_base64_digits(std::basic_string_view<Char> in, MutableByteView out) {
  uint32_t bits = 0;
  int bit_count = 0;
  size_t done = 0;
  for (const Char unit : in) {
    if (unit == '=' || done == out.size()) break;
    const uint8_t value = value_of(kBase64Values, unit);
    if (value == kNotDigit) continue;
    bits = (bits << 6) | value;
    bit_count += 6;
    if (bit_count >= 8) {
      bit_count -= 8;
      out[done++] = bits >> bit_count;
    }
  }
  return done;
}

}  // namespace

void encode_hex(ByteView in, char* out) {
  for (; in.size() >= sizeof(Bytes8); in = in.subspan(sizeof(Bytes8)), out += sizeof(Bytes16)) {
    Bytes8 bytes;
    std::memcpy(&bytes, in.data(), sizeof bytes);
    const auto wide = __builtin_convertvector(bytes, Pairs8);
    const auto nibbles = std::bit_cast<Bytes16>((wide >> 4) | ((wide & 15) << 8));
    const Bytes16 text = nibbles + '0' + (std::bit_cast<Bytes16>(nibbles > 9) & ('a' - '0' - 10));
    std::memcpy(out, &text, sizeof text);
  }
  for (const uint8_t byte : in) {
    *out++ = kHexDigits[byte >> 4];
    *out++ = kHexDigits[byte & 15];
  }
}

size_t decode_hex(std::string_view in, MutableByteView out) { return decode_hex_pairs(in, out); }
size_t decode_hex(std::u16string_view in, MutableByteView out) { return decode_hex_pairs(in, out); }
size_t decode_lax_base64(std::string_view in, MutableByteView out) { return decode_base64_digits(in, out); }
size_t decode_lax_base64(std::u16string_view in, MutableByteView out) { return decode_base64_digits(in, out); }

}  // namespace rondo
