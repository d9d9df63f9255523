// HdrHistogram. Values cross as BigInt, since they may need all 64 bits.
#include <hdr/hdr_histogram.h>

#include <cmath>

#include "engine/binding.h"

namespace rondo {
namespace {

using Big = v8::Local<v8::BigInt>;

class Histogram final : public Native {
 public:
  ~Histogram() override {
    if (counts_ != nullptr) hdr_close(counts_);
  }

  static Result<std::unique_ptr<Histogram>> create(Big lowest, Big highest, int32_t figures, double half_life,
                                                   double threshold) {
    auto histogram = TRY(allocate(lowest->Int64Value(), highest->Int64Value(), figures));
    histogram->recent_ = {.weight = half_life > 0 ? 1 - std::exp2(-1 / half_life) : 0, .threshold = threshold};
    return histogram;
  }

  Result<std::unique_ptr<Histogram>> copy() const {
    auto copy = TRY(
        allocate(counts_->lowest_discernible_value, counts_->highest_trackable_value, counts_->significant_figures));
    int64_t* buckets = copy->counts_->counts;
    *copy->counts_ = *counts_;
    copy->counts_->counts = buckets;
    std::copy_n(counts_->counts, counts_->counts_len, buckets);
    copy->exceeded_ = exceeded_;
    copy->resets_ = resets_;
    copy->recent_ = recent_;
    return copy;
  }

  // What has been recorded since `earlier` was copied.
  Result<std::unique_ptr<Histogram>> since(Histogram& earlier) const {
    const hdr_histogram& then = *earlier.counts_;
    if (then.lowest_discernible_value != counts_->lowest_discernible_value ||
        then.highest_trackable_value != counts_->highest_trackable_value ||
        then.significant_figures != counts_->significant_figures) {
      return fail(ErrorClass::kTypeError, "ERR_INVALID_ARG_VALUE",
                  "other must have the same configuration as the histogram");
    }
    if (earlier.resets_ != resets_) {
      return fail(ErrorClass::kError, "ERR_INVALID_STATE",
                  "Values were removed from the histogram after other was taken");
    }
    auto rest = TRY(copy());
    rest->subtract(earlier);
    if (rest->counts_->total_count + then.total_count != counts_->total_count) {
      return fail(ErrorClass::kTypeError, "ERR_INVALID_ARG_VALUE",
                  "other contains values that are not in the histogram");
    }
    rest->resets_ = 0;
    rest->recent_ = {};
    return rest;
  }

  [[nodiscard]] size_t footprint() const override { return counts_->counts_len * sizeof(int64_t); }

  void record(Big value) { count(value->Int64Value()); }
  void record_all(std::span<double> values, uint32_t size) {
    for (const double value : values.first(std::min<size_t>(size, values.size()))) count(static_cast<int64_t>(value));
  }
  void start_delta(Loop& loop) { previous_ns_ = loop.clock().now_ns(); }
  void record_delta(Loop& loop) {
    const int64_t now_ns = loop.clock().now_ns();
    if (previous_ns_) count(now_ns - *previous_ns_);
    previous_ns_ = now_ns;
  }
  void add(Histogram& other) { exceeded_ += other.exceeded_ + hdr_add(counts_, other.counts_); }
  void subtract(Histogram& other) {
    const std::vector<std::pair<int64_t, int64_t>> taken = other.sample();
    int32_t index = 0;
    for (const auto& [value, count] : taken) {
      while (index < counts_->counts_len &&
             hdr_value_at_index(counts_, index) < hdr_lowest_equivalent_value(counts_, value))
        ++index;
      if (index < counts_->counts_len) counts_->counts[index] -= std::min(count, counts_->counts[index]);
    }
    hdr_reset_internal_counters(counts_);
    exceeded_ -= std::min(exceeded_, other.exceeded_);
    ++resets_;
  }
  // Also records the values that a pause of this length kept from being measured.
  void record_corrected(Big value, Big expected_interval) {
    const int64_t interval = expected_interval->Int64Value();
    const int64_t exceeded = exceeded_;
    record(value);
    if (exceeded_ != exceeded || interval <= 0) return;
    // A bucket at a time; the library would take them one by one, however many there are.
    for (int64_t missed = value->Int64Value() - interval; missed >= interval;) {
      const int64_t in_bucket =
          ((missed - std::max(hdr_lowest_equivalent_value(counts_, missed), interval)) / interval) + 1;
      if (in_bucket > (INT64_MAX / 4) - counts_->total_count) return;
      hdr_record_values(counts_, missed, in_bucket);
      missed -= in_bucket * interval;
    }
  }
  void reset() {
    hdr_reset(counts_);
    ++resets_;
    recent_ = {.weight = recent_.weight, .threshold = recent_.threshold};
    exceeded_ = 0;
    previous_ns_.reset();
  }

