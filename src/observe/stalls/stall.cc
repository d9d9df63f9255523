#include "observe/stalls/stall.h"

namespace rondo::observe {

std::string identity_of(const Sample& sample) {
  const std::vector<Frame>& frames = sample.stack.frames;
  return std::to_string(static_cast<int>(sample.cause)) + sample.call + " " +
         (frames.empty() ? std::to_string(sample.site) : frames[0].place());
}

void Tally::add(Sample sample, int64_t weight_ns) {
  by_cause_[sample.cause] += weight_ns;
  const std::string identity = identity_of(sample);
  if (lines_.size() == kMostLines && !lines_.contains(identity)) return;
  Line& line = lines_.try_emplace(identity, std::move(sample)).first->second;
  line.total_ns += weight_ns;
}

Sample Tally::verdict(Sample fallback) const {
  if (empty()) return fallback;
  auto costliest = [this](bool counts_collection) {
    return std::ranges::max_element(
               by_cause_, {},
               [&](const auto& total) {
                 return counts_collection || total.first != Cause::kGarbageCollection ? total.second : -1;
               })
        ->first;
  };
  // A chain would hold the loop however little garbage it made.
  const Cause cause = costliest(false) == Cause::kChain ? Cause::kChain : costliest(true);
  // A collection has no samples of its own: the line that was running is the one that allocates.
  // And a chain spends most of its time between the program's functions.
  auto rank = [&](const auto& entry) {
    const Sample& sample = entry.second.sample;
    const bool has_line = !sample.stack.frames.empty();
    return std::tuple(sample.cause == cause && (has_line || cause != Cause::kChain), has_line, entry.second.total_ns);
  };
  Sample culprit = lines_.empty() ? fallback : std::ranges::max_element(lines_, {}, rank)->second.sample;
  if (std::exchange(culprit.cause, cause) != cause) culprit.call.clear();
  return culprit;
}

}  // namespace rondo::observe
