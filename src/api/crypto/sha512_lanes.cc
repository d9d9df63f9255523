// The SHA-512 kernel that carries one PBKDF2 chain in each SIMD lane. Every message is one digest and fixed
// padding, so nothing is byte-swapped or leaves its lane between rounds, and the zero words fold away at compile
// time. It has no branch or index that depends on data.
//
// Highway compiles this file once for each target. Two lanes are slower than scalar code, so only the wide targets
// get a kernel, and it is chosen here: Highway's own dispatcher is a shared library, which would add to start-up.
#include <openssl/crypto.h>

#include <utility>

#include "api/crypto/pbkdf2_chain.h"

#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE2 | HWY_EMU128 | HWY_SCALAR))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "api/crypto/sha512_lanes.cc"
#include <hwy/foreach_target.h>
// After foreach_target.h.
#include <hwy/highway.h>

#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
HWY_BEFORE_NAMESPACE();
namespace rondo::crypto::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<uint64_t>;
using Word = hn::Vec<Tag>;
using State = std::array<Word, 8>;
using Schedule = std::array<Word, 16>;
constexpr Tag kTag;
constexpr size_t kLanes = hn::MaxLanes(kTag);

// FIPS 180-4, section 4.2.3.
constexpr std::array<uint64_t, 80> kRoundConstants{
    0x428a2f98d728ae22, 0x7137449123ef65cd, 0xb5c0fbcfec4d3b2f, 0xe9b5dba58189dbbc, 0x3956c25bf348b538,
    0x59f111f1b605d019, 0x923f82a4af194f9b, 0xab1c5ed5da6d8118, 0xd807aa98a3030242, 0x12835b0145706fbe,
    0x243185be4ee4b28c, 0x550c7dc3d5ffb4e2, 0x72be5d74f27b896f, 0x80deb1fe3b1696b1, 0x9bdc06a725c71235,
    0xc19bf174cf692694, 0xe49b69c19ef14ad2, 0xefbe4786384f25e3, 0x0fc19dc68b8cd5b5, 0x240ca1cc77ac9c65,
    0x2de92c6f592b0275, 0x4a7484aa6ea6e483, 0x5cb0a9dcbd41fbd4, 0x76f988da831153b5, 0x983e5152ee66dfab,
    0xa831c66d2db43210, 0xb00327c898fb213f, 0xbf597fc7beef0ee4, 0xc6e00bf33da88fc2, 0xd5a79147930aa725,
    0x06ca6351e003826f, 0x142929670a0e6e70, 0x27b70a8546d22ffc, 0x2e1b21385c26c926, 0x4d2c6dfc5ac42aed,
    0x53380d139d95b3df, 0x650a73548baf63de, 0x766a0abb3c77b2a8, 0x81c2c92e47edaee6, 0x92722c851482353b,
    0xa2bfe8a14cf10364, 0xa81a664bbc423001, 0xc24b8b70d0f89791, 0xc76c51a30654be30, 0xd192e819d6ef5218,
    0xd69906245565a910, 0xf40e35855771202a, 0x106aa07032bbd1b8, 0x19a4c116b8d2d0c8, 0x1e376c085141ab53,
    0x2748774cdf8eeb99, 0x34b0bcb5e19b48a8, 0x391c0cb3c5c95a63, 0x4ed8aa4ae3418acb, 0x5b9cca4f7763e373,
    0x682e6ff3d6b2b8a3, 0x748f82ee5defb2fc, 0x78a5636f43172f60, 0x84c87814a1f0ab72, 0x8cc702081a6439ec,
    0x90befffa23631e28, 0xa4506cebde82bde9, 0xbef9a3f7b2c67915, 0xc67178f2e372532b, 0xca273eceea26619c,
    0xd186b8c721c0c207, 0xeada7dd6cde0eb1e, 0xf57d4f7fee6ed178, 0x06f067aa72176fba, 0x0a637dc5a2c898a6,
    0x113f9804bef90dae, 0x1b710b35131c471b, 0x28db77f523047d84, 0x32caab7b40c72493, 0x3c9ebe0a15c9bebc,
    0x431d67c49c100d4c, 0x4cc5d4becb3e42b6, 0x597f299cfc657e2a, 0x5fcb6fab3ad6faec, 0x6c44198c4a475817,
};

