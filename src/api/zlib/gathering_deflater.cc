// The deflater for the usual settings. Until a stream is flushed nobody can tell when its input was compressed, so
// this only gathers it, and then picks the quickest way:
//
//   it ends while short     libdeflate, in one go, with none of zlib's state to set up
//   it grows long           pieces, which idle threads compress while more input arrives
//   it is flushed           zlib-ng, from there on
//
// All three write raw deflate, so the header and the trailer are written here.
#include <libdeflate.h>
#include <zlib-ng.h>

#include <algorithm>
#include <array>
#include <bit>

#include "api/zlib/deflate_pieces.h"

namespace rondo::zlib {
namespace {

constexpr size_t kKiB = 1024;
constexpr size_t kWindowSize = size_t{1} << MAX_WBITS;
constexpr size_t kPieceSize = 256 * kKiB;
// libdeflate stores the shortest inputs as they are.
constexpr size_t kLeastWhole = 64;
// Below this, there are too few pieces to repay waking a thread.
constexpr size_t kMostWhole = 2 * kPieceSize;
// Up to this size the default level uses the quickest search, which takes half the time: so little history has
// few matches to choose between, and the output grows by a few dozen bytes at most.
constexpr size_t kMostShortInput = 4 * kKiB;
constexpr int32_t kDefaultLevel = 6;

// libdeflate's level 5 writes as much as zlib's 6 on average, in three quarters of the time of its own 6. Its 7 writes
// less than zlib's 9 on average; those above take up to four times as long, and save under 1%.
int32_t libdeflate_level(int32_t level, size_t input_size) {
  if (level != kDefaultLevel) return std::min(level, 7);
  return input_size <= kMostShortInput ? 1 : 5;
}

// Making a compressor costs more than compressing a few KiB, so each thread keeps those it has used.
Result<Bytes> compress_whole(int32_t level, ByteView in) {
  thread_local std::array<Owned<libdeflate_compressor, libdeflate_free_compressor>, Z_BEST_COMPRESSION + 1> compressors;
  auto& compressor = compressors.at(level);
  if (!compressor) compressor.reset(libdeflate_alloc_compressor(level));
  if (!compressor) return fail_to_start();
  Bytes out = TRY(Bytes::allocate(libdeflate_deflate_compress_bound(compressor.get(), in.size())));
  TRY(out.resize(libdeflate_deflate_compress(compressor.get(), in.data(), in.size(), out.data(), out.size())));
  return out;
}

class GatheringDeflater final : public Coder {
 public:
  GatheringDeflater(const Settings& settings, Pool* pool)
      : pool_(pool),
        mode_(settings.mode),
        raw_{.mode = Mode::kDeflateRaw, .level = settings.level, .mem_level = settings.mem_level} {}

  Result<void> reset() override {
    stage_ = Stage::kOpening;
    unsent_ = {};
    checksum_ = mode_ == Mode::kGzip ? 0 : 1;
    total_ = window_size_ = gathered_size_ = owed_ = 0;
    pieces_.reset();
    serial_.reset();
    return {};
  }

  void set_params(int32_t level, int32_t strategy) override {
    raw_.level = level;
    raw_.strategy = strategy;
    if (serial_) serial_->set_params(level, strategy);
  }

  [[nodiscard]] bool is_quick(size_t in_size, int32_t flush) const override {
    const size_t waiting = gathered_size_ - window_size_ + in_size;
    if (stage_ <= Stage::kGathering && flush == Z_NO_FLUSH) return owed_ == 0 && waiting < kPieceSize;
    return (!pieces_ || pieces_->size() == 0) && waiting <= kMostQuickToCompress;
  }

  Result<void> run(ByteView& in, MutableByteView& out, int32_t flush) override {
    while (send(out) && stage_ != Stage::kEnded) {
      if (owed_ > 0 || (pieces_ && pieces_->is_next_ready())) {
        owed_ -= std::min<size_t>(owed_, 1);
        TRY(queue(pieces_->take_next()));
      } else if (stage_ == Stage::kOpening) {
        queue_header();
      } else if (stage_ == Stage::kGathering) {
        if (in.empty() && flush == Z_NO_FLUSH) break;
        TRY(gather(in, flush));
      } else if (stage_ == Stage::kSerial) {
        TRY(run_serial(in, out, flush));
        if (stage_ == Stage::kSerial) break;
      } else {
        queue_trailer();
      }
    }
    return {};
  }

 private:
  enum class Stage : uint8_t { kOpening, kGathering, kSerial, kClosing, kEnded };

  [[nodiscard]] int32_t level() const { return raw_.level == Z_DEFAULT_COMPRESSION ? kDefaultLevel : raw_.level; }
  [[nodiscard]] ByteView gathered() const { return buffer_.view().first(gathered_size_); }

  // False if `out` is full.
  bool send(MutableByteView& out) {
    const size_t size = std::min(unsent_.size(), out.size());
    std::copy_n(unsent_.data(), size, out.data());
    unsent_ = unsent_.subspan(size);
    out = out.subspan(size);
    return !out.empty();
  }

  Result<void> queue(Result<Bytes> compressed) {
    body_ = TRY(compressed);
    unsent_ = body_.view();
    return {};
  }

  // The same bytes as zlib writes: RFC 1950 and RFC 1952.
  void queue_header() {
    constexpr uint8_t kUnix = 3;
    const int32_t asked = level();
    if (mode_ == Mode::kGzip) {
      framing_ = {0x1f, 0x8b, Z_DEFLATED, 0, 0, 0, 0, 0, static_cast<uint8_t>(asked == 9 ? 2 : asked <= 1 ? 4 : 0),
                  kUnix};
      unsent_ = framing_;
    } else if (mode_ == Mode::kDeflate) {
      framing_ = {0x78, static_cast<uint8_t>(asked <= 1 ? 0x01 : asked < 6 ? 0x5e : asked == 6 ? 0x9c : 0xda)};
      unsent_ = {framing_.data(), 2};
    }
    stage_ = Stage::kGathering;
  }

