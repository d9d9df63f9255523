// The variables behind process.env: the real environment, or a worker's own copy.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "engine/realm.h"

namespace rondo {

// Threads may share one.
class Variables {
 public:
  // What C libraries and the pool see too.
  static const std::shared_ptr<Variables>& real();
  // Each pair is NAME=value.
  explicit Variables(std::optional<std::vector<std::string>> pairs) : copy_(std::move(pairs)) {}

  std::optional<std::string> get(const std::string& name);
  // As in Node, a name that the system refuses is ignored.
  void set(const std::string& name, const std::string& value);
  void erase(const std::string& name);
  std::vector<std::string> pairs();
  [[nodiscard]] bool is_real() const { return !copy_; }

 private:
  std::vector<std::string>::iterator find(std::string_view name);

  std::mutex mutex_;
  std::optional<std::vector<std::string>> copy_;
};

struct Environment final : ModuleState {
  std::shared_ptr<Variables> variables = Variables::real();
};

}  // namespace rondo
