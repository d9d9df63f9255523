#include "api/crypto/pbkdf2_scheduler.h"

#include <gtest/gtest.h>
#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <latch>
#include <random>

namespace rondo::crypto {
namespace {

struct Case {
  int digest;
  std::string password;
  std::string salt;
  uint32_t iterations;
  size_t size;

  [[nodiscard]] std::unique_ptr<Derivation> derivation() const {
    return *Derivation::create(digest, as_bytes(password), as_bytes(salt), iterations, size);
  }

  [[nodiscard]] std::string by_openssl() const {
    std::string key(size, '\0');
    PKCS5_PBKDF2_HMAC(password.data(), static_cast<int>(password.size()), as_bytes(salt).data(),
                      static_cast<int>(salt.size()), static_cast<int>(iterations), EVP_get_digestbynid(digest),
                      static_cast<int>(size), reinterpret_cast<uint8_t*>(key.data()));
    return key;
  }
};

// Lengths fall on both sides of the hashes' blocks, and counts on both sides of a slice.
Case random_case(std::mt19937& random, std::span<const int> digests) {
  auto text = [&] {
    std::string bytes(random() % 300, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random());
    return bytes;
  };
  const auto iterations = static_cast<uint32_t>(1 + (random() % (random() % 2 == 0 ? 4 : 700)));
  return {.digest = digests[random() % digests.size()],
          .password = text(),
          .salt = text(),
          .iterations = iterations,
          .size = random() % (random() % 2 == 0 ? 70 : 600)};
}

std::vector<std::optional<LaneKernel>> every_kernel_and_none() {
  std::vector<std::optional<LaneKernel>> kernels{std::nullopt};
  for (const LaneKernel& kernel : lane_kernels()) kernels.emplace_back(kernel);
  return kernels;
}

struct Outcome {
  std::vector<std::string> keys;
  std::vector<size_t> order;
};

// The pool's threads are held until every job is queued, so that the outcome does not depend on how fast that is.
Outcome run_batch(const std::vector<Case>& cases, std::optional<LaneKernel> kernel, size_t threads, size_t cores) {
  Outcome outcome{.keys = std::vector<std::string>(cases.size())};
  std::mutex mutex;
  std::latch all_queued(1);
  std::latch all_done(static_cast<ptrdiff_t>(cases.size()));
  Pool pool(threads);
  EXPECT_TRUE(pool.prepare(Lane::kCompute));
  for (size_t i = 0; i < threads; ++i) pool.submit(Lane::kCompute, [&] { all_queued.wait(); });
  const auto scheduler = std::make_shared<Pbkdf2Scheduler>(pool, kernel, cores);
  for (size_t i = 0; i < cases.size(); ++i) {
    scheduler->submit(cases[i].derivation(), [&, i](Bytes key) {
      const std::scoped_lock lock(mutex);
      outcome.keys[i] = as_text(key.view());
      outcome.order.push_back(i);
      all_done.count_down();
    });
  }
  all_queued.count_down();
  all_done.wait();
  const std::scoped_lock lock(mutex);
  return outcome;
}

constexpr std::array kWideDigests{NID_sha384, NID_sha512};
constexpr std::array kAllDigests{NID_sha1, NID_sha224, NID_sha256, NID_sha384, NID_sha512};

TEST(Pbkdf2Scheduler, every_kernel_agrees_with_openssl_on_mixed_batches) {
  std::mt19937 random(1);
  for (const auto& kernel : every_kernel_and_none()) {
    for (int batch = 0; batch < 30; ++batch) {
      std::vector<Case> cases(1 + (random() % 12));
      for (Case& one : cases) one = kernel ? random_case(random, kWideDigests) : random_case(random, kAllDigests);
      const size_t threads = 1 + (random() % 4);
      const Outcome outcome = run_batch(cases, kernel, threads, 1 + (random() % 4));
      for (size_t i = 0; i < cases.size(); ++i) {
        ASSERT_EQ(outcome.keys[i], cases[i].by_openssl()) << (kernel ? kernel->name : "scalar") << ", batch " << batch;
      }
    }
  }
}

TEST(Pbkdf2Scheduler, a_job_derived_in_place_agrees_with_openssl) {
  std::mt19937 random(2);
  Pool pool(3);
  for (const auto& kernel : every_kernel_and_none()) {
    for (int round = 0; round < 30; ++round) {
      Case one = random_case(random, kWideDigests);
      if (round == 0) one.size = 64 * 150;  // more blocks than are kept open at once
      const Bytes key = std::make_shared<Pbkdf2Scheduler>(pool, kernel, 4)->derive_now(one.derivation());
      ASSERT_EQ(as_text(key.view()), one.by_openssl());
    }
  }
}

Case wide_job(uint32_t iterations) {
  return {.digest = NID_sha512, .password = "p", .salt = "s", .iterations = iterations, .size = 1024};
}

size_t place_of(const Outcome& outcome, size_t job) {
  return std::ranges::find(outcome.order, job) - outcome.order.begin();
}

// A short job overtakes long ones only if the pool has a thread for it, which shows how many ran at once.
TEST(Pbkdf2Scheduler, runs_as_many_jobs_at_once_as_the_pool_has_threads) {
  const std::vector cases{wide_job(20000), wide_job(20000), wide_job(20000), wide_job(1)};
  const auto kernel = every_kernel_and_none().back();
  EXPECT_EQ(place_of(run_batch(cases, kernel, 4, 2), 3), 0);
  const Outcome in_waves = run_batch(cases, kernel, 2, 2);
  EXPECT_LT(in_waves.order[0], 2);
  EXPECT_GE(place_of(in_waves, 3), 2);
  EXPECT_EQ(run_batch(cases, kernel, 1, 2).order, (std::vector<size_t>{0, 1, 2, 3}));
}

TEST(Pbkdf2Scheduler, a_job_carried_in_spare_lanes_is_still_answered_in_its_turn) {
  std::vector<Case> cases(6, {.digest = NID_sha512, .password = "p", .salt = "s", .iterations = 10, .size = 64});
  cases[0].iterations = 3000;
  EXPECT_EQ(run_batch(cases, every_kernel_and_none().back(), 1, 2).order, (std::vector<size_t>{0, 1, 2, 3, 4, 5}));
}

TEST(Pbkdf2Scheduler, gives_a_borrowed_thread_back_to_a_waiting_job) {
  std::atomic<bool> is_derived = false;
  std::latch derived(1);
  std::latch overtaken(1);
  bool ran_first = false;
  Pool pool(2);
  ASSERT_TRUE(pool.prepare(Lane::kCompute));
  const auto scheduler = std::make_shared<Pbkdf2Scheduler>(pool, std::nullopt, 2);
  scheduler->submit(wide_job(50000).derivation(), [&](Bytes /*key*/) {
    is_derived = true;
    derived.count_down();
  });
  // Once the second thread can no longer be had, the job has borrowed it.
  for (int refusals = 0; refusals < 10 && !is_derived; usleep(1000)) {
    refusals = pool.try_borrow(Lane::kCompute, [] {}) ? 0 : refusals + 1;
  }
  pool.submit(Lane::kCompute, [&] {
    ran_first = !is_derived;
    overtaken.count_down();
  });
  overtaken.wait();
  derived.wait();
  EXPECT_TRUE(ran_first);
}

}  // namespace
}  // namespace rondo::crypto
