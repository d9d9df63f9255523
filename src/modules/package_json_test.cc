#include "modules/package_json.h"

#include <gtest/gtest.h>

#include <random>

namespace rondo::modules {
namespace {

constexpr std::string_view kSample =
    R"({"scripts":{"main":"}\"]","x":[1,{"name":"no"}]},"name":"caf\u00e9 \ud83d\ude00",
  "private":true,"main":"lib\/a.js","type":"module","exports":{"b":null,"a":["./x",-1.5e3]}})";

TEST(PackageJson, reads_its_fields_and_skips_the_rest) {
  const Package package = parse_package_json(kSample).value_or(Package{});
  EXPECT_EQ(package.name, "café 😀");
  EXPECT_EQ(package.main, "lib/a.js");
  EXPECT_EQ(package.type, PackageType::kModule);
  ASSERT_EQ(package.exports.keys, (std::vector<std::string>{"b", "a"}));
  EXPECT_EQ(package.exports.find("a")->items.at(1).text, "-1.5e3");
}

TEST(PackageJson, takes_files_as_editors_save_them) {
  EXPECT_EQ(parse_package_json("\xEF\xBB\xBF{\r\n\t\"main\" : \"a\"\r\n}\r\n").value_or(Package{}).main, "a");
}

TEST(PackageJson, ignores_fields_of_the_wrong_type) {
  const auto package = parse_package_json(R"({"main":["a"],"name":1,"type":"other","exports":false})");
  EXPECT_TRUE(package && package->main.empty() && package->type == PackageType::kNone && !package->has_exports());
}

TEST(PackageJson, refuses_what_is_not_an_object) {
  for (const char* text : {"", "[]", "null", "{,}", "{}x", R"({"a":1,})", R"({"a":})", R"({"name":"\q"})"}) {
    EXPECT_FALSE(parse_package_json(text)) << text;
  }
  for (size_t size = 0; size < kSample.size(); ++size)
    EXPECT_FALSE(parse_package_json(kSample.substr(0, size))) << size;
}

TEST(PackageJson, nesting_cannot_overflow_the_stack) {
  const std::string deep = std::string(1'000'000, '[') + std::string(1'000'000, ']');
  EXPECT_FALSE(parse_package_json(R"({"exports":)" + deep + "}"));
  EXPECT_TRUE(parse_package_json(R"({"other":)" + deep + "}"));
}

TEST(PackageJson, damage_inside_one_field_never_changes_an_earlier_one) {
  constexpr std::string_view kNoise = "{}[]\",:\\u0 ";
  const size_t first = kSample.find("\"private\"");
  std::mt19937 random(3);  // NOLINT: repeatable on purpose
  for (int round = 0; round < 5000; ++round) {
    std::string text(kSample);
    for (int n = 0; n < 2; ++n) text[first + (random() % (text.size() - first))] = kNoise[random() % kNoise.size()];
    const auto package = parse_package_json(text);
    EXPECT_TRUE(!package || package->name == "café 😀") << text;
  }
}

}  // namespace
}  // namespace rondo::modules
