#include "files/json_file.hpp"

#include <filesystem>

#include "files/text_lines.hpp"
#include "support/input_error.hpp"

namespace lockstep::perf {
namespace {

using nlohmann::json;

constexpr std::size_t most_bytes = std::size_t{64} << 20;
constexpr int most_values = 10'000;  // in one result, or outside them: a value takes 100 bytes

std::string text_of(const std::string& path) {
  std::ifstream in = open_input(path, "a file of results");
  const auto check_size = [&](std::size_t bytes) {
    if (bytes > most_bytes)
      throw InputError(path + ": the file is larger than the limit of 64 MiB");
  };
  std::string text;
  std::error_code is_pipe;
  if (const std::size_t bytes = std::filesystem::file_size(path, is_pipe); !is_pipe) {
    check_size(bytes);
    text.reserve(bytes);
  }
  for (char block[4096]; in.read(block, sizeof block).gcount() > 0;) {
    check_size(text.append(block, in.gcount()).size());
  }
  return text;
}

}  // namespace

json read_json(const std::string& path, const std::function<void(const json&)>& take) {
  using Event = json::parse_event_t;
  bool in_results = false;
  int values[2] = {0, 0};  // outside the results, and in the present one
  const auto sift = [&](int depth, Event event, json& parsed) {
    if (depth == 0 && event == Event::array_start)
      throw InputError(path + " must be a JSON object");
    if (depth == 1 && event == Event::key) in_results = parsed == "results";
    const bool is_within = in_results && depth >= 2;
    if (++values[is_within ? 1 : 0] > 2 * most_values) {
      throw InputError(path + ": the limit is " + std::to_string(most_values) +
                       " values in each result, and as many outside them");
    }
    const bool has_ended =
        event == Event::value || event == Event::object_end || event == Event::array_end;
    if (!in_results || depth != 2 || !has_ended) return true;
    take(parsed);
    values[1] = 0;
    return false;
  };

  const std::string text = text_of(path);
  if (text.find('\0') != std::string::npos) throw InputError(path + ": " + not_utf_8);
  try {
    return json::parse(text, sift);
  } catch (const json::exception& error) {
    const std::string cause = error.what();
    throw InputError(path + ": this is not JSON:" + cause.substr(cause.find(']') + 1, 200));
  }
}

}  // namespace lockstep::perf
