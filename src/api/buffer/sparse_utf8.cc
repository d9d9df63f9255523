#include "api/buffer/sparse_utf8.h"

#include <emmintrin.h>
#include <simdutf.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace rondo {
namespace {

constexpr ptrdiff_t kBlock = sizeof(__m128i);

// Widens a whole block, and returns how much of it was ASCII.
int widen_ascii(const char* in, char16_t* out) {
  const __m128i block = _mm_loadu_si128(reinterpret_cast<const __m128i*>(in));
  _mm_storeu_si128(reinterpret_cast<__m128i*>(out), _mm_unpacklo_epi8(block, _mm_setzero_si128()));
  _mm_storeu_si128(reinterpret_cast<__m128i*>(out + (kBlock / 2)), _mm_unpackhi_epi8(block, _mm_setzero_si128()));
  return std::countr_zero(static_cast<unsigned>(_mm_movemask_epi8(block)) | (1U << kBlock));
}

// Converts a well-formed character of two bytes or more. Four bytes must be readable.
bool convert_character(const char*& in, char16_t*& out) {
  uint32_t bytes = 0;
  std::memcpy(&bytes, in, sizeof bytes);
  const auto six_bits = [bytes](int index) { return (bytes >> (8 * index)) & 0x3f; };
  if ((bytes & 0xc0e0) == 0x80c0) {
    const uint32_t code = ((bytes & 0x1f) << 6) | six_bits(1);
    if (code < 0x80) return false;
    *out++ = code;
    in += 2;
  } else if ((bytes & 0xc0c0f0) == 0x8080e0) {
    const uint32_t code = ((bytes & 0xf) << 12) | (six_bits(1) << 6) | six_bits(2);
    if (code < 0x800 || (code & 0xf800) == 0xd800) return false;
    *out++ = code;
    in += 3;
  } else {
    const uint32_t above = (((bytes & 7) << 18) | (six_bits(1) << 12) | (six_bits(2) << 6) | six_bits(3)) - 0x10000;
    if ((bytes & 0xc0c0c0f8) != 0x808080f0 || above > 0xfffff) return false;
    *out++ = 0xd800 | (above >> 10);
    *out++ = 0xdc00 | (above & 0x3ff);
    in += 4;
  }
  return true;
}

// How many bytes one U+FFFD stands for: as many as could have begun a character. Four must be readable.
int ill_formed_size(const char* in) {
  const auto lead = static_cast<uint8_t>(in[0]);
  const int second = static_cast<uint8_t>(in[1]);
  const int least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  const int most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  if (lead < 0xe0 || lead > 0xf4 || second < least || second > most) return 1;
  return lead >= 0xf0 && (in[2] & 0xc0) == 0x80 ? 3 : 2;
}

void convert_or_replace(const char*& in, char16_t*& out) {
  if (const char byte = *in; (byte & 0x80) == 0) {
    *out++ = static_cast<uint8_t>(byte);
    ++in;
  } else if (!convert_character(in, out)) {
    *out++ = 0xfffd;
    in += ill_formed_size(in);
  }
}

char16_t* convert_ill_formed(const char* from, const char* end, char16_t* to) {
  while (end - from >= kBlock) {
    const int run = (*from & 0x80) == 0 ? widen_ascii(from, to) : 0;
    from += run;
    to += run;
    if (run < kBlock && end - from >= 4) convert_or_replace(from, to);
  }
  std::array<char, kBlock + 3> padded{};
  const char* const padded_end = std::copy(from, end, padded.data());
  for (from = padded.data(); from < padded_end;) convert_or_replace(from, to);
  return to;
}

}  // namespace

size_t utf8_to_utf16(std::string_view in, char16_t* const out) {
  // Each byte of ASCII pays for a little of what another character costs here. Dense text soon goes to simdutf.
  constexpr ptrdiff_t kCharacterCost = 10;
  constexpr ptrdiff_t kMostCredit = 32 * kCharacterCost;
  ptrdiff_t credit = kMostCredit / 4;
  const char* from = in.data();
  const char* const end = from + in.size();
  char16_t* to = out;
  while (end - from >= kBlock && credit > 0) {
    const char* const start = from;
    int run = 0;
    for (; end - from >= kBlock && (run = widen_ascii(from, to)) == kBlock; from += kBlock) to += kBlock;
    if (run == kBlock) break;
    from += run;
    to += run;
    credit = std::min(credit + (from - start), kMostCredit);
    // Another thread may change the bytes meanwhile, so each pass is charged.
    for (credit -= kCharacterCost; end - from >= 4 && credit > 0 && (*from & 0x80) != 0; credit -= kCharacterCost) {
      if (!convert_character(from, to)) return convert_ill_formed(from, end, to) - out;
    }
  }
  while (from < end && (*from & 0x80) == 0) *to++ = static_cast<uint8_t>(*from++);
  if (from == end) return to - out;
  const size_t rest = simdutf::convert_utf8_to_utf16(from, end - from, to);
  return (rest > 0 ? to + rest : convert_ill_formed(from, end, to)) - out;
}

}  // namespace rondo
