#include "files/matrix_market.hpp"

#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <utility>
#include <vector>

#include "files/text_lines.hpp"
#include "support/text.hpp"

namespace lockstep::perf {
namespace {

using std::to_string;
using Entry = std::complex<double>;

enum class Format : std::uint8_t { array, coordinate };
enum class Field : std::uint8_t { real, integer, complex, pattern };
enum class Symmetry : std::uint8_t { general, symmetric, skew, hermitian };

/// What to tell the user about a file that starts with something other than the banner.
std::string explain_start(std::string_view word) {
  if (word.starts_with("\x1F\x8B")) return "this is a gzip file; unpack it first";
  if (word.starts_with("PK\x03\x04")) return "this is a zip or .npz archive; unpack it first";
  if (word.starts_with("\xFF\xFE") || word.starts_with("\xFE\xFF")) {
    return "this is UTF-16 text; save it as UTF-8";
  }
  return "expected a %%MatrixMarket line or a .npy file, but found " + excerpt(word);
}

class MatrixMarketReader final : public MatrixReader {
 public:
  MatrixMarketReader(const std::string& path, std::ifstream in) : lines_(path, std::move(in)) {
    read_banner();
    read_size();
  }

  [[nodiscard]] const MatrixHeader& header() const override { return header_; }

  void read(HostMatrix& matrix) override {
    if (format_ == Format::array) {
      read_array(matrix);
    } else {
      read_coordinates(matrix);
    }
    if (lines_.next_data('%')) {
      lines_.fail("there are more entries than the " + to_string(entries_) +
                  " that the size line promises");
    }
  }

 private:
  template <class Choice>
  Choice keyword(std::size_t position, const std::string& what,
                 std::initializer_list<std::pair<std::string_view, Choice>> choices) const {
    const bool present = position < lines_.words().size();
    const std::string word = present ? lower_case(lines_.words()[position]) : "";
    std::string known;
    for (const auto& [name, choice] : choices) {
      if (name == word) return choice;
      known.append(known.empty() ? "" : ", ").append(name);
    }
    lines_.fail("the " + what + " is " + (present ? excerpt(word) : "missing") +
                "; it must be one of: " + known);
  }

  void read_banner() {
    if (!lines_.next()) lines_.fail("the file is empty");
    const std::string mark = lower_case(lines_.words()[0]);
    if (mark != "%%matrixmarket" && mark != "%matrixmarket") {
      lines_.fail(explain_start(lines_.words()[0]));
    }
    keyword<bool>(1, "object", {{"matrix", true}});
    format_ = keyword<Format>(2, "format",
                              {{"array", Format::array}, {"coordinate", Format::coordinate}});
    field_ = keyword<Field>(3, "field",
                            {{"real", Field::real},
                             {"double", Field::real},
                             {"integer", Field::integer},
                             {"unsigned-integer", Field::integer},
                             {"complex", Field::complex},
                             {"pattern", Field::pattern}});
    symmetry_ = keyword<Symmetry>(4, "symmetry",
                                  {{"general", Symmetry::general},
                                   {"symmetric", Symmetry::symmetric},
                                   {"skew-symmetric", Symmetry::skew},
                                   {"hermitian", Symmetry::hermitian}});
    if (format_ == Format::array && field_ == Field::pattern) {
      lines_.fail("a pattern matrix must be in coordinate format");
    }
    header_.type.complex = field_ == Field::complex;
  }

  void read_size() {
    if (!lines_.next_data('%')) lines_.fail("the file ends before the line that gives the size");
    if (format_ == Format::array) {
      expect_words(2, "rows and columns");
    } else {
      expect_words(3, "rows, columns and entries");
      entries_ = lines_.count(lines_.words()[2], "the entry count");
    }
    header_.rows = lines_.count(lines_.words()[0], "the row count");
    header_.cols = lines_.count(lines_.words()[1], "the column count");
    header_.origin = lines_.place();
    if (symmetry_ != Symmetry::general && header_.rows != header_.cols) {
      lines_.fail("a matrix with a symmetry must be square, but this is " +
                  dimensions(header_.rows, header_.cols));
    }
  }

  void expect_words(std::size_t count, const char* meaning) const {
    if (lines_.words().size() == count) return;
    lines_.fail("expected " + to_string(count) + (count == 1 ? " number (" : " numbers (") +
                meaning + ") with spaces between, but found " + to_string(lines_.words().size()));
  }

