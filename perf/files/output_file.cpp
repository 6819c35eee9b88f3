#include "files/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <random>
#include <stdexcept>

#include "support/input_error.hpp"

namespace lockstep::perf {
namespace {

namespace fs = std::filesystem;

std::string cannot_write(const std::string& path) {
  return path + ": cannot write: " + std::strerror(errno);
}

bool is_stream(const std::string& path) {
  std::error_code missing;
  return fs::is_other(fs::status(path, missing));
}

/// Where the links lead, even if nothing is there yet.
fs::path destination(const std::string& path) {
  constexpr int most_links = 40;
  fs::path target = fs::absolute(path);
  std::error_code missing;
  for (int link = 0; link < most_links && fs::is_symlink(target, missing); ++link) {
    target = target.parent_path() / fs::read_symlink(target);
  }
  return target;
}

/// A new file beside its target. It is removed again unless it has taken the target's place.
class Draft {
 public:
  explicit Draft(const std::string& path)
      : target_(destination(path)),
        name_(target_.parent_path() / (".lockstep-" + std::to_string(std::random_device()()))) {
    // The umask decides for a new file. Asking for it would change it under a user's other threads.
    const bool is_new = stat(target_.c_str(), &existing_) != 0;
    descriptor_ =
        open(name_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_new ? 0666 : 0600);
    if (descriptor_ < 0) throw InputError(cannot_write(path));
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    close(descriptor_);
    if (!placed_) unlink(name_.c_str());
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

bool write_directly(const std::string& name, const std::function<void(std::ostream&)>& write) {
  std::ofstream out(name, std::ios::binary);
  write(out);
  out.close();
  return out.good();
}

}  // namespace

void check_output(const std::string& path) {
  std::error_code missing;
  if (path.empty()) throw InputError("the output's name is empty");
  if (fs::is_directory(path, missing)) throw InputError(path + ": cannot write: it is a folder");
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) throw InputError(cannot_write(path));
  if (!is_stream(path)) const Draft trial(path);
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

void write_output(const std::string& path, const std::function<void(std::ostream&)>& write) {
  if (is_stream(path)) {
    if (!write_directly(path, write)) throw std::runtime_error(cannot_write(path));
    return;
  }
  Draft draft(path);
  if (!write_directly(draft.name(), write) || !draft.replace_target()) {
    throw std::runtime_error(cannot_write(path));
  }
}

}  // namespace lockstep::perf