  // The count, the least, the greatest, how many were out of range, or how often values were removed.
  [[nodiscard]] int64_t total(int32_t which) const {
    if (which == 4) return resets_;
    if (which == 0) return counts_->total_count;
    if (which == 1) return hdr_min(counts_);
    return which == 2 ? hdr_max(counts_) : exceeded_;
  }
  Big big_total(v8::Isolate* isolate, int32_t which) const { return v8::BigInt::New(isolate, total(which)); }
  [[nodiscard]] double mean() const {
    return average([](double value) { return value; });
  }
  [[nodiscard]] double stddev() const {
    return std::sqrt(average([centre = mean()](double value) { return (value - centre) * (value - centre); }));
  }
  Big percentile(v8::Isolate* isolate, double percent) const {
    return v8::BigInt::New(isolate, hdr_value_at_percentile(counts_, percent));
  }
  std::vector<std::pair<double, Big>> percentiles(v8::Isolate* isolate) const {
    std::vector<std::pair<double, Big>> rows;
    hdr_iter step{};
    hdr_iter_percentile_init(&step, counts_, 1);
    while (hdr_iter_next(&step)) {
      rows.emplace_back(step.specifics.percentiles.percentile, v8::BigInt::New(isolate, step.value));
      skip_to_next_percentile(step);
    }
    return rows;
  }

  // The middle of each bucket that is in use, and its count.
  [[nodiscard]] std::vector<std::pair<int64_t, int64_t>> sample() const {
    std::vector<std::pair<int64_t, int64_t>> buckets;
    visit([&](int64_t middle, int64_t count) { buckets.emplace_back(middle, count); });
    return buckets;
  }
  // How many are in the value's bucket, and how many are in it or below.
  [[nodiscard]] std::pair<int64_t, int64_t> rank(double value) const {
    std::pair<int64_t, int64_t> counts;
    if (!(value >= 0)) return counts;
    constexpr double kPastAnyBucket = 9e18;
    const int64_t own = hdr_median_equivalent_value(counts_, static_cast<int64_t>(std::min(value, kPastAnyBucket)));
    visit([&](int64_t middle, int64_t count) {
      if (middle == own) counts.first = count;
      if (middle <= own) counts.second += count;
    });
    return counts;
  }
  // The counts between boundaries that grow by `first`, or if there is a base by that factor.
  [[nodiscard]] Result<std::vector<std::pair<int64_t, int64_t>>> regroup(int64_t first,
                                                                         std::optional<double> base) const {
    constexpr size_t kMostGroups = 1'000'000;
    std::vector<std::pair<int64_t, int64_t>> groups;
    hdr_iter step{};
    base ? hdr_iter_log_init(&step, counts_, first, 1) : hdr_iter_linear_init(&step, counts_, first);
    for (size_t steps = 0; hdr_iter_next(&step); ++steps) {
      if (steps == kMostGroups) return fail(ErrorClass::kRangeError, "ERR_OUT_OF_RANGE", "Too many buckets");
      auto& kinds = step.specifics;
      // Boundaries that fall in one of the histogram's own buckets have one value.
      if (groups.empty() || groups.back().first != step.value) groups.emplace_back(step.value, 0);
      groups.back().second +=
          base ? kinds.log.count_added_in_this_iteration_step : kinds.linear.count_added_in_this_iteration_step;
      if (base) raise_boundary(kinds.log, *base);
    }
    return groups;
  }
  [[nodiscard]] std::array<double, 3> recent() const {
    return {recent_.mean, std::sqrt(recent_.variance), recent_.error_rate};
  }

 private:
  // Exponentially weighted moving averages.
  struct Recent {
    double weight = 0;
    double threshold = 0;
    bool has_begun = false;
    double mean = 0;
    double variance = 0;
    double error_rate = 0;

    void add(double value) {
      const double share = std::exchange(has_begun, true) ? weight : 1;
      const double change = value - mean;
      mean += share * change;
      variance = (1 - share) * (variance + (share * change * change));
      error_rate += share * ((threshold > 0 && value > threshold ? 1 : 0) - error_rate);
    }
  };

