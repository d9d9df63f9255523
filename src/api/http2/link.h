// Joins an Engine to a net::Stream and to JavaScript. All the requests of one read are answered before anything
// is sent, so they share one write. Nothing is produced while the transport is behind, and a write is reported
// done only once the kernel has it, which is the backpressure that a stream's writer sees.
#pragma once

#include "api/http2/engine.h"
#include "api/net/stream.h"

namespace rondo::http2 {

class Link final : public Native, net::Stream::Reader, Engine::Sink {
 public:
  // The listener gets (kind, id, first, second, payload): see notices.ts.
  Link(Realm& realm, std::unique_ptr<Engine> engine, Callback listener)
      : realm_(realm), engine_(std::move(engine)), listener_(std::move(listener)) {}

  // Takes over the transport's input. TLS makes a record of each part of a write, so it is better given copies.
  void attach(net::Stream& transport, bool prefers_copies);
  // For any call that may leave the engine with something to send or say.
  Engine& use();
  [[nodiscard]] Engine& engine() const { return *engine_; }
  // Goes after everything that can be sent now: nghttp2 would put it first, and refuse the requests behind it.
  void send_goaway(uint32_t code, int32_t last_id, ByteView opaque);
  // Sends what it can and a last GOAWAY, and gives the transport back. No event follows.
  void close(uint32_t code);

  [[nodiscard]] size_t footprint() const override;

 private:
  void on_data(ByteView bytes) override;
  void on_end(int status) override;
  void on_drained(int status) override;
  void on_closed() override { transport_ = nullptr; }
  void copy(ByteView bytes) override { transport_->write(bytes); }
  void hold(HeldBytes bytes) override;

  void schedule();
  void run();
  void send(size_t budget);
  void deliver(Batch batch);
  void deliver_fields(const Event& event);

  Realm& realm_;
  std::unique_ptr<Engine> engine_;
  Callback listener_;
  net::Stream* transport_ = nullptr;
  bool prefers_copies_ = false;
  bool has_work_ = false;
  bool scheduled_ = false;
  bool running_ = false;
  bool backlogged_ = false;
};

}  // namespace rondo::http2
