#include "observe/trace/recording.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cstring>

#include "observe/text.h"

namespace rondo::observe {
namespace {

Result<Fd> open_for_writing(const std::string& path) {
  Fd file(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
  if (!file) return fail_errno({.syscall = "open", .path = path});
  return file;
}

}  // namespace

Result<std::unique_ptr<Sink>> Recording::open(std::string path, const Sites& sites, std::string title) {
  Fd file = TRY(open_for_writing(path));
  // Workers and forked children inherit the option. They find the file taken, and add their thread's id to its name.
  if (flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    path.insert(path.rfind('.'), "." + std::to_string(gettid()));
    file = TRY(open_for_writing(path));
  }
  std::ignore = ftruncate(file.get(), 0);  // fails only for what is no regular file
  return std::unique_ptr<Sink>(
      new Recording(std::move(path), std::move(file), {.sites = sites, .title = std::move(title)}));
}

void Recording::add(Event event) {
  if (recorded_.events.size() == kMostEvents) {
    recorded_.events.pop_front();
    ++recorded_.dropped;
  }
  recorded_.events.push_back(std::move(event));
}

void Recording::finish() {
  const int error = write_fully(file_.get(), path_.ends_with(".html") ? to_page(recorded_) : to_chrome_json(recorded_));
  std::string message = "rondo: wrote " + counted(recorded_.events.size(), "event") + " to " + path_;
  if (recorded_.dropped > 0) message += ", and dropped the " + std::to_string(recorded_.dropped) + " before them";
  if (error != 0) message = "rondo: could not write " + path_ + ": " + std::strerror(error);
  write_fully(STDERR_FILENO, message + "\n");
}

}  // namespace rondo::observe
