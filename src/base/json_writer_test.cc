#include "base/json_writer.h"

#include <gtest/gtest.h>

namespace rondo {
namespace {

TEST(JsonWriter, separates_values_at_every_depth) {
  JsonWriter json;
  json.open('{').field("a", 1).key("b").open('[').row(true, 0.12345).row().close(']').field("c", "").close('}');
  EXPECT_EQ(json.take(), R"({"a":1,"b":[[true,0.123],[]],"c":""})");
}

TEST(JsonWriter, keeps_text_from_ending_a_string_or_a_script) {
  EXPECT_EQ(JsonWriter().value("\"\\\n</script>é").take(), R"("\"\\\u000a\u003c/script>é")");
}

}  // namespace
}  // namespace rondo
