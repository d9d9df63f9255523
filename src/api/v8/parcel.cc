// Apart from clone.cc, which derives from V8's classes and so is compiled without RTTI.
#include "api/v8/clone.h"

namespace rondo {

std::unique_ptr<Parcel> parcel_from(v8::Local<v8::Object> object) {
  auto* movable = dynamic_cast<Movable*>(Native::unwrap(object));
  return movable != nullptr ? movable->depart() : nullptr;
}

}  // namespace rondo
