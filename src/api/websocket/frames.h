// A client's side of WebSocket framing (RFC 6455). The reader takes bytes cut anywhere and gives whole messages.
// It copies only a message that is fragmented or split between inputs, and its memory follows the bytes that have
// arrived, not the lengths that frames claim. It knows nothing of V8 or sockets.
#pragma once

#include <array>

#include "base/bytes.h"

namespace rondo::websocket {

enum class Opcode : uint8_t { kContinuation = 0, kText = 1, kBinary = 2, kClose = 8, kPing = 9, kPong = 10 };

inline constexpr size_t kLongestHeader = 14;
inline constexpr size_t kLongestControlPayload = 125;

struct Fault {
  uint16_t close_code = 0;
  const char* reason = nullptr;
};

class FrameReader {
 public:
  enum class Step : uint8_t { kNeedsInput, kMessage, kFailed };

  FrameReader(bool allows_compression, size_t message_limit)
      : message_limit_(message_limit), allows_compression_(allows_compression) {}

  // Removes what it uses from the front of `input`. A failure is final.
  // Text that is not compressed has been checked to be UTF-8.
  Step next(ByteView& input);

  // These describe the message or control frame until the next step, while the input lasts.
  [[nodiscard]] Opcode opcode() const { return is_control() ? frame_opcode_ : message_opcode_; }
  [[nodiscard]] bool compressed() const { return !is_control() && compressed_; }
  [[nodiscard]] ByteView payload() const { return payload_; }
  // The payload, without a copy if it had to be gathered.
  Result<Bytes> take_payload();

  [[nodiscard]] Fault fault() const { return fault_; }

 private:
  // These return false if they need input, or have failed.
  bool read_header(ByteView& input);
  bool begin_frame(uint64_t length);
  bool read_payload(ByteView& input);
  bool gather(ByteView piece);
  bool fail(uint16_t close_code, const char* reason);
  [[nodiscard]] bool is_control() const { return frame_opcode_ >= Opcode::kClose; }

  std::array<uint8_t, kLongestHeader> header_{};
  std::array<uint8_t, kLongestControlPayload> control_{};
  Bytes message_;
  ByteView payload_;
  Fault fault_;
  size_t header_size_ = 0;
  size_t control_size_ = 0;
  size_t message_size_ = 0;
  size_t remaining_ = 0;
  size_t message_limit_;
  Opcode frame_opcode_ = Opcode::kContinuation;
  Opcode message_opcode_ = Opcode::kContinuation;
  bool allows_compression_;
  bool compressed_ = false;
  bool is_final_ = false;
  bool within_frame_ = false;
  bool within_message_ = false;
};

// Of a masked frame.
constexpr size_t header_size(size_t payload_size) {
  if (payload_size <= kLongestControlPayload) return 6;
  return payload_size <= 0xffff ? 8 : kLongestHeader;
}

// Makes a final, masked frame of `frame`, whose last `payload_size` bytes are the payload.
// It must be header_size() longer than that.
void seal_frame(MutableByteView frame, size_t payload_size, Opcode opcode, uint32_t mask);

}  // namespace rondo::websocket
