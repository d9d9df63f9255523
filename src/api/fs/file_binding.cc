// The operations on one file's contents and status. Those that the page cache can serve ask it before the pool.
#include <sys/sysmacros.h>

#include "api/fs/conversions.h"
#include "api/fs/file_lane.h"
#include "api/fs/owned_descriptors.h"
#include "api/fs/page_cache.h"

namespace rondo {
namespace {

using namespace fs;  // NOLINT(google-build-using-namespace): this file is that namespace's table

struct Cache : ModuleState, PageCache {};

// A status crosses through shared memory, which stats.ts reads before anything else can run.
class StatusSlots : public ModuleState {
 public:
  explicit StatusSlots(Realm& realm) : store_(v8::ArrayBuffer::NewBackingStore(realm.isolate(), sizeof(Layout))) {}

  v8::Local<v8::ArrayBuffer> buffer(v8::Isolate* isolate) { return v8::ArrayBuffer::New(isolate, store_); }

  void fill(const FileStatus& status) {
    Layout& layout = *static_cast<Layout*>(store_->Data());
    size_t next = 0;
    auto put = [&](auto... values) {
      ((layout.numbers[next] = static_cast<double>(values), layout.exact[next++] = static_cast<uint64_t>(values)), ...);
    };
    put(makedev(status.stx_dev_major, status.stx_dev_minor), status.stx_mode, status.stx_nlink, status.stx_uid,
        status.stx_gid, makedev(status.stx_rdev_major, status.stx_rdev_minor), status.stx_blksize, status.stx_ino,
        status.stx_size, status.stx_blocks);
    for (const auto& time : {status.stx_atime, status.stx_mtime, status.stx_ctime, status.stx_btime}) {
      put(time.tv_sec, time.tv_nsec);
    }
  }

 private:
  static constexpr size_t kCount = 18;
  struct Layout {
    std::array<double, kCount> numbers;
    std::array<uint64_t, kCount> exact;
  };

  std::shared_ptr<v8::BackingStore> store_;
};

}  // namespace

template <>
struct ToJs<FileStatus> {
  static MaybeValue convert(Realm& realm, const FileStatus& status) {
    realm.state<StatusSlots>().fill(status);
    return v8::True(realm.isolate());
  }
};

namespace {

v8::Local<v8::ArrayBuffer> status_slots(StatusSlots& slots, v8::Isolate* isolate) { return slots.buffer(isolate); }

// Null when the operation has to go to the pool in any case.
PageCache* usable_cache(Realm& realm) { return realm.state<FileLane>().may_skip() ? &realm.state<Cache>() : nullptr; }

template <class T>
Result<void> answer_from_cache(Realm& realm, Callback callback, Result<T> result, size_t bytes_read = 0) {
  realm.state<FileLane>().note_skipped(bytes_read);
  complete_later(realm.loop(), std::move(callback), std::move(result));
  return {};
}

template <class Work>
Result<void> answer_from_pool(Realm& realm, std::string_view operation, Callback callback, Work work) {
  realm.state<FileLane>().note_queued();
  return run_on_pool(realm, Lane::kFile, std::move(callback), std::move(work), operation);
}

template <auto Cached, auto Blocking, Name Js>
struct Eager;

template <auto Cached, class T, class... Args, Result<T> (*Blocking)(Args...), Name Js>
struct Eager<Cached, Blocking, Js> {
  static Result<void> queue(Realm& realm, Callback callback, std::remove_cvref_t<Args>... args) {
    if (PageCache* cache = usable_cache(realm)) {
      if (auto result = (cache->*Cached)(args...))
        return answer_from_cache(realm, std::move(callback), Result<T>(std::move(*result)));
    }
    return answer_from_pool(realm, Js.text, std::move(callback),
                            [... args = std::move(args)] { return Blocking(args...); });
  }
};

Result<fs::Opened> open_owned(const Path& path, int flags, uint32_t mode) {
  return Result<fs::Opened>(open_file(path, flags, mode));
}

Result<void> queue_read(Realm& realm, Callback callback, int fd, HeldMutableBytes buffer, size_t offset, size_t length,
                        Position position) {
  buffer.view = clamp_range(buffer.view, offset, length);
  PageCache* cache = usable_cache(realm);
  const auto [count, finished] = cache != nullptr ? cache->read(fd, buffer.view, position) : PageCache::Progress{};
  if (finished) return answer_from_cache<size_t>(realm, std::move(callback), count, count);
  auto read_rest = [fd, buffer = std::move(buffer), position, count]() -> Result<size_t> {
    Result<size_t> rest = read_some(fd, buffer.view.subspan(count), position.after(count));
    if (count == 0) return rest;
    return count + rest.value_or(0);
  };
  return answer_from_pool(realm, "read", std::move(callback), std::move(read_rest));
}

Result<void> queue_read_file(Realm& realm, Callback callback, FileRef file, int flags, Form form, StopFlag stop) {
  Fd fifo;
  const Path* path = std::get_if<Path>(&file);
  if (PageCache* cache = usable_cache(realm); cache != nullptr && path != nullptr && flags == O_RDONLY) {
    if (std::optional<Bytes> bytes = cache->read_file(*path, fifo)) {
      const size_t size = bytes->size();
      return answer_from_cache<Contents>(realm, std::move(callback), Contents{std::move(*bytes), form}, size);
    }
  }
  auto read = [file = std::move(file), flags, form, stop = std::move(stop), fifo = std::move(fifo)] {
    return fifo ? read_opened_fifo(fifo.get(), form, stop) : read_file(file, flags, form, stop);
  };
  return answer_from_pool(realm, "readFile", std::move(callback), std::move(read));
}

// As expose_blocking, but with a `queue` of one's own.
template <auto Queue, auto Blocking, Name Js, Name... Params>
constexpr Binding expose_queued{.name = Js.text,
                                .call = expose<Blocking, Js, Params...>.call,
                                .queue = expose<Queue, Js, "callback", Params...>.call};

template <auto Cached, auto Blocking, Name Js, Name... Params>
constexpr Binding expose_eager = expose_queued<&Eager<Cached, Blocking, Js>::queue, Blocking, Js, Params...>;

constexpr std::array kBindings{
    expose<status_slots, "statusSlots">,
    expose_eager<&PageCache::stat_path, stat_path, "stat", "path", "follow", "ifMissing">,
    expose_eager<&PageCache::stat_descriptor, stat_descriptor, "fstat", "fd">,
    expose_eager<&PageCache::open_file, open_owned, "open", "path", "flags", "mode">,
    expose_eager<&PageCache::close_file, close_file, "close", "fd">,
    expose_eager<&PageCache::check_access, check_access, "access", "path", "mode">,
    expose_queued<queue_read_file, read_file, "readFile", "path", "flags", "form", "stop">,
    expose_queued<queue_read, read_range, "read", "fd", "buffer", "offset", "length", "position">,
    on_file_lane<read_scattered, "readv", "fd", "buffers", "position">,
    on_file_lane<write_range, "write", "fd", "buffer", "offset", "length", "position">,
    on_file_lane<write_gathered, "writev", "fd", "buffers", "position">,
    on_file_lane<write_file, "writeFile", "path", "data", "flags", "mode", "stop">,
    on_file_lane<flush_file, "fsync", "fd">,
    on_file_lane<flush_data, "fdatasync", "fd">,
    on_file_lane<truncate_open_file, "ftruncate", "fd", "len">,
    on_file_lane<truncate_file, "truncate", "path", "len">,
};

}  // namespace

BindingTable file_binding() { return kBindings; }

}  // namespace rondo
