// Deflate, zlib and gzip streams, on zlib-ng.
#include <zlib-ng.h>

#include <algorithm>

#include "api/zlib/coder.h"

namespace rondo::zlib {
namespace {

constexpr uint8_t kGzipFirstByte = 0x1f;

// The level of zlib-ng that stands in for one of zlib's. Its level 1 has no dynamic Huffman codes, and writes
// a third more; its level 5 takes two thirds of the time of its 6, and writes 0 to 4% more. Its level 9 is another
// algorithm, which on some data takes three times as long as its 8, and writes more.
int32_t library_level(int32_t level) {
  if (level == 1) return 2;
  if (level == 9) return 8;
  return level == 6 || level == Z_DEFAULT_COMPRESSION ? 5 : level;
}

// zlib takes the container from the sign and size of the window.
int32_t library_window_bits(const Settings& settings) {
  switch (settings.mode) {
    case Mode::kGzip:
    case Mode::kGunzip:
      return settings.window_bits + 16;
    case Mode::kUnzip:
      return settings.window_bits + 32;
    case Mode::kDeflateRaw:
      return -std::max(settings.window_bits, 9);
    case Mode::kInflateRaw:
      return -settings.window_bits;
    default:
      return settings.window_bits;
  }
}

class DeflateFamily : public Coder {
 public:
  explicit DeflateFamily(const Settings& settings)
      : mode_(settings.mode),
        window_bits_(library_window_bits(settings)),
        dictionary_(settings.dictionary_bytes().begin(), settings.dictionary_bytes().end()) {}

 protected:
  // Lends the spans to the library for one call, which counts in 32 bits: the flush waits for the last piece.
  template <class Call>
  int32_t lend(ByteView& in, MutableByteView& out, int32_t flush, Call call) {
    constexpr size_t kMost = size_t{1} << 30;
    const size_t offered = std::min(in.size(), kMost);
    const size_t room = std::min(out.size(), kMost);
    stream_.next_in = in.data();
    stream_.avail_in = offered;
    stream_.next_out = out.data();
    stream_.avail_out = room;
    const int32_t status = call(&stream_, offered == in.size() ? flush : Z_NO_FLUSH);
    in = in.subspan(offered - stream_.avail_in);
    out = out.subspan(room - stream_.avail_out);
    return status;
  }

  [[nodiscard]] bool can_go_on(ByteView in, MutableByteView out) const {
    return !out.empty() && (stream_.avail_out == 0 || (stream_.avail_in == 0 && !in.empty()));
  }

  [[nodiscard]] Failure failure(int32_t status) const {
    const char* code = status == Z_DATA_ERROR  ? "Z_DATA_ERROR"
                       : status == Z_MEM_ERROR ? "Z_MEM_ERROR"
                                               : "Z_STREAM_ERROR";
    return fail_coding(code, status, stream_.msg != nullptr ? stream_.msg : "zlib error");
  }

  Mode mode_;
  int32_t window_bits_;
  std::vector<uint8_t> dictionary_;
  zng_stream stream_{};
  bool ended_ = false;
};

class Deflater final : public DeflateFamily {
 public:
  explicit Deflater(const Settings& settings)
      : DeflateFamily(settings), level_(settings.level), mem_level_(settings.mem_level), strategy_(settings.strategy) {}
  ~Deflater() override { zng_deflateEnd(&stream_); }

  Result<void> reset() override {
    ended_ = false;
    int32_t status = stream_.state != nullptr
                         ? zng_deflateReset(&stream_)
                         : zng_deflateInit2(&stream_, level_, Z_DEFLATED, window_bits_, mem_level_, strategy_);
    // The header states the level that was asked for; the library's own takes over after it.
    if (status == Z_OK) status = zng_deflateParams(&stream_, level_, strategy_);
    params_changed_ = library_level(level_) != level_;
    if (status == Z_OK && !dictionary_.empty() && mode_ != Mode::kGzip) {
      status = zng_deflateSetDictionary(&stream_, dictionary_.data(), dictionary_.size());
    }
    if (status != Z_OK) return fail_to_start();
    return {};
  }

