#include "api/zlib/one_shot.h"

#include <zlib-ng.h>

#include <algorithm>

#include "api/zlib/whole_deflate.h"

namespace rondo::zlib {
namespace {

size_t first_guess(Mode mode, size_t input_size) {
  const bool compresses = is_deflater(mode) || mode == Mode::kBrotliEncode || mode == Mode::kZstdCompress;
  // Zstandard skips a copy if it has room for the worst case.
  return compresses ? input_size + (input_size / 128) + 512 : (input_size * 4) + 4096;
}

}  // namespace

Result<std::pair<Bytes, size_t>> code_whole(Pool& pool, const Settings& settings, ByteView in, int32_t flush,
                                            size_t limit) {
  if (is_deflate_family(settings.mode)) {
    std::optional<Bytes> whole;
    if (!is_deflater(settings.mode)) {
      whole = TRY(try_inflate_whole(settings, in, limit));
    } else if (flush == Z_FINISH) {
      whole = TRY(try_deflate_whole(pool, settings, in, limit));
    }
    if (whole) return std::pair{std::move(*whole), in.size()};
  }

  const std::unique_ptr<Coder> coder = TRY(make_coder(settings));
  ByteView rest = in;
  Bytes out;
  size_t written = 0;
  do {
    // One byte past the limit is enough to learn that it was passed.
    TRY(out.resize(std::min(std::max(written * 2, first_guess(settings.mode, in.size())), limit + 1)));
    MutableByteView room = out.view().subspan(written);
    Result<void> step = coder->run(rest, room, flush);
    written = out.size() - room.size();
    if (written > limit) {
      return fail(ErrorClass::kRangeError, "ERR_BUFFER_TOO_LARGE",
                  "Cannot create a Buffer larger than " + std::to_string(limit) + " bytes");
    }
    TRY(step);
  } while (written == out.size());
  if (settings.reject_trailing && !rest.empty()) return fail_trailing();
  TRY(out.resize(written));
  return std::pair{std::move(out), in.size() - rest.size()};
}

}  // namespace rondo::zlib
