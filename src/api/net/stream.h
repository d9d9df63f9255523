// A two-way stream of bytes: a Connection, or a layer such as TLS that reads and writes another Stream.
// What comes in goes to JavaScript (stream_handle.ts) unless a C++ Reader has taken it over.
// Statuses are zero or negative libuv errors.
#pragma once

#include <cstdint>

#include "api/net/io_state.h"
#include "engine/callback.h"
#include "engine/native.h"

namespace rondo::net {

class Stream : public Native {
 public:
  // In the order of Event in stream_handle.ts.
  enum class Event : uint8_t { kData, kShortData, kLentData, kEnd, kDrained, kShutDown, kConnected };
  enum class Leeway : uint8_t {
    kNone,
    // A write whose outcome nobody awaits: until the callback ends if it has just sent, or as kMessage if another has.
    kWrite,
    // A whole message: until the phase ends, if the turn is busy.
    kMessage,
    // A message that another will follow: until the callback ends.
    kPipelined,
  };
  // From flush(): the rest is queued, and its end will be announced as drained.
  static constexpr int kPending = 1;
  // Past this, gathering more saves little and hides backpressure from the writer. As corkLimit in stream_handle.ts.
  static constexpr size_t kCorkLimit = size_t{16} * 1024;

  // Called from loop tasks, so it may call JavaScript; all but on_closed, which runs inside close().
  // A reader must unset itself before it is destroyed, unless on_closed came first. When the runtime
  // ends, Natives go in any order: hold no plain pointer that a destructor follows.
  class Reader {
   public:
    virtual ~Reader() = default;
    // The bytes are in a shared buffer, and last only for the call.
    virtual void on_data(ByteView bytes) = 0;
    // UV_EOF or an error. Reading has stopped.
    virtual void on_end(int status) = 0;
    // Bytes that had to wait have all gone, or writing has failed. JavaScript is told as well.
    virtual void on_drained(int /*status*/) {}
    virtual void on_shut_down(int /*status*/) {}
    virtual void on_closed() {}
  };

  explicit Stream(IoState& io) : io_(io) {}

  // The function gets (event, value), and keeps the stream alive until it is closed.
  void set_listener(Callback listener) { listener_ = std::move(listener); }
  // Null gives the bytes back to JavaScript. Returns the reader before.
  Reader* set_reader(Reader* reader) { return std::exchange(reader_, reader); }
  // For a reader that leaves something to JavaScript, such as the bytes after an upgrade, or the end.
  void pass_data_to_script(ByteView bytes);
  void pass_end_to_script(int status) { notify(Event::kEnd, status); }
  // Has JavaScript see all data through IoState::window, with no allocation.
  void lend_data() { lends_data_ = true; }

  virtual void set_reading(bool reading) = 0;
  // Whether reading keeps the loop alive. A write or connect in progress always does.
  virtual void set_referenced(bool referenced) = 0;

  // Writes are corked: they go in one send when the callback in progress ends, or at flush().
  void write(ByteView bytes) {
    bytes_written_ += bytes.size();
    enqueue(bytes);
  }
  // The same with no copy, for large data.
  void write(HeldBytes bytes) {
    bytes_written_ += bytes.view.size();
    enqueue_held(std::move(bytes));
  }
  // Zero if the kernel has everything, kPending, or an error.
  virtual int flush() = 0;
  // As flush(), but may answer zero and send a little later, if the kernel is known to have room for it all.
  virtual int flush_within(Leeway /*leeway*/) { return flush(); }
  // Written but not yet taken by the kernel. A writer that sees too many waits for on_drained.
  [[nodiscard]] virtual size_t queued_bytes() const = 0;
  // Ends the sending side once the queue is empty, and then announces that.
  virtual void shut_down() = 0;
  // Sends a goodbye now, and shuts down. Its loss is no error: a peer that has gone needs none.
  virtual void write_last(ByteView bytes) {
    write(bytes);
    flush();
    shut_down();
  }

  // Sends what is corked if the kernel takes it at once, and drops the rest. Nothing is announced
  // afterwards. The object lasts until the close phase, so a Reader may use it after any callback.
  void close();
  [[nodiscard]] bool closed() const { return closed_; }

  [[nodiscard]] uint64_t bytes_read() const { return bytes_read_; }
  [[nodiscard]] uint64_t bytes_written() const { return bytes_written_; }
  // When a byte last moved, in Clock::elapsed_ms(). Timeouts ask, so that traffic need not touch a timer.
  [[nodiscard]] virtual int64_t last_active_ms() const = 0;
  [[nodiscard]] IoState& io() const { return io_; }

 protected:
  virtual void enqueue(ByteView bytes) = 0;
  // NOLINTNEXTLINE(performance-unnecessary-value-param): an override keeps it
  virtual void enqueue_held(HeldBytes bytes) { enqueue(bytes.view); }
  virtual void release() = 0;

  [[nodiscard]] bool script_keeps_data() const { return reader_ == nullptr && !lends_data_; }
  // Where to read bytes that are not to be kept, so that lending them takes no copy.
  [[nodiscard]] MutableByteView shared_buffer() const {
    return reader_ == nullptr && lends_data_ ? io_.window.view.first(kReadSize) : io_.read_buffer;
  }

  // Only from a loop task. Any of these may close the stream.
  void announce_data(ByteView bytes);
  // Only if script_keeps_data(), when it saves a copy.
  void announce_data(Bytes bytes);
  void announce_end(int status);
  void announce_drained(int status);
  void announce_shut_down(int status);
  void notify(Event event, int value);

 private:
  IoState& io_;
  Reader* reader_ = nullptr;
  Callback listener_;
  uint64_t bytes_read_ = 0;
  uint64_t bytes_written_ = 0;
  bool lends_data_ = false;
  bool closed_ = false;
};

}  // namespace rondo::net
