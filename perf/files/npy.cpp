#include "files/npy.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>
#include <utility>
#include <vector>

#include "support/input_error.hpp"
#include "support/text.hpp"

namespace lockstep::perf {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr bool host_is_big_endian = std::endian::native == std::endian::big;

std::uint64_t unsigned_from(std::string_view bytes, bool big_endian) {
  std::uint64_t value = 0;
  for (std::size_t b = 0; b < bytes.size(); ++b) {
    value = value << 8 | static_cast<unsigned char>(bytes[big_endian ? b : bytes.size() - 1 - b]);
  }
  return value;
}

double from_half(std::uint64_t bits) {
  const auto exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  const double sign = (bits >> 15) != 0 ? -1 : 1;
  if (exponent == 31) return fraction == 0 ? sign * HUGE_VAL : std::nan("");
  return sign *
         (exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25));
}

/// The kind and the bytes, such as "f8", for each of NumPy's spellings of a type. Empty if it is
/// none that can be read. C's `long` is taken as Linux has it.
std::string_view code_of(std::string_view type) {
  constexpr std::array<std::string_view, 14> spellings{
      "b1 ? bool bool_ bool8 ",
      "i1 b int8 byte ",
      "i2 h int16 short ",
      "i4 i int32 intc ",
      "i8 l q p n int64 int int_ int0 intp long longlong ",
      "u1 B uint8 ubyte ",
      "u2 H uint16 ushort ",
      "u4 I uint32 uintc ",
      "u8 L Q P N uint64 uint uint0 uintp ulong ulonglong ",
      "f2 e float16 half ",
      "f4 f float32 single ",
      "f8 d float64 double float float_ ",
      "c8 F complex64 csingle singlecomplex ",
      "c16 D complex128 cdouble cfloat complex complex_ "};
  const std::string word = " " + std::string(type) + " ";
  for (const std::string_view row : spellings) {
    if ((" " + std::string(row)).find(word) != std::string::npos) {
      return row.substr(0, row.find(' '));
    }
  }
  return {};
}

class NpyReader final : public MatrixReader {
 public:
  NpyReader(const std::string& path, std::ifstream in) : in_(std::move(in)) {
    header_.origin = path;
    read_dictionary();
    parse_type();
    parse_shape();
    const std::string_view order = value_of("fortran_order");
    column_major_ = order.starts_with("True");
    if (!column_major_ && !order.starts_with("False")) fail("fortran_order must be True or False");
  }

  [[nodiscard]] const MatrixHeader& header() const override { return header_; }

  void read(HostMatrix& matrix) override {
    constexpr Index batch = 1 << 16;
    const Index entries = matrix.rows() * matrix.cols();
    const std::size_t entry_bytes = part_bytes_ * (header_.type.complex ? 2 : 1);
    for (Index first = 0; first < entries; first += batch) {
      const Index count = std::min(batch, entries - first);
      const std::string bytes = take(count * entry_bytes, formatted("its {} entries", entries));
      for (Index e = first; e < first + count; ++e) {
        const char* at = &bytes[(e - first) * entry_bytes];
        const std::complex<double> value(part(at),
                                         header_.type.complex ? part(at + part_bytes_) : 0);
        if (column_major_) {
          matrix.set(e % matrix.rows(), e / matrix.rows(), value);
        } else {
          matrix.set(e / matrix.cols(), e % matrix.cols(), value);
        }
      }
    }
    if (in_.peek() != std::char_traits<char>::eof()) {
      fail(formatted("there is more data than the {} entries of its shape", entries));
    }
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError(header_.origin + ": " + cause);
  }

  std::string take(std::size_t count, const std::string& what) {
    std::string bytes(count, '\0');
    if (!in_.read(bytes.data(), static_cast<std::streamsize>(count))) {
      fail("the file ends in the middle of " + what);
    }
    return bytes;
  }

  void read_dictionary() {
    const std::string start = take(magic.size() + 2, "its header");
    if (!start.starts_with(magic)) fail("this is neither a .npy nor a Matrix Market file");
    const int version = static_cast<unsigned char>(start[magic.size()]);
    if (version < 1 || version > 3) {
      fail(formatted("the .npy version is {}; it must be 1, 2 or 3", version));
    }
    const std::uint64_t length = unsigned_from(take(version == 1 ? 2 : 4, "its header"), false);
    if (length > 1 << 20) fail("the header is longer than the limit of 1 MiB");
    dictionary_ = take(length, "its header");
    std::erase_if(dictionary_, [](char c) { return c == ' ' || c == '\t' || c == '\n'; });
    std::ranges::replace(dictionary_, '"', '\'');
  }

