#pragma once

#include <nlohmann/json.hpp>

#include <functional>
#include <string>

namespace lockstep::perf {

/// Reads a file of results. Each entry of its list "results" goes to `take`, and is left out of
/// what is returned, so that memory stays near the file's size. Throws InputError.
nlohmann::json read_json(const std::string& path,
                         const std::function<void(const nlohmann::json&)>& take);

}  // namespace lockstep::perf