  void queue_trailer() {
    static_assert(std::endian::native == std::endian::little);
    const bool gzip = mode_ == Mode::kGzip;
    const std::array<uint32_t, 2> words{gzip ? checksum_ : std::byteswap(checksum_), static_cast<uint32_t>(total_)};
    std::ranges::copy(std::bit_cast<std::array<uint8_t, 8>>(words), framing_.data());
    if (mode_ != Mode::kDeflateRaw) unsent_ = {framing_.data(), gzip ? 8U : 4U};
    stage_ = Stage::kEnded;
  }

  void account_for(ByteView taken) {
    total_ += taken.size();
    if (taken.empty() || mode_ == Mode::kDeflateRaw) return;
    const auto add = mode_ == Mode::kGzip ? libdeflate_crc32 : libdeflate_adler32;
    checksum_ = add(checksum_, taken.data(), taken.size());
  }

  Result<void> append(ByteView bytes) {
    const size_t size = gathered_size_ + bytes.size();
    if (size > buffer_.size()) TRY(buffer_.resize(std::min(2 * size, kWindowSize + kPieceSize)));
    std::ranges::copy(bytes, buffer_.data() + gathered_size_);
    gathered_size_ = size;
    return {};
  }

  [[nodiscard]] bool suits_libdeflate(size_t size) const {
    return !pieces_ && size >= kLeastWhole && size < kMostWhole && level() > 0 && raw_.strategy == Z_DEFAULT_STRATEGY;
  }

  Result<void> finish_whole(ByteView whole) {
    stage_ = Stage::kClosing;
    gathered_size_ = 0;
    return queue(compress_whole(libdeflate_level(level(), whole.size()), whole));
  }

  Result<void> gather(ByteView& in, int32_t flush) {
    if (flush == Z_FINISH && total_ == 0 && suits_libdeflate(in.size())) {
      account_for(in);
      return finish_whole(std::exchange(in, {}));
    }
    const size_t room = window_size_ + kPieceSize - gathered_size_;
    const ByteView taken = in.first(std::min(in.size(), room));
    TRY(append(taken));
    account_for(taken);
    in = in.subspan(taken.size());
    if (taken.size() == room) return cut_piece(Z_SYNC_FLUSH);
    if (flush == Z_NO_FLUSH) return {};
    if (flush == Z_FINISH && pieces_) return cut_piece(Z_FINISH);
    if (flush == Z_FINISH && suits_libdeflate(gathered_size_)) return finish_whole(gathered());
    Settings primed = raw_;
    primed.dictionary = {.view = gathered().first(window_size_)};
    serial_ = TRY(make_deflate_coder(primed));
    stage_ = Stage::kSerial;
    owed_ = pieces_ ? pieces_->size() : 0;
    return {};
  }

  Result<void> cut_piece(int32_t flush) {
    const bool is_last = flush == Z_FINISH;
    TRY(buffer_.resize(gathered_size_));
    Bytes piece = std::move(buffer_);
    gathered_size_ = 0;
    if (!is_last) {
      TRY(buffer_.resize(kWindowSize + kPieceSize));
      TRY(append(piece.view().last(kWindowSize)));
    }
    if (!pieces_) pieces_.emplace(pool_);
    pieces_->add(raw_, std::move(piece), std::exchange(window_size_, gathered_size_), flush);
    owed_ = is_last ? pieces_->size() : pieces_->excess();
    if (is_last) stage_ = Stage::kClosing;
    return {};
  }

  Result<void> run_serial(ByteView& in, MutableByteView& out, int32_t flush) {
    if (gathered_size_ > 0) {
      // What zlib-ng has taken counts as window.
      ByteView rest = gathered().subspan(window_size_);
      TRY(serial_->run(rest, out, in.empty() ? flush : Z_NO_FLUSH));
      window_size_ = gathered_size_ - rest.size();
      if (out.empty()) return {};
      buffer_ = {};
      window_size_ = gathered_size_ = 0;
    }
    const ByteView offered = in;
    TRY(serial_->run(in, out, flush));
    account_for(offered.first(offered.size() - in.size()));
    if (flush == Z_FINISH && !out.empty()) stage_ = Stage::kClosing;
    return {};
  }

  Pool* pool_;
  Mode mode_;
  Settings raw_;
  Stage stage_ = Stage::kOpening;
  uint32_t checksum_ = 0;
  size_t total_ = 0;

  // Input: the end of the last piece, then what has come since.
  Bytes buffer_;
  size_t window_size_ = 0;
  size_t gathered_size_ = 0;

  std::optional<DeflatePieces> pieces_;
  size_t owed_ = 0;  // pieces to take before anything else is done
  std::unique_ptr<Coder> serial_;

  // Output, which lies in one of the next two.
  ByteView unsent_;
  std::array<uint8_t, 10> framing_{};
  Bytes body_;
};

}  // namespace

bool suits_gathering(const Settings& settings) {
  return is_deflater(settings.mode) && settings.has_plain_window() && settings.level != 0 &&
         settings.strategy == Z_DEFAULT_STRATEGY;
}

Result<std::unique_ptr<Coder>> make_gathering_deflater(const Settings& settings, Pool* pool) {
  return make_started<GatheringDeflater>(settings, pool);
}

}  // namespace rondo::zlib
