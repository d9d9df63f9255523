#include "runtime/options.h"

#include <algorithm>
#include <cfloat>
#include <charconv>

#include "engine/option_table.h"

namespace rondo {
namespace {

Failure bad_usage(std::string message) { return fail(ErrorClass::kError, "", std::move(message)); }

// Words end at spaces outside double quotes. Inside them, a backslash escapes.
Result<std::vector<std::string>> split_node_options(std::string_view text) {
  std::vector<std::string> words;
  bool quoted = false;
  bool in_word = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') {
      quoted = !quoted;
    } else if (text[i] == ' ' && !quoted) {
      in_word = false;
    } else {
      if (text[i] == '\\' && quoted) ++i;
      if (i == text.size()) return bad_usage("invalid value for NODE_OPTIONS (invalid escape)");
      if (!std::exchange(in_word, true)) words.emplace_back();
      words.back() += text[i];
    }
  }
  if (quoted) return bad_usage("invalid value for NODE_OPTIONS (unterminated string)");
  return words;
}

const Option* find_option(std::string_view name) {
  const auto table = option_table();
  const auto found =
      std::ranges::find_if(table, [&](const Option& row) { return row.name == name || row.alias == name; });
  return found == table.end() ? nullptr : &*found;
}

bool is_option(std::string_view word) { return word.size() > 1 && word.starts_with('-'); }

class Parser {
 public:
  Parser(std::span<const std::string> words, CommandLine& out) : words_(words), out_(out) {}

  // Returns how many words were options or their values.
  Result<size_t> parse(OptionSource source) {
    while (next_ < words_.size() && is_option(words_[next_]) && words_[next_] != "--") TRY(parse_one(source));
    return next_;
  }

 private:
  Result<void> parse_one(OptionSource source) {
    const std::string& word = words_[next_++];
    const size_t equals = word.starts_with("--") ? word.find('=') : std::string::npos;
    std::string name = word.substr(0, equals);
    std::ranges::replace(name, '_', '-');
    if (name == "-pe") name = "-p";
    const Option* option = find_option(name);
    if (option == nullptr) {
      if (const Option* negated = find_negated(name)) {
        out_.launch.options.erase(std::string(negated->name));
      } else {
        out_.engine_flags.push_back(word);
      }
      return {};
    }
    if (source == OptionSource::kAnywhere && option->source != source) {
      return bad_usage(word.substr(0, equals) + (equals == std::string::npos ? "" : "=") +
                       " is not allowed in NODE_OPTIONS");
    }
    if (option->value.empty()) {
      record(option->name, "");
      // `-p CODE` stands for `-p -e CODE`.
      if (option->name == "--print" && equals != std::string::npos) record("--eval", word.substr(equals + 1));
      if (option->name == "--print" && equals == std::string::npos && has_value()) record("--eval", take_value());
    } else if (option->value.starts_with('[') && equals == std::string::npos) {
      record(option->name, "");
    } else if (equals == std::string::npos ? !has_value() : equals + 1 == word.size()) {
      return bad_usage(word + " requires an argument");
    } else {
      record(option->name, equals == std::string::npos ? take_value() : word.substr(equals + 1));
    }
    return {};
  }

  // `--no-x` undoes the flag `--x`, and `--x` the flag `--no-x`.
  static const Option* find_negated(const std::string& name) {
    if (!name.starts_with("--")) return nullptr;
    const Option* option = find_option(name.starts_with("--no-") ? "--" + name.substr(5) : "--no-" + name.substr(2));
    return option != nullptr && option->value.empty() ? option : nullptr;
  }

  [[nodiscard]] bool has_value() const { return next_ < words_.size() && !words_[next_].starts_with('-'); }

  // A value that starts with a dash is written with a backslash before it.
  std::string take_value() {
    const std::string& value = words_[next_++];
    return value.starts_with("\\-") ? value.substr(1) : value;
  }

  void record(std::string_view name, std::string value) {
    if (name.starts_with("--env-file")) out_.env_files.emplace_back(name, value);
    out_.launch.options[std::string(name)].push_back(std::move(value));
  }

  std::span<const std::string> words_;
  CommandLine& out_;
  size_t next_ = 0;
};

Result<void> check_choice(const Launch& launch, const char* name, std::initializer_list<std::string_view> choices) {
  if (!launch.has(name) || std::ranges::contains(choices, launch.value(name))) return {};
  return bad_usage(std::string("invalid value for ") + name);
}

Result<void> check_number(const Launch& launch, const char* name, double least, double most) {
  const std::optional<double> number = number_option(launch, name);
  if (!launch.has(name) || (number && *number >= least && *number <= most)) return {};
  return bad_usage(std::string("invalid value for ") + name);
}

Result<void> check_values(const Launch& launch) {
  for (const auto& [one, other] : {std::pair("--check", "--eval"), std::pair("--tls-min-v1.3", "--tls-max-v1.2")}) {
    if (launch.has(one) && launch.has(other)) {
      return bad_usage(std::string("either ") + one + " or " + other + " can be used, not both");
    }
  }
  TRY(check_choice(launch, "--unhandled-rejections", {"throw", "strict", "warn", "warn-with-error-code", "none"}));
  TRY(check_choice(launch, "--disable-proto", {"delete", "throw"}));
  TRY(check_number(launch, "--v8-pool-size", 0, 1024));
  return check_number(launch, "--max-old-space-size-percentage", DBL_MIN, 100);
}

}  // namespace

Result<CommandLine> parse_command_line(std::span<const std::string> words, std::string_view node_options) {
  CommandLine out;
  const std::vector<std::string> inherited = TRY(split_node_options(node_options));
  TRY(Parser(inherited, out).parse(OptionSource::kAnywhere));

  if (words.empty()) return out;
  out.launch.argv0 = words.front();
  words = words.subspan(1);
  size_t used = TRY(Parser(words, out).parse(OptionSource::kCommandLine));
  out.launch.exec_argv.assign_range(words.first(used));
  if (used < words.size() && words[used] == "--") ++used;
  out.launch.arguments.assign_range(words.subspan(used));
  TRY(check_values(out.launch));
  return out;
}

std::optional<double> number_option(const Launch& launch, std::string_view name) {
  const std::string_view text = launch.value(name);
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::string usage() {
  std::string text =
      "Usage: rondo [options] [FILE | -e CODE | -] [arguments]\n\n"
      "Runs a Node.js program. With no FILE, or with -, the program is read from standard input.\n\nOptions:\n";
  for (const Option& option : option_table()) {
    if (option.help.empty()) continue;
    std::string line = "  " + (option.alias.empty() ? "" : std::string(option.alias) + ", ");
    line += option.name;
    if (option.value.starts_with('[')) {
      line.append("[=").append(option.value.substr(1));
    } else if (!option.value.empty()) {
      line.append("=").append(option.value);
    }
    constexpr size_t kHelpColumn = 34;
    line.resize(std::max(line.size() + 2, kHelpColumn), ' ');
    text += line.append(option.help) + "\n";
  }
  return text +
         "\nV8's flags, such as --max-old-space-size=MB and --expose-gc, are passed to V8.\n"
         "Node's flags for what is now the default, such as --experimental-fetch, are accepted.\n\n"
         "Environment:\n"
         "  NODE_OPTIONS                    options to put before those on the command line\n"
         "  RONDO_OPTIONS                   the same, for options that Node would refuse\n"
         "  NODE_PATH                       more folders in which require() looks\n"
         "  UV_THREADPOOL_SIZE              threads for each lane of the pool (default 4)\n";
}

}  // namespace rondo
