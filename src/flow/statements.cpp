#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string>

#include <lockstep/core/error.hpp>
#include <lockstep/flow/detail/statements/misuse.hpp>

#include "core/formatted.hpp"

namespace lockstep::detail {
namespace {

std::string place_of(Site site) { return formatted("{}:{}", site.file, site.line); }

/// No exception could leave the threads of a kernel.
[[noreturn]] void stop(Site site, const char* message) {
  std::fputs(formatted("lockstep: {}: {}\n", place_of(site), message).c_str(), stderr);
  std::abort();
}

}  // namespace

void stop_at_plain_break(const char* file, int line) noexcept {
  stop({file, line},
       "a plain break cannot leave a LOCKSTEP_IF, or follow a LOCKSTEP_CONTINUE; use "
       "LOCKSTEP_BREAK, in a LOCKSTEP_WHILE or a LOCKSTEP_FOR");
}

void stop_at_plain_return(const char* file, int line) noexcept {
  if (std::uncaught_exceptions() > 0) return;
  stop({file, line},
       "a plain return or goto cannot leave a statement whose condition differs between elements; "
       "assign the result, and put what follows in an else");
}

void refuse_traced_loop(Site site) {
  throw Error("lockstep::reduced_equation: it cannot show the loop at " + place_of(site) +
              ", whose length differs between elements; it can show a flow.loop");
}

}  // namespace lockstep::detail
