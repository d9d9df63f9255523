#include "api/websocket/frames.h"

#include <gtest/gtest.h>

#include <random>

namespace rondo::websocket {
namespace {

using Message = std::pair<Opcode, std::string>;
constexpr size_t kLimit = 200'000;

std::string server_frame(Opcode opcode, bool is_final, std::string_view payload) {
  std::string frame(1, static_cast<char>((is_final ? 0x80 : 0) | static_cast<int>(opcode)));
  const int length_bytes = static_cast<int>(header_size(payload.size())) - 6;
  const size_t long_form = length_bytes == 2 ? 126 : 127;
  frame += static_cast<char>(length_bytes == 0 ? payload.size() : long_form);
  for (int i = length_bytes - 1; i >= 0; --i) frame += static_cast<char>(payload.size() >> (8 * i));
  return frame.append(payload);
}

struct Outcome {
  std::vector<Message> messages;
  uint16_t close_code = 0;
  bool operator==(const Outcome&) const = default;
};

Outcome read_in_pieces(std::string_view wire, size_t piece_size) {
  FrameReader reader(false, kLimit);
  Outcome outcome;
  for (size_t at = 0; at < wire.size(); at += piece_size) {
    const std::string piece(wire.substr(at, piece_size));  // a copy, so that a view kept too long shows
    ByteView input = as_bytes(piece);
    while (reader.next(input) == FrameReader::Step::kMessage) {
      const Bytes payload = *reader.take_payload();
      outcome.messages.emplace_back(reader.opcode(), as_text(payload.view()));
    }
  }
  outcome.close_code = reader.fault().close_code;
  return outcome;
}

// Messages in random fragments, with pings between them.
std::string random_conversation(std::mt19937& random, std::vector<Message>& expected) {
  constexpr std::array<size_t, 8> kSizes{0, 1, 125, 126, 127, 900, 65'535, 65'536};
  std::string wire;
  for (int count = 0; count < 4; ++count) {
    const Opcode opcode = random() % 2 == 0 ? Opcode::kText : Opcode::kBinary;
    std::string payload;
    for (const size_t size = kSizes[random() % kSizes.size()]; payload.size() < size;) {
      payload += size - payload.size() > 3 && random() % 4 == 0 ? "☀" : "a";
    }
    std::string_view rest = payload;
    Opcode next = opcode;
    for (; random() % 2 == 0; next = Opcode::kContinuation) {
      const std::string_view fragment = rest.substr(0, random() % (rest.size() + 1));
      rest.remove_prefix(fragment.size());
      expected.emplace_back(Opcode::kPing, std::string(random() % 126, 'p'));
      wire += server_frame(next, false, fragment) + server_frame(Opcode::kPing, true, expected.back().second);
    }
    wire += server_frame(next, true, rest);
    expected.emplace_back(opcode, payload);
  }
  return wire;
}

TEST(FrameReader, gives_the_same_messages_however_the_input_is_cut) {
  std::mt19937 random(1);  // NOLINT(cert-*, *-random-generator-seed): repeatable
  for (int round = 0; round < 30; ++round) {
    Outcome expected;
    const std::string wire = random_conversation(random, expected.messages);
    for (const size_t size : {size_t{1}, size_t{2 + (random() % 300)}, wire.size()}) {
      ASSERT_TRUE(read_in_pieces(wire, size) == expected) << round << " in pieces of " << size;
    }
  }
}

TEST(FrameReader, judges_damaged_input_alike_however_it_is_cut) {
  std::mt19937 random(2);  // NOLINT(cert-*, *-random-generator-seed): repeatable
  const std::string sound = server_frame(Opcode::kText, false, "a\xe2") + server_frame(Opcode::kPing, true, "") +
                            server_frame(Opcode::kContinuation, true, "\x98\x80") +
                            server_frame(Opcode::kBinary, true, std::string(130, '\0'));
  for (int round = 0; round < 3000; ++round) {
    std::string wire = sound;
    for (int i = 0; i < 2; ++i) wire[random() % 20] = static_cast<char>(random());
    ASSERT_TRUE(read_in_pieces(wire, 1) == read_in_pieces(wire, wire.size())) << round;
  }
}

TEST(FrameReader, refuses_what_the_protocol_forbids) {
  const auto code = [](const std::string& wire) { return read_in_pieces(wire, wire.size()).close_code; };
  const std::string begun = server_frame(Opcode::kBinary, false, std::string(kLimit, 'a'));
  EXPECT_EQ(code("\x81\x81mask."), 1002);
  EXPECT_EQ(code("\xc1\x01."), 1002);
  EXPECT_EQ(code("\x83\x01."), 1002);
  EXPECT_EQ(code(server_frame(Opcode::kPing, false, "")), 1002);
  EXPECT_EQ(code(server_frame(Opcode::kPing, true, std::string(126, 'a'))), 1002);
  EXPECT_EQ(code(server_frame(Opcode::kContinuation, true, "")), 1002);
  EXPECT_EQ(code(begun + server_frame(Opcode::kText, true, "")), 1002);
  EXPECT_EQ(code(server_frame(Opcode::kText, true, "\xed\xa0\x80")), 1007);
  EXPECT_EQ(code("\x82\x7f" + std::string(8, '\xff')), 1009);
  EXPECT_EQ(code(begun + server_frame(Opcode::kContinuation, true, "a")), 1009);
  EXPECT_EQ(code(begun + server_frame(Opcode::kContinuation, true, "")), 0);
}

TEST(SealFrame, is_a_server_frame_with_a_mask) {
  for (const size_t size : {0, 1, 15, 16, 17, 125, 126, 65'535, 65'536}) {
    const size_t start = header_size(size);
    std::string frame(start + size, 'x');
    seal_frame({reinterpret_cast<uint8_t*>(frame.data()), frame.size()}, size, Opcode::kBinary, 0x01020304);
    for (size_t i = 0; i < size; ++i)
      frame[start + i] = static_cast<char>(frame[start + i] ^ frame[start - 4 + (i % 4)]);
    frame[1] = static_cast<char>(frame[1] ^ 0x80);
    EXPECT_TRUE(frame.erase(start - 4, 4) == server_frame(Opcode::kBinary, true, std::string(size, 'x'))) << size;
  }
}

}  // namespace
}  // namespace rondo::websocket
