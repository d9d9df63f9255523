#include "api/zlib/deflate_pieces.h"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "base/cores.h"
#include "loop/pool.h"

namespace rondo::zlib {

struct DeflatePieces::Piece {
  Settings settings;
  Bytes input;
  size_t window_size = 0;
  int32_t flush = 0;
  Result<Bytes> output;
  std::atomic<bool> is_done = false;

  Result<Bytes> compress() {
    const Bytes whole = std::move(input);
    settings.dictionary = {.view = whole.view().first(window_size)};
    const auto coder = TRY(make_deflate_coder(settings));
    ByteView rest = whole.view().subspan(window_size);
    // Deflate's worst case is nine bits a byte, and a header for each short block.
    Bytes out = TRY(Bytes::allocate(rest.size() + (rest.size() / 4) + 1024));
    MutableByteView room = out.view();
    TRY(coder->run(rest, room, flush));
    if (room.empty()) return fail_coding("Z_BUF_ERROR", -5, "buffer error");
    TRY(out.resize(out.size() - room.size()));
    return out;
  }
};

// The helpers share its ownership, since the stream may close while they work.
struct DeflatePieces::Crew {
  std::mutex mutex;
  std::deque<std::shared_ptr<Piece>> unclaimed;
  std::atomic<size_t> helpers = 0;

  bool compress_next() {
    std::unique_lock lock(mutex);
    if (unclaimed.empty()) return false;
    const std::shared_ptr<Piece> piece = std::move(unclaimed.front());
    unclaimed.pop_front();
    lock.unlock();
    piece->output = piece->compress();
    piece->is_done = true;
    piece->is_done.notify_one();
    return true;
  }

  void help(const Pool& pool) {
    while (!pool.has_waiting(Lane::kCompute) && compress_next()) {
    }
    --helpers;
  }
};

DeflatePieces::~DeflatePieces() {
  if (!crew_) return;
  const std::scoped_lock lock(crew_->mutex);
  crew_->unclaimed.clear();
}

void DeflatePieces::add(const Settings& raw, Bytes input, size_t window_size, int32_t flush) {
  if (!crew_) crew_ = std::make_shared<Crew>();
  added_.push_back(std::make_shared<Piece>(raw, std::move(input), window_size, flush));
  {
    const std::scoped_lock lock(crew_->mutex);
    crew_->unclaimed.push_back(added_.back());
  }
  // One core is left for the thread that takes the pieces.
  if (pool_ == nullptr || crew_->helpers + 1 >= core_count()) return;
  ++crew_->helpers;
  if (!pool_->try_borrow(Lane::kCompute, [crew = crew_, pool = pool_] { crew->help(*pool); })) --crew_->helpers;
}

Result<Bytes> DeflatePieces::take_next() {
  const std::shared_ptr<Piece> piece = std::move(added_.front());
  added_.pop_front();
  while (!piece->is_done && crew_->compress_next()) {
  }
  piece->is_done.wait(false);
  return std::move(piece->output);
}

bool DeflatePieces::is_next_ready() const { return !added_.empty() && added_.front()->is_done; }

size_t DeflatePieces::excess() const {
  const size_t helpers = crew_ ? crew_->helpers.load() : 0;
  return size() - std::min(size(), helpers > 0 ? 2 * (helpers + 1) : 0);
}

}  // namespace rondo::zlib
