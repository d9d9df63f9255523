// A Stream whose other side is a JavaScript Duplex, so that C++ can read and write any stream. JavaScript cannot
// be called from a write, nor a reader from a binding, so both directions pass through a task.
#pragma once

#include "api/net/stream.h"

namespace rondo::tls {

class Relay final : public net::Stream {
 public:
  // As Demand in duplex_socket.ts. A write is answered with written(), and a shutdown with was_shut_down().
  enum class Demand : uint8_t { kWrite, kShutDown, kResume, kClose };

  Relay(net::IoState& io, Callback on_demand) : Stream(io), on_demand_(std::move(on_demand)) {}

  // False if the Duplex should be paused until kResume.
  bool receive(ByteView bytes);
  void receive_end();
  // kClose follows, once what came before has been announced.
  void receive_close();
  void written(int status);
  void was_shut_down();
  // What has been written but not yet demanded.
  Result<Bytes> take_output();

  void set_reading(bool reading) override;
  void set_referenced(bool /*referenced*/) override {}
  int flush() override;
  [[nodiscard]] size_t queued_bytes() const override { return output_.size() + bytes_in_flight_; }
  void shut_down() override;
  [[nodiscard]] int64_t last_active_ms() const override { return last_active_ms_; }

 private:
  // In the order in which each stage of an end is reached.
  enum class Stage : uint8_t { kNone, kWanted, kUnderWay, kDone, kAnnounced };

  void enqueue(ByteView bytes) override;
  void release() override { on_demand_.reset(); }
  void schedule();
  void deliver_input();
  void deliver_output();

  Callback on_demand_;
  std::string input_;
  std::string output_;
  size_t bytes_in_flight_ = 0;
  int64_t last_active_ms_ = 0;
  int write_error_ = 0;
  Stage end_ = Stage::kNone;
  Stage shutdown_ = Stage::kNone;
  bool reading_ = false;
  bool paused_ = false;
  bool closing_ = false;
  bool backlogged_ = false;
  bool scheduled_ = false;
};

}  // namespace rondo::tls
