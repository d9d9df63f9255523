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
constexpr std::array kIllFormed{
    "\x80",         "\xc1\xbf",        "\xc2",         "\xe0\x9f\xbf",     "\xed\xa0\x80",
    "\xed\xbf\xbf", "\xe6\x97",        "\xf0\x9f\x99", "\xf0\x8f\xbf\xbf", "\xf4\x90\x80\x80",
    "\xff",         "\xf8\x90\x80\x80"};

TEST(SparseUtf8, agrees_with_simdutf_at_every_density) {
  std::minstd_rand random(1);  // NOLINT(*-msc32-c,*-msc51-cpp,bugprone-random-generator-seed)
  for (int round = 0; round < 20000; ++round) {
    std::string text;
    const size_t longest_run = 1 + (random() % 70);
    for (size_t left = random() % 24; left > 0; --left) {
      text.append(random() % longest_run, static_cast<char>(random() % 128));
      text +=
          random() % 40 == 0 ? kIllFormed[random() % kIllFormed.size()] : kWellFormed[random() % kWellFormed.size()];
    }
    text.append(random() % longest_run, 'z');
    std::vector<char16_t> actual(text.size());
    std::vector<char16_t> expected(text.size());
    actual.resize(utf8_to_utf16(text, actual.data()));
    expected.resize(simdutf::convert_utf8_to_utf16(text.data(), text.size(), expected.data()));
    ASSERT_TRUE(actual == expected) << round;
  }
}

}  // namespace
}  // namespace rondo
