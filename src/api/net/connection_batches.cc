// What the connections of a busy turn do together: they read before the first one's callback, and send after the last.
#include <algorithm>

#include "api/net/connection.h"

namespace rondo::net {
namespace {

constexpr int64_t kLongestBatchNs = 1'000'000;

// Connections, each with its transfer.
struct Group {  // NOLINT(*-member-init): add() fills what is used
  void add(Connection* connection, void* bytes, size_t length) {
    members[size] = connection;
    transfers[size++] = {
        .socket = connection->fd(), .bytes = bytes, .size = static_cast<uint32_t>(length), .result = 0};
  }
  void run(SocketRing& ring, SocketRing::Direction direction) { ring.run(direction, std::span(transfers).first(size)); }

  std::array<Connection*, SocketRing::kMostAtOnce> members;
  std::array<SocketRing::Transfer, SocketRing::kMostAtOnce> transfers;
  size_t size = 0;
};

}  // namespace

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
  if (io().batch.empty()) loop.after_phase([&io = io()] { flush_batch(io); });
  io().batch.push_back(this);
  return put_off();
}

void Connection::flush_batch(IoState& io) {
  for (std::span rest(io.batch); !rest.empty();) {
    const std::span some = rest.first(std::min(rest.size(), SocketRing::kMostAtOnce));
    rest = rest.subspan(some.size());
    if (some.size() >= SocketRing::kLeastAtOnce && io.ring.is_available()) send_together(io, some);
    for (Connection* connection : some) {
      connection->batched_ = false;
      connection->flush_unobserved();
    }
  }
  io.batch.clear();
}

// Whatever this leaves, such as the rest of a send or its error, is for each connection's own flush.
void Connection::send_together(IoState& io, std::span<Connection* const> connections) {
  Group group;
  for (Connection* connection : connections) {
    connection->take_back();
    const bool is_plain = connection->kind_ == Kind::kTcp && !connection->shutting_down_ && connection->can_cork();
    if (!is_plain || connection->queued_bytes() == 0) continue;
    iovec part{};
    connection->queue_->front({&part, 1});
    if (part.iov_len == connection->queued_bytes()) group.add(connection, part.iov_base, part.iov_len);
  }
  group.run(io.ring, SocketRing::Direction::kSend);
  for (size_t i = 0; i < group.size; ++i) {
    const int result = group.transfers[i].result;
    if (result >= 0) {
      group.members[i]->note_sent(static_cast<size_t>(result));
    } else if (result != -EAGAIN) {
      group.members[i]->error_ = static_cast<int16_t>(result);
    }
  }
}

bool Connection::can_read_ahead() const {
  return kind_ == Kind::kTcp && state_ == State::kOpen && reading_ && reads_little_ && !ahead_;
}

// For this connection, and those whose turn is coming.
void Connection::read_ahead() {
  IoState& shared = io();
  if (!shared.ring.is_available()) return;
  Group group;
  auto add = [&](Connection* connection) {
    if (connection == nullptr || !connection->can_read_ahead()) return;
    if (shared.spare_reads.empty()) shared.spare_reads.push_back(std::make_unique_for_overwrite<ReadAhead>());
    connection->ahead_ = std::move(shared.spare_reads.back());
    shared.spare_reads.pop_back();
    group.add(connection, connection->ahead_->bytes.data(), ReadAhead::kSize);
  };
  add(this);
  while (group.size < SocketRing::kMostAtOnce && shared.poller.upcoming_count() > 0) {
    if (Watch* watch = shared.poller.take_upcoming()) add(watch->as_connection());
  }
  group.run(shared.ring, SocketRing::Direction::kReceive);
  for (size_t i = 0; i < group.size; ++i) {
    const int result = group.transfers[i].result;
    group.members[i]->ahead_->result = result;
    if (result == -EAGAIN) group.members[i]->drop_read_ahead();
  }
}

// Gives what one read into the buffer would have.
ssize_t Connection::take_read_ahead(MutableByteView buffer) {
  const int count = ahead_->result;
  if (count > 0) std::copy_n(ahead_->bytes.begin(), count, buffer.begin());
  const ssize_t more = std::cmp_equal(count, ReadAhead::kSize) ? receive(buffer.subspan(count)) : 0;
  if (more < 0 && more != -EAGAIN) {
    ahead_->result = static_cast<int>(more);  // the kernel reports an error only once
    post_ready(kReadable, Phase::kPending);
  } else {
    drop_read_ahead();
  }
  return count + std::max<ssize_t>(more, 0);
}

void Connection::drop_read_ahead() {
  if (ahead_ && io().spare_reads.size() < SocketRing::kMostAtOnce) io().spare_reads.push_back(std::move(ahead_));
  ahead_.reset();
}

}  // namespace rondo::net