constexpr bool kCanRotate = HWY_TARGET != HWY_AVX2;

// Keeps the operations in the order written. With AVX2 only two of the four vector pipes can shift, and the order
// that the compiler picks, with the shifts bunched, measured 11% slower than this, the best of those tried.
HWY_INLINE Word in_order(Word x) {
  if constexpr (!kCanRotate) asm volatile("" : "+x"(x.raw));
  return x;
}

template <int A, int B, int C>
HWY_INLINE Word big_sigma(Word x) {
  if constexpr (kCanRotate) return hn::Xor3(hn::RotateRight<A>(x), hn::RotateRight<B>(x), hn::RotateRight<C>(x));
  Word sum = in_order(hn::ShiftRight<A>(x) ^ hn::ShiftLeft<64 - A>(x));
  sum = in_order(sum ^ hn::ShiftRight<B>(x));
  sum = in_order(sum ^ hn::ShiftLeft<64 - B>(x));
  sum = in_order(sum ^ hn::ShiftRight<C>(x));
  return in_order(sum ^ hn::ShiftLeft<64 - C>(x));
}

HWY_INLINE Word small_sigma0(Word x) {
  if constexpr (kCanRotate) return hn::Xor3(hn::RotateRight<1>(x), hn::RotateRight<8>(x), hn::ShiftRight<7>(x));
  const Word by_one_byte = hn::Dup128VecFromValues(kTag, 0x0007060504030201, 0x080f0e0d0c0b0a09);
  return hn::ShiftRight<1>(hn::ShiftRight<6>(x) ^ x) ^ hn::ShiftLeft<63>(x) ^ hn::TableLookupBytes(x, by_one_byte);
}

HWY_INLINE Word small_sigma1(Word x) {
  if constexpr (kCanRotate) return hn::Xor3(hn::RotateRight<19>(x), hn::RotateRight<61>(x), hn::ShiftRight<6>(x));
  return hn::ShiftRight<6>(hn::ShiftRight<13>(hn::ShiftRight<42>(x) ^ x) ^ x) ^
         hn::ShiftLeft<3>(hn::ShiftLeft<42>(x) ^ x);
}

// Round I of sixteen, which also makes the message word for sixteen rounds later if `Expand`. The working variables
// are renamed from round to round, never moved.
template <bool Expand, size_t I>
HWY_INLINE void round(State& s, Schedule& w, const uint64_t* constants) {
  constexpr size_t kA = 16 - I;
  const Word a = s[kA % 8];
  const Word b = s[(kA + 1) % 8];
  const Word c = s[(kA + 2) % 8];
  const Word e = s[(kA + 4) % 8];
  const Word f = s[(kA + 5) % 8];
  const Word g = s[(kA + 6) % 8];
  Word t = in_order(s[(kA + 7) % 8] + (w[I] + hn::Set(kTag, constants[I])));
  if constexpr (Expand) w[I] = in_order(w[I] + small_sigma1(w[(I + 14) % 16]));
  const Word sigma_e = big_sigma<14, 18, 41>(e);
  t = in_order(t + (g ^ (e & (f ^ g))));
  t = in_order(t + sigma_e);
  s[(kA + 3) % 8] = in_order(s[(kA + 3) % 8] + t);
  if constexpr (Expand) w[I] = in_order(w[I] + w[(I + 9) % 16] + small_sigma0(w[(I + 1) % 16]));
  const Word sigma_a = big_sigma<28, 34, 39>(a);
  t = in_order(t + (b ^ ((a ^ b) & (b ^ c))));  // b ^ c is the round before's a ^ b
  s[(kA + 7) % 8] = in_order(t + sigma_a);
}

template <bool Expand, size_t... I>
HWY_INLINE void rounds_of(State& s, Schedule& w, const uint64_t* constants, std::index_sequence<I...> /*rounds*/) {
  (round<Expand, I>(s, w, constants), ...);
}

// What follows the digest in its block. SHA-384's is two words shorter, and lanes may mix the two.
struct Padding {
  Word keep;  // of words 6 and 7
  Word word6;
  Word word8;
  Word bit_length;
};

