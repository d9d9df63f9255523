#include "api/http/parser.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace rondo::http {
namespace {

using Step = Parser::Step;
constexpr uint32_t kLimit = 16 * 1024;

// What a parser makes of some input, in a form that does not depend on how the input was cut.
class Transcript {
 public:
  explicit Transcript(Kind kind, Strictness strictness = Strictness::kStrict, uint32_t limit = kLimit)
      : parser_(kind, strictness, limit) {}

  Transcript& feed(std::string_view bytes) {
    // A copy of its own, so that a view kept too long is a use after free.
    const std::vector<char> copy(bytes.begin(), bytes.end());
    std::string_view input(copy.data(), copy.size());
    while (note(parser_.next(input))) {
    }
    return *this;
  }

  std::string finish() {
    note(parser_.finish());
    return text_;
  }

 private:
  bool note(Step step) {
    if (failed_ || step == Step::kNeedsInput) return false;
    const Head& head = parser_.head();
    const std::string_view subject = parser_.text().substr(0, head.subject_end);
    if (step == Step::kHead) text_.append("[").append(subject.substr(head.subject_start)).append("]");
    if (step == Step::kBody) text_.append(parser_.text());
    if (step == Step::kEnd) text_.append(parser_.text().size() > 2 ? "+trailers;" : ";");
    if (step == Step::kFailed) text_.append(parser_.fault().code);
    failed_ = step == Step::kFailed;
    return !failed_;
  }

