#include "engine/binding.h"
#include "observe/stalls/detector.h"

namespace rondo {
namespace {

using observe::StallDetector;

constexpr std::array kBindings{
    expose<&StallDetector::start, "startDetector", "threshold", "asJson", "signals">,
    expose<&StallDetector::next_callback, "nextCallback">,
    expose<&StallDetector::builtin_returned, "builtinReturned", "builtin">,
    expose<&StallDetector::take_unpublished, "takeUnpublished">,
};

}  // namespace

BindingTable stalls_binding() { return kBindings; }

}  // namespace rondo
