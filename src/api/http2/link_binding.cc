// HTTP/2 sessions for JavaScript.
#include "api/buffer/codec.h"
#include "api/http2/link.h"
#include "engine/binding.h"

namespace rondo::http2 {
namespace {

// A string's characters as bytes, which is how header fields are sent.
struct FieldBlock {
  std::string_view text;
};

}  // namespace
}  // namespace rondo::http2

template <>
struct rondo::Param<rondo::http2::FieldBlock> {
  bool load(const Argument& argument) {
    if (!argument.value->IsString()) return argument.reject("string");
    const auto text = argument.value.As<v8::String>();
    bytes_.resize(static_cast<size_t>(text->Length()));
    write_string(argument.realm.isolate(), text, Encoding::kLatin1, bytes_);
    return true;
  }
  [[nodiscard]] http2::FieldBlock get() const { return {as_text(bytes_)}; }

 private:
  std::vector<uint8_t> bytes_;
};

namespace rondo::http2 {
namespace {

template <class T>
T plain(T value) {
  return value;
}
std::string_view plain(FieldBlock block) { return block.text; }

// The binding for a member of Engine, whose strings are all sent as bytes.
template <auto Member>
struct OnEngine;
template <class R, class... Args, R (Engine::*Member)(Args...)>
struct OnEngine<Member> {
  static R call(Link& link, std::conditional_t<std::same_as<Args, std::string_view>, FieldBlock, Args>... args) {
    return (link.use().*Member)(plain(std::move(args))...);
  }
};
template <auto Member>
constexpr auto kOn = &OnEngine<Member>::call;

Result<std::unique_ptr<Link>> new_link(Realm& realm, Options options, Callback listener) {
  return std::make_unique<Link>(realm, TRY(Engine::create(options)), std::move(listener));
}

size_t write_copy(Link& link, int32_t id, ByteView bytes) {
  const auto copy = std::make_shared_for_overwrite<uint8_t[]>(bytes.size());  // NOLINT(*-c-arrays)
  std::ranges::copy(bytes, copy.get());
  return link.use().write(id, {.view = {copy.get(), bytes.size()}, .owner = copy});
}

size_t write_text(v8::Isolate* isolate, Link& link, int32_t id, v8::Local<v8::String> text, Encoding encoding) {
  const size_t room = encoded_size(isolate, text, encoding);
  const auto bytes = std::make_shared_for_overwrite<uint8_t[]>(room);  // NOLINT(*-c-arrays)
  const size_t size = write_string(isolate, text, encoding, {bytes.get(), room});
  return link.use().write(id, {.view = {bytes.get(), size}, .owner = bytes});
}

size_t queued_bytes(Link& link, int32_t id) { return link.engine().queued_bytes(id); }

int set_next_stream_id(Link& link, int32_t id) {
  return nghttp2_session_set_next_stream_id(link.engine().session(), id);
}

auto session_facts(Link& link) {
  nghttp2_session* session = link.engine().session();
  return std::tuple{nghttp2_session_get_effective_local_window_size(session),
                    nghttp2_session_get_effective_recv_data_length(session),
                    nghttp2_session_get_next_stream_id(session),
                    nghttp2_session_get_local_window_size(session),
                    nghttp2_session_get_last_proc_stream_id(session),
                    nghttp2_session_get_remote_window_size(session),
                    nghttp2_session_get_outbound_queue_size(session),
                    nghttp2_session_get_hd_deflate_dynamic_table_size(session),
                    nghttp2_session_get_hd_inflate_dynamic_table_size(session)};
}

std::array<int32_t, 4> stream_facts(Link& link, int32_t id) {
  nghttp2_session* session = link.engine().session();
  nghttp2_stream* stream = nghttp2_session_find_stream(session, id);
  if (stream == nullptr) return {NGHTTP2_STREAM_STATE_IDLE, 0, 0, 0};
  return {nghttp2_stream_get_state(stream), nghttp2_session_get_stream_local_close(session, id),
          nghttp2_session_get_stream_remote_close(session, id),
          nghttp2_session_get_stream_local_window_size(session, id)};
}

auto frame_counts(Link& link) { return std::pair{link.engine().frames_received(), link.engine().frames_sent()}; }

const char* describe_error(int error) { return nghttp2_strerror(error); }

constexpr std::array kBindings{
    expose<new_link, "newLink", "options", "listener">,
    expose<&Link::attach, "attach", "link", "transport", "prefersCopies">,
    expose<&Link::send_goaway, "sendGoaway", "link", "code", "lastStreamID", "opaqueData">,
    expose<&Link::close, "close", "link", "code">,
    expose<kOn<&Engine::receive>, "receive", "link", "bytes">,
    expose<kOn<&Engine::request>, "request", "link", "block", "hasBody">,
    expose<kOn<&Engine::promise>, "promise", "link", "parent", "block">,
    expose<kOn<&Engine::respond>, "respond", "link", "id", "block", "hasBody">,
    expose<kOn<&Engine::inform>, "inform", "link", "id", "block">,
    expose<kOn<&Engine::write>, "writeHeld", "link", "id", "bytes">,
    expose<write_copy, "writeCopy", "link", "id", "bytes">,
    expose<write_text, "writeText", "link", "id", "text", "encoding">,
    expose<queued_bytes, "queuedBytes", "link", "id">,
    expose<kOn<&Engine::end_body>, "endBody", "link", "id", "wantsTrailers">,
    expose<kOn<&Engine::send_trailers>, "sendTrailers", "link", "id", "block">,
    expose<kOn<&Engine::reset>, "reset", "link", "id", "code">,
    expose<kOn<&Engine::set_reading>, "setReading", "link", "id", "reading">,
    expose<kOn<&Engine::send_settings>, "sendSettings", "link", "packed">,
    expose<kOn<&Engine::send_ping>, "sendPing", "link", "payload">,
    expose<kOn<&Engine::send_altsvc>, "sendAltSvc", "link", "id", "origin", "alt">,
    expose<kOn<&Engine::send_origins>, "sendOrigins", "link", "origins">,
    expose<set_next_stream_id, "setNextStreamId", "link", "id">,
    expose<kOn<&Engine::set_window_size>, "setWindowSize", "link", "windowSize">,
    expose<session_facts, "sessionFacts", "link">,
    expose<stream_facts, "streamFacts", "link", "id">,
    expose<frame_counts, "frameCounts", "link">,
    expose<describe_error, "describeError", "error">,
};

}  // namespace
}  // namespace rondo::http2

namespace rondo {
BindingTable link_binding() { return http2::kBindings; }
}  // namespace rondo