  Parser parser_;
  std::string text_;
  bool failed_ = false;
};

std::string parse(std::string_view bytes, Kind kind = Kind::kRequest, Strictness strictness = Strictness::kStrict) {
  const std::string whole = Transcript(kind, strictness).feed(bytes).finish();
  Transcript slow(kind, strictness);
  for (const char& byte : bytes) slow.feed({&byte, 1});
  EXPECT_EQ(slow.finish(), whole) << bytes;
  return whole;
}

std::string post(std::string_view rest) { return std::string("POST /a HTTP/1.1\r\n").append(rest); }
std::string chunked(std::string_view body) { return post("Transfer-Encoding: chunked\r\n\r\n").append(body); }

Head head_of(std::string_view bytes, Kind kind = Kind::kRequest) {
  Parser parser(kind, Strictness::kStrict, kLimit);
  EXPECT_EQ(parser.next(bytes), Step::kHead);
  return parser.head();
}

TEST(HttpParser, reads_pipelined_requests_with_each_framing) {
  EXPECT_EQ(parse("GET /1 HTTP/1.1\r\n\r\n\r\n" + post("content-LENGTH:  2 \r\n\r\nhi") +
                  chunked("1;a=b;c=\"d\\\"\"\r\nx\r\n0A\r\n0123456789\r\n0\r\nSum: 1\r\n\r\n")),
            "[/1];[/a]hi;[/a]x0123456789+trailers;");
}

TEST(HttpParser, a_response_without_a_length_runs_to_the_end) {
  EXPECT_EQ(parse("HTTP/1.1 100 Go on\r\n\r\nHTTP/1.1 304\r\nContent-Length: 5\r\n\r\nHTTP/1.1 200 OK\r\n\r\nall",
                  Kind::kResponse),
            "[Go on];[];[OK]all;");
  EXPECT_FALSE(head_of("HTTP/1.1 200 OK\r\n\r\n", Kind::kResponse).has(Head::kKeepsAlive));
}

TEST(HttpParser, skips_the_body_when_told) {
  Parser parser(Kind::kResponse, Strictness::kStrict, kLimit);
  std::string_view input = "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nHTTP/1.1 204 None\r\n\r\n";
  ASSERT_EQ(parser.next(input), Step::kHead);
  parser.skip_body();
  EXPECT_EQ(parser.next(input), Step::kEnd);
  EXPECT_EQ(parser.next(input), Step::kHead);
  EXPECT_EQ(parser.head().code, 204);
}

TEST(HttpParser, concludes_whether_the_connection_stays_or_upgrades) {
  EXPECT_TRUE(head_of("GET / HTTP/1.1\r\n\r\n").has(Head::kKeepsAlive));
  EXPECT_FALSE(head_of("GET / HTTP/1.1\r\nConnection: a, Close\r\n\r\n").has(Head::kKeepsAlive));
  EXPECT_FALSE(head_of("GET / HTTP/1.0\r\n\r\n").has(Head::kKeepsAlive));
  EXPECT_TRUE(head_of("GET / HTTP/1.0\r\nConnection: keep-alive\r\n\r\n").has(Head::kKeepsAlive));
  EXPECT_TRUE(head_of("GET / HTTP/1.1\r\nConnection: upgrade\r\nUpgrade: ws\r\n\r\n").has(Head::kUpgrades));
  EXPECT_FALSE(head_of("GET / HTTP/1.1\r\nUpgrade: ws\r\n\r\n").has(Head::kUpgrades));
  EXPECT_TRUE(head_of("CONNECT a:1 HTTP/1.1\r\n\r\n").has(Head::kUpgrades));
}

TEST(HttpParser, refuses_ambiguous_framing) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {post("Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n"), "HPE_INVALID_TRANSFER_ENCODING"},
      {post("Transfer-Encoding: chunked\r\nContent-Length: 1\r\n\r\n"), "HPE_INVALID_CONTENT_LENGTH"},
      {post("Content-Length: 1\r\nContent-Length: 1\r\n\r\n"), "HPE_UNEXPECTED_CONTENT_LENGTH"},
      {post("Content-Length: +1\r\n\r\n"), "HPE_INVALID_CONTENT_LENGTH"},
      {post("Content-Length: 1, 1\r\n\r\n"), "HPE_INVALID_CONTENT_LENGTH"},
      {post("Content-Length: 18446744073709551616\r\n\r\n"), "HPE_INVALID_CONTENT_LENGTH"},
      {post("Content-Length : 1\r\n\r\n"), "HPE_INVALID_HEADER_TOKEN"},
      {post("Transfer-Encoding: chunked, gzip\r\n\r\n"), "HPE_INVALID_TRANSFER_ENCODING"},
      {post("Transfer-Encoding: xchunked\r\n\r\n"), "[/a]HPE_INVALID_TRANSFER_ENCODING"},
      {post("A: b\nC: d\r\n\r\n"), "HPE_CR_EXPECTED"},
      {post("A: b\rC: d\r\n\r\n"), "HPE_LF_EXPECTED"},
      {post("A: b\r\n c\r\n\r\n"), "HPE_INVALID_HEADER_TOKEN"},
      {post("Connection: close\r\n\r\nGET"), "[/a];HPE_CLOSED_CONNECTION"},
      {post("Content-Length: 2\r\n\r\nx"), "[/a]xHPE_INVALID_EOF_STATE"},
      {chunked("-1\r\n"), "[/a]HPE_INVALID_CHUNK_SIZE"},
      {chunked("0x1\r\n"), "[/a]HPE_INVALID_CHUNK_SIZE"},
      {chunked("10000000000000000\r\n"), "[/a]HPE_INVALID_CHUNK_SIZE"},
      {chunked("1\nx\r\n"), "[/a]HPE_CR_EXPECTED"},
      {chunked("1;a=\"\n\"\r\n"), "[/a]HPE_STRICT"},
      {chunked("1\r\nxy\r\n"), "[/a]xHPE_STRICT"},
      {chunked("0\r\nContent-Length: 1\r\n\r\n"), "[/a]HPE_INVALID_CONTENT_LENGTH"},
  };
  for (const auto& [bytes, expected] : cases) EXPECT_EQ(parse(bytes), expected) << bytes;
}

TEST(HttpParser, leniency_is_by_degrees) {
  const std::string control = post("A: \x01\r\n\r\n");
  const std::string bare = "GET /a HTTP/1.1\nContent-Length:\n 1\n\nx";
  EXPECT_EQ(parse(control), "HPE_INVALID_HEADER_TOKEN");
  EXPECT_EQ(parse(control, Kind::kRequest, Strictness::kRelaxed), "[/a];");
  EXPECT_EQ(parse(bare, Kind::kRequest, Strictness::kRelaxed), "HPE_INVALID_VERSION");
  EXPECT_EQ(parse(bare, Kind::kRequest, Strictness::kInsecure), "[/a]x;");
}

