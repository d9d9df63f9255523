// PBKDF2's unit of work. Each block of a derived key is a chain of HMACs, U(n) = HMAC(password, U(n-1)), whose
// links are XORed together. Chains are independent, so any thread or SIMD lane can carry one for a while.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace rondo::crypto {

// A hash state, one word to an element; SHA-1 and SHA-256 use the low halves.
using HashWords = std::array<uint64_t, 8>;

struct Chain {
  HashWords inner;  // the states after HMAC's two pad blocks
  HashWords outer;
  HashWords link;
  HashWords sum;
  uint32_t digest_words;
};

// Adds `rounds` links to each of up to `lanes` SHA-512 or SHA-384 chains at once.
struct LaneKernel {
  const char* name;
  size_t lanes;
  void (*advance)(std::span<Chain* const> chains, uint32_t rounds);
};

inline constexpr size_t kMaxLanes = 8;

// Those that this CPU can run, widest first. There may be none.
std::vector<LaneKernel> lane_kernels();

}  // namespace rondo::crypto
