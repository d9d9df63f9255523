// One isolate with its loop, from start to teardown.
#pragma once

#include <memory>

#include "engine/image.h"
#include "engine/launch.h"
#include "engine/library.h"
#include "engine/platform.h"
#include "engine/realm.h"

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
  Runtime(Host host, Loop& loop, const Launch& launch);
  Runtime(Runtime&&) = delete;
  ~Runtime();

  // Runs the program until nothing keeps it alive, and returns its exit code.
  int run();

  Realm& realm() { return *realm_; }

 private:
  void run_loop();

  Platform& platform_;
  v8::StartupData snapshot_;
  v8::Isolate* isolate_;
  std::unique_ptr<Library> library_;
  std::unique_ptr<Realm> realm_;
};

}  // namespace rondo
