#include "api/net/connection.h"

#include <fcntl.h>

namespace rondo::net {
namespace {

// A peer that never stops sending gets this many reads, and then waits for the next turn.
constexpr int kReadsPerTurn = 4;
constexpr int64_t kLongestBatchNs = 1'000'000;
constexpr size_t kPartsPerSend = 256;
constexpr size_t kPipelineLimit = size_t{64} * 1024;

// The most that one send counts against a socket's buffer, with the kernel's own records.
constexpr size_t charge_for(size_t size) { return (size * 2) + 2048; }

}  // namespace

void Connection::open(int fd, Kind kind) {
  take_back();
  adopt(fd);
  kind_ = kind;
  state_ = State::kOpen;
  update_interest();
}

void Connection::connect(int fd, Kind kind, const Address& peer) {
  take_back();
  adopt(fd);
  kind_ = kind;
  state_ = State::kConnecting;
  note_asking();
  const int status = or_errno(::connect(fd, peer.get(), peer.size));
  error_ = static_cast<int16_t>(status == -EINPROGRESS ? 0 : status);
  if (error_ < 0) return post_ready(kWritable, Phase::kPending);
  update_interest();
}

void Connection::finish_connecting(bool hung_up) {
  int status = std::exchange(error_, 0);
  if (socklen_t size = sizeof status; status == 0 && hung_up) {
    status = getsockopt(fd(), SOL_SOCKET, SO_ERROR, &status, &size) < 0 ? -errno : -status;
  }
  state_ = status == 0 ? State::kOpen : State::kUnconnected;
  note_activity();
  if (status == 0 && (backlogged_ || shutting_down_ || queued_bytes() > 0)) {
    backlogged_ = true;
    post_ready(kWritable, Phase::kPending);
  }
  update_interest();
  notify(Event::kConnected, status);
}

void Connection::set_reading(bool reading) {
  reading_ = reading;
  update_interest();
}

void Connection::set_referenced(bool referenced) {
  referenced_ = referenced;
  update_interest();
}

void Connection::update_interest() {
  const bool open = state_ == State::kOpen;
  const bool reads = open && reading_;
  const bool writes = state_ == State::kConnecting || (open && backlogged_);
  want((reads ? kReadable : 0) | (writes ? kWritable : 0), writes || (reads && referenced_));
}

void Connection::on_ready(uint8_t events) {
  if (state_ == State::kConnecting) return finish_connecting((events & kHungUp) != 0);
  if ((events & kReadable) != 0) read_available((events & kHungUp) != 0);
  if ((events & kWritable) != 0 && state_ == State::kOpen) resume_writing();
}

void Connection::read_available(bool hung_up) {
  for (int reads = 0; reads < kReadsPerTurn && reading_ && state_ == State::kOpen; ++reads) {
    // A bulk transfer is read straight into the memory that JavaScript will get.
    Bytes own = in_bulk_ && script_keeps_data() ? Bytes::allocate(kReadSize).value_or(Bytes()) : Bytes();
    const MutableByteView buffer = own.size() > 0 ? own.view() : shared_buffer();
    const ssize_t count = receive(buffer);
    if (count == -EAGAIN) return;
    if (count <= 0) {
      set_reading(false);
      return announce_end(count == 0 ? UV_EOF : static_cast<int>(count));
    }
    const auto size = static_cast<size_t>(count);
    note_activity();
    const bool is_full = size == kReadSize;
    in_bulk_ = is_full || (in_bulk_ && reads > 0);  // the short rest of a long message does not end it
    is_full&& own.size() > 0 ? announce_data(std::move(own)) : announce_data(buffer.first(size));
    if (!is_full && !hung_up) return;  // another read would only say EAGAIN
  }
}

WriteQueue& Connection::queue() {
  take_back();
  if (!queue_) queue_ = io().take_queue();
  return *queue_;
}

void Connection::begin_writing() {
  if (corked_ || state_ != State::kOpen) return;
  corked_ = true;
  call_after_callback();
}

void Connection::enqueue(ByteView bytes) {
  if (closed()) return;
  queue().copy(bytes);
  begin_writing();
}

void Connection::enqueue_held(HeldBytes bytes) {
  if (closed()) return;
  queue().hold(std::move(bytes));
  begin_writing();
}

int Connection::attach(int fd) {
  if (closed()) return UV_EBADF;
  Fd copy(fcntl(fd, F_DUPFD_CLOEXEC, 0));
  if (!copy) return -errno;
  queue().attach(std::move(copy));
  return 0;
}

void Connection::note_sent(size_t count) {
  room_ -= std::min<size_t>(room_, charge_for(count));
  if (asks_) io().realm.loop().expect_answer();
  note_activity();
}

int Connection::send_queued(int flags) {
  take_back();
  // Bytes that were reported as sent must not be overtaken: the peer that gets these may answer with a signal.
  if (queued_bytes() > 0) io().outbox.hurry();
  while (error_ == 0 && queued_bytes() > 0) {
    std::array<iovec, kPartsPerSend> storage;  // NOLINT(*-member-init): front() fills what is used
    const WriteQueue::Batch batch = queue_->front(storage);
    const ssize_t count = write_some(fd(), kind_, batch.parts, batch.attached, flags);
    if (count >= 0) {
      queue_->consume(static_cast<size_t>(count));
      promised_ -= std::min<size_t>(promised_, count);
      note_sent(static_cast<size_t>(count));
    } else if (count != -EAGAIN) {
      error_ = static_cast<int16_t>(count);
    } else if (std::exchange(promised_, 0) > 0) {
      lift_send_limits(fd());
    } else if (blocking_) {
      wait_until_writable(fd());
    } else {
      return kPending;
    }
  }
  io().recycle(std::move(queue_));
  return error_;
}

int Connection::flush() {
  if (closed()) return UV_EBADF;
  const bool must_wait = state_ != State::kOpen || (backlogged_ && !blocking_);
  const int status = must_wait ? kPending : send_queued();
  has_sent_ = corked_;
  if (status == kPending && !backlogged_) {
    backlogged_ = true;
    if (state_ == State::kOpen) update_interest();
  }
  return status;
}

bool Connection::can_cork(size_t most) const {
  return state_ == State::kOpen && !backlogged_ && !blocking_ && error_ == 0 && queued_bytes() < most;
}

int Connection::flush_within(Leeway leeway) {
  if (leeway == Leeway::kNone) return flush();
  if (leeway == Leeway::kPipelined) return can_cork(kPipelineLimit) ? put_off() : flush();
  if (leeway == Leeway::kMessage) return flush_in_batch();
  // A callback that computes for long, and reports as it goes, is heard as it goes.
  if (has_sent_ && can_cork()) return io().realm.loop().clock().elapsed_ms() == last_active_ms_ ? put_off() : flush();
  return io().writing_turn == io().realm.loop().turn() ? flush_in_batch() : flush();
}

// The writer is told that its bytes have gone, and may then close or exit. So the kernel must be sure to take them.
int Connection::put_off() {
  const size_t size = queued_bytes();
  if (size == 0) return 0;
  if (room_ < charge_for(size)) room_ = room_to_send(fd());
  if (room_ < charge_for(size) || !io().outbox.keep(fd(), queue_)) return flush();
  if (io().realm.loop().steering() != nullptr) io().outbox.forgo_ring();
  promised_ = static_cast<uint32_t>(size);
  in_outbox_ = true;
  return 0;
}

void Connection::take_back() {
  if (!in_outbox_) return;
  in_outbox_ = false;
  Outbox::Parcel parcel = io().outbox.take_back(fd());
  queue_ = std::move(parcel.queue);
  error_ = static_cast<int16_t>(parcel.error);
  const size_t sent = std::exchange(promised_, queue_->size()) - queue_->size();
  if (sent > 0) note_sent(sent);
}

// Sends made back to back wake their peers less often, and leave the caches to the handlers: a third less time for
// each Express request. A turn's first message never waits, so a quiet server answers at once.
int Connection::flush_in_batch() {
  Loop& loop = io().realm.loop();
  const int64_t now_ns = loop.clock().now_ns();
  if (std::exchange(io().batch_turn, loop.turn()) != loop.turn() || now_ns - io().batch_start_ns > kLongestBatchNs) {
    io().batch_start_ns = now_ns;
    const int status = flush();
    loop.flush_corked();
    return status;
  }
  if (!can_cork()) return flush();
  if (batched_) return put_off();
  batched_ = true;
  // Even if it is closed meanwhile, a Stream lasts until a later close phase.
  loop.after_phase([this] {
    batched_ = false;
    io().outbox.hurry();
    flush_unobserved();
  });
  return put_off();
}

void Connection::after_callback() {
  corked_ = false;
  has_sent_ = false;
  io().writing_turn = io().realm.loop().turn();
  if (!batched_) flush_unobserved();
}

// The last bytes share a segment with the FIN, which spares both kernels one and the peer a wake-up.
// What the kernel does not take is left to resume_writing(), which is due.
int Connection::send_last() {
  const int status = send_queued(MSG_MORE);
  is_shut_down_ = status == 0 && shutdown(fd(), SHUT_WR) == 0;
  return status;
}

bool Connection::can_send_last() const {
  return shutting_down_ && kind_ == Kind::kTcp && queued_bytes() > 0 && can_cork();
}

void Connection::write_last(ByteView bytes) {
  write(bytes);
  shut_down();
  can_send_last() ? send_last() : flush();
}

void Connection::flush_unobserved() {
  take_back();
  if (!queue_ || (can_send_last() ? send_last() : flush()) >= 0) return;
  backlogged_ = true;  // no caller saw the error, so it is announced
  post_ready(kWritable, Phase::kPending);
}

void Connection::shut_down() {
  shutting_down_ = true;
  if (state_ == State::kOpen) post_ready(kWritable, Phase::kPending);
}

void Connection::resume_writing() {
  take_back();
  const bool had_bytes = backlogged_ || queued_bytes() > 0;
  const int status = send_queued();
  backlogged_ = status == kPending;
  update_interest();
  if (backlogged_) return;
  if (had_bytes) announce_drained(status);
  if (!shutting_down_ || closed()) return;
  if (queued_bytes() > 0) return shut_down();  // the announcement led to more writing
  shutting_down_ = false;
  const bool is_done = is_shut_down_;
  is_shut_down_ = false;
  announce_shut_down(is_done ? 0 : or_errno(shutdown(fd(), SHUT_WR)));
}

void Connection::release() {
  take_back();
  if (state_ == State::kOpen && !backlogged_) send_queued();
  queue_.reset();
  state_ = State::kUnconnected;
  has_sent_ = false;
  close_descriptor();
}

}  // namespace rondo::net
