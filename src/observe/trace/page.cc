// The trace as one page: the files of page/, joined, with the events as JSON.
#include "base/json_writer.h"
#include "observe/trace/recording.h"

namespace rondo::observe {
namespace {

// NOLINTBEGIN(modernize-avoid-c-arrays, clang-diagnostic-c23-extensions)
constexpr unsigned char kMarkup[] = {
#embed "page/page.html" suffix(, 0)
};
constexpr unsigned char kStyle[] = {
#embed "page/page.css" suffix(, 0)
};
// Each module comes after those it imports.
constexpr unsigned char kModules[] = {
#embed "page/model.js" suffix(, )
#embed "page/elements.js" suffix(, )
#embed "page/timeline.js" suffix(, )
#embed "page/gestures.js" suffix(, )
#embed "page/panels.js" suffix(, )
#embed "page/main.js" suffix(, 0)
};
// NOLINTEND(modernize-avoid-c-arrays, clang-diagnostic-c23-extensions)

std::string_view text_of(const unsigned char* file) { return reinterpret_cast<const char*>(file); }

// As one module, they have nothing to import.
std::string joined_modules() {
  std::string script(text_of(kModules));
  for (size_t at = script.find("\nimport "); at != std::string::npos; at = script.find("\nimport ", at)) {
    script.erase(at, script.find(';', at) + 1 - at);
  }
  return script;
}

std::string to_data(const Recorded& recorded) {
  JsonWriter json;
  json.open('{').field("title", recorded.title).field("dropped", recorded.dropped).key("sites").open('[');
  for (SiteId id = 0; id < recorded.sites.size(); ++id) {
    const Site& site = recorded.sites.nearest(id);
    json.open('{').field("text", recorded.sites.describe(id)).field("line", site.frame ? site.frame->line : 0);
    json.field("firstLine", site.excerpt.first_line).key("lines").open('[');
    for (const std::string& line : site.excerpt.lines) json.value(line);
    json.close(']').close('}');
  }
  json.close(']').key("events").open('[');
  for (const Event& event : recorded.events) {
    json.row(static_cast<int>(event.type), event.variety, event.phase, event.row, event.site, event.run, event.cause,
             event.ticket, event.delay_ms, event.turn, event.queued_ns, event.start_ns, event.duration_ns(),
             event.text);
  }
  return json.close(']').close('}').take();
}

}  // namespace

std::string to_page(const Recorded& recorded) {
  std::string page(text_of(kMarkup));
  page.insert(page.find("</style>"), text_of(kStyle));
  page.insert(page.rfind("</script>"), joined_modules());
  page.insert(page.find("</script>"), to_data(recorded));
  return page;
}

}  // namespace rondo::observe
