// Shares the chains of PBKDF2 jobs among threads and SIMD lanes.
//
// Each job is one task on the pool, and is answered only by that task, so jobs start and end in an order that a plain
// pool of that size could give. But the threads work as a crew: for a slice of under 0.4 ms each takes chains from the
// started jobs in turn, fills its spare lanes from jobs still queued, and puts them back. No more threads compute than
// there are cores, as packed lanes on few threads beat sparse ones on many. While cores and chains are left over it
// borrows idle threads, which leave as soon as another job needs them.
#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>

#include "api/crypto/pbkdf2_derivation.h"
#include "loop/pool.h"

namespace rondo::crypto {

class Pbkdf2Scheduler : public std::enable_shared_from_this<Pbkdf2Scheduler> {
 public:
  // With a kernel, it must be given only derivations that fit lanes.
  Pbkdf2Scheduler(Pool& pool, std::optional<LaneKernel> kernel, size_t cores);

  // `done` is called on a thread of the pool's compute lane, which must be prepared.
  void submit(std::unique_ptr<Derivation> derivation, std::move_only_function<void(Bytes)> done);
  // On the calling thread, and any that it can borrow. Use a scheduler that has no other job.
  Bytes derive_now(std::unique_ptr<Derivation> derivation);

 private:
  struct Job;
  struct Strand {
    Job* job;
    uint32_t block;
    uint32_t links;
    Chain chain;
  };
  // Nodes move between lists, so a chain's secrets are in one place until they are wiped.
  using Strands = std::list<Strand, WipingAllocator<Strand>>;
  struct Job {
    std::unique_ptr<Derivation> derivation;
    uint32_t blocks_begun = 0;
    uint32_t blocks_ended = 0;
    Strands resting;

    [[nodiscard]] bool is_done() const { return blocks_ended == derivation->blocks(); }
  };
  using Jobs = std::list<Job>;
  using Lock = std::unique_lock<std::mutex>;

  Jobs::iterator add(std::unique_ptr<Derivation> derivation);
  Bytes complete(Jobs::iterator job);
  void help();
  bool work_one_slice(Lock& lock);
  [[nodiscard]] size_t lanes_worth_filling() const;
  void take(Jobs& jobs, size_t count, Strands& taken);
  void recruit();
  void advance(Strands& strands) const;
  void put_back(Strands& strands);

  Pool& pool_;
  const std::optional<LaneKernel> kernel_;
  const size_t cores_;

  std::mutex mutex_;
  std::condition_variable changed_;
  Jobs started_;
  Jobs queued_;
  size_t threads_ = 1;  // that could compute at once
  size_t blocks_left_ = 0;
  size_t blocks_carried_ = 0;
  uint64_t rounds_left_ = 0;  // after each chain's first, which is too short to be worth sharing
  size_t computing_ = 0;
  size_t sleeping_ = 0;
  bool helper_coming_ = false;
};

}  // namespace rondo::crypto
