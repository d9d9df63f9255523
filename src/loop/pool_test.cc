#include "loop/pool.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <latch>
#include <random>

namespace rondo {
namespace {

TEST(Pool, its_size_is_clamped_as_on_node) {
  EXPECT_EQ(parse_pool_size(nullptr), 4);
  EXPECT_EQ(parse_pool_size("7"), 7);
  EXPECT_EQ(parse_pool_size("3 threads"), 3);
  EXPECT_EQ(parse_pool_size(""), 1);
  EXPECT_EQ(parse_pool_size("many"), 1);
  EXPECT_EQ(parse_pool_size("0"), 1);
  EXPECT_EQ(parse_pool_size("-1"), 1024);
  EXPECT_EQ(parse_pool_size("99999"), 1024);
}

TEST(Pool, a_lane_runs_as_many_jobs_at_once_as_its_size) {
  std::latch all_running(4);
  std::atomic<int> ended = 0;
  {
    Pool pool(4);
    for (int i = 0; i < 4; ++i) {
      pool.submit(Lane::kCompute, [&] {
        all_running.arrive_and_wait();
        ++ended;
      });
    }
  }
  EXPECT_EQ(ended, 4);
}

TEST(Pool, file_work_does_not_wait_behind_computation) {
  std::latch file_read(1);
  Pool pool(1);
  pool.submit(Lane::kCompute, [&] { file_read.wait(); });
  pool.submit(Lane::kCompute, [] {});
  EXPECT_TRUE(pool.has_waiting(Lane::kCompute));
  EXPECT_FALSE(pool.try_borrow(Lane::kCompute, [] {}));
  EXPECT_TRUE(pool.try_borrow(Lane::kFile, [&] { file_read.count_down(); }));
}

TEST(Pool, random_loads_run_once_each_and_within_the_limit) {
  std::mt19937 random(7);
  for (int round = 0; round < 30; ++round) {
    const size_t size = 1 + (random() % 5);
    std::vector<int> runs(random() % 200);
    std::vector<size_t> order;
    std::atomic<size_t> running = 0;
    {
      Pool pool(size);
      for (size_t i = 0; i < runs.size(); ++i) {
        pool.submit(Lane::kFile, [&, i] {
          EXPECT_LE(++running, size);
          ++runs[i];
          if (size == 1) order.push_back(i);
          --running;
        });
      }
    }
    EXPECT_EQ(runs, std::vector<int>(runs.size(), 1));
    EXPECT_TRUE(std::ranges::is_sorted(order));
  }
}

}  // namespace
}  // namespace rondo