TEST(HttpParser, bounds_everything_that_it_keeps_or_skips) {
  EXPECT_EQ(parse(post("A: " + std::string(kLimit - 4, 'v') + "\r\n\r\n")), "[/a];");
  EXPECT_EQ(parse(post("A: " + std::string(kLimit - 3, 'v') + "\r\n\r\n")), "HPE_HEADER_OVERFLOW");
  EXPECT_EQ(parse("GET /" + std::string(kLimit, 'a')), "HPE_HEADER_OVERFLOW");
  EXPECT_EQ(parse(post("A:" + std::string(size_t{6} * kLimit, ' '))), "HPE_HEADER_OVERFLOW");
  EXPECT_EQ(parse(chunked("0\r\nA: " + std::string(kLimit, 'v'))), "[/a]HPE_HEADER_OVERFLOW");
  EXPECT_EQ(parse(chunked("1;" + std::string(size_t{2} * kLimit, 'e'))), "[/a]HPE_CHUNK_EXTENSIONS_OVERFLOW");
}

// Appends a valid message to `wire`, and what it should be read as to `expected`.
void add_random_message(std::mt19937& random, Kind kind, std::string& wire, std::string& expected) {
  auto noise = [&](size_t size) {
    std::string text(size, '\0');
    for (char& c : text) c = "\r\n0a :\xff"[random() % 8];
    return text;
  };
  const std::string subject = "/" + std::to_string(random() % 1000);
  wire += kind == Kind::kRequest ? "PUT " + subject + " HTTP/1.1\r\n" : "HTTP/1.1 200 " + subject + "\r\n";
  expected += "[" + subject + "]";
  for (size_t fields = random() % 3; fields > 0; --fields) wire += "X-Name: some value\r\n";
  if (random() % 2 == 0) {
    const std::string body = noise(random() % 20);
    wire += "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
    expected += body + ";";
    return;
  }
  wire += "Transfer-Encoding: gzip, chunked\r\n\r\n";
  for (size_t chunks = random() % 4; chunks > 0; --chunks) {
    const std::string piece = noise(1 + (random() % 9));
    wire += std::to_string(piece.size()) + (random() % 2 == 0 ? ";e=\"q\"\r\n" : "\r\n") + piece + "\r\n";
    expected += piece;
  }
  const bool has_trailers = random() % 2 == 0;
  wire += has_trailers ? "0\r\nT: 1\r\n\r\n" : "0\r\n\r\n";
  expected += has_trailers ? "+trailers;" : ";";
}

TEST(HttpParser, valid_messages_survive_any_cutting) {
  std::mt19937 random(1);  // NOLINT(*-msc51-cpp,*-random-generator-seed): the same on every run
  for (int round = 0; round < 1000; ++round) {
    const Kind kind = round % 2 == 0 ? Kind::kRequest : Kind::kResponse;
    std::string wire;
    std::string expected;
    for (int count = 0; count < 4; ++count) add_random_message(random, kind, wire, expected);
    Transcript transcript(kind);
    for (std::string_view rest = wire; !rest.empty();) {
      const std::string_view piece = rest.substr(0, 1 + (random() % 60));
      transcript.feed(piece);
      rest.remove_prefix(piece.size());
    }
    ASSERT_EQ(transcript.finish(), expected) << wire;
  }
}

TEST(HttpParser, damaged_messages_mean_the_same_whole_or_a_byte_at_a_time) {
  std::mt19937 random(2);  // NOLINT(*-msc51-cpp,*-random-generator-seed): the same on every run
  for (int round = 0; round < 6000 && !HasFailure(); ++round) {
    const Kind kind = round % 2 == 0 ? Kind::kRequest : Kind::kResponse;
    std::string wire;
    std::string unused;
    for (int count = 0; count < 2; ++count) add_random_message(random, kind, wire, unused);
    for (size_t edits = 1 + (random() % 3); edits > 0; --edits) {
      wire.replace(random() % wire.size(), random() % 2, random() % 2, "\r\n \t:;,0f\"\x01"[random() % 12]);
    }
    parse(wire, kind, static_cast<Strictness>(round % 3));
  }
}

}  // namespace
}  // namespace rondo::http
