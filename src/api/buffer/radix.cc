// Hex goes through the compiler's vector types: 16 digits at a time, which every 64-bit processor has registers for,
// and first 32 at a time if it has AVX2.
#include "api/buffer/radix.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace rondo {
namespace {

static_assert(std::endian::native == std::endian::little);

// For a block of `Size` bytes.
template <size_t Size>
struct Vectors {
  using Bytes [[gnu::vector_size(Size)]] = uint8_t;
  using Digits [[gnu::vector_size(2 * Size)]] = uint8_t;
  using Pairs [[gnu::vector_size(2 * Size)]] = uint16_t;
  using Words [[gnu::vector_size(2 * Size)]] = uint64_t;
};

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
constexpr std::string_view kBase64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr DigitValues kStandardBase64Values = values_of(kBase64Digits, kBase64Digits);
constexpr DigitValues kBase64Values =
    values_of(kBase64Digits, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_");

template <class Char>
uint8_t value_of(const DigitValues& values, Char unit) {
  const auto index = static_cast<std::make_unsigned_t<Char>>(unit);
  return index < values.size() ? values[index] : kNotDigit;
}

// These two go on from `done` while whole blocks of the `size` bytes are left, and return how far they came.
template <size_t Size>
[[gnu::always_inline]] inline size_t decode_blocks(std::string_view in, uint8_t* out, size_t done, size_t size) {
  using V = Vectors<Size>;
  for (typename V::Digits text; size - done >= Size; done += Size) {
    std::memcpy(&text, &in[2 * done], sizeof text);
    const auto digit = text - '0';
    const auto letter = (text | 0x20) - 'a';
    const auto is_digit = reinterpret_cast<V::Digits>(digit < 10);
    const auto valid = reinterpret_cast<V::Words>(is_digit | reinterpret_cast<V::Digits>(letter < 6));
    if ((valid[0] & valid[1] & valid[(Size / 4) - 2] & valid[(Size / 4) - 1]) != UINT64_MAX) break;
    const auto pairs = reinterpret_cast<V::Pairs>((digit & is_digit) | ((letter + 10) & ~is_digit));
    const auto bytes = __builtin_convertvector((pairs << 4) | (pairs >> 8), typename V::Bytes);
    std::memcpy(out + done, &bytes, sizeof bytes);
  }
  return done;
}

template <size_t Size>
[[gnu::always_inline]] inline size_t encode_blocks(const uint8_t* in, char* out, size_t done, size_t size) {
  using V = Vectors<Size>;
  for (typename V::Bytes bytes; size - done >= Size; done += Size) {
    std::memcpy(&bytes, in + done, sizeof bytes);
    const auto wide = __builtin_convertvector(bytes, typename V::Pairs);
    const auto nibbles = reinterpret_cast<V::Digits>((wide >> 4) | ((wide & 15) << 8));
    const auto text = nibbles + '0' + (reinterpret_cast<V::Digits>(nibbles > 9) & ('a' - '0' - 10));
    std::memcpy(out + (2 * done), &text, sizeof text);
  }
  return done;
}

#ifdef __x86_64__
[[gnu::target("avx2")]] size_t decode_avx2(std::string_view in, uint8_t* out, size_t size) {
  return decode_blocks<16>(in, out, 0, size);
}
[[gnu::target("avx2")]] size_t encode_avx2(const uint8_t* in, char* out, size_t size) {
  return encode_blocks<16>(in, out, 0, size);
}
#endif

template <class Char>
size_t decode_hex_pairs(std::basic_string_view<Char> in, MutableByteView out) {
  const size_t limit = std::min(in.size() / 2, out.size());
  size_t done = 0;
  if constexpr (sizeof(Char) == 1) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) done = decode_avx2(in, out.data(), limit);
#endif
    done = decode_blocks<8>(in, out.data(), done, limit);
  }
  for (; done < limit; ++done) {
    const uint8_t high = value_of(kHexValues, in[done * 2]);
    const uint8_t low = value_of(kHexValues, in[(done * 2) + 1]);
    if (high == kNotDigit || low == kNotDigit) break;
    out[done] = (high << 4) | low;
  }
  return done;
}

// Four digits to three bytes.
template <class Char>
[[gnu::always_inline]] inline bool decode_group(const DigitValues& values, const Char* in, uint8_t* out) {
  const auto digit = [&](size_t i) -> uint32_t { return value_of(values, in[i]); };
  if ((digit(0) | digit(1) | digit(2) | digit(3)) == kNotDigit) return false;
  const uint32_t group = (digit(0) << 18) | (digit(1) << 12) | (digit(2) << 6) | digit(3);
  out[0] = group >> 16;
  out[1] = group >> 8;
  out[2] = group;
  return true;
}

template <class Char>
size_t decode_base64_digits(std::basic_string_view<Char> in, MutableByteView out) {
  uint32_t bits = 0;
  int bit_count = 0;
  size_t done = 0;
  for (size_t at = 0; at < in.size(); ++at) {
    // Junk is rare, so between groups whole ones are tried first.
    while (bit_count == 0 && in.size() - at > 4 && out.size() - done >= 3 &&
           decode_group(kBase64Values, &in[at], &out[done])) {
      at += 4;
      done += 3;
    }
    const Char unit = in[at];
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
  size_t done = 0;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) done = encode_avx2(in.data(), out, in.size());
#endif
  done = encode_blocks<8>(in.data(), out, done, in.size());
  out += 2 * done;
  for (const uint8_t byte : in.subspan(done)) {
    *out++ = kHexDigits[byte >> 4];
    *out++ = kHexDigits[byte & 15];
  }
}

size_t decode_hex(std::string_view in, MutableByteView out) { return decode_hex_pairs(in, out); }
size_t decode_hex(std::u16string_view in, MutableByteView out) { return decode_hex_pairs(in, out); }
size_t decode_lax_base64(std::string_view in, MutableByteView out) { return decode_base64_digits(in, out); }
size_t decode_lax_base64(std::u16string_view in, MutableByteView out) { return decode_base64_digits(in, out); }

size_t decode_padded_base64(std::string_view in, uint8_t* out) {
  if (in.empty() || in.size() % 4 != 0) return 0;
  size_t done = 0;
  for (; in.size() > 4; in.remove_prefix(4), done += 3) {
    if (!decode_group(kStandardBase64Values, in.begin(), out + done)) return 0;
  }
  const size_t padding = in[3] != '=' ? 0 : in[2] != '=' ? 1 : 2;
  const std::array last{in[0], in[1], padding > 1 ? 'A' : in[2], padding > 0 ? 'A' : in[3]};
  return decode_group(kStandardBase64Values, last.data(), out + done) ? done + 3 - padding : 0;
}

}  // namespace rondo