  static Result<std::unique_ptr<Histogram>> allocate(int64_t lowest, int64_t highest, int32_t figures) {
    auto histogram = std::make_unique<Histogram>();
    if (hdr_init(lowest, highest, figures, &histogram->counts_) == 0) return histogram;
    return fail(ErrorClass::kRangeError, "ERR_OUT_OF_RANGE", "Invalid histogram options");
  }

  // The library multiplies by the base's whole part, so it stands still below 2, and it lets the product overflow.
  void raise_boundary(hdr_iter_log& log, double base) const {
    const auto boundary = static_cast<double>(log.next_value_reporting_level);
    const double next = std::ceil(boundary * (base < 2 ? base : std::floor(base)));
    log.next_value_reporting_level = next < 0x1p63 ? static_cast<int64_t>(next) : INT64_MAX;
    log.next_value_reporting_level_lowest_equivalent =
        hdr_lowest_equivalent_value(counts_, log.next_value_reporting_level);
  }

  // The library's iterator works out the range of every bucket that it passes, and most are empty.
  template <class Take>
  void visit(Take take) const {
    int64_t left = counts_->total_count;
    for (int32_t index = 0; left > 0 && index < counts_->counts_len; ++index) {
      const int64_t count = counts_->counts[index];
      if (count == 0) continue;
      left -= count;
      take(hdr_median_equivalent_value(counts_, hdr_value_at_index(counts_, index)), count);
    }
  }

  [[nodiscard]] double average(auto measure) const {
    double sum = 0;
    visit([&](int64_t middle, int64_t count) {
      sum += measure(static_cast<double>(middle)) * static_cast<double>(count);
    });
    return sum / static_cast<double>(counts_->total_count);
  }

  void skip_to_next_percentile(hdr_iter& step) const {
    const auto all = static_cast<double>(step.total_count);
    const double goal = step.specifics.percentiles.percentile_to_iterate_to;
    const auto reaches = [&](int64_t count) { return 100.0 * static_cast<double>(count) / all >= goal; };
    if (step.cumulative_count == step.total_count || reaches(step.cumulative_count)) return;
    for (; step.counts_index + 1 < counts_->counts_len; ++step.counts_index) {
      const int64_t count = counts_->counts[step.counts_index + 1];
      if (count != 0 && reaches(step.cumulative_count + count)) return;
      step.cumulative_count += count;
    }
  }

  void count(int64_t value) {
    const bool was_recorded = hdr_record_value(counts_, value);
    exceeded_ += was_recorded ? 0 : 1;
    if (was_recorded && recent_.weight > 0) recent_.add(static_cast<double>(value));
  }

  hdr_histogram* counts_ = nullptr;
  int64_t exceeded_ = 0;
  int64_t resets_ = 0;
  Recent recent_;
  std::optional<int64_t> previous_ns_;
};

double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}
double complementary_error(double x) { return std::erfc(x); }

constexpr std::array kBindings{
    expose<&Histogram::create, "create", "lowest", "highest", "figures", "halfLife", "threshold">,
    expose<&Histogram::copy, "copy", "this">,
    expose<&Histogram::since, "since", "this", "other">,
    expose<&Histogram::subtract, "subtract", "this", "other">,
    expose<&Histogram::record_corrected, "recordCorrected", "this", "val", "expectedInterval">,
    expose<&Histogram::sample, "sample", "this">,
    expose<&Histogram::rank, "rank", "this", "value">,
    expose<&Histogram::regroup, "regroup", "this", "first", "base">,
    expose<&Histogram::recent, "recent", "this">,
    expose<log_gamma, "logGamma", "x">,
    expose<complementary_error, "complementaryError", "x">,
    expose<&Histogram::record, "record", "this", "val">,
    expose<&Histogram::record_all, "recordAll", "this", "values", "size">,
    expose<&Histogram::add, "add", "this", "other">,
    expose<&Histogram::reset, "reset", "this">,
    expose<&Histogram::start_delta, "startDelta", "this">,
    expose<&Histogram::record_delta, "recordDelta", "this">,
    expose<&Histogram::total, "total", "this", "which">,
    expose<&Histogram::big_total, "bigTotal", "this", "which">,
    expose<&Histogram::mean, "mean", "this">,
    expose<&Histogram::stddev, "stddev", "this">,
    expose<&Histogram::percentile, "percentile", "this", "percentile">,
    expose<&Histogram::percentiles, "percentiles", "this">,
};

}  // namespace

BindingTable histogram_binding() { return kBindings; }

}  // namespace rondo
