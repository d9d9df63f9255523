// WebSocket frames for JavaScript (channel.ts).
#include "api/buffer/codec.h"
#include "api/websocket/frames.h"
#include "engine/binding.h"

namespace rondo::websocket {
namespace {

// As Fact in channel.ts.
enum Fact : uint8_t { kOffset, kKind, kIsCompressed, kFactCount };

struct ScriptReader final : Native {
  ScriptReader(bool allows_compression, size_t limit) : frames(allows_compression, limit) {}
  FrameReader frames;
};

std::unique_ptr<ScriptReader> new_reader(bool allows_compression, uint32_t limit) {
  return std::make_unique<ScriptReader>(allows_compression, limit);
}

// Reads from facts[kOffset], and moves it on.
MaybeValue read_message(Realm& realm, ScriptReader& reader, ByteView bytes, std::span<uint32_t> facts) {
  FrameReader& frames = reader.frames;
  if (facts.size() < kFactCount || facts[kOffset] > bytes.size()) return v8::Undefined(realm.isolate());
  ByteView input = bytes.subspan(facts[kOffset]);
  const FrameReader::Step step = frames.next(input);
  facts[kOffset] = static_cast<uint32_t>(bytes.size() - input.size());
  if (step == FrameReader::Step::kNeedsInput) return v8::Undefined(realm.isolate());
  if (step == FrameReader::Step::kFailed) {
    facts[kKind] = frames.fault().close_code;
    return to_js(realm, frames.fault().reason);
  }
  facts[kKind] = static_cast<uint32_t>(frames.opcode());
  facts[kIsCompressed] = static_cast<uint32_t>(frames.compressed());
  if (frames.opcode() != Opcode::kText || frames.compressed()) return to_js(realm, frames.take_payload());
  return to_js(realm, bytes_to_string(realm, frames.payload(), Encoding::kUtf8));
}

// The frame is exactly the size for the payload, which is a string or a view.
Result<void> write_frame(v8::Isolate* isolate, MutableByteView frame, Opcode opcode, v8::Local<v8::Value> payload,
                         uint64_t size, int32_t mask) {
  const bool is_usable = payload->IsString() || payload->IsArrayBufferView();
  if (is_usable && frame.size() == header_size(size) + size) {
    const MutableByteView room = frame.last(size);
    const size_t written = payload->IsString() ? write_string(isolate, payload.As<v8::String>(), Encoding::kUtf8, room)
                                               : payload.As<v8::ArrayBufferView>()->CopyContents(room.data(), size);
    seal_frame(frame, size, opcode, static_cast<uint32_t>(mask));
    if (written == size) return {};
  }
  return fail(ErrorClass::kRangeError, "ERR_OUT_OF_RANGE", "The payload does not fit its frame");
}

constexpr std::array kBindings{
    expose<new_reader, "newReader", "allowsCompression", "limit">,
    expose<read_message, "readMessage", "reader", "bytes", "facts">,
    expose<write_frame, "writeFrame", "frame", "opcode", "payload", "size", "mask">,
};

}  // namespace
}  // namespace rondo::websocket

namespace rondo {
BindingTable websocket_binding() { return websocket::kBindings; }
}  // namespace rondo
