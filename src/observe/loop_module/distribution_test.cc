#include "observe/loop_module/distribution.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace rondo::observe {
namespace {

TEST(Distribution, is_zero_when_empty) { EXPECT_EQ(Distribution().percentile_ns(0.99), 0); }

TEST(Distribution, is_within_two_percent_at_every_scale) {
  std::mt19937_64 random(7);
  Distribution distribution;
  std::vector<int64_t> values;
  for (int i = 0; i < 1000; ++i) {
    values.push_back(static_cast<int64_t>(random() >> (14 + (i % 50))));
    distribution.record(values.back());
  }
  std::ranges::sort(values);
  for (size_t rank = 1; rank <= values.size(); ++rank) {
    const auto exact = static_cast<double>(values[rank - 1]);
    EXPECT_NEAR(distribution.percentile_ns((static_cast<double>(rank) - 0.5) / 1000), exact, exact * 0.02);
  }
  EXPECT_EQ(distribution.max_ns(), values.back());
}

}  // namespace
}  // namespace rondo::observe
