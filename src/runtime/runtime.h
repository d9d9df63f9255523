// One isolate with its loop, from start to teardown.
#pragma once

#include <atomic>
#include <memory>

#include "engine/image.h"
#include "engine/launch.h"
#include "engine/library.h"
#include "engine/platform.h"
#include "engine/realm.h"
#include "runtime/limits.h"

namespace rondo {

// What the runtimes of a process share.
struct Host {
  Platform& platform;
  Pool& pool;
  const Image& image;
};

// Made, run and destroyed on one thread, where its isolate and context stay entered throughout.
class Runtime {
 public:
  Runtime(Host host, Loop& loop, const Launch& launch, Limits limits = {});
  Runtime(Runtime&&) = delete;
  ~Runtime();

  static Runtime& of(Realm& realm);

  // Calls the `start` of that library module, runs until nothing keeps the loop alive, and returns the exit code.
  int run(std::string_view entry = "runtime/main");

  // Prepares for stop(), at a small cost for each callback. `entry` is loaded now, while nothing can interrupt that.
  void allow_stopping(std::string_view entry);
  // From any thread: no more JavaScript runs, and run() soon returns.
  void stop();

  Realm& realm() { return *realm_; }
  [[nodiscard]] Host host() const { return host_; }
  // With the defaults filled in.
  [[nodiscard]] Limits limits() const { return limits_; }

 private:
  void run_loop();
  static void keep_stopped(v8::Isolate* isolate);

  Host host_;
  Limits limits_;
  std::atomic<bool> stopped_ = false;
  v8::StartupData snapshot_;
  v8::Isolate* isolate_;
  std::unique_ptr<Library> library_;
  std::unique_ptr<Realm> realm_;
};

}  // namespace rondo
