#include "api/util/dotenv.h"

#include <gtest/gtest.h>

#include <array>
#include <random>

namespace rondo {
namespace {

TEST(Dotenv, reads_plain_quoted_and_exported_values) {
  const EnvVariables expected{{"A", "1"}, {"B", "x # y"}, {"C", "two\nlines"}, {"D", "raw\\n"}, {"E", ""}};
  EXPECT_EQ(parse_dotenv("# note\nexport A = 1 # one\nB='x # y' rest\nC=\"two\\nlines\"\nD=`raw\\n`\nE=\n"), expected);
}

TEST(Dotenv, skips_lines_that_assign_nothing_and_keeps_the_last_value) {
  EXPECT_EQ(parse_dotenv("word\nA=1\n=2\nA=3\ntail"), (EnvVariables{{"A", "3"}}));
}

TEST(Dotenv, an_unclosed_quote_is_ordinary_text) {
  EXPECT_EQ(parse_dotenv("A=\"open\nB=2"), (EnvVariables{{"A", "\"open"}, {"B", "2"}}));
}

TEST(Dotenv, crlf_and_a_bom_change_nothing) {
  EXPECT_EQ(parse_dotenv("A=1\r\nB=\"x\r\ny\"\r\n"), parse_dotenv("A=1\nB=\"x\ny\"\n"));
  EXPECT_EQ(parse_dotenv("\xEF\xBB\xBFZ=1"), (EnvVariables{{"Z", "1"}}));
}

TEST(Dotenv, any_text_yields_well_formed_names) {
  constexpr std::array<std::string_view, 13> kPieces{"A",  "=", "\n", "\r",  " ",  "\t",     "#",
                                                     "\"", "'", "`",  "\\n", "\\", "export "};
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp): the same cases on every run
  for (int round = 0; round < 20000; ++round) {
    std::string text;
    for (auto count = random() % 16; count > 0; --count) text += kPieces[random() % kPieces.size()];
    for (const auto& [name, value] : parse_dotenv(text)) {
      ASSERT_FALSE(name.empty()) << text;
      ASSERT_EQ(name.find_first_of("=\r\n"), std::string::npos) << text;
      ASSERT_LE(name.size() + value.size(), text.size()) << text;
    }
  }
}

}  // namespace
}  // namespace rondo
