#include "observe/schedule/strategy.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace rondo::schedule {
namespace {

constexpr double kReverseShare = 0.75;
constexpr double kStretchShare = 0.15;
constexpr double kLongestUs = 900'000;
constexpr double kShortestUs = 1'000;
// These seeds have shorter delays, for races that need an event to land inside a window.
constexpr double kShortScaleShare = 0.06;
constexpr int kRarities = 6;
// While one event is held, each other takes this part of what is left, so that a long chain still overtakes it.
constexpr double kOvertakerPart = 1.0 / 8;
// Below the time after which net gives up on one address of a host, to try the next.
constexpr double kLongestConnectUs = 200'000;
// Races between two handlers need one to be in its job when the other's request arrives.
constexpr double kFreeJobsShare = 1.0 / 3;
constexpr double kUsualSideShare = 0.95;

double log_scale(double position, double low, double high) { return low * std::pow(high / low, position); }

// From 0 up to 1. Multiples of an irrational spread evenly, so even a few consecutive seeds have the right mix.
double spread(uint64_t seed, double irrational) {
  return std::ldexp(static_cast<double>(seed * static_cast<uint64_t>(std::ldexp(irrational - 1, 64)) >> 11), -53);
}

}  // namespace

// The finaliser of SplitMix64.
uint64_t mix(uint64_t a, uint64_t b) {
  uint64_t bits = (a * 0xd1342543de82ef95) + ((b + 1) * 0x9e3779b97f4a7c15);
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

Strategy::Strategy(uint64_t seed, std::optional<Plan> plan) : seed_(seed), plan_(std::move(plan)) {
  if (seed == 0 && !plan_) plan_.emplace();
  const double style = spread(seed, std::numbers::phi);
  style_ = Style::kSparse;
  if (style < kReverseShare + kStretchShare) style_ = style < kReverseShare ? Style::kReverse : Style::kStretch;
  longest_us_ =
      log_scale(std::min(spread(seed, std::numbers::sqrt2) / kShortScaleShare, 1.0), 10 * kShortestUs, kLongestUs);
  sparse_chance_ = std::ldexp(0.5, -static_cast<int>(spread(seed, std::numbers::sqrt3) * kRarities));
  frees_jobs_ = spread(seed, std::numbers::e - 1) < kFreeJobsShare;
}

double Strategy::draw(uint64_t name, Question question) const {
  return std::ldexp(static_cast<double>(mix(mix(seed_, name), static_cast<uint64_t>(question)) >> 11), -53);
}

double Strategy::length_us(uint64_t name, Subject subject, const Situation& situation) const {
  const double length = draw(name, Question::kLength);
  if (style_ == Style::kSparse) {
    return draw(name, Question::kWhether) < sparse_chance_ ? log_scale(length, kShortestUs, kLongestUs) : 0;
  }
  const double share = (1 + length) / 2;
  int64_t release_us = situation.bounds.job_release_us;
  if (!frees_jobs_ || !is_job(subject)) release_us = std::min(release_us, situation.bounds.other_release_us);
  if (subject == Subject::kConnect) release_us = std::min(release_us, situation.connect_release_us);
  if (style_ == Style::kStretch || release_us == kNever) return share * longest_us_;
  return share * kOvertakerPart * static_cast<double>(release_us - situation.now_us);
}

Delay Strategy::choose(uint64_t name, Subject subject, const Situation& situation) const {
  if (plan_) {
    const auto planned = plan_->find(tag_of(name));
    return planned != plan_->end() ? planned->second : Delay{};
  }
  double us = length_us(name, subject, situation);
  if (subject == Subject::kConnect) us *= kLongestConnectUs / kLongestUs;
  us = std::min(us, static_cast<double>(situation.bounds.delay_limit_us - situation.now_us) / 2);
  // A delay in which nothing else can happen would only use up the time that a timeout allows.
  if (us < 1 || us < static_cast<double>(situation.next_rival_us - situation.now_us)) return {};
  const bool usual_side = draw(name, Question::kWhen) < kUsualSideShare;
  const bool before_start = subject == Subject::kChange ? usual_side : subject == Subject::kLook && !usual_side;
  return {.us = static_cast<int64_t>(us), .before_start = before_start};
}

bool Strategy::delays_first_turn(uint64_t name) const {
  return plan_ ? plan_->contains(tag_of(name)) : draw(name, Question::kWhether) < 0.5;
}

}  // namespace rondo::schedule