  /// Moves to the next entry, which starts with `indices` words, and returns its value.
  Entry next_entry(Index done, std::size_t indices) {
    if (!lines_.next_data('%')) {
      lines_.fail("the file ends after " + to_string(done) + " of " + to_string(entries_) +
                  " entries");
    }
    const auto& words = lines_.words();
    if (field_ == Field::pattern) {
      expect_words(2, "row and column");
      return 1;
    }
    if (field_ == Field::complex) {
      expect_words(indices + 2, indices > 0 ? "row, column, real and imaginary part"
                                            : "real and imaginary part");
      return {lines_.real(words[indices]), lines_.real(words[indices + 1])};
    }
    expect_words(indices + 1, indices > 0 ? "row, column and value" : "one value on each line");
    return field_ == Field::integer ? lines_.integer(words[indices]) : lines_.real(words[indices]);
  }

  void read_array(HostMatrix& matrix) {
    const Index n = header_.cols;
    const bool general = symmetry_ == Symmetry::general;
    const Index below = symmetry_ == Symmetry::skew ? 1 : 0;
    entries_ = general ? header_.rows * n : n * (n + 1) / 2 - below * n;
    Index done = 0;
    for (Index j = 0; done < entries_; ++j) {
      for (Index i = general ? 0 : j + below; i < header_.rows; ++i) {
        place(matrix, i, j, next_entry(done++, 0));
      }
    }
  }

  void read_coordinates(HostMatrix& matrix) {
    const Index rows = header_.rows;
    std::vector<bool> listed(symmetry_ == Symmetry::general ? 0 : rows * rows);
    for (Index done = 0; done < entries_; ++done) {
      const Entry value = next_entry(done, 2);
      const Index i = position(lines_.words()[0], "the row", rows);
      const Index j = position(lines_.words()[1], "the column", header_.cols);
      if (!listed.empty() && i != j) {
        if (listed[j * rows + i]) {
          lines_.fail(
              "the mirror image of this entry is listed too; list one triangle, or call "
              "the matrix general");
        }
        listed[i * rows + j] = true;
      }
      place(matrix, i, j, matrix.get(i, j) + value);  // repeated entries add up
    }
  }

  [[nodiscard]] Index position(std::string_view word, const char* what, Index extent) const {
    const Index number = lines_.count(word, what);
    if (number >= 1 && number <= extent) return number - 1;
    lines_.fail(std::string(what) + " is " + to_string(number) + "; it must be from 1 to " +
                to_string(extent));
  }

  void place(HostMatrix& matrix, Index i, Index j, Entry value) const {
    if (i == j && symmetry_ == Symmetry::skew && value != 0.0) {
      lines_.fail("the diagonal of a skew-symmetric matrix must be zero");
    }
    if (i == j && symmetry_ == Symmetry::hermitian && value.imag() != 0) {
      lines_.fail("the diagonal of a hermitian matrix must be real");
    }
    if (symmetry_ == Symmetry::symmetric) matrix.set(j, i, value);
    if (symmetry_ == Symmetry::skew) matrix.set(j, i, -value);
    if (symmetry_ == Symmetry::hermitian) matrix.set(j, i, std::conj(value));
    matrix.set(i, j, value);
  }

  TextLines lines_;
  MatrixHeader header_;
  Format format_ = Format::array;
  Field field_ = Field::real;
  Symmetry symmetry_ = Symmetry::general;
  Index entries_ = 0;
};

}  // namespace

std::unique_ptr<MatrixReader> open_matrix_market(const std::string& path, std::ifstream in) {
  return std::make_unique<MatrixMarketReader>(path, std::move(in));
}

void write_matrix_market(std::ostream& out, const HostMatrix& matrix) {
  const bool complex = matrix.type().complex;
  out << "%%MatrixMarket matrix array " << (complex ? "complex" : "real") << " general\n"
      << matrix.rows() << ' ' << matrix.cols() << '\n';
  const auto put = [&](double value, char after) {
    std::array<char, 32> text{};
    char* end = std::to_chars(text.data(), &text.back(), value).ptr;
    *end++ = after;
    out.write(text.data(), end - text.data());
  };
  for (Index entry = 0; entry < matrix.rows() * matrix.cols() && out; ++entry) {
    const Entry value = matrix.get(entry % matrix.rows(), entry / matrix.rows());
    put(value.real(), complex ? ' ' : '\n');
    if (complex) put(value.imag(), '\n');
  }
}

}  // namespace lockstep::perf
