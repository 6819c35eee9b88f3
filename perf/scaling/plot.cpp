#include "scaling/plot.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>

namespace lockstep::perf {
namespace {

constexpr double chart_width = 400;
constexpr double chart_height = 280;
constexpr double margin = 70;
constexpr double line_height = 18;

// Okabe and Ito's, which the colour-blind can tell apart.
constexpr const char* colours[] = {"#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00"};

const char* colour_of(std::size_t curve) { return colours[curve % std::size(colours)]; }

void text(std::ostream& out, double x, double y, const std::string& words,
          const std::string& style) {
  out << "<text x='" << x << "' y='" << y << "' " << style << '>';
  for (const char letter : words) {
    out << (letter == '<' ? "&lt;" : letter == '&' ? "&amp;" : std::string(1, letter));
  }
  out << "</text>\n";
}

void line(std::ostream& out, double x1, double y1, double x2, double y2, const char* colour) {
  out << "<path d='M" << x1 << ' ' << y1 << 'L' << x2 << ' ' << y2 << "' stroke='" << colour
      << "'/>\n";
}

/// In tenths, and with 1 inside.
std::pair<int, int> range_of(const std::vector<Chart>& charts) {
  std::pair range(9, 11);
  for (const Chart& chart : charts) {
    for (const Curve& curve : chart.curves) {
      for (const auto& [gpus, gain] : curve.points) {
        range.first = std::min(range.first, static_cast<int>(std::floor(10 * gain)));
        range.second = std::max(range.second, static_cast<int>(std::ceil(10 * gain)));
      }
    }
  }
  return range;
}

void draw(std::ostream& out, const Chart& chart, std::pair<int, int> tenths) {
  const double octaves = std::max(std::log2(1.0 * chart.gpus.back() / chart.gpus.front()), 1.0);
  const auto x = [&](int gpus) {
    return chart_width * std::log2(1.0 * gpus / chart.gpus.front()) / octaves;
  };
  const auto y = [&](double gain) {
    return chart_height * (tenths.second - 10 * gain) / (tenths.second - tenths.first);
  };
  const std::string centred = "text-anchor='middle'";
  text(out, chart_width / 2, -14, chart.title, centred + " font-weight='bold'");
  for (int tenth = tenths.first; tenth <= tenths.second; ++tenth) {
    line(out, 0, y(tenth / 10.0), chart_width, y(tenth / 10.0), tenth == 10 ? "black" : "#ddd");
    text(out, -8, y(tenth / 10.0) + 4,
         std::to_string(tenth / 10) + "." + std::to_string(tenth % 10), "text-anchor='end'");
  }
  double last_label = -margin;
  for (const int gpus : chart.gpus) {
    if (x(gpus) - last_label < 36) continue;
    last_label = x(gpus);
    text(out, last_label, chart_height + line_height, std::to_string(gpus), centred);
  }
  text(out, chart_width / 2, chart_height + 2 * line_height, "GPUs", centred);
  text(out, -chart_height / 2, -42, "predicted speed of Strassen / standard",
       centred + " transform='rotate(-90)'");

  for (std::size_t c = 0; c < chart.curves.size(); ++c) {
    out << "<polyline fill='none' stroke-width='2' stroke='" << colour_of(c) << "' points='";
    for (const auto& [gpus, gain] : chart.curves[c].points) out << x(gpus) << ',' << y(gain) << ' ';
    out << "'/>\n";
    for (const auto& [gpus, gain] : chart.curves[c].points) {
      out << "<circle r='3' cx='" << x(gpus) << "' cy='" << y(gain) << "' fill='" << colour_of(c)
          << "'/>\n";
    }
  }
}

}  // namespace

void write_plot(std::ostream& out, const std::string& heading, const std::vector<Chart>& charts) {
  const auto lines = static_cast<double>(std::ranges::count(heading, '\n') + 1);
  const double top = (lines + 3) * line_height;
  const double bottom = top + chart_height + 3.5 * line_height;
  const double width = 2 * (chart_width + margin) + margin / 2;
  out << std::fixed << std::setprecision(1) << "<svg xmlns='http://www.w3.org/2000/svg' width='"
      << width << "' height='" << bottom + line_height
      << "' font-family='sans-serif' font-size='13'>\n"
      << "<rect width='100%' height='100%' fill='white'/>\n";
  std::istringstream rest(heading);
  double y = 0;
  for (std::string each; std::getline(rest, each);) {
    y += line_height;
    text(out, 12, y + 4, each, y == line_height ? "font-weight='bold'" : "fill='#555'");
  }

  double left = margin;
  for (const Chart& chart : charts) {
    out << "<g transform='translate(" << left << ' ' << top << ")'>\n";
    draw(out, chart, range_of(charts));
    out << "</g>\n";
    left += chart_width + margin;
  }
  const std::vector<Curve>& curves = charts.front().curves;
  for (std::size_t c = 0; c < curves.size(); ++c) {
    text(out, margin + 215 * static_cast<double>(c), bottom, "● " + curves[c].label,
         std::string("fill='") + colour_of(c) + "'");
  }
  out << "</svg>\n";
}

}  // namespace lockstep::perf
