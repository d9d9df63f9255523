// WebSocket masking (RFC 6455, section 5.3), a word at a time.
#pragma once

#include <cstring>

#include "base/bytes.h"

namespace rondo::http {

// `key` holds the four bytes in their order in memory.
inline void apply_mask(MutableByteView bytes, uint32_t key) {
  const uint64_t wide_key = (uint64_t{key} << 32) | key;
  auto mask_word = [wide_key](uint8_t* at, size_t size) {
    uint64_t word = 0;
    std::memcpy(&word, at, size);
    word ^= wide_key;
    std::memcpy(at, &word, size);
  };
  size_t done = 0;
  for (; done + sizeof wide_key <= bytes.size(); done += sizeof wide_key) mask_word(&bytes[done], sizeof wide_key);
  if (done < bytes.size()) mask_word(&bytes[done], bytes.size() - done);
}

}  // namespace rondo::http
