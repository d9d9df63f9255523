#include "modules/package_map.h"

#include <strings.h>

#include <cctype>
#include <optional>

namespace rondo::modules {
namespace {

enum class Segments : uint8_t { kValid, kHasEmpty, kForbidden };

// ".", ".." and "node_modules" could leave the package, however they are spelt: a URL may drop blanks, and its
// path ends at a query or fragment.
Segments check_segments(std::string_view path) {
  Segments verdict = Segments::kValid;
  for (size_t start = 0; start <= path.size();) {
    const size_t end = std::min(path.find_first_of("/\\?#", start), path.size());
    std::string written(path.substr(start, end - start));
    std::erase_if(written, [](char c) { return static_cast<uint8_t>(c) <= ' '; });
    const std::string segment = percent_decode(written);
    if (segment == "." || segment == ".." || ::strcasecmp(segment.c_str(), "node_modules") == 0) {
      return Segments::kForbidden;
    }
    if (start == end && end != path.size()) verdict = Segments::kHasEmpty;
    start = end + 1;
  }
  return verdict;
}

bool is_array_index(std::string_view key) {
  return !key.empty() && key.size() <= 10 && key.find_first_not_of("0123456789") == std::string_view::npos &&
         (key == "0" || key.front() != '0');
}

bool is_bare(std::string_view target) {
  if (target.starts_with('/') || target.starts_with("../")) return false;
  const size_t colon = target.find_first_of(":/");
  const bool has_scheme = colon != std::string_view::npos && target[colon] == ':' &&
                          std::isalpha(static_cast<unsigned char>(target.front())) != 0;
  return !has_scheme;
}

std::string substitute(std::string_view target, std::string_view capture) {
  std::string result;
  for (const char c : target) {
    if (c == '*') {
      result += capture;
    } else {
      result += c;
    }
  }
  return result;
}

class Lookup {
 public:
  Lookup(const Package& package, const MapQuery& query) : package_(package), query_(query), matched_key_(query.key) {}

  // A target is found, excluded by a null, or has no branch for these conditions.
  struct Outcome {
    std::optional<std::string> target;
    bool excluded = false;
  };

  Result<Outcome> in_map(const Json& map) {
    const std::string_view key = query_.key;
    if (const Json* exact = key.contains('*') || key.ends_with('/') ? nullptr : map.find(key)) return follow(*exact);

    // The pattern with the longest prefix wins, then the longest pattern.
    const Json* best = nullptr;
    std::pair<size_t, size_t> best_rank;
    for (size_t i = 0; i < map.keys.size(); ++i) {
      const std::string_view pattern = map.keys[i];
      const size_t star = pattern.find('*');
      if (star == std::string_view::npos || star != pattern.rfind('*') || key.size() < pattern.size()) continue;
      if (!key.starts_with(pattern.substr(0, star)) || !key.ends_with(pattern.substr(star + 1))) continue;
      const std::pair rank(star, pattern.size());
      if (best != nullptr && rank < best_rank) continue;
      best = &map.items[i];
      best_rank = rank;
      matched_key_ = pattern;
      capture_ = key.substr(star, key.size() - pattern.size() + 1);
    }
    if (best == nullptr) return Outcome{};
    if (key.ends_with('/') && !is_import()) {
      deprecate("DEP0155", concat("trailing slash pattern mapping \"", key, "\""),
                " Mapping specifiers ending in \"/\" is no longer supported.");
    }
    return follow(*best);
  }

  Result<Outcome> follow(const Json& target) {
    switch (target.type) {
      case Json::Type::kString:
        return Outcome{.target = TRY(expand(target.text))};
      case Json::Type::kArray:
        return first_valid(target);
      case Json::Type::kObject:
        return by_condition(target);
      case Json::Type::kNull:
        return Outcome{.excluded = true};
      case Json::Type::kOther:
        break;
    }
    return invalid_target(target.text);
  }

  [[nodiscard]] Failure invalid_config(std::string_view reason) const {
    const std::string context = query_.importer.empty() ? "" : concat(" while importing file://", query_.importer);
    return fail(ErrorClass::kError, "ERR_INVALID_PACKAGE_CONFIG",
                concat("Invalid package config ", package_.json_path(), context, ". ", reason));
  }

 private:
  [[nodiscard]] bool is_import() const { return query_.key.starts_with('#'); }
  [[nodiscard]] std::string_view field() const { return is_import() ? "\"imports\"" : "\"exports\""; }

  Result<Outcome> by_condition(const Json& branches) {
    if (std::ranges::any_of(branches.keys, is_array_index)) {
      return invalid_config("\"exports\" cannot contain numeric property keys.");
    }
    for (const std::string& condition : branches.keys) {
      if (condition != "default" && !query_.conditions.contains(condition)) continue;
      Outcome outcome = TRY(follow(*branches.find(condition)));
      if (outcome.target || outcome.excluded) return outcome;
    }
    return Outcome{};
  }

