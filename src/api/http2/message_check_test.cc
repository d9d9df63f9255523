#include "api/http2/message_check.h"

#include <gtest/gtest.h>

#include <vector>

namespace rondo::http2 {
namespace {

using Fields = std::vector<std::pair<std::string_view, std::string_view>>;
using Stage = MessageCheck::Stage;
using Verdict = MessageCheck::Verdict;

bool accepts(MessageCheck& check, const Fields& fields, bool ends, MessageCheck::Policy policy = {}) {
  for (const auto& [name, value] : fields) {
    if (check.take_field(name, value, policy) == Verdict::kMalformed) return false;
  }
  return check.end_block(ends);
}

bool is_request(const Fields& fields, MessageCheck::Policy policy = {}) {
  MessageCheck check(Stage::kRequest);
  return accepts(check, fields, true, policy);
}

Fields get_with(const Fields& more) {
  Fields fields{{":method", "GET"}, {":scheme", "https"}, {":authority", "a.test"}, {":path", "/"}};
  fields.insert(fields.end(), more.begin(), more.end());
  return fields;
}

TEST(Http2MessageCheck, a_request_needs_each_pseudo_field_once) {
  const Fields whole = get_with({});
  EXPECT_TRUE(is_request(whole));
  for (size_t i = 0; i < whole.size(); ++i) {
    Fields lacking = whole;
    lacking.erase(lacking.begin() + static_cast<ptrdiff_t>(i));
    EXPECT_FALSE(is_request(lacking)) << i;
    EXPECT_FALSE(is_request(get_with({whole[i]}))) << i;
  }
}

TEST(Http2MessageCheck, fields_that_could_be_smuggled_into_http1_are_malformed) {
  for (const Fields& more : {Fields{{"transfer-encoding", "chunked"}},
                             {{"te", "gzip"}},
                             {{"Host", "b"}},
                             {{"host", "a"}, {"host", "b"}},
                             {{"content-length", "0"}, {"content-length", "0"}},
                             {{"content-length", "-0"}},
                             {{"content-length", ""}},
                             {{"content-length", "99999999999999999999"}},
                             {{"content-length", "1"}},
                             {{":status", "200"}}}) {
    EXPECT_FALSE(is_request(get_with(more))) << more.front().first;
  }
  for (const std::string_view path : {"/a b", "/a\r\n", "a", "*"}) {
    EXPECT_FALSE(is_request({{":method", "GET"}, {":scheme", "http"}, {":path", path}, {"host", "a"}})) << path;
  }
}

TEST(Http2MessageCheck, a_field_with_a_forbidden_character_is_dropped) {
  MessageCheck check(Stage::kRequest);
  EXPECT_EQ(check.take_field("a", "b\r\nc: d", {}), Verdict::kDrop);
  EXPECT_EQ(check.take_field("a", std::string_view("b\0c", 3), {.checks_whitespace = false}), Verdict::kDrop);
  EXPECT_EQ(check.take_field("a b", "c", {}), Verdict::kDrop);
  EXPECT_EQ(check.take_field("a", " b", {}), Verdict::kDrop);
  EXPECT_EQ(check.take_field("a", " b", {.checks_whitespace = false}), Verdict::kKeep);
  EXPECT_EQ(check.take_field(":path", "/", {}), Verdict::kMalformed);
}

TEST(Http2MessageCheck, extended_connect_must_have_been_offered) {
  Fields fields = get_with({{":protocol", "websocket"}});
  EXPECT_FALSE(is_request(fields, {.allows_extended_connect = true}));
  fields.front().second = "CONNECT";
  EXPECT_TRUE(is_request(fields, {.allows_extended_connect = true}));
  EXPECT_FALSE(is_request(fields));
  EXPECT_TRUE(is_request({{":method", "CONNECT"}, {":authority", "a:1"}}));
}

TEST(Http2MessageCheck, a_body_comes_after_the_final_response_and_has_its_length) {
  MessageCheck check;
  EXPECT_TRUE(accepts(check, {{":status", "103"}}, false));
  EXPECT_FALSE(check.take_data(1));
  EXPECT_TRUE(accepts(check, {{":status", "200"}, {"content-length", "3"}}, false));
  EXPECT_TRUE(check.take_data(2));
  EXPECT_FALSE(check.may_end());
  EXPECT_FALSE(check.take_data(2));
  EXPECT_TRUE(check.take_data(1));
  EXPECT_FALSE(accepts(check, {{"trailer", "a"}}, false));
  EXPECT_TRUE(accepts(check, {{"trailer", "a"}}, true));

  MessageCheck head;
  head.note_method("HEAD");
  EXPECT_TRUE(accepts(head, {{":status", "200"}, {"content-length", "3"}}, true));
}

}  // namespace
}  // namespace rondo::http2
