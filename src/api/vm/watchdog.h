// A thread that stops running code when its time is up or SIGINT arrives. It knows nothing of V8.
#pragma once

#include <pthread.h>

#include <csignal>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "base/fd.h"
#include "base/result.h"

namespace rondo::vm {

enum class Interruption : uint8_t { kNone, kTimeout, kSigint };

struct Limits {
  std::optional<uint32_t> timeout_ms;
  bool breaks_on_sigint = false;
};

class Watchdog {
 public:
  // `interrupt` runs on the watchdog's thread, and again every few milliseconds until stop(): a nested watchdog that
  // fires at the same moment would otherwise cancel this one's interruption along with its own.
  static Result<std::unique_ptr<Watchdog>> start(Limits limits, std::function<void()> interrupt);
  Watchdog(Watchdog&&) = delete;
  ~Watchdog() { stop(); }

  // Once this returns, `interrupt` is not called again, and SIGINT is handled as it was before.
  Interruption stop();

 private:
  Watchdog() = default;
  void watch();

  Limits limits_;
  std::function<void()> interrupt_;
  Fd events_;
  std::optional<pthread_t> thread_;
  Interruption outcome_ = Interruption::kNone;
  std::optional<struct sigaction> replaced_action_;
  int replaced_listener_ = -1;
};

}  // namespace rondo::vm
