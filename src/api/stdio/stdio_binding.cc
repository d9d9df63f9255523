// Writing to a standard stream with no stream object, which is all that most programs need.
#include "api/net/descriptor.h"
#include "engine/binding.h"

namespace rondo::stdio {
namespace {

// Gives zero, an error, or what a full pipe or socket did not take. Files and terminals are waited for.
Result<std::variant<int, Bytes>> write_bytes(Loop& loop, int fd, net::Kind kind, ByteView bytes) {
  loop.flush_corked();  // whoever reads this may answer with a signal
  while (!bytes.empty()) {
    iovec part{.iov_base = const_cast<uint8_t*>(bytes.data()), .iov_len = bytes.size()};  // NOLINT(*-const-cast)
    const ssize_t count = net::write_some(fd, kind, {&part, 1});
    if (count >= 0) {
      bytes = bytes.subspan(static_cast<size_t>(count));
    } else if (count != -EAGAIN) {
      return static_cast<int>(count);
    } else if (kind == net::Kind::kFile || kind == net::Kind::kTerminal) {
      net::wait_until_writable(fd);
    } else {
      return TRY(Bytes::copy_of(bytes));
    }
  }
  return 0;
}

Result<std::variant<int, Bytes>> write_text(Loop& loop, int fd, net::Kind kind, std::string_view text) {
  return write_bytes(loop, fd, kind, as_bytes(text));
}

constexpr std::array kBindings{
    expose<net::kind_of, "kindOf", "fd">,
    expose<write_bytes, "writeBytes", "fd", "kind", "bytes">,
    expose<write_text, "writeText", "fd", "kind", "text">,
};

}  // namespace
}  // namespace rondo::stdio

namespace rondo {
BindingTable stdio_binding() { return stdio::kBindings; }
}  // namespace rondo
