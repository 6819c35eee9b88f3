#pragma once

#include <functional>
#include <ostream>
#include <string>

namespace lockstep::perf {

/// Throws InputError if the file could not be written, so that no work is done in vain.
void check_output(const std::string& path);

/// Throws InputError if writing `output` would replace `other`.
void check_distinct(const std::string& output, const std::string& other);

/// Replaces a file as a whole, or throws and leaves it as it was. It keeps the file's permissions
/// and follows symbolic links. Pipes and devices are written directly.
void write_output(const std::string& path, const std::function<void(std::ostream&)>& write);

}  // namespace lockstep::perf
