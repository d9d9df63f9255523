// What an Engine does with the peer's frames, and the limits that it holds the peer to. nghttp2 has limits of its
// own on resets, CONTINUATION frames, and pings and settings whose answers the peer does not read.
#include <algorithm>

#include "api/http2/engine.h"
#include "api/http2/field_block.h"

namespace rondo::http2 {
namespace {

// What a stream is taken to cost against maxSessionMemory.
constexpr size_t kStreamFootprint = 512;
// RFC 9113, section 6.5.2.
constexpr size_t kFieldOverhead = 32;
constexpr size_t kFullFrameSize = 16384;
// More than a stream's buffer and its window, so something must be reading it.
constexpr size_t kBulkSize = size_t{128} * 1024;
constexpr int32_t kWideWindow = 1024 * 1024;
constexpr int32_t kWideConnectionWindow = 4 * kWideWindow;

std::string text_of(const uint8_t* bytes, size_t size) { return std::string(as_text({bytes, size})); }

int32_t subject_of(const nghttp2_frame& frame) {
  return frame.hd.type == NGHTTP2_PUSH_PROMISE ? frame.push_promise.promised_stream_id : frame.hd.stream_id;
}

std::string pack(const nghttp2_settings& settings) {
  std::string packed;
  for (const nghttp2_settings_entry& entry : std::span(settings.iv, settings.niv)) {
    const uint64_t bits = (static_cast<uint64_t>(entry.settings_id) << 32) | entry.value;
    for (size_t i = Engine::kSettingSize; i-- > 0;) packed.push_back(static_cast<char>(bits >> (8 * i)));
  }
  return packed;
}

}  // namespace

void Engine::set_receiving_callbacks(nghttp2_session_callbacks* callbacks) {
  nghttp2_session_callbacks_set_on_begin_headers_callback(callbacks, Forward<&Engine::on_block_begin>::call);
  nghttp2_session_callbacks_set_on_header_callback(callbacks, Forward<&Engine::on_field>::call);
  nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, Forward<&Engine::on_chunk>::call);
  nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, Forward<&Engine::on_frame>::call);
  nghttp2_session_callbacks_set_on_invalid_frame_recv_callback(callbacks, Forward<&Engine::on_invalid_frame>::call);
}

void Engine::receive(ByteView input) {
  if (failed_) return;
  input_size_ = input.size();
  const nghttp2_ssize status = nghttp2_session_mem_recv2(session(), input.data(), input.size());
  if (status < 0) fail_with(static_cast<int>(status));
}

Batch Engine::take_received() {
  // Where it cannot shrink, the rest is never looked at.
  if (data_size_ > 0) std::ignore = received_.data.resize(std::exchange(data_size_, 0));
  return std::exchange(received_, {});
}

bool Engine::has_memory_for(size_t bytes) const {
  return (streams_.size() * kStreamFootprint) + queued_ + block_.size() + bytes <= options_.memory_bytes;
}

Engine::Stream* Engine::find_sound(int32_t id) {
  Stream* stream = find(id);
  return stream != nullptr && stream->fault == NGHTTP2_NO_ERROR ? stream : nullptr;
}

// For a stream or a block that would pass a limit.
int Engine::refuse(int32_t id) {
  nghttp2_submit_rst_stream(session(), 0, id, NGHTTP2_ENHANCE_YOUR_CALM);
  if (Stream* stream = find(id)) stream->fault = NGHTTP2_ENHANCE_YOUR_CALM;
  block_ = {};
  if (++rejected_streams_ <= options_.rejected_streams) return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
  return NGHTTP2_ERR_CALLBACK_FAILURE;
}

int Engine::reject_malformed(int32_t id, Stream& stream) {
  nghttp2_submit_rst_stream(session(), 0, id, NGHTTP2_PROTOCOL_ERROR);
  stream.fault = NGHTTP2_PROTOCOL_ERROR;
  return count_invalid_frame();
}

int Engine::count_invalid_frame() {
  if (invalid_frames_++ <= options_.invalid_frames) return 0;
  fail_with(kTooManyInvalidFrames);
  return NGHTTP2_ERR_CALLBACK_FAILURE;
}

int Engine::on_invalid_frame(const nghttp2_frame* /*frame*/, int error) {
  last_fault_ = error;
  return count_invalid_frame();
}

int Engine::on_block_begin(const nghttp2_frame* frame) {
  constexpr size_t kUsualBlockSize = 256;
  block_.clear();
  block_.reserve(kUsualBlockSize);
  block_size_ = 0;
  block_fields_ = 0;
  const int32_t id = subject_of(*frame);
  const bool is_promise = frame->hd.type == NGHTTP2_PUSH_PROMISE;
  if (!is_promise && frame->headers.cat != NGHTTP2_HCAT_REQUEST) return 0;
  if (!has_memory_for(kStreamFootprint)) return refuse(id);
  open(id, is_promise ? MessageCheck::Stage::kPromise : MessageCheck::Stage::kRequest);
  return 0;
}

int Engine::on_field(const nghttp2_frame* frame, const uint8_t* name, size_t name_size, const uint8_t* value,
                     size_t value_size, uint8_t flags) {
  const int32_t id = subject_of(*frame);
  Stream* stream = find_sound(id);
  if (stream == nullptr) return 0;
  block_size_ += name_size + value_size + kFieldOverhead;
  if (++block_fields_ > options_.field_count ||
      block_size_ > std::min<uint64_t>(stream->block_limit, options_.memory_bytes)) {
    return refuse(id);
  }
  const std::string_view name_text = as_text({name, name_size});
  const std::string_view value_text = as_text({value, value_size});
  const MessageCheck::Verdict verdict = stream->incoming.take_field(name_text, value_text, policy_);
  if (verdict == MessageCheck::Verdict::kMalformed) return reject_malformed(id, *stream);
  if (verdict == MessageCheck::Verdict::kKeep) {
    append_field(block_, name_text, value_text, (flags & NGHTTP2_NV_FLAG_NO_INDEX) != 0);
  }
  return 0;
}

