#include "observe/text.h"

#include <poll.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "base/fd.h"

namespace rondo::observe {

std::string duration_text(int64_t duration_ns) {
  const double ms = to_ms(duration_ns);
  std::array<char, 32> text{};
  if (ms < 0.9995) {
    std::snprintf(text.data(), text.size(), "%.0f µs", ms * 1000);
  } else if (ms < 9999.5) {
    std::snprintf(text.data(), text.size(), "%.*f ms", ms < 9.95 ? 1 : 0, ms);
  } else {
    std::snprintf(text.data(), text.size(), "%.1f s", ms / 1000);
  }
  return text.data();
}

std::string counted(size_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

std::string printable(std::string_view text) {
  std::string safe(text);
  std::ranges::replace_if(safe, [](uint8_t byte) { return byte < ' ' || byte == 0x7f; }, ' ');
  return safe;
}

int write_fully(int fd, std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = retry_interrupted([&] { return ::write(fd, text.data(), text.size()); });
    if (count >= 0) {
      text.remove_prefix(static_cast<size_t>(count));
    } else if (errno == EAGAIN) {  // process.stderr makes a pipe non-blocking
      pollfd room{.fd = fd, .events = POLLOUT};
      ::poll(&room, 1, -1);
    } else {
      return errno;
    }
  }
  return 0;
}

}  // namespace rondo::observe
