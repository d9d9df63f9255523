// Bytes on their way to the kernel. Small writes are copied end to end, so that they leave as one
// part; large ones are held where they lie.
#pragma once

#include <sys/uio.h>

#include <span>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "base/fd.h"

namespace rondo::net {

class WriteQueue {
 public:
  struct Batch {
    std::span<iovec> parts;
    int attached = -1;
  };

  void copy(ByteView bytes);
  void hold(HeldBytes bytes);
  // The descriptor travels with the next byte that is queued.
  void attach(Fd fd) { next_attached_ = std::move(fd); }

  // As much from the front as one system call may take. It is valid until the queue changes.
  Batch front(std::span<iovec> storage);
  void consume(size_t count);

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] size_t capacity() const { return copies_.capacity() + (pieces_.capacity() * sizeof(Piece)); }

 private:
  struct Piece {
    size_t size;
    const uint8_t* held;  // null for the next bytes of copies_
    std::shared_ptr<void> owner;
    Fd attached;
  };

  std::vector<Piece> pieces_;
  size_t pieces_sent_ = 0;
  std::string copies_;
  size_t copies_sent_ = 0;
  size_t size_ = 0;
  Fd next_attached_;
};

}  // namespace rondo::net