int Engine::on_chunk(uint8_t /*flags*/, int32_t id, const uint8_t* data, size_t size) {
  // One slow stream must not stall the others.
  nghttp2_session_consume_connection(session(), size);
  Stream* stream = find_sound(id);
  if (stream == nullptr) return 0;
  if (!stream->incoming.take_data(size)) return reject_malformed(id, *stream);
  stream->uncredited += size;
  if (stream->reading) set_reading(id, true);

  Bytes& all = received_.data;
  if (data_size_ + size > all.size() && !all.resize(data_size_ + input_size_)) return NGHTTP2_ERR_CALLBACK_FAILURE;
  std::copy_n(data, size, all.data() + data_size_);
  // Frames of a bulk transfer are joined. Smaller ones are often messages, and stay apart.
  Event* last = received_.events.empty() ? nullptr : &received_.events.back();
  if (last != nullptr && last->kind == Event::Kind::kData && last->id == id && (follows_full_frame_)) {
    last->second += static_cast<uint32_t>(size);
  } else {
    log({.kind = Event::Kind::kData,
         .id = id,
         .first = static_cast<uint32_t>(data_size_),
         .second = static_cast<uint32_t>(size)});
  }
  data_size_ += size;
  return 0;
}

void Engine::set_reading(int32_t id, bool reading) {
  Stream* stream = find(id);
  if (stream == nullptr) return;
  stream->reading = reading;
  if (!reading || stream->uncredited == 0) return;
  stream->credited += stream->uncredited;
  nghttp2_session_consume_stream(session(), id, std::exchange(stream->uncredited, 0));
  if (stream->credited > kBulkSize && !stream->widened) widen(id, *stream);
}

// The usual window lets 64 KB through for each round trip. Wide ones may add up to half the session's memory.
void Engine::widen(int32_t id, Stream& stream) {
  if (fixes_stream_windows_ || (widened_streams_ + 1) * kWideWindow > options_.memory_bytes / 2) return;
  stream.widened = true;
  ++widened_streams_;
  nghttp2_session_set_local_window_size(session(), 0, id, kWideWindow);
  if (!fixes_connection_window_) nghttp2_session_set_local_window_size(session(), 0, 0, kWideConnectionWindow);
}

int Engine::on_frame(const nghttp2_frame* frame) {
  ++frames_received_;
  const nghttp2_frame_hd& head = frame->hd;
  if (head.type != NGHTTP2_DATA && head.type != NGHTTP2_HEADERS && head.type != NGHTTP2_PUSH_PROMISE) {
    on_control_frame(*frame);
    return 0;
  }
  const int32_t id = subject_of(*frame);
  Stream* stream = find_sound(id);
  if (stream == nullptr) return 0;
  const bool ends_stream = (head.flags & NGHTTP2_FLAG_END_STREAM) != 0;
  if (head.type == NGHTTP2_DATA) {
    follows_full_frame_ = head.length >= kFullFrameSize;
    if (!ends_stream) return head.length == 0 ? count_invalid_frame() : 0;
    if (!stream->incoming.may_end()) return reject_malformed(id, *stream);
    log({.kind = Event::Kind::kEnd, .id = id});
    return 0;
  }
  if (!stream->incoming.end_block(ends_stream)) return reject_malformed(id, *stream);
  rejected_streams_ = 0;
  log({.kind = head.type == NGHTTP2_HEADERS ? Event::Kind::kHeaders : Event::Kind::kPromise,
       .id = id,
       .first = head.flags,
       .text = std::exchange(block_, {})});
  return 0;
}

void Engine::on_control_frame(const nghttp2_frame& frame) {
  using Kind = Event::Kind;
  const bool is_ack = (frame.hd.flags & NGHTTP2_FLAG_ACK) != 0;
  switch (frame.hd.type) {
    case NGHTTP2_SETTINGS:
      return log({.kind = is_ack ? Kind::kSettingsAck : Kind::kSettings, .text = pack(frame.settings)});
    case NGHTTP2_PING:
      return log({.kind = is_ack ? Kind::kPingAck : Kind::kPing,
                  .text = text_of(std::data(frame.ping.opaque_data), std::size(frame.ping.opaque_data))});
    case NGHTTP2_GOAWAY:
      return log({.kind = Kind::kGoaway,
                  .id = frame.goaway.last_stream_id,
                  .first = frame.goaway.error_code,
                  .text = text_of(frame.goaway.opaque_data, frame.goaway.opaque_data_len)});
    case NGHTTP2_ALTSVC: {
      const auto& service = *static_cast<const nghttp2_ext_altsvc*>(frame.ext.payload);
      return log({.kind = Kind::kAltSvc,
                  .id = frame.hd.stream_id,
                  .first = static_cast<uint32_t>(service.origin_len),
                  .text = text_of(service.origin, service.origin_len) +
                          text_of(service.field_value, service.field_value_len)});
    }
    case NGHTTP2_ORIGIN: {
      const auto& origins = *static_cast<const nghttp2_ext_origin*>(frame.ext.payload);
      std::string text;
      for (const auto& entry : std::span(origins.ov, origins.nov))
        text += text_of(entry.origin, entry.origin_len) + '\0';
      return log({.kind = Kind::kOrigins, .text = std::move(text)});
    }
    default:
      return;
  }
}

}  // namespace rondo::http2
