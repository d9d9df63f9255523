// The Stream of a descriptor: a TCP or Unix socket, a pipe or a terminal.
#pragma once

#include "api/net/address.h"
#include "api/net/descriptor.h"
#include "api/net/stream.h"

namespace rondo::net {

class Connection : public Stream, public Watch {
 public:
  // Until it is opened or connected, writes wait in its queue.
  explicit Connection(IoState& io) : Stream(io), Watch(io.poller) {}

  void open(int fd, Kind kind);
  // Takes a new socket and announces kConnected, with any error. It may be called again with another,
  // to try the next address, so a layer above never sees its Stream replaced.
  void connect(int fd, Kind kind, const Address& peer);
  // Makes every flush wait until the kernel has taken all.
  void set_blocking(bool blocking) { blocking_ = blocking; }
  // What it sends is likely to be answered, and soon if the peer is on this machine.
  void note_asking() { asks_ = true; }
  // On a Unix socket, sends a copy of the descriptor with the next byte written.
  int attach(int fd);

  void set_reading(bool reading) override;
  void set_referenced(bool referenced) override;
  int flush() override;
  int flush_within(Leeway leeway) override;
  [[nodiscard]] size_t queued_bytes() const override { return queue_ ? queue_->size() : 0; }
  void shut_down() override;
  void write_last(ByteView bytes) override;
  [[nodiscard]] int64_t last_active_ms() const override { return last_active_ms_; }

 protected:
  void enqueue(ByteView bytes) override;
  void enqueue_held(HeldBytes bytes) override;
  void release() override;
  virtual ssize_t receive(MutableByteView buffer) { return read_some(fd(), kind_, buffer); }

 private:
  enum class State : uint8_t { kUnconnected, kConnecting, kOpen };

  void on_ready(uint8_t events) override;
  void after_callback() override;
  void finish_connecting(bool hung_up);
  void read_available(bool hung_up);
  void resume_writing();
  [[nodiscard]] bool can_cork(size_t most = kCorkLimit) const;
  int put_off();
  void take_back();
  int send_queued(int flags = 0);
  [[nodiscard]] bool can_send_last() const;
  int send_last();
  void flush_unobserved();
  void begin_writing();
  WriteQueue& queue();
  void update_interest();
  int flush_in_batch();
  void note_sent(size_t count);
  void note_activity() { last_active_ms_ = io().realm.loop().clock().elapsed_ms(); }

  Kind kind_ = Kind::kInvalid;
  State state_ = State::kUnconnected;
  bool reading_ : 1 = false;
  bool referenced_ : 1 = true;
  bool blocking_ : 1 = false;
  bool corked_ : 1 = false;    // after_callback() is due
  bool has_sent_ : 1 = false;  // in the callback in progress
  bool batched_ : 1 = false;   // a flush is due when the phase ends
  bool asks_ : 1 = false;
  bool in_outbox_ : 1 = false;   // which has the queue
  bool backlogged_ : 1 = false;  // announce_drained() is owed
  bool shutting_down_ : 1 = false;
  bool is_shut_down_ : 1 = false;  // but that has yet to be announced
  bool in_bulk_ : 1 = false;       // a recent read filled its buffer
  int16_t error_ = 0;              // of connecting, then of writing
  std::unique_ptr<WriteQueue> queue_;
  int64_t last_active_ms_ = 0;
  uint32_t room_ = 0;      // in the kernel, at least
  uint32_t promised_ = 0;  // the bytes at the front of the queue that were reported as sent
};

}  // namespace rondo::net
