// A ModuleState that must let go of something while the other states still exist.
#pragma once

#include "engine/realm.h"

namespace rondo {

class EarlyReleaser : public ModuleState {
 public:
  explicit EarlyReleaser(Realm& realm);

  // Before the runtime waits for its requests in flight: the moment to cancel those that could take long.
  virtual void cancel_requests() {}
  // After the last of them, and before any state is destroyed.
  virtual void release_objects() {}
};

}  // namespace rondo