  void set_params(int32_t level, int32_t strategy) override {
    level_ = level;
    strategy_ = strategy;
    params_changed_ = true;
  }

  [[nodiscard]] bool is_quick(size_t in_size, int32_t /*flush*/) const override {
    return in_size <= kMostQuickToCompress;
  }

  Result<void> run(ByteView& in, MutableByteView& out, int32_t flush) override {
    if (ended_ || out.empty()) return {};
    if (params_changed_) {
      // The change ends the current block, so it needs room to write.
      ByteView none;
      if (stream_.total_out == 0) lend(none, out, Z_NO_FLUSH, zng_deflate);
      const auto change = [&](zng_stream* stream, int32_t) {
        return zng_deflateParams(stream, library_level(level_), strategy_);
      };
      params_changed_ = lend(none, out, flush, change) == Z_BUF_ERROR;
      if (out.empty()) return {};
    }
    do {
      const int32_t status = lend(in, out, flush, zng_deflate);
      ended_ = status == Z_STREAM_END;
      if (status == Z_STREAM_ERROR) return failure(status);
    } while (!ended_ && can_go_on(in, out));
    return {};
  }

 private:
  int32_t level_;
  int32_t mem_level_;
  int32_t strategy_;
  bool params_changed_ = false;
};

class Inflater final : public DeflateFamily {
 public:
  explicit Inflater(const Settings& settings) : DeflateFamily(settings), single_member_(settings.reject_trailing) {}
  ~Inflater() override { zng_inflateEnd(&stream_); }

  Result<void> reset() override {
    ended_ = false;
    int32_t status = stream_.state != nullptr ? zng_inflateReset(&stream_) : zng_inflateInit2(&stream_, window_bits_);
    // Raw data has no header to ask for the dictionary.
    if (status == Z_OK && !dictionary_.empty() && mode_ == Mode::kInflateRaw) status = offer_dictionary();
    if (status != Z_OK) return fail_to_start();
    return {};
  }

  Result<void> run(ByteView& in, MutableByteView& out, int32_t flush) override {
    while (!out.empty()) {
      if (ended_) {
        // A gzip file may hold further members, and may be padded with zeros.
        if (!is_gzip_ || single_member_ || in.empty() || in[0] == 0) return {};
        TRY(reset());
      }
      if (stream_.total_in == 0 && !in.empty()) is_gzip_ = mode_ != Mode::kInflateRaw && in[0] == kGzipFirstByte;
      const int32_t status = lend(in, out, Z_NO_FLUSH, zng_inflate);
      if (status == Z_STREAM_END) {
        ended_ = true;
      } else if (status == Z_NEED_DICT) {
        if (dictionary_.empty()) return fail_coding("Z_NEED_DICT", status, "Missing dictionary");
        if (offer_dictionary() != Z_OK) return fail_coding("Z_NEED_DICT", status, "Bad dictionary");
      } else if (status != Z_OK && status != Z_BUF_ERROR) {
        return failure(status);
      } else if (!can_go_on(in, out)) {
        if (flush == Z_FINISH && !out.empty()) return fail_truncated();
        break;
      }
    }
    return {};
  }

  [[nodiscard]] bool is_quick(size_t in_size, int32_t /*flush*/) const override {
    return in_size <= kMostQuickToExpand;
  }

 private:
  int32_t offer_dictionary() { return zng_inflateSetDictionary(&stream_, dictionary_.data(), dictionary_.size()); }

  bool single_member_;
  bool is_gzip_ = false;
};

}  // namespace

Result<std::unique_ptr<Coder>> make_deflate_coder(const Settings& settings) {
  if (is_deflater(settings.mode)) return make_started<Deflater>(settings);
  return make_started<Inflater>(settings);
}

}  // namespace rondo::zlib
