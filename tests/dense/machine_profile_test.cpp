#include <doctest/doctest.h>

#include <locale>
#include <sstream>

#include "registry/machine_profile.hpp"

#include "support/errors.hpp"

namespace lockstep::test {
namespace {

// Version 1, as users have stored it. Every later release must read it whole.
const std::string stored_profile = R"(lockstep-profile 1
processor nvidia-h200
# engine, type, path, and the seconds for one unit of each term
cuda-fma s update calls 3.5e-06 far_bytes 2.2e-13
cuda-tensor d 128x64 calls 1e-06 meetings 2e-06 tiles 3e-06 steps 4e-09 products 5e-12 reads 6e-11 writes 7e-11 far_bytes 8e-14
end
)";

detail::MachineProfile profile_in(const std::string& text) {
  std::istringstream in(text);
  return detail::parse_profile(in);
}

std::string text_of(const detail::MachineProfile& profile) {
  std::ostringstream out;
  detail::write_profile(out, profile);
  return out.str();
}

std::string stored_with(const std::string& old, const std::string& replacement) {
  std::string text = stored_profile;
  return text.replace(text.find(old), old.size(), replacement);
}

TEST_SUITE("machine_profile") {
  TEST_CASE("version 1 opens whole, and is written back as it was") {
    const detail::MachineProfile profile = profile_in(stored_profile);
    CHECK(profile.processor == "nvidia-h200");
    const detail::Costs costs = profile.costs.at({"cuda-tensor", 'd', "128x64"});
    CHECK(costs.calls == 1e-6);
    CHECK(costs.products == 5e-12);
    CHECK(costs.far_bytes == 8e-14);
    CHECK(text_of(profile) == stored_profile);
  }

  TEST_CASE("replaces the costs of the paths that it names, and no others") {
    const detail::Path usual[] = {{"64x64", {.calls = 9}}, {"128x64", {.calls = 9}}};
    const detail::MachineProfile profile = profile_in(stored_profile);
    const auto paths = profile.paths_of({"cuda-tensor", 1, usual}, 'd');
    CHECK(paths[0].costs.calls == 9);
    CHECK(paths[1].costs.calls == 1e-6);
    CHECK(profile.paths_of({"cuda-tensor", 1, usual}, 'z')[1].costs.calls == 9);
  }

  TEST_CASE("survives an editor, names of later releases, and a locale with decimal commas") {
    std::string edited = "\xEF\xBB\xBF\r\n";
    for (const char c : stored_with("calls 3.5e-06", "\tnovel 0.5 calls 3.5e-06")) {
      edited += c == '\n' ? std::string(" \r\n") : std::string(1, c);
    }
    edited.insert(edited.rfind("end"), "new-engine d new-path novel 1e-9\n");
    struct Commas : std::numpunct<char> {
      [[nodiscard]] char do_decimal_point() const override { return ','; }
    };
    const std::locale before = std::locale::global({std::locale(), new Commas});
    const std::string text = text_of(profile_in(edited));
    std::locale::global(before);
    CHECK(text == stored_profile);
  }

  TEST_CASE("is refused with the cause when damaged") {
    const auto fault = [](const std::string& text) { return error_of([&] { profile_in(text); }); };
    CHECK(fault("{}") == Has{"not a Lockstep profile"});
    CHECK(fault(stored_with("profile 1", "profile 2")) == Has{"version is not 1"});
    for (const char* cost : {"-1e-6", "2", "nan", "inf", "1e999", "x"}) {
      CHECK(fault(stored_with("3.5e-06", cost)) == Has{"line 4"});
    }
    CHECK(fault(stored_with("calls 3.5e-06 far_bytes 2.2e-13", "")) == Has{"line 4 has no costs"});
    for (std::size_t length = 0; length + 1 < stored_profile.size(); ++length) {
      CHECK(fault(stored_profile.substr(0, length)) != "(no error)");
    }
  }

  TEST_CASE("a processor's name becomes a harmless file name") {
    CHECK(detail::processor_key("Intel(R) Xeon(R) CPU @ 2.70GHz") == "intel-r-xeon-r-cpu-2-70ghz");
    CHECK(detail::processor_key("../\n/..") == "unknown");
  }
}

}  // namespace
}  // namespace lockstep::test
