// What the protocol's methods need beyond the profilers of node:v8.
#include "engine/binding.h"

namespace rondo {
namespace {

void collect_garbage(v8::Isolate* isolate) { isolate->LowMemoryNotification(); }

constexpr std::array kBindings{expose<collect_garbage, "collectGarbage">};

}  // namespace

BindingTable inspector_binding() { return kBindings; }

}  // namespace rondo
