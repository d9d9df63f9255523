#include "observe/schedule/family.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <climits>

namespace rondo::schedule {
namespace {

constexpr const char* kMemoryName = "rondo-family";
constexpr size_t kSeats = 1024;
constexpr int64_t kUsPerSecond = 1'000'000;

template <class Clock>
int64_t read_us() {
  return std::chrono::duration_cast<std::chrono::microseconds>(Clock::now().time_since_epoch()).count();
}

// An address names a process that may have ended, and whose number another may have taken.
bool is_family_memory(const std::string& path) {
  std::array<char, 64> target{};
  return readlink(path.c_str(), target.data(), target.size() - 1) > 0 &&
         std::string_view(target.data()).starts_with(std::string("/memfd:") + kMemoryName);
}

template <class T>
T raise_to(std::atomic<T>& value, T floor) {
  T before = value.load();
  while (before < floor && !value.compare_exchange_weak(before, floor)) {
  }
  return before;
}

}  // namespace

// Both begin as zeroed memory.
struct Family::Seat {
  // Zero while the seat is free.
  std::atomic<pid_t> thread;
  std::atomic<pid_t> process;
  std::atomic<uint64_t> name;
  std::atomic<bool> polling;
  // Generations.
  std::atomic<uint32_t> settled_in;
  std::atomic<uint32_t> left_in;
  std::atomic<int64_t> wake_us;
  std::atomic<bool> urgent;
  std::atomic<bool> waits_outside;
  std::atomic<int64_t> job_release_us;
  std::atomic<int64_t> other_release_us;
  std::atomic<int64_t> delay_limit_us;
  std::atomic<int64_t> blocked_until_us;
};

struct Family::Shared {
  bool logical;
  int64_t epoch_us;
  std::atomic<int64_t> logical_us;
  std::atomic<int64_t> skipped_us;
  std::atomic<uint32_t> generation;
  std::atomic<uint32_t> news;  // a futex
  std::atomic<bool> has_spawned;
  std::atomic<size_t> seats_used;
  std::array<Seat, kSeats> seats;
  std::array<std::atomic<bool>, UINT16_MAX + 1> ports;
};

int64_t real_us() { return read_us<std::chrono::steady_clock>(); }

Result<Family> Family::join(const std::string& address, bool logical, uint64_t name) {
  Fd memory(is_family_memory(address) ? open(address.c_str(), O_RDWR | O_CLOEXEC) : -1);
  const bool is_new = !memory;
  if (is_new) memory = Fd(memfd_create(kMemoryName, MFD_CLOEXEC));
  if (!memory || ftruncate(memory.get(), sizeof(Shared)) < 0) return fail_system(-errno, {.syscall = "memfd_create"});
  void* mapped = mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED, memory.get(), 0);
  if (mapped == MAP_FAILED) return fail_system(-errno, {.syscall = "mmap"});
  Family family(std::move(memory), static_cast<Shared*>(mapped));
  if (is_new) {
    family.shared_->logical = logical;
    family.shared_->epoch_us = read_us<std::chrono::system_clock>() / kUsPerMs * kUsPerMs;
  }
  if (!family.take_seat(name)) return join({}, logical, name);
  return family;
}

std::string Family::address_in_this_process() {
  const std::unique_ptr<DIR, int (*)(DIR*)> descriptors(opendir("/proc/self/fd"), closedir);
  while (const dirent* entry = descriptors ? readdir(descriptors.get()) : nullptr) {
    if (std::string path = std::string("/proc/self/fd/") + entry->d_name; is_family_memory(path)) return path;
  }
  return {};
}

bool Family::take_seat(uint64_t name) {
  for (size_t i = 0; i < kSeats; ++i) {
    Seat& seat = shared_->seats[i];
    if (pid_t nobody = 0; !seat.thread.compare_exchange_strong(nobody, gettid())) continue;
    seat_ = &seat;
    seat.name = name;
    publish({});
    set_blocked_until(kNever);
    seat.process = getpid();
    raise_to(shared_->seats_used, i + 1);
    return true;
  }
  return false;
}

Family::Family(Family&& other) noexcept
    : memory_(std::move(other.memory_)), shared_(std::exchange(other.shared_, nullptr)), seat_(other.seat_) {}

Family::~Family() {
  if (shared_ == nullptr) return;
  if (seat_ != nullptr) forget(seat_->thread);
  munmap(shared_, sizeof(Shared));
}

std::string Family::address() const {
  return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(memory_.get());
}

std::span<Family::Seat> Family::seats() const { return std::span(shared_->seats).first(shared_->seats_used); }

bool Family::is_logical() const { return shared_->logical; }

