#include "api/tls/relay.h"

namespace rondo::tls {

void Relay::schedule() {
  if (closed() || std::exchange(scheduled_, true)) return;
  io().realm.loop().post([this, pin = Pin(*this)] {
    scheduled_ = false;
    // The Duplex may say more during these calls, which is then the next task's to deliver.
    const bool closes = closing_;
    deliver_input();
    deliver_output();
    if (closes && !closed()) on_demand_(Demand::kClose);
  });
}

bool Relay::receive(ByteView bytes) {
  input_.append(as_text(bytes));
  last_active_ms_ = io().realm.loop().clock().elapsed_ms();
  schedule();
  paused_ = input_.size() >= net::kReadSize;
  return !paused_;
}

void Relay::receive_end() {
  if (end_ == Stage::kNone) end_ = Stage::kDone;
  schedule();
}

void Relay::receive_close() {
  closing_ = true;
  schedule();
}

void Relay::set_reading(bool reading) {
  if (!std::exchange(reading_, reading) && reading) schedule();
}

void Relay::deliver_input() {
  if (closed() || !(reading_ || closing_)) return;
  if (!input_.empty()) announce_data(as_bytes(std::exchange(input_, {})));
  if (closed() || !reading_ || !input_.empty()) return;
  if (end_ == Stage::kDone) {
    end_ = Stage::kAnnounced;
    announce_end(UV_EOF);
  } else if (std::exchange(paused_, false)) {
    on_demand_(Demand::kResume);
  }
}

void Relay::enqueue(ByteView bytes) {
  output_.append(as_text(bytes));
  schedule();
}

int Relay::flush() {
  if (closed()) return UV_EBADF;
  if (write_error_ < 0 || queued_bytes() == 0) return write_error_;
  backlogged_ = true;
  return kPending;
}

void Relay::written(int status) {
  bytes_in_flight_ = 0;
  if (status < 0) write_error_ = status;
  last_active_ms_ = io().realm.loop().clock().elapsed_ms();
  schedule();
}

void Relay::shut_down() {
  if (shutdown_ == Stage::kNone) shutdown_ = Stage::kWanted;
  schedule();
}

void Relay::was_shut_down() {
  shutdown_ = Stage::kDone;
  schedule();
}

Result<Bytes> Relay::take_output() { return Bytes::copy_of(as_bytes(std::exchange(output_, {}))); }

void Relay::deliver_output() {
  if (write_error_ < 0) output_.clear();
  if (!closed() && queued_bytes() == 0 && std::exchange(backlogged_, false)) announce_drained(write_error_);
  if (closed() || bytes_in_flight_ > 0) return;
  if (!output_.empty()) {
    bytes_in_flight_ = output_.size();
    on_demand_(Demand::kWrite);
  } else if (shutdown_ == Stage::kWanted) {
    shutdown_ = Stage::kUnderWay;
    on_demand_(Demand::kShutDown);
  } else if (shutdown_ == Stage::kDone) {
    shutdown_ = Stage::kAnnounced;
    announce_shut_down(0);
  }
}

}  // namespace rondo::tls
