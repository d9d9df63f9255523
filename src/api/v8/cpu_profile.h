// A CPU profile in the .cpuprofile format of Chrome's DevTools.
#pragma once

#include <v8-profiler.h>

#include <string>

#include "engine/native.h"

namespace rondo {

// It samples from when it is made. Use it only on its isolate's thread.
class CpuProfiling : public Native {
 public:
  CpuProfiling(v8::Isolate* isolate, int interval_us);
  ~CpuProfiling() override { dispose(); }

  // Empty if it has been stopped before.
  std::string stop();

 private:
  void dispose();

  v8::CpuProfiler* profiler_;
  v8::ProfilerId id_;
};

}  // namespace rondo