int64_t Family::now_us() const { return is_logical() ? shared_->logical_us.load() : real_us() + skipped_us(); }

int64_t Family::epoch_us() const { return shared_->epoch_us; }

int64_t Family::skipped_us() const { return shared_->skipped_us; }

void Family::jump_to(int64_t time_us) {
  const int64_t from_us = is_logical() ? raise_to(shared_->logical_us, time_us) : now_us();
  if (from_us < time_us) shared_->skipped_us += time_us - from_us;
}

void Family::flow_to(int64_t time_us) { raise_to(shared_->logical_us, time_us); }

uint32_t Family::generation() const { return shared_->generation; }

void Family::begin_generation() {
  ++shared_->generation;
  spread_news();
}

void Family::spread_news() {
  ++shared_->news;
  if (has_company()) syscall(SYS_futex, &shared_->news, FUTEX_WAKE, INT_MAX);
}

uint32_t Family::news() const { return shared_->news; }

void Family::nap(uint32_t news, int64_t duration_us) const {
  const timespec duration{.tv_sec = duration_us / kUsPerSecond, .tv_nsec = duration_us % kUsPerSecond * 1000};
  syscall(SYS_futex, &shared_->news, FUTEX_WAIT, news, &duration);
}

void Family::begin_polling() {
  ++shared_->generation;
  seat_->polling = true;
  spread_news();
}

// Another member may have seen this one polling, and so not have looked whether it runs.
void Family::end_polling() {
  seat_->left_in = generation();
  seat_->polling = false;
  ++shared_->generation;
}

void Family::settle(uint32_t generation, const Wish& wish) {
  const int64_t wake_before_us = seat_->wake_us.exchange(wish.wake_us);
  seat_->urgent = wish.urgent;
  seat_->waits_outside = wish.waits_outside;
  const bool is_news = seat_->settled_in.exchange(generation) != generation;
  if (is_news || (is_logical() && wake_before_us != wish.wake_us)) spread_news();
}

Family::Verdict Family::verdict(uint32_t generation) const {
  Verdict verdict;
  for (const Seat& seat : seats()) {
    if (!seat.polling) {
      verdict.all_settled &= seat.left_in != generation;
      continue;
    }
    verdict.all_settled &= seat.settled_in == generation;
    verdict.urgent |= seat.urgent;
    verdict.waits_outside |= seat.waits_outside;
    const auto rank = [](const Seat& of) { return std::tuple(of.wake_us.load(), of.name.load(), &of); };
    verdict.is_mine &= rank(*seat_) <= rank(seat);
  }
  return verdict;
}

bool Family::take_turn(uint32_t generation) {
  return shared_->generation.compare_exchange_strong(generation, generation + 1);
}

void Family::publish(const Bounds& bounds) {
  seat_->job_release_us = bounds.job_release_us;
  seat_->other_release_us = bounds.other_release_us;
  seat_->delay_limit_us = bounds.delay_limit_us;
}

Bounds Family::bounds() const {
  Bounds bounds;
  for (const Seat& seat : seats()) {
    if (seat.process == 0) continue;
    bounds.job_release_us = std::min(bounds.job_release_us, seat.job_release_us.load());
    bounds.other_release_us = std::min(bounds.other_release_us, seat.other_release_us.load());
    bounds.delay_limit_us = std::min(bounds.delay_limit_us, seat.delay_limit_us.load());
  }
  return bounds;
}

void Family::set_blocked_until(int64_t time_us) { seat_->blocked_until_us = time_us; }

int64_t Family::blocked_until_us() const {
  int64_t earliest_us = kNever;
  for (const Seat& seat : seats()) {
    if (seat.process != 0) earliest_us = std::min(earliest_us, seat.blocked_until_us.load());
  }
  return earliest_us;
}

std::vector<Member> Family::members() const {
  std::vector<Member> members;
  for (const Seat& seat : seats()) {
    if (const pid_t process = seat.process) members.push_back({process, seat.thread, seat.polling});
  }
  return members;
}

bool Family::has_company() const {
  return std::ranges::any_of(seats(), [this](const Seat& seat) { return &seat != seat_ && seat.process != 0; });
}

void Family::forget(pid_t thread) {
  for (Seat& seat : seats()) {
    if (seat.thread != thread || seat.process.exchange(0) == 0) continue;
    seat.polling = false;
    seat.thread = 0;
    begin_generation();  // its descriptors have closed
  }
}

void Family::note_spawn() { shared_->has_spawned = true; }

bool Family::has_spawned() const { return shared_->has_spawned; }

void Family::claim_port(uint16_t port) { shared_->ports[port] = true; }

bool Family::owns_port(uint16_t port) const { return shared_->ports[port]; }

}  // namespace rondo::schedule
