#include "api/http2/link.h"

#include "api/http2/field_block.h"

namespace rondo::http2 {
namespace {

constexpr size_t kBytesPerSend = size_t{256} * 1024;
// A program that writes again as each write ends gets this many sends, and then waits for the next turn.
constexpr int kSendsPerTurn = 8;
// nghttp2's frame buffer and compression tables.
constexpr size_t kSessionFootprint = size_t{32} * 1024;

v8::Local<v8::String> latin1(v8::Isolate* isolate, std::string_view text,
                             v8::NewStringType type = v8::NewStringType::kNormal) {
  // No frame or field comes near V8's limit.
  return v8::String::NewFromOneByte(isolate, as_bytes(text).data(), type, static_cast<int>(text.size()))
      .ToLocalChecked();
}

}  // namespace

size_t Link::footprint() const { return kSessionFootprint; }

void Link::attach(net::Stream& transport, bool prefers_copies) {
  if (!listener_ || transport.closed()) return;
  transport_ = &transport;
  prefers_copies_ = prefers_copies;
  transport.set_reader(this);
  transport.set_reading(true);
  schedule();
}

Engine& Link::use() {
  has_work_ = true;
  if (!running_) schedule();
  return *engine_;
}

void Link::schedule() {
  if (transport_ == nullptr || std::exchange(scheduled_, true)) return;
  realm_.loop().post(
      [this, pin = Pin(*this)] {
        scheduled_ = false;
        run();
      },
      Phase::kPending);
}

void Link::send_goaway(uint32_t code, int32_t last_id, ByteView opaque) {
  if (transport_ != nullptr) engine_->produce(*this, kBytesPerSend);
  use().send_goaway(code, last_id, opaque);
}

void Link::close(uint32_t code) {
  listener_.reset();
  if (transport_ != nullptr) {
    send_goaway(code, 0, {});
    send(kBytesPerSend);
    std::exchange(transport_, nullptr)->set_reader(nullptr);
  }
  engine_->abandon();
}

void Link::hold(HeldBytes bytes) {
  prefers_copies_ ? transport_->write(bytes.view) : transport_->write(std::move(bytes));
}

void Link::on_data(ByteView bytes) {
  engine_->receive(bytes);
  has_work_ = true;
  run();
}

void Link::on_end(int status) {
  net::Stream& transport = *transport_;
  run();
  transport.pass_end_to_script(status);
}

void Link::on_drained(int /*status*/) {
  backlogged_ = false;
  run();
}

// A write that fails is left for the next read to find, after whatever the peer said before it went.
void Link::send(size_t budget) {
  has_work_ = engine_->produce(*this, budget);
  backlogged_ = transport_->queued_bytes() > 0 && transport_->flush() == net::Stream::kPending;
}

void Link::run() {
  if (std::exchange(running_, true)) return;  // a callback is spinning the loop
  const Pin pin(*this);
  for (int sends = 0; sends < kSendsPerTurn; ++sends) {
    deliver(engine_->take_received());
    if (transport_ == nullptr || backlogged_) break;
    send(kBytesPerSend);
    if (backlogged_) break;
    deliver(engine_->take_sent());
    if (!has_work_) break;
  }
  running_ = false;
  if (has_work_ && !backlogged_) schedule();
}

void Link::deliver(Batch batch) {
  using Kind = Event::Kind;
  if (batch.events.empty()) return;
  const v8::HandleScope scope(realm_.isolate());
  v8::Local<v8::Value> data;
  if (batch.data.size() > 0 && !to_js(realm_, std::move(batch.data)).ToLocal(&data)) return;
  for (const Event& event : batch.events) {
    if (!listener_) return;
    if (event.kind == Kind::kHeaders || event.kind == Kind::kPromise) {
      deliver_fields(event);
    } else if (event.kind == Kind::kData) {
      listener_(event.kind, event.id, event.first, event.second, data);
    } else {
      listener_(event.kind, event.id, event.first, event.second, latin1(realm_.isolate(), event.text));
    }
  }
}

// The payload is names and values in turn, and then as many sensitive names as `second` says.
void Link::deliver_fields(const Event& event) {
  constexpr size_t kUsualCount = 32;
  v8::Isolate* isolate = realm_.isolate();
  const v8::HandleScope scope(isolate);
  v8::LocalVector<v8::Value> list(isolate);
  v8::LocalVector<v8::Value> sensitive(isolate);
  list.reserve(kUsualCount);
  for_each_field(event.text, [&](std::string_view name, std::string_view value, bool is_sensitive) {
    list.push_back(latin1(isolate, name, v8::NewStringType::kInternalized));
    if (is_sensitive) sensitive.push_back(list.back());
    list.push_back(latin1(isolate, value));
  });
  list.insert(list.end(), sensitive.begin(), sensitive.end());
  listener_(event.kind, event.id, event.first, sensitive.size(), v8::Array::New(isolate, list.data(), list.size()));
}

}  // namespace rondo::http2
