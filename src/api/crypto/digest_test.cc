#include "api/crypto/digest.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <memory>

namespace rondo::crypto {
namespace {

// OpenSSL's contexts are opaque, so the test looks through all of malloc's memory, freed or not.
bool is_in_heap(ByteView bytes) {
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    if (!line.ends_with("[heap]")) continue;
    const size_t start = std::stoull(line, nullptr, 16);
    const size_t end = std::stoull(line.substr(line.find('-') + 1), nullptr, 16);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (std::string_view(reinterpret_cast<const char*>(start), end - start).contains(as_text(bytes))) return true;
  }
  return false;
}

TEST(Digest, keeps_neither_message_nor_key_for_its_next_use) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "The sanitizer has a heap of its own";
#endif
  for (const char* name : {"sha256", "sha512", "sha224", "sha512-256", "sha3-256", "blake2b512", "ripemd160"}) {
    const ByteView message = as_bytes("correct horse battery staple");
    std::array<uint8_t, 24> key{};
    std::ranges::generate(key, [next = 7]() mutable { return next = (next * 31) % 251; });
    const auto is_key_in_heap = [&](uint8_t pad) {
      auto padded = key;
      for (uint8_t& byte : padded) byte ^= pad;
      return is_in_heap(padded);
    };
    const auto digest = std::make_unique<Digest>(*Digest::create(name));
    ASSERT_TRUE(digest->set_key(key) && digest->update(message));
    ASSERT_TRUE(is_in_heap(message) && is_key_in_heap(0x36)) << name;
    ASSERT_TRUE(digest->finish(digest->size()));
    EXPECT_FALSE(is_in_heap(message)) << name;
    EXPECT_FALSE(is_key_in_heap(0) || is_key_in_heap(0x36) || is_key_in_heap(0x5c)) << name;
  }
}

}  // namespace
}  // namespace rondo::crypto
