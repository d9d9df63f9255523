// Each piece is primed with the window before it and ends on a byte, with a sync flush. So the pieces laid end
// to end are one stream, and only a few bytes each longer than if they had been compressed together.
#include "api/zlib/shared_deflate.h"

#include <uv.h>
#include <zlib-ng.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <thread>

#include "api/zlib/coder.h"

namespace rondo::zlib {
namespace {

constexpr size_t kPieceSize = kLeastSharedInput / 2;
// Deflate's worst case is nine bits a byte.
constexpr size_t kPieceRoom = kPieceSize + (kPieceSize / 8) + 1024;
constexpr size_t kWindowSize = size_t{1} << MAX_WBITS;

size_t count_pieces(size_t input_size) { return (input_size + kPieceSize - 1) / kPieceSize; }

// The helpers share its ownership, since one may start after the work is over, and find nothing left to take.
class Job {
 public:
  Job(int32_t level, ByteView in, MutableByteView out)
      : level_(level), in_(in), out_(out), sizes_(count_pieces(in.size())) {}

  bool compress_next() {
    const size_t index = taken_++;
    if (index >= sizes_.size()) return false;
    sizes_[index] = compress(index);
    ++finished_;
    finished_.notify_one();
    return true;
  }

  // Waits for the pieces that others took, and closes the gaps between them.
  Result<size_t> join() {
    for (size_t seen = finished_; seen < sizes_.size(); seen = finished_) finished_.wait(seen);
    size_t total = 0;
    for (size_t index = 0; index < sizes_.size(); ++index) {
      const size_t size = TRY(sizes_[index]);
      std::memmove(&out_[total], &out_[index * kPieceRoom], size);
      total += size;
    }
    return total;
  }

 private:
  Result<size_t> compress(size_t index) {
    const size_t start = index * kPieceSize;
    const HeldBytes window{.view = in_.first(start).last(std::min(start, kWindowSize))};
    const auto coder = TRY(make_coder({.mode = Mode::kDeflateRaw, .level = level_, .dictionary = window}));
    ByteView piece = in_.subspan(start, std::min(kPieceSize, in_.size() - start));
    MutableByteView room = out_.subspan(index * kPieceRoom, kPieceRoom);
    TRY(coder->run(piece, room, index + 1 == sizes_.size() ? Z_FINISH : Z_SYNC_FLUSH));
    if (room.empty()) return fail_coding("Z_BUF_ERROR", Z_BUF_ERROR, "buffer error");
    return kPieceRoom - room.size();
  }

  int32_t level_;
  ByteView in_;
  MutableByteView out_;
  std::vector<Result<size_t>> sizes_;
  std::atomic<size_t> taken_ = 0;
  std::atomic<size_t> finished_ = 0;
};

}  // namespace

size_t shared_deflate_bound(size_t input_size) { return count_pieces(input_size) * kPieceRoom; }

Result<size_t> deflate_shared(Pool& pool, int32_t level, ByteView in, MutableByteView out) {
  const auto job = std::make_shared<Job>(level, in, out);
  const auto help = [job, &pool] {
    while (!pool.has_waiting(Lane::kCompute) && job->compress_next()) {
    }
  };
  size_t threads = std::min<size_t>(count_pieces(in.size()), uv_available_parallelism());
  while (threads > 1 && pool.try_borrow(Lane::kCompute, help)) --threads;
  while (job->compress_next()) {
  }
  return job->join();
}

}  // namespace rondo::zlib
