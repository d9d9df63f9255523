// The JavaScript stack as plain data, which any thread may then read. rondo's own frames are left
// out, but give the name of the API that the program called.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace v8 {
class Isolate;
class StackFrame;
class StackTrace;
template <class T>
class Local;
}  // namespace v8

namespace rondo {
class JsonWriter;
}

namespace rondo::observe {

struct Frame {
  std::string function;
  std::string file;
  int line = 0;
  int column = 0;

  // "lib/a.js:7", relative to the working directory where it can be.
  [[nodiscard]] std::string place() const;
  // Adds its fields to an open object.
  void write(JsonWriter& json) const;
};

// The source around a frame. Long lines are cut.
struct Excerpt {
  int first_line = 0;
  std::vector<std::string> lines;
};

struct Stack {
  // Such as "fs.readFileSync". Empty if the innermost frame is the program's.
  std::string api;
  // The name at the innermost frame's position. If that frame is in a call of a built-in, it is the built-in's.
  std::string callee;
  // Innermost first.
  std::vector<Frame> frames;
  // The line of frames[0].
  std::string source;
};

// Only on the isolate's thread, in a binding or an interrupt.
Stack capture_stack(v8::Isolate* isolate);

// In order of interest to the user.
enum class Author : unsigned char { kRondo, kPackage, kProgram };
Author author_of(v8::Isolate* isolate, v8::Local<v8::StackFrame> frame);
Frame read_frame(v8::Isolate* isolate, v8::Local<v8::StackFrame> frame);
Excerpt read_excerpt(v8::Isolate* isolate, v8::Local<v8::StackFrame> frame, int lines_each_side);
// What a program knows the function as that it called, given the outermost of the frames that are rondo's.
// Empty if there is none, and for machinery that it does not call by name.
std::string api_name(v8::Isolate* isolate, v8::Local<v8::StackTrace> trace, int outermost);

}  // namespace rondo::observe
