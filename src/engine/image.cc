#include "engine/image.h"

#include <algorithm>
#include <cstring>

#include "engine/binding_table.h"
#include "engine/lazy_property.h"
#include "engine/library.h"

namespace rondo {
namespace {

struct Slice {
  uint32_t offset;
  uint32_t size;
};

// An image is a Header, an Entry for each module, and the bytes that their slices point to.
struct Header {
  uint32_t module_count;
  Slice snapshot;
};

struct Entry {
  Slice id;
  Slice source;
  Slice compiled;
  int32_t snapshot_index;
};

template <class T>
T read_at(std::string_view bytes, size_t offset) {
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

}  // namespace

Image::Image(std::vector<LibraryModule> modules, std::string_view snapshot)
    : modules_(std::move(modules)), snapshot_(snapshot), sources_(modules_.size()) {
  auto refer = [this](auto* address) {
    if (address != nullptr) references_.push_back(reinterpret_cast<intptr_t>(address));
  };
  for (size_t i = 0; i < modules_.size(); ++i) {
    sources_[i].text = modules_[i].source;
    refer(source_of(i));
  }
  for (const BindingModule& module : binding_modules()) {
    for (const Binding& binding : module.table()) {
      refer(binding.call);
      refer(binding.queue);
    }
  }
  refer(&Library::install_bindings);
  refer(&read_lazy_property);
  references_.push_back(0);
}

Image Image::parse(std::string_view bytes) {
  auto text = [&](Slice slice) { return bytes.substr(slice.offset, slice.size); };
  const auto header = read_at<Header>(bytes, 0);
  std::vector<LibraryModule> modules(header.module_count);
  for (size_t i = 0; i < modules.size(); ++i) {
    const auto entry = read_at<Entry>(bytes, sizeof(Header) + (i * sizeof(Entry)));
    modules[i] = {.id = text(entry.id), .source = text(entry.source), .compiled = text(entry.compiled)};
    if (entry.snapshot_index >= 0) modules[i].snapshot_index = entry.snapshot_index;
  }
  return {std::move(modules), text(header.snapshot)};
}

std::string Image::serialize() const {
  std::vector<Entry> entries(modules_.size());
  std::string bytes(sizeof(Header) + (entries.size() * sizeof(Entry)), '\0');
  auto append = [&](std::string_view text) {
    bytes.append(-bytes.size() % 8, '\0');  // V8 copies compiled code that is not aligned
    const Slice slice{.offset = static_cast<uint32_t>(bytes.size()), .size = static_cast<uint32_t>(text.size())};
    bytes += text;
    return slice;
  };
  // What every start reads comes first, and together.
  for (size_t i = 0; i < entries.size(); ++i) entries[i].id = append(modules_[i].id);
  const Header header{.module_count = static_cast<uint32_t>(entries.size()), .snapshot = append(snapshot_)};
  for (size_t i = 0; i < entries.size(); ++i) {
    entries[i].compiled = append(modules_[i].compiled);
    entries[i].snapshot_index = modules_[i].snapshot_index ? static_cast<int32_t>(*modules_[i].snapshot_index) : -1;
  }
  for (size_t i = 0; i < entries.size(); ++i) entries[i].source = append(modules_[i].source);
  std::memcpy(bytes.data(), &header, sizeof header);
  std::memcpy(bytes.data() + sizeof header, entries.data(), entries.size() * sizeof(Entry));
  return bytes;
}

std::optional<size_t> Image::find(std::string_view id) const {
  const auto found = std::ranges::lower_bound(modules_, id, {}, &LibraryModule::id);
  if (found == modules_.end() || found->id != id) return std::nullopt;
  return found - modules_.begin();
}

}  // namespace rondo
