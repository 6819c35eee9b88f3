#include "files/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <mutex>
#include <optional>
#include <random>
#include <set>
#include <sstream>
#include <stdexcept>
#include <vector>

#include "support/input_error.hpp"
#include "support/text.hpp"

namespace lockstep::perf {
namespace {

namespace fs = std::filesystem;

std::string cannot_write(const std::string& path) {
  return path + ": cannot write: " + std::strerror(errno);
}

/// The path, and each place that its links lead to in turn, even if nothing is there yet.
std::vector<fs::path> chain_of(const std::string& path) {
  constexpr std::size_t most_links = 40;
  std::vector chain{fs::absolute(path)};
  std::error_code missing;
  while (chain.size() <= most_links && fs::is_symlink(chain.back(), missing)) {
    chain.push_back(chain.back().parent_path() / fs::read_symlink(chain.back()));
  }
  return chain;
}

fs::path destination(const std::string& path) { return chain_of(path).back(); }

/// The descriptor of this process that the path stands for, as /dev/stdout and /dev/fd/3 do, or
/// whose file it names. Whoever opened that has chosen whether to append, and may write more.
std::optional<int> descriptor_of(const std::string& path) {
  std::error_code missing;
  for (const fs::path& link : chain_of(path)) {
    if (!fs::is_symlink(link, missing)) continue;
    if (fs::equivalent(link.parent_path(), "/proc/self/fd", missing)) {
      return std::stoi(link.filename());
    }
  }
  if (fs::equivalent(path, "/proc/self/fd/1", missing)) return STDOUT_FILENO;
  if (fs::equivalent(path, "/proc/self/fd/2", missing)) return STDERR_FILENO;
  return std::nullopt;
}

/// The temporary files that exist now. Never destroyed, as a signal may come while the program
/// exits.
struct TemporaryFiles {
  std::mutex mutex;
  std::set<std::string> names;

  static TemporaryFiles& all() {
    static TemporaryFiles& drafts = *new TemporaryFiles;
    return drafts;
  }
};

/// A new file beside its target. It is removed again unless it has taken the target's place.
class TemporaryFile {
 public:
  explicit TemporaryFile(const std::string& path)
      : target_(destination(path)),
        name_(target_.parent_path() / formatted(".lockstep-{}", std::random_device()())) {
    // The umask decides for a new file. Asking for it would change it under a user's other threads.
    const bool is_new = stat(target_.c_str(), &existing_) != 0;
    const std::scoped_lock lock(TemporaryFiles::all().mutex);
    descriptor_ =
        open(name_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_new ? 0666 : 0600);
    if (descriptor_ < 0) throw InputError(cannot_write(path));
    TemporaryFiles::all().names.insert(name_);
  }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() {
    close(descriptor_);
    const std::scoped_lock lock(TemporaryFiles::all().mutex);
    if (!placed_) unlink(name_.c_str());
    TemporaryFiles::all().names.erase(name_);
  }

  [[nodiscard]] const std::string& name() const { return name_; }

  bool replace_target() {
    // Some file systems have no permissions, so this may fail.
    if (existing_.st_mode != 0) fchmod(descriptor_, existing_.st_mode & 07777);
    placed_ = fsync(descriptor_) == 0 && std::rename(name_.c_str(), target_.c_str()) == 0;
    return placed_;
  }

 private:
  fs::path target_;
  std::string name_;
  struct stat existing_{};
  int descriptor_;
  bool placed_ = false;
};

using Writer = std::function<void(std::ostream&)>;

bool write_to_name(const std::string& name, std::ios::openmode mode, const Writer& write) {
  std::ofstream out(name, std::ios::binary | mode);
  write(out);
  out.close();
  return out.good();
}

bool write_to_descriptor(int descriptor, const Writer& write) {
  std::ostringstream out;
  write(out);
  std::cout.flush();
  std::fflush(nullptr);
  std::FILE* const file = fdopen(dup(descriptor), "w");
  if (file == nullptr) return false;
  const bool is_whole =
      std::fwrite(out.view().data(), 1, out.view().size(), file) == out.view().size();
  return std::fclose(file) == 0 && is_whole && out.good();
}

}  // namespace

bool is_stream(const std::string& path) {
  std::error_code missing;
  const auto is_descriptor = [&](const fs::path& link) {
    return fs::canonical(link.parent_path(), missing).string().starts_with("/proc/");
  };
  return fs::is_other(fs::status(path, missing)) || descriptor_of(path) ||
         std::ranges::any_of(chain_of(path), is_descriptor);
}

bool is_standard_output(const std::string& path) { return descriptor_of(path) == STDOUT_FILENO; }

void check_output(const std::string& path) {
  std::error_code missing;
  if (path.empty()) throw InputError("the output's name is empty");
  if (fs::is_directory(path, missing)) throw InputError(path + ": cannot write: it is a folder");
  if (const auto descriptor = descriptor_of(path)) {
    if ((fcntl(*descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY) return;
    throw InputError(path + ": cannot write: it is open for reading only");
  }
  if (access(path.c_str(), W_OK) != 0 && (errno != ENOENT || is_stream(path))) {
    throw InputError(cannot_write(path));
  }
  if (!is_stream(path)) const TemporaryFile probe(path);
}

void check_distinct(const std::string& output, const std::string& other) {
  std::error_code unknown;
  const auto place = [&](const std::string& path) {
    return fs::weakly_canonical(destination(path), unknown);
  };
  if (!is_stream(output) && place(output) == place(other)) {
    throw InputError(output + ": it would replace " + other + "; choose another name");
  }
}

bool would_replace(const std::string& path) {
  std::error_code missing;
  return !is_stream(path) && fs::exists(path, missing);
}

void write_output(const std::string& path, const Writer& write) {
  bool is_written = false;
  if (const auto descriptor = descriptor_of(path)) {
    is_written = write_to_descriptor(*descriptor, write);
  } else if (is_stream(path)) {
    is_written = write_to_name(path, std::ios::app, write);
  } else {
    TemporaryFile draft(path);
    // This mode does not create the file again, if it has been abandoned.
    is_written = write_to_name(draft.name(), std::ios::in, write) && draft.replace_target();
  }
  if (!is_written) throw std::runtime_error(cannot_write(path));
}

void abandon_drafts() {
  TemporaryFiles::all().mutex.lock();  // for good, so that no other is begun
  for (const std::string& name : TemporaryFiles::all().names) unlink(name.c_str());
}

}  // namespace lockstep::perf
