// The header and trailer are written here, so that one body can come from libdeflate or from several threads.
#include "api/zlib/whole_deflate.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "api/zlib/deflate_libraries.h"
#include "api/zlib/shared_deflate.h"

namespace rondo::zlib {
namespace {

constexpr size_t kKiB = 1024;
// libdeflate stores the shortest inputs as they are, and is slower to start than zlib-ng is to finish them.
constexpr size_t kLeastInput = 128;
// Up to this size the default level uses the quickest search, which takes half the time: so little history has
// few matches to choose between, and the output grows by a few dozen bytes at most.
constexpr size_t kMostShortInput = 4 * kKiB;
constexpr int32_t kDefaultLevel = 6;
constexpr size_t kMostFraming = 18;
constexpr size_t kMostExpansion = 1032;

// Making a compressor costs more than compressing a few KiB, so each thread keeps those it has used.
class ThreadState {
 public:
  static ThreadState& of(const Libdeflate& library) {
    thread_local ThreadState state(library);
    return state;
  }

  explicit ThreadState(const Libdeflate& library) : library_(library) {}
  ThreadState(ThreadState&&) = delete;
  ~ThreadState() {
    for (libdeflate_compressor* compressor : compressors_) library_.libdeflate_free_compressor(compressor);
    library_.libdeflate_free_decompressor(decompressor_);
  }

  // Zero if the output does not fit, or memory has run out.
  size_t compress(int32_t level, ByteView in, MutableByteView out) {
    libdeflate_compressor*& compressor = compressors_.at(level);
    if (compressor == nullptr) compressor = library_.libdeflate_alloc_compressor(level);
    if (compressor == nullptr) return 0;
    return library_.libdeflate_deflate_compress(compressor, in.data(), in.size(), out.data(), out.size());
  }

  libdeflate_decompressor* decompressor() {
    if (decompressor_ == nullptr) decompressor_ = library_.libdeflate_alloc_decompressor();
    return decompressor_;
  }

 private:
  const Libdeflate& library_;
  std::array<libdeflate_compressor*, Z_BEST_COMPRESSION + 1> compressors_{};
  libdeflate_decompressor* decompressor_ = nullptr;
};

// The same bytes as zlib writes: RFC 1950 and RFC 1952.
size_t write_header(Mode mode, int32_t level, uint8_t* out) {
  if (mode == Mode::kDeflateRaw) return 0;
  if (mode == Mode::kDeflate) {
    out[0] = 0x78;
    out[1] = level == 1 ? 0x01 : level < 6 ? 0x5e : level == 6 ? 0x9c : 0xda;
    return 2;
  }
  constexpr uint8_t kUnix = 3;
  const uint8_t effort = level == 9 ? 2 : level == 1 ? 4 : 0;
  const std::array<uint8_t, 10> header{0x1f, 0x8b, Z_DEFLATED, 0, 0, 0, 0, 0, effort, kUnix};
  std::memcpy(out, header.data(), header.size());
  return header.size();
}

size_t write_trailer(const Libdeflate& library, Mode mode, ByteView in, uint8_t* out) {
  static_assert(std::endian::native == std::endian::little);
  if (mode == Mode::kDeflateRaw) return 0;
  const bool gzip = mode == Mode::kGzip;
  const std::array<uint32_t, 2> words{gzip ? library.libdeflate_crc32(0, in.data(), in.size())
                                           : std::byteswap(library.libdeflate_adler32(1, in.data(), in.size())),
                                      static_cast<uint32_t>(in.size())};
  const size_t size = gzip ? 8 : 4;
  std::memcpy(out, words.data(), size);
  return size;
}

bool has_plain_window(const Settings& settings) {
  return settings.window_bits == MAX_WBITS && settings.dictionary_bytes().empty();
}

}  // namespace

Result<std::optional<Bytes>> try_deflate_whole(Pool& pool, const Settings& settings, ByteView in, size_t limit) {
  if (!has_plain_window(settings) || settings.level == 0 || settings.strategy != Z_DEFAULT_STRATEGY ||
      in.size() < kLeastInput) {
    return std::nullopt;
  }
  const Libdeflate& library = *TRY(load<Libdeflate>());
  const int32_t level = settings.level == Z_DEFAULT_COMPRESSION ? kDefaultLevel : settings.level;
  const bool shared = in.size() >= kLeastSharedInput;
  const size_t room =
      shared ? shared_deflate_bound(in.size()) : library.libdeflate_deflate_compress_bound(nullptr, in.size());
  if (room + kMostFraming > limit) return std::nullopt;

  Bytes out = TRY(Bytes::allocate(room + kMostFraming));
  const size_t header_size = write_header(settings.mode, level, out.data());
  const MutableByteView body = out.view().subspan(header_size, room);
  const int32_t search_level = level == kDefaultLevel && in.size() <= kMostShortInput ? 1 : level;
  const size_t body_size =
      shared ? TRY(deflate_shared(pool, level, in, body)) : ThreadState::of(library).compress(search_level, in, body);
  if (body_size == 0) return std::nullopt;
  TRY(out.resize(header_size + body_size + write_trailer(library, settings.mode, in, body.data() + body_size)));
  return out;
}

Result<std::optional<Bytes>> try_inflate_whole(const Settings& settings, ByteView in, size_t limit) {
  // libdeflate forgives some malformed blocks. Raw data has no checksum to vouch for the result.
  if (!has_plain_window(settings) || settings.mode == Mode::kInflateRaw || in.size() < kMostFraming)
    return std::nullopt;
  const bool gzip = settings.mode == Mode::kGunzip || (settings.mode == Mode::kUnzip && in[0] == 0x1f);
  constexpr uint8_t kHasHeaderCrc = 2;  // which libdeflate skips
  constexpr uint8_t kFullWindow = 0x78;
  if (gzip ? (in[3] & kHasHeaderCrc) != 0 : in[0] != kFullWindow) return std::nullopt;

  // Only gzip states its size. Pages of a generous guess that stay untouched cost nothing.
  size_t room = std::min((in.size() * 16) + (16 * kKiB), limit);
  if (gzip) {
    uint32_t stated = 0;
    std::memcpy(&stated, in.last(sizeof stated).data(), sizeof stated);
    if (stated > limit || stated > in.size() * kMostExpansion) return std::nullopt;
    room = stated;
  }
  const Libdeflate& library = *TRY(load<Libdeflate>());
  libdeflate_decompressor* decompressor = ThreadState::of(library).decompressor();
  Result<Bytes> out = Bytes::allocate(room);
  if (decompressor == nullptr || !out) return std::nullopt;
  size_t read = 0;
  size_t written = 0;
  const auto decompress = gzip ? library.libdeflate_gzip_decompress_ex : library.libdeflate_zlib_decompress_ex;
  if (decompress(decompressor, in.data(), in.size(), out->data(), room, &read, &written) != LIBDEFLATE_SUCCESS ||
      read != in.size()) {
    return std::nullopt;
  }
  if (written < room) TRY(out->resize(written));
  return std::move(*out);
}

}  // namespace rondo::zlib
