// The places where a program schedules work. Each is read once and then known by a number, so an
// event need carry no text.
#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "observe/stack.h"

namespace rondo::observe {

// Zero is the unknown site.
using SiteId = uint32_t;

struct Site {
  std::string api;
  // The program's innermost frame, or else a package's. Empty if there was neither, or the stack was not read.
  std::optional<Frame> frame;
  Excerpt excerpt;
  // Unless the frame is the program's own: the line of the program that began the work of which this is a step.
  SiteId within = 0;
};

class Sites {
 public:
  // The site of the running code, which is part of a callback from `parent`.
  SiteId here(v8::Isolate* isolate, SiteId parent);
  // The same without reading the stack.
  SiteId somewhere_in(SiteId parent);

  // These are safe on any thread.
  [[nodiscard]] const Site& operator[](SiteId id) const;
  [[nodiscard]] size_t size() const;
  // "setTimeout at a.js:3", or "within net.listen at a.js:9". Empty for the unknown site.
  [[nodiscard]] std::string describe(SiteId id) const;
  // The site that has a line to show for this one.
  [[nodiscard]] const Site& nearest(SiteId id) const;
  // Adds to an open object.
  void write(SiteId id, JsonWriter& json) const;

 private:
  // Code made by eval can have any number of sites. Past this many, a new one is unknown.
  static constexpr size_t kMostSites = 1 << 16;

  struct Key {
    int script;
    int position;
    SiteId within;
    bool operator==(const Key&) const = default;
  };
  struct HashKey {
    size_t operator()(const Key& key) const {
      return (((size_t{key.within} * 8191) + key.script) << 24) ^ key.position;
    }
  };

  Author author(v8::Isolate* isolate, v8::Local<v8::StackFrame> frame);
  [[nodiscard]] SiteId root_of(SiteId id) const { return sites_[id].within != 0 ? sites_[id].within : id; }
  template <class Make>
  SiteId intern(Key key, Make make);

  mutable std::mutex mutex_;  // held to add a site, and by other threads to find one
  std::deque<Site> sites_{1};
  std::unordered_map<Key, SiteId, HashKey> ids_;
  std::unordered_map<int, Author> authors_;
};

}  // namespace rondo::observe
