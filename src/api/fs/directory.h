// Listing, making and removing directories. The recursive forms do their whole walk in one call.
#pragma once

#include <utility>
#include <vector>

#include "api/fs/system_call.h"

namespace rondo::fs {

// The values of fs.constants.UV_DIRENT_*.
enum class EntryType : uint8_t { kUnknown, kFile, kDirectory, kLink, kFifo, kSocket, kCharacter, kBlock };

struct Entry {
  std::string name;
  EntryType type = EntryType::kUnknown;
};

// The names, and one character for the EntryType of each: two strings cross into JavaScript faster than two arrays.
using Listing = std::pair<Names, std::string>;

// In order of their bytes.
Result<std::vector<Entry>> read_directory(const Path& path);
// A recursive listing is breadth first, has paths from `path` for names, and enters links to directories.
Result<Listing> list_directory(const Path& path, bool recursive, Form form);

Result<int> open_directory(const Path& path);
// About `count` more entries, in the file system's order. None means the end.
Result<Listing> continue_listing(int fd, uint32_t count, Form form);

Result<void> make_directory(const Path& path, uint32_t mode);
// Gives the first directory that it made, if any.
Result<std::optional<Path>> make_directories(const Path& path, uint32_t mode);
Result<void> remove_directory(const Path& path);
// fs.rm. It never follows a link.
Result<void> remove_tree(const Path& path, bool recursive, bool force, uint32_t retries, int retry_delay_ms);

}  // namespace rondo::fs
