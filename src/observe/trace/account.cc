#include "observe/trace/account.h"

#include <sys/stat.h>

#include "observe/text.h"

namespace rondo::observe {
namespace {

constexpr size_t kTitleWidth = 22;
constexpr size_t kDurationWidth = 8;
constexpr size_t kSitesInBatch = 3;

bool is_same_file(int first, int second) {
  struct stat a{};
  struct stat b{};
  return fstat(first, &a) == 0 && fstat(second, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

std::string padding(std::string_view text, size_t width) {
  const size_t characters = std::ranges::count_if(text, [](uint8_t byte) { return (byte & 0xc0) != 0x80; });
  std::string spaces(width - std::min(characters, width), ' ');
  return spaces;
}

}  // namespace

Account::Account(const Sites& sites)
    : sites_(sites),
      prefix_(gettid() == getpid() ? "" : "[thread " + std::to_string(gettid()) + "] "),
      is_terminal_(isatty(STDERR_FILENO) == 1 && std::getenv("NO_COLOR") == nullptr),
      stdout_is_stderr_(is_same_file(STDOUT_FILENO, STDERR_FILENO)) {}

void Account::add(Event event) {
  using Type = Event::Type;
  if (event.type == Type::kCallback) return add_callback(event);
  if (event.type == Type::kOutput) return add_output(event);
  if (event.type != Type::kSleep && event.type != Type::kJob) return;
  print_batch();
  std::string detail;
  if (event.type == Type::kJob) {
    detail = sites_.describe(event.site);
    detail += (detail.empty() ? "(thread " : " (thread ") + std::to_string(event.row) + ", waited " +
              duration_text(event.start_ns - event.queued_ns) + ")";
  }
  print_row(event, event.title(), duration_text(event.duration_ns()), detail);
}

void Account::add_callback(const Event& callback) {
  const bool was_announced = std::erase(announced_runs_, callback.run) > 0;
  if (callback.kind() == Kind::kMicrotask && !was_announced) {
    if (batch_.count++ == 0) batch_.first = callback;
    batch_.total_ns += callback.duration_ns();
    if (batch_.sites.size() <= kSitesInBatch && !std::ranges::contains(batch_.sites, callback.site)) {
      batch_.sites.push_back(callback.site);
    }
    return;
  }
  // 'beforeExit' and 'exit' are steps of every run, and seldom have anything to do.
  if (callback.kind() == Kind::kRuntime && !was_announced && callback.duration_ns() < kNanosecondsPerMs) return;
  print_batch();
  print_row(callback, was_announced ? "  took" : callback.title(), duration_text(callback.duration_ns()),
            was_announced ? "" : sites_.describe(callback.site));
}

void Account::announce(const Event& callback) {
  if (std::ranges::contains(announced_runs_, callback.run)) return;
  announced_runs_.push_back(callback.run);
  print_batch();
  print_row(callback, callback.title(), "", sites_.describe(callback.site));
}

void Account::add_output(const Event& output) {
  print_batch();
  if (output.variety == STDOUT_FILENO && !stdout_is_stderr_) {
    for (std::string_view rest = output.text; !rest.empty();) {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      print_line("> " + printable(line));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    }
  }
  flush();
}

void Account::print_batch() {
  if (batch_.count == 0) return;
  const Batch batch = std::exchange(batch_, {});
  std::string places;
  for (size_t i = 0; i < batch.sites.size(); ++i) {
    const std::string place = i < kSitesInBatch ? sites_.describe(batch.sites[i]) : "...";
    if (!place.empty()) places.append(places.empty() ? "" : "; ").append(place);
  }
  print_row(batch.first, batch.count == 1 ? "microtask" : counted(batch.count, "microtask"),
            duration_text(batch.total_ns), places);
}

void Account::print_headings(const Event& event) {
  const bool is_new_turn = std::exchange(turn_, event.turn) != event.turn;
  const bool is_new_phase = std::exchange(phase_, event.phase) != event.phase;
  if (event.phase == Event::kNoPhase) return;
  if (is_new_turn) print_line("turn " + std::to_string(event.turn) + ", at " + duration_text(event.start_ns));
  if (is_new_turn || is_new_phase) print_line(std::string("  ") + kPhaseNames[event.phase]);
}

void Account::print_row(const Event& event, const std::string& title, const std::string& duration,
                        const std::string& detail) {
  print_headings(event);
  const bool follows =
      event.type == Event::Type::kCallback && (event.kind() == Kind::kTick || event.kind() == Kind::kMicrotask);
  std::string line((event.phase == Event::kNoPhase ? 0 : 4) + (follows ? 2 : 0), ' ');
  line += title;
  line += padding(line, kTitleWidth) + padding(duration, kDurationWidth) + duration + "  " + detail;
  line.erase(line.find_last_not_of(' ') + 1);
  print_line(line);
}

// Dim on a terminal, so that the program's own output stands out.
void Account::print_line(const std::string& line) {
  unwritten_.append(is_terminal_ ? "\x1b[2m" : "")
      .append(prefix_)
      .append(line)
      .append(is_terminal_ ? "\x1b[22m\n" : "\n");
  if (unwritten_.size() > PIPE_BUF / 2) write_fully(STDERR_FILENO, std::exchange(unwritten_, {}));
}

void Account::flush() {
  print_batch();
  write_fully(STDERR_FILENO, std::exchange(unwritten_, {}));
}

}  // namespace rondo::observe
