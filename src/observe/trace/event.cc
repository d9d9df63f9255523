#include "observe/trace/event.h"

namespace rondo::observe {

std::string Event::title() const {
  switch (type) {
    case Type::kTurn:
      return "turn " + std::to_string(turn);
    case Type::kPhase:
      return kPhaseNames[phase];
    case Type::kSleep:
      return "asleep";
    case Type::kJob:
      return std::string(name_of(lane())) + " job";
    case Type::kHelper:
      return std::string(name_of(lane())) + " helper";
    case Type::kOutput:
      return variety == 1 ? "stdout" : "stderr";
    default:
      return kind() == Kind::kTimer ? "timer " + std::to_string(delay_ms) + " ms" : name_of(kind());
  }
}

}  // namespace rondo::observe
