// What all of an isolate's connections share, so that an idle one owns no buffer at all.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "api/net/outbox.h"
#include "api/net/poller.h"
#include "api/net/write_queue.h"
#include "engine/callback.h"

namespace rondo::net {

inline constexpr size_t kReadSize = size_t{64} * 1024;
// V8 keeps a typed array this small on its own heap, where JavaScript makes one far faster than C++ can.
inline constexpr size_t kShortSize = 64;

struct IoState : ModuleState {
  // NOLINTNEXTLINE(*-member-init): untouched pages cost nothing
  explicit IoState(Realm& owner) : realm(owner), poller(owner.loop()) {}

  std::unique_ptr<WriteQueue> take_queue();
  // Takes null too.
  void recycle(std::unique_ptr<WriteQueue> queue);

  Realm& realm;
  Poller poller;
  Outbox outbox;
  std::vector<std::unique_ptr<WriteQueue>> spare_queues;
  // The callbacks of handles that wait for the close phase.
  std::vector<Callback> closing;
  // The last turn in which a callback that had written came to its end.
  uint64_t writing_turn = UINT64_MAX;
  // The last turn in which Connection::flush_in_batch() was called, and when its present batch began.
  uint64_t batch_turn = UINT64_MAX;
  int64_t batch_start_ns = 0;
  // Memory that JavaScript can see, through which it borrows incoming bytes. At least kReadSize long.
  HeldMutableBytes window;
  std::array<uint8_t, kReadSize> read_buffer;
  // For encoding a string on its way to Stream::write.
  std::array<uint8_t, kReadSize> text_buffer;
};

}  // namespace rondo::net
