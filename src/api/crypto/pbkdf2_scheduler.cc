#include "api/crypto/pbkdf2_scheduler.h"

#include <algorithm>

namespace rondo::crypto {
namespace {

constexpr uint32_t kSliceRounds = 512;
// A job's blocks advance together, so that threads run out of work together; this bounds the memory that takes.
constexpr uint32_t kMaxOpenBlocks = 64;
// Less work than this is over before another thread could wake.
constexpr uint64_t kRoundsWorthAThread = 2048;
// A kernel's round takes as long as two scalar ones, however many of its lanes are filled.
constexpr size_t kChainsWorthAKernel = 3;

}  // namespace

Pbkdf2Scheduler::Pbkdf2Scheduler(Pool& pool, std::optional<LaneKernel> kernel, size_t cores)
    : pool_(pool), kernel_(kernel), cores_(cores) {}

void Pbkdf2Scheduler::submit(std::unique_ptr<Derivation> derivation, std::move_only_function<void(Bytes)> done) {
  pool_.submit(Lane::kCompute, [self = shared_from_this(), job = add(std::move(derivation)),
                                done = std::move(done)]() mutable { done(self->complete(job)); });
}

Bytes Pbkdf2Scheduler::derive_now(std::unique_ptr<Derivation> derivation) {
  const auto job = add(std::move(derivation));
  threads_ = std::min(cores_, threads_ + 1);
  return complete(job);
}

auto Pbkdf2Scheduler::add(std::unique_ptr<Derivation> derivation) -> Jobs::iterator {
  const Lock lock(mutex_);
  blocks_left_ += derivation->blocks();
  rounds_left_ += uint64_t{derivation->blocks()} * (derivation->iterations() - 1);
  // Asking the pool fixes its size, which a script may yet set if all it has done is derive a short key in place.
  if (blocks_left_ > 1) threads_ = std::min(cores_, pool_.threads_per_lane());
  return queued_.insert(queued_.end(), {.derivation = std::move(derivation)});
}

Bytes Pbkdf2Scheduler::complete(Jobs::iterator job) {
  Lock lock(mutex_);
  started_.splice(started_.begin(), queued_, job);
  while (!job->is_done()) {
    if (work_one_slice(lock)) continue;
    ++sleeping_;
    changed_.wait(lock);
    --sleeping_;
  }
  Bytes key = job->derivation->take_key();
  started_.erase(job);
  changed_.notify_one();  // a core is free
  return key;
}

void Pbkdf2Scheduler::help() {
  Lock lock(mutex_);
  helper_coming_ = false;
  while (!pool_.has_waiting(Lane::kCompute) && work_one_slice(lock)) {
  }
  changed_.notify_one();
}

bool Pbkdf2Scheduler::work_one_slice(Lock& lock) {
  if (computing_ == cores_) return false;
  const size_t lanes = lanes_worth_filling();
  Strands strands;
  take(started_, lanes, strands);
  // The job that went first goes last next time.
  if (!started_.empty()) started_.splice(started_.end(), started_, started_.begin());
  take(queued_, lanes, strands);
  if (strands.empty()) return false;

  ++computing_;
  blocks_carried_ += strands.size();
  recruit();
  lock.unlock();
  advance(strands);
  lock.lock();
  --computing_;
  put_back(strands);
  return true;
}

// A chain is fastest with a core to itself.
size_t Pbkdf2Scheduler::lanes_worth_filling() const {
  return kernel_ && blocks_left_ > threads_ && blocks_left_ >= kChainsWorthAKernel ? kernel_->lanes : 1;
}

void Pbkdf2Scheduler::take(Jobs& jobs, size_t count, Strands& taken) {
  // Queued jobs that are already done wait here for their turn; do not walk past more than a few.
  size_t visits = std::max<size_t>(started_.size(), kMaxOpenBlocks);
  for (Job& job : jobs) {
    while (taken.size() < count && job.blocks_begun < job.derivation->blocks() &&
           job.blocks_begun - job.blocks_ended < kMaxOpenBlocks) {
      taken.push_back({.job = &job, .block = job.blocks_begun++});
    }
    while (taken.size() < count && !job.resting.empty()) taken.splice(taken.end(), job.resting, job.resting.begin());
    if (taken.size() == count || --visits == 0) return;
  }
}

void Pbkdf2Scheduler::recruit() {
  if (computing_ == cores_ || blocks_carried_ == blocks_left_) return;
  if (sleeping_ > 0) {
    changed_.notify_one();
  } else if (!helper_coming_ && rounds_left_ >= kRoundsWorthAThread) {
    helper_coming_ = pool_.try_borrow(Lane::kCompute, [self = shared_from_this()] { self->help(); });
  }
}

void Pbkdf2Scheduler::advance(Strands& strands) const {
  std::array<Chain*, kMaxLanes> chains{};
  size_t count = 0;
  uint32_t rounds = kSliceRounds;
  for (Strand& strand : strands) {
    const Derivation& derivation = *strand.job->derivation;
    if (strand.links == 0) {
      derivation.begin(strand.block, strand.chain);
      strand.links = 1;
    }
    rounds = std::min(rounds, derivation.iterations() - strand.links);
    chains[count++] = &strand.chain;
  }
  const bool in_lanes = count >= kChainsWorthAKernel && rounds > 0;
  if (in_lanes && kernel_) kernel_->advance({chains.data(), count}, rounds);
  for (Strand& strand : strands) {
    Derivation& derivation = *strand.job->derivation;
    if (!in_lanes) derivation.advance(strand.chain, rounds);
    strand.links += rounds;
    if (strand.links == derivation.iterations()) derivation.end(strand.block, strand.chain);
  }
}

void Pbkdf2Scheduler::put_back(Strands& strands) {
  blocks_carried_ -= strands.size();
  while (!strands.empty()) {
    Job& job = *strands.front().job;
    if (strands.front().links < job.derivation->iterations()) {
      job.resting.splice(job.resting.end(), strands, strands.begin());
      continue;
    }
    strands.pop_front();
    --blocks_left_;
    rounds_left_ -= job.derivation->iterations() - 1;
    ++job.blocks_ended;
    if (job.is_done()) changed_.notify_all();
  }
}

}  // namespace rondo::crypto
