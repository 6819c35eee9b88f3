#pragma once

#include <functional>
#include <ostream>
#include <string>

namespace lockstep::perf {

/// A pipe, a device, or any process's descriptor.
bool is_stream(const std::string& path);

bool is_standard_output(const std::string& path);

/// Throws InputError if the file could not be written, so that no work is done in vain.
void check_output(const std::string& path);

/// Throws InputError if writing `output` would replace `other`.
void check_distinct(const std::string& output, const std::string& other);

bool would_replace(const std::string& path);

/// Replaces a file as a whole, or throws and leaves it as it was. It keeps the file's permissions
/// and follows symbolic links. Pipes, devices and open descriptors are written through.
void write_output(const std::string& path, const std::function<void(std::ostream&)>& write);

/// For a process that is about to be ended: removes what is half written. No output can follow.
void abandon_drafts();

}  // namespace lockstep::perf
