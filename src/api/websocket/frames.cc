#include "api/websocket/frames.h"

#include <simdutf.h>

#include <algorithm>
#include <cstring>

namespace rondo::websocket {
namespace {

constexpr uint8_t kFinal = 0x80;
constexpr uint8_t kCompressed = 0x40;
constexpr uint8_t kReserved = 0x30;
constexpr uint8_t kOpcodeBits = 0x0f;
constexpr uint8_t kMasked = 0x80;
constexpr uint8_t kTwoByteLength = 126;
constexpr uint8_t kEightByteLength = 127;

constexpr uint16_t kProtocolError = 1002;
constexpr uint16_t kInvalidText = 1007;
constexpr uint16_t kTooBig = 1009;

size_t extra_length_bytes(uint8_t length) {
  if (length == kEightByteLength) return 8;
  return length == kTwoByteLength ? 2 : 0;
}

bool is_utf8(ByteView bytes) {
  return simdutf::validate_utf8(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

ByteView take_front(ByteView& input, size_t most) {
  const ByteView front = input.first(std::min(most, input.size()));
  input = input.subspan(front.size());
  return front;
}

}  // namespace

bool FrameReader::fail(uint16_t close_code, const char* reason) {
  fault_ = {.close_code = close_code, .reason = reason};
  return false;
}

FrameReader::Step FrameReader::next(ByteView& input) {
  payload_ = {};
  if (!within_message_) message_ = {};
  while (fault_.reason == nullptr && (within_frame_ || read_header(input)) && read_payload(input)) {
    if (!is_final_) continue;
    const bool is_text = opcode() == Opcode::kText && !compressed_;
    if (!is_text || is_utf8(payload_)) return Step::kMessage;
    fail(kInvalidText, "Received invalid UTF-8 in text frame.");
  }
  return fault_.reason == nullptr ? Step::kNeedsInput : Step::kFailed;
}

bool FrameReader::read_header(ByteView& input) {
  while (header_size_ < 2 || header_size_ < 2 + extra_length_bytes(header_[1])) {
    if (input.empty()) return false;
    header_[header_size_++] = take_front(input, 1)[0];
  }
  uint64_t length = header_size_ == 2 ? header_[1] : 0;
  for (size_t i = 2; i < header_size_; ++i) length = (length << 8) | header_[i];
  header_size_ = 0;
  return begin_frame(length);
}

bool FrameReader::begin_frame(uint64_t length) {
  frame_opcode_ = static_cast<Opcode>(header_[0] & kOpcodeBits);
  is_final_ = (header_[0] & kFinal) != 0;
  const bool begins_message = frame_opcode_ == Opcode::kText || frame_opcode_ == Opcode::kBinary;
  const bool says_compressed = (header_[0] & kCompressed) != 0;
  if ((header_[1] & kMasked) != 0) return fail(kProtocolError, "Frame cannot be masked");
  if ((header_[0] & kReserved) != 0 || (says_compressed && !(allows_compression_ && begins_message))) {
    return fail(kProtocolError, "RSV1, RSV2, RSV3 must be clear");
  }
  if (frame_opcode_ > (is_control() ? Opcode::kPong : Opcode::kBinary)) {
    return fail(kProtocolError, "Invalid opcode received");
  }
  if (is_control()) {
    if (!is_final_ || length > kLongestControlPayload) {
      return fail(kProtocolError, "Control frame either too large or fragmented");
    }
    control_size_ = 0;
  } else {
    if (begins_message == within_message_) {
      return fail(kProtocolError, begins_message ? "Expected continuation frame" : "Unexpected continuation frame");
    }
    if (begins_message) {
      message_opcode_ = frame_opcode_;
      compressed_ = says_compressed;
      message_size_ = 0;
      within_message_ = true;
    }
    if (length > message_limit_ - message_size_) return fail(kTooBig, "Payload size exceeds maximum allowed size");
  }
  remaining_ = length;
  within_frame_ = true;
  return true;
}

bool FrameReader::read_payload(ByteView& input) {
  const ByteView piece = take_front(input, remaining_);
  remaining_ -= piece.size();
  within_frame_ = remaining_ > 0;
  if (is_control()) {
    std::ranges::copy(piece, std::span(control_).subspan(control_size_).begin());
    control_size_ += piece.size();
    payload_ = ByteView(control_).first(control_size_);
    return !within_frame_;
  }
  within_message_ = within_frame_ || !is_final_;
  const bool is_whole = !within_message_ && message_size_ == 0;
  if (!is_whole && !gather(piece)) return false;
  payload_ = is_whole ? piece : ByteView(message_.view().first(message_size_));
  return !within_frame_;
}

bool FrameReader::gather(ByteView piece) {
  constexpr size_t kGrowth = 4;
  const size_t needed = message_size_ + piece.size();
  if (needed > message_.size()) {
    const size_t most = is_final_ ? needed + remaining_ : message_limit_;
    if (!message_.resize(std::min(needed * kGrowth, most))) return fail(kTooBig, "Out of memory");
  }
  std::ranges::copy(piece, message_.view().subspan(message_size_).begin());
  message_size_ = needed;
  return true;
}

Result<Bytes> FrameReader::take_payload() {
  if (is_control() || message_size_ == 0) return Bytes::copy_of(payload_);
  payload_ = {};
  TRY(message_.resize(std::exchange(message_size_, 0)));
  return std::move(message_);
}

void seal_frame(MutableByteView frame, size_t payload_size, Opcode opcode, uint32_t mask) {
  const size_t mask_start = header_size(payload_size) - sizeof mask;
  frame[0] = kFinal | static_cast<uint8_t>(opcode);
  const uint8_t long_form = payload_size <= 0xffff ? kTwoByteLength : kEightByteLength;
  frame[1] = kMasked | (payload_size <= kLongestControlPayload ? static_cast<uint8_t>(payload_size) : long_form);
  for (size_t i = 2; i < mask_start; ++i) frame[i] = static_cast<uint8_t>(payload_size >> (8 * (mask_start - 1 - i)));
  std::memcpy(&frame[mask_start], &mask, sizeof mask);

  uint8_t* const payload = frame.last(payload_size).data();
  const std::array<uint32_t, 4> wide_mask{mask, mask, mask, mask};
  size_t done = 0;
  for (; payload_size - done >= sizeof wide_mask; done += sizeof wide_mask) {
    std::array<uint32_t, 4> words{};
    std::memcpy(words.data(), payload + done, sizeof words);
    for (size_t i = 0; i < words.size(); ++i) words[i] ^= wide_mask[i];
    std::memcpy(payload + done, words.data(), sizeof words);
  }
  for (; done < payload_size; ++done) payload[done] ^= frame[mask_start + (done % sizeof mask)];
}

}  // namespace rondo::websocket
