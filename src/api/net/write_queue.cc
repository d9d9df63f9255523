#include "api/net/write_queue.h"

#include <algorithm>

namespace rondo::net {

void WriteQueue::copy(ByteView bytes) {
  if (bytes.empty()) return;
  if (size_ == 0 || pieces_.back().held != nullptr || next_attached_) {
    pieces_.push_back({.size = 0, .held = nullptr, .owner = {}, .attached = std::move(next_attached_)});
  }
  copies_.append(as_text(bytes));
  pieces_.back().size += bytes.size();
  size_ += bytes.size();
}

void WriteQueue::hold(HeldBytes bytes) {
  if (bytes.view.empty()) return;
  pieces_.push_back({.size = bytes.view.size(),
                     .held = bytes.view.data(),
                     .owner = std::move(bytes.owner),
                     .attached = std::move(next_attached_)});
  size_ += bytes.view.size();
}

WriteQueue::Batch WriteQueue::front(std::span<iovec> storage) {
  if (size_ == 0) return {};
  size_t count = 0;
  char* copied = copies_.data() + copies_sent_;
  for (const Piece& piece : std::span(pieces_).subspan(pieces_sent_)) {
    if (count == storage.size() || (count > 0 && piece.attached)) break;
    void* start = const_cast<uint8_t*>(piece.held);  // NOLINT(*-const-cast): iovec serves reads too
    if (start == nullptr) start = std::exchange(copied, copied + piece.size);
    storage[count++] = {.iov_base = start, .iov_len = piece.size};
  }
  return {.parts = storage.first(count), .attached = pieces_[pieces_sent_].attached.get()};
}

void WriteQueue::consume(size_t count) {
  size_ -= count;
  while (count > 0) {
    Piece& piece = pieces_[pieces_sent_];
    const size_t taken = std::min(count, piece.size);
    count -= taken;
    piece.size -= taken;
    piece.attached = Fd();
    if (piece.held != nullptr) {
      piece.held += taken;
    } else {
      copies_sent_ += taken;
    }
    if (piece.size == 0) {
      piece.owner.reset();
      ++pieces_sent_;
    }
  }
  // Waiting until half has gone keeps the cost of moving the rest linear.
  if (pieces_sent_ * 2 >= pieces_.size()) {
    pieces_.erase(pieces_.begin(), pieces_.begin() + static_cast<ptrdiff_t>(std::exchange(pieces_sent_, 0)));
  }
  if (copies_sent_ * 2 >= copies_.size()) copies_.erase(0, std::exchange(copies_sent_, 0));
}

}  // namespace rondo::net
