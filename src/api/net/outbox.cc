#include "api/net/outbox.h"

#include <algorithm>
#include <array>
#include <utility>

#include "api/net/descriptor.h"
#include "base/quiet_thread.h"

namespace rondo::net {
namespace {

bool has_unsent(const Outbox::Parcel& parcel) { return parcel.queue && parcel.queue->size() > 0 && parcel.error == 0; }

void note_outcome(Outbox::Parcel& parcel, ssize_t count) {
  if (count >= 0) {
    parcel.queue->consume(static_cast<size_t>(count));
  } else if (count != -EAGAIN) {
    parcel.error = static_cast<int>(count);
  }
}

}  // namespace

Outbox::~Outbox() {
  if (!thread_) return;
  {
    const std::scoped_lock lock(mutex_);
    is_closing_ = true;
  }
  wake_.notify_one();
  pthread_join(*thread_, nullptr);
}

bool Outbox::start_thread() {
  if (const Result<pthread_t> thread = start_quiet_thread("rondo-outbox", [this] { watch(); })) thread_ = *thread;
  return thread_.has_value();
}

bool Outbox::keep(int socket, std::unique_ptr<WriteQueue>& queue) {
  if (!thread_ && !start_thread()) return false;
  const std::scoped_lock lock(mutex_);
  if (std::cmp_greater_equal(socket, parcels_.size())) parcels_.resize(static_cast<size_t>(socket) + 1);
  parcels_[socket].queue = std::move(queue);
  ++kept_;
  if (unsent_.empty() || unsent_.back() != socket) unsent_.push_back(socket);
  if (!std::exchange(is_watching_, true)) wake_.notify_one();
  return true;
}

Outbox::Parcel Outbox::take_back(int socket) {
  const std::scoped_lock lock(mutex_);
  if (--kept_ == 0) {
    ++times_emptied_;
    unsent_.clear();
  }
  return std::exchange(parcels_[socket], {});
}

void Outbox::hurry() {
  if (kept_ == 0) return;  // only the caller's thread changes this
  const std::scoped_lock lock(mutex_);
  if (uses_ring_) send_together();
  send_all();
}

// Whatever this leaves, such as the rest of a send, is for send_all().
void Outbox::send_together() {
  using Send = SocketRing::Send;
  for (std::span rest(unsent_); rest.size() >= SocketRing::kLeastAtOnce;) {
    std::array<Send, SocketRing::kMostAtOnce> sends;  // NOLINT(*-member-init): filled as far as it is used
    size_t count = 0;
    for (; !rest.empty() && count < sends.size(); rest = rest.subspan(1)) {
      const int socket = rest.front();
      if (!has_unsent(parcels_[socket])) continue;
      if (std::ranges::contains(std::span(sends).first(count), socket, &Send::socket)) continue;
      sends[count].socket = socket;
      parcels_[socket].queue->front({&sends[count++].bytes, 1});
    }
    const std::span used = std::span(sends).first(count);
    ring_.send(used);
    for (const Send& each : used) note_outcome(parcels_[each.socket], each.result);
  }
}

// It sleeps between rounds instead of being woken, because waking a thread costs as much as the send that was put off.
void Outbox::watch() {
  std::unique_lock lock(mutex_);
  while (!is_closing_) {
    wake_.wait(lock, [this] { return is_watching_ || is_closing_; });
    const uint64_t emptied_before = times_emptied_;
    const bool had_unsent = !unsent_.empty();
    wake_.wait_for(lock, kRound, [this] { return is_closing_; });
    if (times_emptied_ != emptied_before) continue;
    if (had_unsent) send_all();
    is_watching_ = !unsent_.empty();
  }
}

void Outbox::send_all() {
  for (const int socket : unsent_) {
    Parcel& parcel = parcels_[socket];
    while (has_unsent(parcel)) {
      iovec part{};
      const ssize_t count = write_some(socket, Kind::kTcp, parcel.queue->front({&part, 1}).parts);
      if (count == -EAGAIN) break;
      note_outcome(parcel, count);
    }
  }
  unsent_.clear();
}

}  // namespace rondo::net
