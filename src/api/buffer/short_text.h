// Between Latin-1 and UTF-8 for short text that is mostly ASCII, as most strings are. simdutf needs a call to
// learn that, another to convert, and takes the last few dozen bytes one at a time; this copies runs of ASCII
// 32 bytes at a time, in a single pass.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace rondo {

inline constexpr size_t kShortText = 512;

// Whether this is the first of the two bytes of a character from U+0080 to U+00FF.
inline bool opens_latin1(char lead) { return (lead & 0xfe) == 0xc2; }

// Copies the ASCII at the front of `in`, and returns its length. It may go on to write up to in.size() bytes.
inline size_t copy_ascii(std::string_view in, char* out) {
  static_assert(std::endian::native == std::endian::little);
  constexpr uint64_t kHighBits = 0x8080808080808080;
  using Block = uint64_t __attribute__((vector_size(16)));
  size_t done = 0;
  const auto copy_block = [&](size_t at) {
    Block block;
    std::memcpy(&block, &in[at], sizeof block);
    std::memcpy(&out[at], &block, sizeof block);
    return block;
  };
  constexpr size_t kStride = 2 * sizeof(Block);
  // The last stride overlaps the one before, so that no bytes are left over.
  for (; in.size() >= kStride; done = std::min(done + kStride, in.size() - kStride)) {
    const Block bits = copy_block(done) | copy_block(done + sizeof(Block));
    if (((bits[0] | bits[1]) & kHighBits) != 0) break;
    if (done + kStride == in.size()) return in.size();
  }
  for (uint64_t word = 0; in.size() - done >= sizeof word; done += sizeof word) {
    std::memcpy(&word, &in[done], sizeof word);
    std::memcpy(&out[done], &word, sizeof word);
    if ((word & kHighBits) != 0) return done + (std::countr_zero(word & kHighBits) / 8);
  }
  for (; done < in.size() && static_cast<uint8_t>(in[done]) < 0x80; ++done) out[done] = in[done];
  return done;
}

// Of Latin-1.
inline size_t short_utf8_size(std::string_view in) {
  constexpr uint64_t kLowBits = 0x0101010101010101;
  size_t size = in.size();
  for (uint64_t word = 0; in.size() >= sizeof word; in.remove_prefix(sizeof word)) {
    std::memcpy(&word, in.data(), sizeof word);
    size += (((word >> 7) & kLowBits) * kLowBits) >> 56;
  }
  for (const char byte : in) size += static_cast<uint8_t>(byte) >> 7;
  return size;
}

// `out` has room for twice the input. Nothing is written past the size returned.
inline size_t short_latin1_to_utf8(std::string_view in, char* out) {
  for (size_t size = 0;;) {
    const size_t run = copy_ascii(in, &out[size]);
    size += run;
    if (run == in.size()) return size;
    const auto character = static_cast<uint8_t>(in[run]);
    out[size++] = static_cast<char>(0xc0 | (character >> 6));
    out[size++] = static_cast<char>(0x80 | (character & 0x3f));
    in.remove_prefix(run + 1);
  }
}

// `out` has room for the input. Gives zero unless that is well-formed and all Latin-1.
inline size_t short_utf8_to_latin1(std::string_view in, char* out) {
  for (size_t length = 0;;) {
    const size_t run = copy_ascii(in, &out[length]);
    length += run;
    if (run == in.size()) return length;
    if (run + 1 == in.size() || !opens_latin1(in[run]) || (in[run + 1] & 0xc0) != 0x80) return 0;
    out[length++] = static_cast<char>((in[run] << 6) | (in[run + 1] & 0x3f));
    in.remove_prefix(run + 2);
  }
}

}  // namespace rondo