// Replaces `digest` with the hash of a pad block, whose state is `start`, and itself. Unrolling all eighty rounds,
// or inlining this twice, would overflow the CPU's cache of decoded instructions.
#if HWY_COMPILER_GCC_ACTUAL
[[gnu::optimize("no-schedule-insns2")]]  // see in_order
#endif
HWY_NOINLINE void hash_digest(const State& start, const Padding& padding, State& digest) {
  constexpr auto kSixteen = std::make_index_sequence<16>();
  const Word zero = hn::Zero(kTag);
  Schedule w{digest[0],
             digest[1],
             digest[2],
             digest[3],
             digest[4],
             digest[5],
             (digest[6] & padding.keep) | padding.word6,
             digest[7] & padding.keep,
             padding.word8,
             zero,
             zero,
             zero,
             zero,
             zero,
             zero,
             padding.bit_length};
  State s = start;
  rounds_of<true>(s, w, kRoundConstants.data(), kSixteen);
#pragma GCC unroll 1
  for (size_t i = 16; i < 64; i += 16) rounds_of<true>(s, w, &kRoundConstants[i], kSixteen);
  rounds_of<false>(s, w, &kRoundConstants[64], kSixteen);
#pragma GCC unroll 8
  for (size_t i = 0; i < 8; ++i) digest[i] = s[i] + start[i];
}

// Spare lanes repeat the first chain.
template <class Read>
Word gather(std::span<Chain* const> chains, Read read) {
  Word word;
  auto* lanes = reinterpret_cast<uint8_t*>(&word);
  for (size_t lane = 0; lane < kLanes; ++lane) {
    const uint64_t value = read(*chains[lane < chains.size() ? lane : 0]);
    hwy::CopyBytes<sizeof value>(&value, lanes + (lane * sizeof value));
  }
  return word;
}

void load(std::span<Chain* const> chains, HashWords Chain::* member, State& state) {
  for (size_t i = 0; i < 8; ++i) state[i] = gather(chains, [&](const Chain& chain) { return (chain.*member)[i]; });
}

void store(const State& state, HashWords Chain::* member, std::span<Chain* const> chains) {
  for (size_t lane = 0; lane < chains.size(); ++lane) {
    for (size_t i = 0; i < 8; ++i) (chains[lane]->*member)[i] = hn::ExtractLane(state[i], lane);
  }
}

HWY_NOINLINE void run_chains(std::span<Chain* const> chains, uint32_t rounds) {
  const Word words = gather(chains, [](const Chain& chain) { return chain.digest_words; });
  const Word full = hn::VecFromMask(kTag, words == hn::Set(kTag, 8));
  const Word end_mark = hn::Set(kTag, uint64_t{1} << 63);
  const Padding padding{.keep = full,
                        .word6 = hn::AndNot(full, end_mark),
                        .word8 = full & end_mark,
                        .bit_length = hn::ShiftLeft<6>(words + hn::Set(kTag, 16))};
  State inner;
  State outer;
  State link;
  State sum;
  load(chains, &Chain::inner, inner);
  load(chains, &Chain::outer, outer);
  load(chains, &Chain::link, link);
  load(chains, &Chain::sum, sum);
  for (; rounds > 0; --rounds) {
    hash_digest(inner, padding, link);
    hash_digest(outer, padding, link);
    for (size_t i = 0; i < 8; ++i) sum[i] = sum[i] ^ link[i];
  }
  store(link, &Chain::link, chains);
  store(sum, &Chain::sum, chains);
}

// The compiler spills key material where it likes, so the frames of the call just made are wiped whole.
HWY_NOINLINE void wipe_stack() {
  std::array<uint8_t, 256 * sizeof(Word)> frames;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  OPENSSL_cleanse(frames.data(), frames.size());
}

void advance(std::span<Chain* const> chains, uint32_t rounds) {
  run_chains(chains, rounds);
  wipe_stack();
}

}  // namespace
}  // namespace rondo::crypto::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace rondo::crypto {

std::vector<LaneKernel> lane_kernels() {
  std::vector<LaneKernel> kernels;
#if HWY_TARGETS & HWY_AVX3
  if (__builtin_cpu_supports("x86-64-v4")) kernels.push_back({"AVX-512", N_AVX3::kLanes, N_AVX3::advance});
#endif
#if HWY_TARGETS & HWY_AVX2
  if (__builtin_cpu_supports("x86-64-v3")) kernels.push_back({"AVX2", N_AVX2::kLanes, N_AVX2::advance});
#endif
  return kernels;
}

}  // namespace rondo::crypto
#endif