  Result<Outcome> first_valid(const Json& fallbacks) {
    Result<Outcome> last = Outcome{.excluded = fallbacks.items.empty()};
    for (const Json& fallback : fallbacks.items) {
      Result<Outcome> outcome = follow(fallback);
      if (outcome ? outcome->target.has_value() : outcome.error()->code != "ERR_INVALID_PACKAGE_TARGET") return outcome;
      if (!outcome || outcome->excluded) last = std::move(outcome);
    }
    return last;
  }

  Result<std::string> expand(const std::string& target) {
    std::string expanded = capture_ ? substitute(target, *capture_) : target;
    if (!target.starts_with("./")) {
      if (is_import() && is_bare(target)) return expanded;
      return invalid_target(target);
    }
    if (check_segments(std::string_view(target).substr(2)) == Segments::kForbidden) return invalid_target(target);
    // The whole is checked, since a target and a capture could each supply half of a "..".
    const Segments segments = check_segments(std::string_view(expanded).substr(2));
    if (segments == Segments::kForbidden || (capture_ && check_segments(*capture_) == Segments::kForbidden)) {
      return invalid_specifier(query_.key,
                               concat("request is not a valid match in pattern \"", matched_key_, "\" for the ",
                                      field(), " resolution of ", package_.json_path()),
                               query_.importer);
    }
    if (segments == Segments::kHasEmpty) {
      const std::string matched = capture_ ? concat(" matched to \"", matched_key_, "\"") : "";
      const bool is_double = target.contains("//") || (capture_ && capture_->contains("//"));
      deprecate("DEP0166", concat(is_double ? "double slash" : "leading or trailing slash matching", " resolving \"",
                                  expanded, "\" for module request \"", query_.key, "\"", matched));
    }
    return expanded;
  }

  [[nodiscard]] Failure invalid_target(std::string_view target) const {
    const bool is_main = matched_key_ == ".";
    const bool needs_hint = !is_import() && !target.empty() && !target.starts_with("./");
    return fail(
        ErrorClass::kError, "ERR_INVALID_PACKAGE_TARGET",
        concat("Invalid ", field(), is_main ? " main" : "", " target \"", target, "\" defined",
               is_main ? "" : concat(" for '", matched_key_, "'"), " in the package config ", package_.json_path(),
               imported_from(query_.importer), needs_hint ? "; targets must start with \"./\"" : ""));
  }

  void deprecate(const char* code, std::string_view what, std::string_view advice = "") const {
    query_.deprecations.push_back(
        {.code = code,
         .message =
             concat("Use of deprecated ", what, " in the ", field(), " field module resolution of the package at ",
                    package_.json_path(), imported_from(query_.importer), ".", advice)});
  }

  const Package& package_;
  const MapQuery& query_;
  std::string_view matched_key_;
  std::optional<std::string_view> capture_;
};

}  // namespace

std::string imported_from(std::string_view importer) {
  return importer.empty() ? "" : concat(" imported from ", importer);
}

Failure invalid_specifier(std::string_view specifier, std::string_view reason, std::string_view importer) {
  return fail(ErrorClass::kTypeError, "ERR_INVALID_MODULE_SPECIFIER",
              concat("Invalid module \"", specifier, "\" ", reason, imported_from(importer)));
}

Result<std::string> map_export(const Package& package, const MapQuery& query) {
  Lookup lookup(package, query);
  const Json& exports = package.exports;
  const auto subpaths = static_cast<size_t>(
      std::ranges::count_if(exports.keys, [](const std::string& key) { return key.starts_with('.'); }));
  if (subpaths != 0 && subpaths != exports.keys.size()) {
    return lookup.invalid_config(
        "\"exports\" cannot contain some keys starting with '.' and some not. The exports object must either be an "
        "object of package subpath keys or an object of main entry condition name keys only.");
  }
  Lookup::Outcome outcome;
  if (subpaths != 0) {
    outcome = TRY(lookup.in_map(exports));
  } else if (query.key == ".") {
    outcome = TRY(lookup.follow(exports));
  }
  if (outcome.target) return std::move(*outcome.target);
  const std::string what = query.key == "." ? "No \"exports\" main defined"
                                            : concat("Package subpath '", query.key, "' is not defined by \"exports\"");
  return fail(ErrorClass::kError, "ERR_PACKAGE_PATH_NOT_EXPORTED",
              concat(what, " in ", package.json_path(), imported_from(query.importer)));
}

Result<std::string> map_import(const Package* package, const MapQuery& query) {
  if (query.key == "#" || query.key.ends_with('/')) {
    return invalid_specifier(query.key, "is not a valid internal imports specifier name", query.importer);
  }
  if (package != nullptr) {
    Lookup::Outcome outcome = TRY(Lookup(*package, query).in_map(package->imports));
    if (outcome.target) return std::move(*outcome.target);
  }
  return fail(
      ErrorClass::kTypeError, "ERR_PACKAGE_IMPORT_NOT_DEFINED",
      concat("Package import specifier \"", query.key, "\" is not defined",
             package != nullptr ? concat(" in package ", package->json_path()) : "", imported_from(query.importer)));
}

}  // namespace rondo::modules