  /// The dictionary's text from a key's value on.
  [[nodiscard]] std::string_view value_of(const std::string& key) const {
    const std::string label = "'" + key + "':";
    const std::size_t at = dictionary_.find(label);
    if (at == std::string::npos) fail("the header has no " + key);
    return std::string_view(dictionary_).substr(at + label.size());
  }

  void parse_type() {
    std::string_view type = value_of("descr");
    if (type.starts_with('u')) type.remove_prefix(1);  // as Python 2 writes a string
    if (!type.starts_with('\'')) fail("this is an array of records; it must hold plain numbers");
    type = type.substr(1, type.find('\'', 1) - 1);
    const std::string_view code = code_of(type.substr(type.find_first_of("<>|=") == 0 ? 1 : 0));
    if (code.empty()) {
      fail("the dtype is " + excerpt(type) +
           "; it must be bool, an integer, float16 to float64, complex64 or complex128");
    }
    big_endian_ = type[0] == '>' || (type[0] != '<' && host_is_big_endian);
    kind_ = code[0];
    header_.type.complex = kind_ == 'c';
    part_bytes_ = std::stoul(std::string(code.substr(1))) / (header_.type.complex ? 2 : 1);
    header_.type.single = (kind_ == 'f' || kind_ == 'c') && part_bytes_ <= 4;
  }

  void parse_shape() {
    const std::string_view whole = value_of("shape");
    std::vector<Index> extents;
    std::string_view rest = whole.substr(whole.starts_with('(') ? 1 : whole.size());
    while (!rest.starts_with(')')) {
      Index& extent = extents.emplace_back();
      const auto [end, status] = std::from_chars(rest.data(), rest.data() + rest.size(), extent);
      if (status != std::errc() || extent < 0) {
        fail("the shape " + excerpt(whole) + " is not valid");
      }
      rest.remove_prefix(end - rest.data());
      if (rest.starts_with('L')) rest.remove_prefix(1);  // from Python 2
      if (rest.starts_with(',')) rest.remove_prefix(1);
    }
    if (extents.empty() || extents.size() > 2) {
      fail(formatted("the array has {} axes; it must have 1 or 2", extents.size()));
    }
    header_.is_vector = extents.size() == 1;
    header_.rows = extents[0];
    header_.cols = header_.is_vector ? 1 : extents[1];
  }

  [[nodiscard]] double part(const char* at) const {
    const std::uint64_t bits = unsigned_from({at, part_bytes_}, big_endian_);
    if (kind_ == 'b') return bits != 0 ? 1 : 0;
    if (kind_ == 'u') return exactly(bits, false);
    if (kind_ == 'i') {
      const std::uint64_t sign_bit = std::uint64_t{1} << (8 * part_bytes_ - 1);
      return (bits & sign_bit) != 0 ? exactly(2 * sign_bit - bits, true) : exactly(bits, false);
    }
    if (part_bytes_ == 2) return from_half(bits);
    if (part_bytes_ == 4) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    return std::bit_cast<double>(bits);
  }

  [[nodiscard]] double exactly(std::uint64_t magnitude, bool negative) const {
    const int digits = 64 - std::countl_zero(magnitude) - std::countr_zero(magnitude);
    if (digits > std::numeric_limits<double>::digits) {
      fail(formatted("the integer {}{} has too many digits for a double to hold exactly",
                     negative ? "-" : "", magnitude));
    }
    return (negative ? -1 : 1) * static_cast<double>(magnitude);
  }

  std::ifstream in_;
  MatrixHeader header_;
  std::string dictionary_;
  char kind_ = 'f';
  std::size_t part_bytes_ = 0;
  bool big_endian_ = false;
  bool column_major_ = false;
};

}  // namespace

std::unique_ptr<MatrixReader> open_npy(const std::string& path, std::ifstream in) {
  return std::make_unique<NpyReader>(path, std::move(in));
}

void write_npy(std::ostream& out, const HostMatrix& matrix, int rank) {
  std::string dictionary = "{'descr': '";
  dictionary += host_is_big_endian ? '>' : '<';
  dictionary += matrix.type().complex ? 'c' : 'f';
  dictionary += formatted("{}', 'fortran_order': True, 'shape': (", matrix.type().bytes());
  if (rank == 2) dictionary += formatted("{}, {}", matrix.rows(), matrix.cols());
  if (rank == 1) dictionary += formatted("{},", matrix.rows() * matrix.cols());
  dictionary += "), }";

  constexpr std::size_t preamble = magic.size() + 4;
  constexpr std::size_t data_start = 128;
  dictionary.resize(data_start - preamble - 1, ' ');
  out << magic << '\1' << '\0' << static_cast<char>(data_start - preamble) << '\0' << dictionary
      << '\n';
  out.write(reinterpret_cast<const char*>(matrix.bytes().data()), std::ssize(matrix.bytes()));
}

}  // namespace lockstep::perf
