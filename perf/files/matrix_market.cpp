#include "files/matrix_market.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <utility>
#include <vector>

#include "files/text_lines.hpp"
#include "support/input_error.hpp"
#include "support/text.hpp"

namespace lockstep::perf {
namespace {

using namespace std::string_literals;
using Entry = std::complex<double>;

enum class Format : std::uint8_t { array, coordinate };
enum class Field : std::uint8_t { real, integer, complex, pattern };
enum class Symmetry : std::uint8_t { general, symmetric, skew, hermitian };

/// Refuses a file that starts with something other than the banner.
[[noreturn]] void refuse_start(const TextLines& lines) {
  const std::string_view word = lines.words()[0];
  const auto refuse_archive = [&](const std::string& kind) {
    throw InputError(lines.place() + ": this is a " + kind + "; unpack it first");
  };
  if (word.starts_with("\x1F\x8B")) refuse_archive("gzip file");
  if (word.starts_with("PK\x03\x04")) refuse_archive("zip or .npz archive");
  lines.fail("expected a %%MatrixMarket line or a .npy file, but found " + excerpt(word));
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
    expect_end();
  }

  std::vector<ListedEntry> read_entries() override {
    if (format_ == Format::array) return MatrixReader::read_entries();
    std::vector<ListedEntry> entries;
    bool has_side[2] = {};
    for_each_coordinate([&](Index i, Index j, Entry value) {
      entries.push_back({static_cast<int>(i), static_cast<int>(j), value});
      if (i == j) check_diagonal(value);
      if (i != j) has_side[i < j ? 1 : 0] = true;
    });
    expect_end();
    if (symmetry_ == Symmetry::general) return entries;
    if (has_side[0] && has_side[1]) refuse_listed_mirrors(entries);
    entries.reserve(2 * entries.size());
    for (std::size_t e = 0, listed = entries.size(); e < listed; ++e) {
      const auto [i, j, value] = entries[e];
      if (i != j) entries.push_back({j, i, mirror_of(value)});
    }
    return entries;
  }

 private:
  static constexpr const char* about_mirrors =
      "is listed too; list one triangle, or call the matrix general";

  void expect_end() {
    if (!lines_.next_data('%')) return;
    lines_.fail(
        formatted("there are more entries than the {} that the size line promises", entries_));
  }

  void refuse_listed_mirrors(const std::vector<ListedEntry>& entries) const {
    std::vector<std::pair<int, int>> lower;
    for (const auto& [i, j, value] : entries) {
      if (i > j) lower.emplace_back(i, j);
    }
    std::ranges::sort(lower);
    for (const auto& [i, j, value] : entries) {
      if (!std::ranges::binary_search(lower, std::pair(j, i))) continue;
      throw InputError(formatted("{}: the mirror image of the entry in row {} and column {} {}",
                                 header_.origin, i + 1, j + 1, about_mirrors));
    }
  }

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
    lines_.fail(formatted("the {} is {}; it must be one of: {}", what,
                          present ? excerpt(word) : "missing", known));
  }

  void read_banner() {
    if (!lines_.next()) lines_.fail("the file is empty");
    const std::string mark = lower_case(lines_.words()[0]);
    if (mark != "%%matrixmarket" && mark != "%matrixmarket") refuse_start(lines_);
    header_.is_vector =
        keyword<bool>(1, "object", {{"matrix", false}, {"mtx", false}, {"vector", true}});
    format_ = keyword<Format>(2, "format",
                              {{"array", Format::array}, {"coordinate", Format::coordinate}});
    field_ = keyword<Field>(3, "field",
                            {{"real", Field::real},
                             {"double", Field::real},
                             {"float", Field::real},
                             {"integer", Field::integer},
                             {"unsigned-integer", Field::integer},
                             {"complex", Field::complex},
                             {"pattern", Field::pattern}});
    if (!header_.is_vector || lines_.words().size() > 4) {
      symmetry_ = keyword<Symmetry>(4, "symmetry",
                                    {{"general", Symmetry::general},
                                     {"symmetric", Symmetry::symmetric},
                                     {"skew-symmetric", Symmetry::skew},
                                     {"hermitian", Symmetry::hermitian}});
    }
    if (format_ == Format::array && field_ == Field::pattern) {
      lines_.fail("a pattern matrix must be in coordinate format");
    }
    header_.type.complex = field_ == Field::complex;
  }

  void read_size() {
    if (!lines_.next_data('%')) lines_.fail("the file ends before the line that gives the size");
    const auto& words = lines_.words();
    const std::size_t counts = format_ == Format::array ? 0 : 1;
    // Some programs give a vector its length alone, and others both extents.
    axes_ = header_.is_vector && words.size() != 2 + counts ? 1 : 2;
    const std::string extents = axes_ == 1   ? "length"
                                : counts > 0 ? "rows, columns"
                                             : "rows and columns";
    expect_words(axes_ + counts, extents + (counts > 0 ? " and entries" : ""));
    if (counts > 0) entries_ = lines_.count(words.back(), "the entry count");
    header_.rows = lines_.count(words[0], axes_ == 1 ? "the length" : "the row count");
    header_.cols = axes_ == 1 ? 1 : lines_.count(words[1], "the column count");
    rows_ = header_.rows;
    cols_ = header_.cols;
    if (header_.is_vector && cols_ != 1) {
      if (rows_ != 1) {
        lines_.fail("a vector must be one row or one column, but this is " +
                    dimensions(rows_, cols_));
      }
      std::swap(header_.rows, header_.cols);
    }
    header_.origin = lines_.place();
    if (counts > 0) {
      header_.most_listed =
          static_cast<double>(entries_) * (symmetry_ == Symmetry::general ? 1 : 2);
    }
    if (symmetry_ != Symmetry::general && header_.rows != header_.cols) {
      lines_.fail("a matrix with a symmetry must be square, but this is " +
                  dimensions(header_.rows, header_.cols));
    }
  }

