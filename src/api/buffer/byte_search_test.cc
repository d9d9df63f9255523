#include "api/buffer/byte_search.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

namespace rondo {
namespace {

std::optional<size_t> find_naively(ByteView haystack, ByteView needle, size_t unit, Direction direction) {
  std::optional<size_t> found;
  for (size_t at = 0; at + needle.size() <= haystack.size(); at += unit) {
    if (!std::ranges::equal(haystack.subspan(at, needle.size()), needle)) continue;
    found = at;
    if (direction == Direction::kForward) break;
  }
  return found;
}

// Two letters make many false candidates, so long haystacks reach the linear search too.
TEST(ByteSearch, AgreesWithNaiveSearch) {
  std::minstd_rand random(7);  // NOLINT: the same cases on every run
  const auto letters = [&](size_t size) {
    std::vector<uint8_t> bytes(size);
    std::ranges::generate(bytes, [&] { return random() % 5 < 2 ? 'a' : 'b'; });
    return bytes;
  };
  for (int round = 0; round < 5000; ++round) {
    const size_t unit = 1 + (round % 2);
    const std::vector<uint8_t> haystack = letters(random() % 400);
    const std::vector<uint8_t> needle = letters(unit * (1 + (random() % 7)));
    for (const Direction direction : {Direction::kForward, Direction::kBackward}) {
      ASSERT_EQ(find_bytes(haystack, needle, unit, direction), find_naively(haystack, needle, unit, direction));
    }
  }
}

// A quadratic search would not finish.
TEST(ByteSearch, CopesWithNearMatchesEverywhere) {
  const std::vector<uint8_t> haystack(4 << 20, 'a');
  std::vector<uint8_t> needle(1 << 20, 'a');
  needle[needle.size() / 2] = 'b';
  for (const size_t unit : {1, 2}) {
    EXPECT_FALSE(find_bytes(haystack, needle, unit, Direction::kForward));
    EXPECT_FALSE(find_bytes(haystack, needle, unit, Direction::kBackward));
  }
}

}  // namespace
}  // namespace rondo
