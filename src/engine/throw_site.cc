#include "engine/throw_site.h"

#include <v8-debug.h>
#include <v8-exception.h>

#include <algorithm>

#include "engine/library.h"

namespace rondo {
namespace {

v8::Local<v8::Private> site_key(v8::Isolate* isolate) {
  return v8::Private::ForApi(isolate, intern(isolate, "throwSite"));
}

std::string to_utf8(v8::Isolate* isolate, v8::Local<v8::Value> string) {
  if (string.IsEmpty()) return "";
  const v8::String::Utf8Value text(isolate, string);
  return {*text, text.length()};
}

// Tabs are kept, so that the caret lines up whatever their width.
std::string underline(v8::Isolate* isolate, v8::Local<v8::String> line, int start, int end) {
  constexpr int kWidestUseful = 1020;
  const v8::String::ValueView text(isolate, line);
  if (start < 0 || start > kWidestUseful || std::cmp_greater(start, text.length())) return "";
  std::string marks;
  for (int i = 0; i < start; ++i)
    marks += (text.is_one_byte() ? text.data8()[i] : text.data16()[i]) == '\t' ? '\t' : ' ';
  return marks.append(std::clamp(end - start, 0, kWidestUseful), '^') + "\n";
}

// Only --trace-uncaught gives a message a stack of its own.
std::string describe_stack(v8::Isolate* isolate, v8::Local<v8::StackTrace> stack) {
  if (stack.IsEmpty()) return "";
  std::string text = "Thrown at:\n";
  for (int i = 0; i < stack->GetFrameCount(); ++i) {
    const v8::Local<v8::StackFrame> frame = stack->GetFrame(isolate, i);
    const std::string name = to_utf8(isolate, frame->GetFunctionName());
    const std::string place = to_utf8(isolate, frame->GetScriptName()) + ":" + std::to_string(frame->GetLineNumber()) +
                              ":" + std::to_string(frame->GetColumn());
    text += "    at ";
    if (name.empty()) {
      text += place;
    } else {
      text.append(name).append(" (").append(place).append(")");
    }
    text += '\n';
  }
  return text;
}

std::string describe(Realm& realm, v8::Local<v8::Message> message) {
  v8::Isolate* isolate = realm.isolate();
  v8::Local<v8::String> line;
  if (message.IsEmpty() || !message->GetSourceLine(realm.context()).ToLocal(&line)) return "";
  const v8::Local<v8::Value> name = message->GetScriptResourceName();
  const std::string file = name->IsString() ? to_utf8(isolate, name) : "<anonymous_script>";
  const int number = message->GetLineNumber(realm.context()).FromMaybe(0);
  if (number == 0 || file.starts_with(Library::kScriptPrefix)) return "";
  const v8::ScriptOrigin origin = message->GetScriptOrigin();
  const int shift = number - origin.LineOffset() == 1 ? origin.ColumnOffset() : 0;
  return file + ":" + std::to_string(number) + "\n" + to_utf8(isolate, line) + "\n" +
         underline(isolate, line, message->GetStartColumn() - shift, message->GetEndColumn() - shift) +
         describe_stack(isolate, message->GetStackTrace());
}

}  // namespace

void remember_throw_site(Realm& realm, v8::Local<v8::Value> error, v8::Local<v8::Message> message) {
  v8::Local<v8::String> site;
  if (!error->IsObject() || !new_string(realm, throw_site(realm, error, message)).ToLocal(&site)) return;
  std::ignore = error.As<v8::Object>()->SetPrivate(realm.context(), site_key(realm.isolate()), site);
}

std::string throw_site(Realm& realm, v8::Local<v8::Value> error, v8::Local<v8::Message> message) {
  v8::Local<v8::Value> remembered;
  if (error->IsObject() &&
      error.As<v8::Object>()->GetPrivate(realm.context(), site_key(realm.isolate())).ToLocal(&remembered) &&
      remembered->IsString()) {
    return to_utf8(realm.isolate(), remembered);
  }
  return describe(realm, message);
}

}  // namespace rondo
