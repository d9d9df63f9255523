#include "observe/sites.h"

#include <v8-debug.h>
#include <v8-isolate.h>

#include "base/json_writer.h"
#include "observe/text.h"

namespace rondo::observe {

template <class Make>
SiteId Sites::intern(Key key, Make make) {
  if (const auto found = ids_.find(key); found != ids_.end()) return found->second;
  if (sites_.size() == kMostSites) return 0;
  Site site = make();
  const std::scoped_lock lock(mutex_);
  sites_.push_back(std::move(site));
  return ids_[key] = sites_.size() - 1;
}

Author Sites::author(v8::Isolate* isolate, v8::Local<v8::StackFrame> frame) {
  if (authors_.size() == kMostSites) authors_.clear();
  const auto [entry, is_new] = authors_.try_emplace(frame->GetScriptId());
  if (is_new) entry->second = author_of(isolate, frame);
  return entry->second;
}

SiteId Sites::here(v8::Isolate* isolate, SiteId parent) {
  const v8::HandleScope scope(isolate);
  v8::Local<v8::StackTrace> trace;
  Author best = Author::kRondo;
  int chosen = 0;
  int outermost_of_rondo = -1;
  // Each frame read costs about a microsecond, and the one wanted is usually near the top.
  for (const int limit : {8, 40}) {
    trace = v8::StackTrace::CurrentStackTrace(isolate, limit, v8::StackTrace::kScriptId);
    for (int i = 0; i < trace->GetFrameCount() && best != Author::kProgram; ++i) {
      const Author written_by = author(isolate, trace->GetFrame(isolate, i));
      if (written_by <= best) continue;
      if (best == Author::kRondo) outermost_of_rondo = i - 1;
      best = written_by;
      chosen = i;
    }
    if (best == Author::kProgram || trace->GetFrameCount() < limit) break;
  }
  if (best == Author::kRondo) return somewhere_in(parent);

  const v8::Local<v8::StackFrame> frame = trace->GetFrame(isolate, chosen);
  const SiteId within = best == Author::kProgram ? 0 : root_of(parent);
  // One line can reach several APIs through a package.
  const int position = frame->GetSourcePosition();
  const v8::Local<v8::StackFrame> called = trace->GetFrame(isolate, std::max(outermost_of_rondo, 0));
  const int script = frame->GetScriptId() ^ (called->GetScriptId() << 20);
  return intern({.script = script, .position = position, .within = within}, [&] {
    return Site{.api = api_name(isolate, trace, outermost_of_rondo),
                .frame = read_frame(isolate, frame),
                .excerpt = read_excerpt(isolate, frame, 2),
                .within = within};
  });
}

SiteId Sites::somewhere_in(SiteId parent) {
  if (!sites_[parent].frame) return parent;
  const SiteId within = root_of(parent);
  return intern({.script = -1, .position = 0, .within = within}, [&] { return Site{.within = within}; });
}

const Site& Sites::operator[](SiteId id) const {
  const std::scoped_lock lock(mutex_);
  return sites_[id < sites_.size() ? id : 0];
}

size_t Sites::size() const {
  const std::scoped_lock lock(mutex_);
  return sites_.size();
}

const Site& Sites::nearest(SiteId id) const {
  const Site& site = (*this)[id];
  return site.frame ? site : (*this)[site.within];
}

std::string Sites::describe(SiteId id) const {
  const Site& site = (*this)[id];
  std::string text = site.frame ? (site.api.empty() ? "" : printable(site.api) + " at ") + site.frame->place() : "";
  if (site.within != 0) text.append(text.empty() ? "within " : ", within ").append(describe(site.within));
  return text;
}

void Sites::write(SiteId id, JsonWriter& json) const {
  const Site& site = nearest(id);
  if (!site.frame) return;
  site.frame->write(json.field("api", site.api).field("direct", (*this)[id].frame.has_value()));
}

}  // namespace rondo::observe
