// What the build embeds in the executable: the library's sources, V8's snapshot of its common core,
// and compiled code for the rest. It is read in place, so untouched parts never leave the disk.
#pragma once

#include <v8-primitive.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rondo {

struct LibraryModule {
  std::string_view id;      // its path under src, without the extension
  std::string_view source;  // ASCII; empty for a binding
  std::string_view compiled;
  std::optional<size_t> snapshot_index;
};

// It borrows every string. Runtimes on any thread may share it.
class Image {
 public:
  Image(std::vector<LibraryModule> modules, std::string_view snapshot);
  static Image parse(std::string_view bytes);
  [[nodiscard]] std::string serialize() const;

  // In order of id.
  [[nodiscard]] const std::vector<LibraryModule>& modules() const { return modules_; }
  [[nodiscard]] std::optional<size_t> find(std::string_view id) const;
  [[nodiscard]] std::string_view snapshot() const { return snapshot_; }
  [[nodiscard]] v8::String::ExternalOneByteStringResource* source_of(size_t module) const { return &sources_[module]; }
  // Every address that the snapshot may hold, ending with zero.
  [[nodiscard]] const intptr_t* external_references() const { return references_.data(); }

 private:
  // Listed among the references, so that the snapshot points at a source instead of copying it.
  struct Source : v8::String::ExternalOneByteStringResource {
    std::string_view text;
    [[nodiscard]] const char* data() const override { return text.data(); }
    [[nodiscard]] size_t length() const override { return text.size(); }
    void Dispose() override {}
  };

  std::vector<LibraryModule> modules_;
  std::string_view snapshot_;
  mutable std::vector<Source> sources_;
  std::vector<intptr_t> references_;
};

// The image that this executable was built with.
std::string_view embedded_image();

}  // namespace rondo
