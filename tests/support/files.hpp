#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <vector>

#include "files/matrix_file.hpp"

namespace lockstep::test {

inline std::string contents_of(const std::string& path) {
  std::ifstream in(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(in), {}};
}

/// A temporary folder that is removed with the object.
class Folder {
 public:
  Folder() : path_(std::filesystem::temp_directory_path() / "lockstep-test-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot create " + path_);
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

  /// Returns the file's path.
  // NOLINTNEXTLINE(modernize-use-nodiscard)
  std::string write(const std::string& name, const std::string& content) const {
    std::ofstream(*this / name, std::ios::binary) << content;
    return *this / name;
  }

  [[nodiscard]] std::string read(const std::string& name) const {
    return contents_of(*this / name);
  }

  [[nodiscard]] auto file_count() const {
    return std::distance(std::filesystem::directory_iterator(path_), {});
  }

 private:
  std::string path_;
};

/// As Windows saves it.
inline std::string in_utf_16(const std::string& ascii) {
  std::string wide = "\xFF\xFE";
  for (const char letter : ascii) wide += {letter, '\0'};
  return wide;
}

using Rows = std::vector<std::vector<std::complex<double>>>;

inline Rows rows_in(const std::string& path) {
  const auto reader = perf::open_matrix(path);
  perf::HostMatrix matrix(reader->header().type, reader->header().rows, reader->header().cols);
  reader->read(matrix);
  Rows rows(matrix.rows());
  for (perf::Index i = 0; i < matrix.rows(); ++i) {
    for (perf::Index j = 0; j < matrix.cols(); ++j) rows[i].push_back(matrix.get(i, j));
  }
  return rows;
}

/// The matrix in a file named "m" that has this content.
inline Rows parse(const std::string& content) { return rows_in(Folder().write("m", content)); }

}  // namespace lockstep::test
