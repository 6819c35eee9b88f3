#include "page/page.hpp"

#include <functional>
#include <sstream>

#include "page/gains.hpp"
#include "page/map.hpp"
#include "page/plots.hpp"
#include "page/verdicts.hpp"
#include "support/text.hpp"

namespace lockstep::perf {
namespace {

constexpr const char* head = R"(<!DOCTYPE html>
<html lang='en'>
<meta charset='utf-8'>
<meta name='viewport' content='width=device-width, initial-scale=1'>
<meta http-equiv='Content-Security-Policy' content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>Lockstep: CPU against GPU</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1a1a1a; background: white; margin: 2em auto; padding: 0 1em; width: fit-content; max-width: calc(100% - 2em) }
h2 { border-top: 1px solid #ccc; margin: 1.6em 0 .3em; padding-top: .8em }
h3 { font-size: 1em; margin: .6em 0 .3em }
p, ul { max-width: 60em } li { margin: .3em 0 }
nav a { margin-right: 1em; color: #0072B2 }
summary { font-weight: bold; cursor: pointer; margin: .6em 0 }
.machines { display: flex; flex-wrap: wrap; gap: 2em }
.machines > div { flex: 1 1 30em; max-width: 72em; min-width: 0; overflow-x: auto; overflow-wrap: break-word }
svg { max-width: 100%; vertical-align: top }
figure { display: inline-block; margin: 0 1em 1em 0 } img { width: 256px }
table { border-collapse: collapse; font-size: 13px; margin-bottom: 1em }
th, td { padding: 2px 8px; text-align: left; border-bottom: 1px solid #eee }
.map td { text-align: right; white-space: nowrap; min-width: 4.5em }
.map th { text-align: right; font-weight: normal; vertical-align: bottom }
.map th:first-child { text-align: left; min-width: 17em; white-space: nowrap }
.gains { width: 100% } .gains td:first-child { white-space: nowrap; width: 1% }
.gains th { font-size: 15px } .gains .plot { position: relative; min-width: 13em; padding: 0 4em 0 0; border-left: 1px solid #ccc }
.plot div { position: relative; height: 20px }
.plot b { position: absolute; top: 3px; height: 14px; background: #009E73 }
.plot .tie { background: #999 } .plot .loss { background: #D55E00 }
.plot span { position: absolute; padding-left: 5px } .plot u { position: absolute; height: 100%; border-left: 1px solid black }
i, .about, .aside { color: #666 }
.best { background: #9bd8b8; font-weight: bold } .near { background: #e6f4ec }
.slow { background: #fdebc8 } .far { background: #f5c0a2 } .wrong { background: #b00020; color: white }
</style>
<h1>Should this run on the GPU, and in which form?</h1>
)";

using Writer = std::function<void(std::ostream&, const Record&)>;

struct Section {
  const char* title;
  const char* about;
  const char* if_empty;
  Writer write;
};

void write_machine(std::ostream& out, const MachineFacts& machine) {
  out << "<p class='about'>";
  for (const auto& [info, vendor] : machine.processors) {
    std::string line = info.name;
    if (!info.is_gpu) line += ", " + counted(machine.cpu_threads, "thread");
    if (!info.kokkos_space.empty()) line += ", Kokkos::" + info.kokkos_space;
    out << escaped(vendor.empty() ? line : line.append(", against ").append(vendor)) << "<br>";
  }
  out << escaped("Lockstep " + machine.lockstep + " on Kokkos " + machine.kokkos) << "</p>\n";
}

void write_verdicts(std::ostream& out, const Record& record) {
  write_machine(out, record.machine);
  out << "<ul>\n";
  for (const std::string& verdict : verdicts_on(record)) {
    out << "<li>" << escaped(verdict) << "</li>\n";
  }
  out << "</ul>\n<table>\n";
  const char* cell = "th>";
  for (const std::vector<std::string>& row : advice_on(record)) {
    out << "<tr>";
    for (const std::string& words : row) out << '<' << cell << escaped(words) << "</" << cell;
    out << "</tr>\n";
    cell = "td>";
  }
  out << "</table>\n";
}

void write_maps(std::ostream& out, const Record& record) {
  for (const std::string& device : device_kinds) write_map(out, topics_of(record), device);
}

void write_pictures(std::ostream& out, const Record& record) {
  for (const Topic& topic : topics_of(record)) {
    for (const std::string& device : device_kinds) {
      const Comparison* const comparison = topic.largest(device);
      if (comparison == nullptr || comparison->picture.empty()) continue;
      const std::string caption = escaped(topic.name() + " on " + the(device));
      // Release 0.1.0 stored BMP files, whose first two bytes these letters encode.
      const char* const format = comparison->picture.starts_with("Qk") ? "bmp" : "png";
      out << "<figure><img alt='" << caption << "' src='data:image/" << format << ";base64,"
          << escaped(comparison->picture) << "'><figcaption>" << caption
          << "</figcaption></figure>\n";
    }
  }
}

Writer drawing(std::vector<Chart> (*charts_of)(const std::vector<Topic>&)) {
  return [=](std::ostream& out, const Record& record) {
    for (const Chart& chart : charts_of(topics_of(record))) write_svg(out, {chart});
  };
}

const Section sections[] = {
    {"What Lockstep gains",
     "Its own choice against each workload's baseline, on physical input where there is one. The "
     "line marks equal speed, and bars end at 8×.",
     "This needs a workload that has a baseline and the variant auto, such as histories.",
     write_gains},
    {"Idle lanes in loops",
     "Where neighbours need different numbers of iterations, 32 lanes wait for the slowest.",
     "This needs a loop of uneven length, such as histories or flame.", write_idle_lanes},
    {"Verdicts",
     "Times are medians, and every timed result was checked. A difference within the noise of the "
     "samples, or within 3%, is a tie. "
     "Where the devices ran different sizes, their rates are compared.",
     "", write_verdicts},
    {"Workloads by strategy",
     "Each variant's time as a multiple of the best, at the largest size. A copy only shows what "
     "the memory allows. "
     "Point at a cell for its time, error and engine.",
     "There are no results.", write_maps},
    {"Time against divergence",
     "Neighbours that take different arms make a GPU's warp run them all, and make a CPU guess "
     "wrong.",
     "This needs a branchy kernel on sorted and on shuffled data, such as like-arms-divergence.",
     drawing(divergence_charts)},
    {"Roofline",
     "The ceilings are measured: the largest copy, and the fastest standard product. Data that "
     "fits in a cache can pass the "
     "slope. Products that save operations, or use integer units, can pass the roof.",
     "This needs saxpy, and sgemm or dgemm.", drawing(roofline_charts)},
    {"From which size the GPU wins",
     "Transfers take the inputs from pinned host memory to the card and the outputs back, with "
     "nothing overlapped.",
     "This needs a range of sizes: compare with --sweep.", drawing(crossover_charts)},
    {"Strassen's crossover",
     "Above the bold line, Strassen's seven products beat the standard eight.",
     "This needs the variants tiled and strassen of a product, such as dgemm.",
     drawing(strassen_charts)},
    {"Error against speed",
     "Lower and further right is better. The error is that of the worst sampled entry, relative to "
     "that entry of |A||B|.",
     "This needs sgemm or dgemm.", drawing(error_charts)},
    {"Work against precision",
     "Lower and further left is better. The error is that of the worst sampled unknown, relative "
     "to its size plus a millionth.",
     "This needs ode-robertson, ode-hydrogen or ode-methane.", drawing(work_precision_charts)},
    {"Pictures", "What the rendering workloads drew while they were timed.",
     "This needs ray-marching or mandelbrot.", write_pictures}};

}  // namespace

void write_page(std::ostream& out, std::span<const Record> records) {
  out << head << "<nav>\n";
  for (const Section& section : sections) {
    out << "<a href='#s" << &section - sections << "'>" << section.title << "</a>\n";
  }
  out << "</nav>\n";
  for (const Section& section : sections) {
    out << "<h2 id='s" << &section - sections << "'>" << section.title << "</h2>\n<p class='about'>"
        << section.about << "</p>\n<div class='machines'>\n";
    for (const Record& record : records) {
      std::ostringstream content;
      section.write(content, record);
      out << "<div>\n";
      if (records.size() > 1) out << "<h3>" << escaped(record.name) << "</h3>\n";
      if (content.view().empty()) out << "<p>" << section.if_empty << "</p>\n";
      out << content.view() << "</div>\n";
    }
    out << "</div>\n";
  }
  out << "</html>\n";
}

}  // namespace lockstep::perf