  void expect_words(std::size_t count, const std::string& meaning) const {
    if (lines_.words().size() == count) return;
    lines_.fail(formatted("expected {} {} ({}) with spaces between, but found {}", count,
                          count == 1 ? "number" : "numbers", meaning, lines_.words().size()));
  }

  void next_entry(Index done) {
    if (lines_.next_data('%')) return;
    lines_.fail(formatted("the file ends after {} of {} entries", done, entries_));
  }

  /// Of the entry on this line, which starts with `indices` words.
  [[nodiscard]] Entry value_after(std::size_t indices) const {
    const auto& words = lines_.words();
    const char* const place = indices == 2 ? "row, column" : "position";
    if (field_ == Field::pattern) {
      expect_words(indices, indices == 2 ? "row and column" : place);
      return 1;
    }
    if (field_ == Field::complex) {
      expect_words(indices + 2, (indices > 0 ? place + ", "s : "") + "real and imaginary part");
      return {lines_.real(words[indices]), lines_.real(words[indices + 1])};
    }
    expect_words(indices + 1, indices > 0 ? place + " and value"s : "one value on each line");
    return field_ == Field::integer ? lines_.integer(words[indices]) : lines_.real(words[indices]);
  }

  /// Calls value(number) for each entry that is listed, from `below` the diagonal on.
  template <class Value>
  void fill_array(HostMatrix& matrix, Index below, const Value& value) const {
    Index done = 0;
    for (Index j = 0; done < entries_; ++j) {
      for (Index i = symmetry_ == Symmetry::general ? 0 : j + below; i < rows_; ++i) {
        place(matrix, i, j, value(done++));
      }
    }
  }

  void read_array(HostMatrix& matrix) {
    if (symmetry_ == Symmetry::skew) return read_skew_array(matrix);
    entries_ = symmetry_ == Symmetry::general ? rows_ * cols_ : rows_ * (rows_ + 1) / 2;
    fill_array(matrix, 0, [&](Index done) {
      next_entry(done);
      return value_after(0);
    });
  }

  /// Some programs list its diagonal of zeros, which only the number of entries tells.
  void read_skew_array(HostMatrix& matrix) {
    entries_ = rows_ * (rows_ - 1) / 2;
    std::vector<Entry> values;
    while (std::ssize(values) < entries_) {
      next_entry(std::ssize(values));
      values.push_back(value_after(0));
    }
    const bool has_diagonal =
        rows_ > 0 && (values.empty() || values[0] == 0.0) && lines_.next_data('%');
    if (has_diagonal) {
      entries_ += rows_;
      for (values.push_back(value_after(0)); std::ssize(values) < entries_;) {
        next_entry(std::ssize(values));
        values.push_back(value_after(0));
      }
    }
    fill_array(matrix, has_diagonal ? 0 : 1, [&](Index done) { return values[done]; });
  }

  template <class Visit>
  void for_each_coordinate(const Visit& visit) {
    for (Index done = 0; done < entries_; ++done) {
      next_entry(done);
      const Entry value = value_after(axes_);
      const Index i = position(lines_.words()[0], axes_ == 1 ? "the position" : "the row", rows_);
      visit(i, axes_ == 1 ? 0 : position(lines_.words()[1], "the column", cols_), value);
    }
  }

  void read_coordinates(HostMatrix& matrix) {
    std::vector<bool> listed(symmetry_ == Symmetry::general ? 0 : rows_ * rows_);
    for_each_coordinate([&](Index i, Index j, Entry value) {
      if (!listed.empty() && i != j) {
        if (listed[j * rows_ + i]) lines_.fail("the mirror image of this entry "s + about_mirrors);
        listed[i * rows_ + j] = true;
      }
      const Entry earlier = is_turned(matrix) ? matrix.get(j, i) : matrix.get(i, j);
      place(matrix, i, j, earlier + value);  // repeated entries add up
    });
  }

  /// Whether a vector fills a row where the file has a column, or the reverse.
  [[nodiscard]] bool is_turned(const HostMatrix& matrix) const { return matrix.rows() != rows_; }

  [[nodiscard]] Index position(std::string_view word, const char* what, Index extent) const {
    const Index number = lines_.count(word, what);
    if (number >= 1 && number <= extent) return number - 1;
    lines_.fail(formatted("{} is {}; it must be from 1 to {}", what, number, extent));
  }

  void check_diagonal(Entry value) const {
    if (symmetry_ == Symmetry::skew && value != 0.0) {
      lines_.fail("the diagonal of a skew-symmetric matrix must be zero");
    }
    if (symmetry_ == Symmetry::hermitian && value.imag() != 0) {
      lines_.fail("the diagonal of a hermitian matrix must be real");
    }
  }

  [[nodiscard]] Entry mirror_of(Entry value) const {
    return symmetry_ == Symmetry::skew        ? -value
           : symmetry_ == Symmetry::hermitian ? std::conj(value)
                                              : value;
  }

  void place(HostMatrix& matrix, Index i, Index j, Entry value) const {
    if (is_turned(matrix)) std::swap(i, j);
    if (i == j) check_diagonal(value);
    if (symmetry_ != Symmetry::general) matrix.set(j, i, mirror_of(value));
    matrix.set(i, j, value);
  }

  TextLines lines_;
  MatrixHeader header_;
  Format format_ = Format::array;
  Field field_ = Field::real;
  Symmetry symmetry_ = Symmetry::general;
  std::size_t axes_ = 2;  ///< how many indices an entry has
  Index rows_ = 0;        ///< as the file has them
  Index cols_ = 0;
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
