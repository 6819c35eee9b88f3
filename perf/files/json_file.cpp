#include "files/json_file.hpp"

#include <filesystem>
#include <utility>
#include <vector>

#include "files/text_lines.hpp"
#include "support/input_error.hpp"
#include "support/text.hpp"

namespace lockstep::perf {
namespace {

using nlohmann::json;

constexpr std::size_t most_bytes = std::size_t{64} << 20;
constexpr int most_values = 10'000;  // in one result, or outside them: a value takes 100 bytes

std::string text_of(const std::string& path) {
  std::ifstream in = open_input(path, "a file of results");
  const auto check_size = [&](std::size_t bytes) {
    if (bytes > most_bytes) {
      throw InputError(path + ": the file is larger than the limit of 64 MiB");
    }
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

/// Builds the document, but hands each result over when it is complete. The library's own filter
/// takes quadratic time on long lists.
class ResultStreamParser {
 public:
  ResultStreamParser(const std::string& path, const std::function<void(const json&)>& take)
      : path_(path), take_(take) {}

  json document;

  // What json::sax_parse calls.
  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(json::number_integer_t value) { return add(value); }
  bool number_unsigned(json::number_unsigned_t value) { return add(value); }
  bool number_float(double value, const std::string& /*text*/) { return add(value); }
  bool string(std::string& value) { return add(std::move(value)); }
  static bool binary(json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return add(json::object()); }
  bool start_array(std::size_t /*size*/) { return add(json::array()); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  bool key(std::string& name) {
    key_ = std::move(name);
    return true;
  }
  bool parse_error(std::size_t /*at*/, const std::string& /*token*/, const json::exception& error) {
    const std::string cause = error.what();
    throw InputError(path_ + ": this is not JSON:" + cause.substr(cause.find(']') + 1, 200));
  }

 private:
  bool add(json value) {
    if (open_.empty() && !value.is_object()) throw InputError(path_ + " must be a JSON object");
    if (open_.size() == 1) in_results_ = key_ == "results" && value.is_array();
    if (++(in_results_ && open_.size() > 1 ? in_result_ : outside_) > most_values) {
      throw InputError(
          formatted("{}: the limit is {} values in each result, and as many outside them", path_,
                    most_values));
    }
    json& place = open_.empty()              ? document
                  : open_.back()->is_array() ? open_.back()->emplace_back()
                                             : (*open_.back())[key_];
    place = std::move(value);
    open_.push_back(&place);
    return place.is_structured() || close();
  }

  bool close() {
    open_.pop_back();
    if (in_results_ && open_.size() == 2) {
      take_(open_.back()->back());
      open_.back()->clear();
      in_result_ = 0;
    }
    return true;
  }

  const std::string& path_;
  const std::function<void(const json&)>& take_;
  std::vector<json*> open_;
  std::string key_;
  bool in_results_ = false;
  int in_result_ = 0;  ///< values
  int outside_ = 0;
};

}  // namespace

json read_json(const std::string& path, const std::function<void(const json&)>& take) {
  const std::string text = text_of(path);
  if (text.find('\0') != std::string::npos) throw InputError(path + ": " + not_utf_8);
  ResultStreamParser sieve(path, take);
  json::sax_parse(text, &sieve);
  return std::move(sieve.document);
}

}  // namespace lockstep::perf
