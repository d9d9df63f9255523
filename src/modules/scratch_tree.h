// A temporary folder of files, for this folder's tests.
#pragma once

#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#include "base/check.h"
#include "modules/paths.h"

namespace rondo::modules {

class ScratchTree {
 public:
  ScratchTree() { check(::mkdtemp(root_.data()) != nullptr, "a temporary folder can be made"); }
  ScratchTree(ScratchTree&&) = delete;
  ~ScratchTree() {
    auto remove_one = [](const char* path, const struct stat*, int, FTW*) { return std::remove(path); };
    ::nftw(root_.c_str(), remove_one, 16, FTW_DEPTH | FTW_PHYS);  // NOLINT(concurrency-mt-unsafe)
  }

  [[nodiscard]] const std::string& root() const { return root_; }
  [[nodiscard]] std::string path(std::string_view name) const { return join(root_, name); }

  void write(std::string_view name, std::string_view text = "") const {
    make_parents(name);
    std::FILE* file = std::fopen(path(name).c_str(), "w");
    check(file != nullptr, "a scratch file can be written");
    std::fwrite(text.data(), 1, text.size(), file);
    std::fclose(file);
  }

  void link(std::string_view name, const char* target) const {
    make_parents(name);
    check(::symlink(target, path(name).c_str()) == 0, "a scratch link can be made");
  }

 private:
  void make_parents(std::string_view name) const {
    for (size_t slash = name.find('/'); slash != std::string_view::npos; slash = name.find('/', slash + 1)) {
      ::mkdir(path(name.substr(0, slash)).c_str(), 0700);
    }
  }

  std::string root_ = "/tmp/rondo-test-XXXXXX";
};

}  // namespace rondo::modules
