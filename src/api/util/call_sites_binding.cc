// The call stack and its source text, read from V8 so that Error.prepareStackTrace never runs.
#include <v8-debug.h>
#include <v8-exception.h>
#include <v8-message.h>

#include "engine/binding.h"

namespace rondo {
namespace {

using String = v8::Local<v8::String>;
using CallSite = std::tuple<String, int, String, int, int>;

std::vector<CallSite> call_sites(v8::Isolate* isolate, int32_t limit) {
  const auto or_empty = [&](String text) { return text.IsEmpty() ? v8::String::Empty(isolate) : text; };
  const auto trace = v8::StackTrace::CurrentStackTrace(isolate, limit);
  std::vector<CallSite> sites;
  for (int i = 0; i < trace->GetFrameCount(); ++i) {
    const auto frame = trace->GetFrame(isolate, i);
    v8::Location location = frame->GetLocation();
    sites.emplace_back(or_empty(frame->GetFunctionName()), frame->GetScriptId(), or_empty(frame->GetScriptName()),
                       location.GetLineNumber() + 1, location.GetColumnNumber() + 1);
  }
  return sites;
}

std::optional<std::pair<String, int>> source_line_of(Realm& realm, v8::Local<v8::Object> captured) {
  const auto message = v8::Exception::CreateMessage(realm.isolate(), captured);
  String line;
  if (!message->GetSourceLine(realm.context()).ToLocal(&line)) return std::nullopt;
  return std::pair{line, message->GetStartColumn()};
}

constexpr std::array kBindings{
    expose<call_sites, "callSites", "limit">,
    expose<source_line_of, "sourceLineOf", "captured">,
};

}  // namespace

BindingTable call_sites_binding() { return kBindings; }

}  // namespace rondo
