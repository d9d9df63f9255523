#include "api/buffer/sparse_utf8.h"

#include <gtest/gtest.h>
#include <simdutf.h>

#include <array>
#include <random>
#include <string>
#include <vector>

namespace rondo {
namespace {

// The first and last character of each length, and those beside the surrogates.
constexpr std::array kWellFormed{"\xc2\x80",     "\xdf\xbf",     "\xe0\xa0\x80",     "\xed\x9f\xbf",
                                 "\xee\x80\x80", "\xef\xbf\xbf", "\xf0\x90\x80\x80", "\xf4\x8f\xbf\xbf"};
struct IllFormed {
  const char* bytes;
  size_t replacements;
};
constexpr std::array<IllFormed, 12> kIllFormed{{{"\x80", 1},
                                                {"\xc1\xbf", 2},
                                                {"\xc2", 1},
                                                {"\xe0\x9f\xbf", 3},
                                                {"\xed\xa0\x80", 3},
                                                {"\xed\xbf\xbf", 3},
                                                {"\xe6\x97", 1},
                                                {"\xf0\x9f\x99", 1},
                                                {"\xf0\x8f\xbf\xbf", 4},
                                                {"\xf4\x90\x80\x80", 4},
                                                {"\xff", 1},
                                                {"\xf8\x90\x80\x80", 4}}};

TEST(SparseUtf8, agrees_with_simdutf_at_every_density) {
  std::minstd_rand random(1);  // NOLINT(*-msc32-c,*-msc51-cpp,bugprone-random-generator-seed)
  for (int round = 0; round < 20000; ++round) {
    std::string text;
    std::string mended;
    const auto add = [&](std::string_view part) {
      text += part;
      mended += part;
    };
    const size_t longest_run = 1 + (random() % 70);
    for (size_t left = random() % 24; left > 0; --left) {
      add(std::string(random() % longest_run, static_cast<char>(random() % 128)));
      add(kWellFormed[random() % kWellFormed.size()]);
      if (random() % 20 != 0) continue;
      const auto [bytes, replacements] = kIllFormed[random() % kIllFormed.size()];
      text += bytes;
      for (size_t i = 0; i < replacements; ++i) mended += "\xef\xbf\xbd";
    }
    add(std::string(random() % longest_run, 'z'));
    std::vector<char16_t> actual(text.size());
    std::vector<char16_t> expected(mended.size());
    actual.resize(utf8_to_utf16(text, actual.data()));
    expected.resize(simdutf::convert_utf8_to_utf16(mended.data(), mended.size(), expected.data()));
    ASSERT_TRUE(actual == expected) << round;
  }
}

}  // namespace
}  // namespace rondo
