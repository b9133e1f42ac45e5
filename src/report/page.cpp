// The frame of a report, and the markup that its sections share.
#include "margent/page.hpp"

#include "report/figures.hpp"

namespace margent {
namespace {

constexpr std::string_view style = R"(
body{margin:0 auto;padding:1rem;max-width:76rem;background:#f5f6f8;color:#1c2330;font:16px/1.45 system-ui,sans-serif}
h1{font-size:1.5rem;overflow-wrap:anywhere}h2{font-size:1.05rem;margin:0 0 .6rem}
main{columns:27rem;column-gap:1rem}
section{background:#fff;border:1px solid #dde1e8;border-radius:8px;padding:1rem;margin-bottom:1rem;break-inside:avoid}
p,footer{color:#4d5768;font-size:.88rem}p{margin:.6rem 0 0}footer{margin:1rem 0}
section>svg{width:100%;display:block}text{font-size:13px;fill:#4d5768}
.name{text-anchor:middle;font-size:14px;fill:#1c2330}.grid{stroke:#e8ebf0}.frame{fill:none;stroke:#9aa3b2}
.line{fill:none;stroke-width:2;stroke-linejoin:round}.ring{fill:none;stroke:#1c2330}
.alpha{font-size:11px;fill:#1c2330;stroke:#fff;stroke-width:2.5;paint-order:stroke}
.legend{display:flex;flex-wrap:wrap;gap:.1rem 1rem;font-size:.88rem;margin-bottom:.4rem}
.legend i{display:inline-block;width:.7em;height:.7em;border-radius:50%;margin-right:.35em}
.scroll{overflow:auto}table{border-collapse:collapse;font-size:.88rem}
th{font-weight:500;color:#4d5768;text-align:left;vertical-align:top;padding:.15rem 1rem .15rem 0}
.facts td{overflow-wrap:anywhere}.facts th{white-space:nowrap}pre{margin:0;font-size:.8rem;white-space:pre-wrap}
.heat{width:100%}.heat td,.heat th{text-align:center;padding:.45rem .3rem}
.heat td{border:2px solid #fff;font-variant-numeric:tabular-nums}.dark{color:#fff}
.marked{outline:3px solid #d55e00;outline-offset:-3px;font-weight:700}
.player{display:flex;gap:.6rem;align-items:center;margin-top:.5rem}.player input{flex:1;min-width:0}
button{font:inherit;min-width:5rem;padding:.3rem}output{font-size:.88rem;white-space:nowrap}
@media(max-width:30rem){body{padding:.5rem}section{padding:.7rem}.heat,pre{font-size:.68rem}.heat td,.heat th{padding:.4rem .1rem}}
)";

/// With commas between the thousands.
std::string count_text(std::size_t count) {
  return count < 1000 ? std::to_string(count)
                      : std::format("{},{:03}", count_text(count / 1000), count % 1000);
}

}  // namespace

std::string share_of_rows(std::size_t shown, std::size_t rows) {
  return shown == rows
             ? std::format("all {} rows", count_text(rows))
             : std::format("a sample of {} of the {} rows", count_text(shown), count_text(rows));
}

std::string section(std::string_view heading, std::string_view content, std::string_view caption) {
  return std::format("<section><h2>{}</h2>{}{}</section>\n", escaped(heading), content,
                     caption.empty() ? "" : std::format("<p>{}</p>", escaped(caption)));
}

std::string legend(std::span<const std::string> names) {
  constexpr std::size_t most = 30;
  std::string markup = R"(<div class="legend">)";
  for (std::size_t i = 0; i < std::min(names.size(), most); ++i) {
    markup += std::format(R"(<span><i style="background:{}"></i>{}</span>)", colour_of(i),
                          escaped(names[i], 40));
  }
  if (names.size() > most) markup += std::format("<span>and {} more</span>", names.size() - most);
  return markup + "</div>";
}

std::string class_name(const Model& model, std::size_t place) {
  return model.class_names.empty() ? std::format("{:.0f}", model.classes()[place])
                                   : model.class_names[place];
}

std::string HeatMap::html() const {
  constexpr std::size_t longest = 60;
  std::string markup = std::format(
      R"(<div class="scroll" tabindex="0"><table class="heat"><tr><th>{}</th>)", escaped(corner));
  for (const std::string& name : column_names) {
    markup += std::format("<th>{}</th>", escaped(name, longest));
  }
  for (std::size_t row = 0; row < row_names.size(); ++row) {
    markup += std::format("<tr><th>{}</th>", escaped(row_names[row], longest));
    for (const Cell& cell : piece_of(std::span(cells), row, column_names.size())) {
      markup += cell.text.empty()
                    ? "<td></td>"
                    : std::format(R"(<td class="{} {}" style="background:{}">{}</td>)",
                                  cell.shade > 0.7 ? "dark" : "", cell.is_marked ? "marked" : "",
                                  shade_of(cell.shade), escaped(cell.text));
    }
  }
  return markup + "</table></div>";
}

void Page::add_facts(std::string_view heading,
                     std::span<const std::pair<std::string, std::string>> facts) {
  constexpr std::size_t most = 200;
  constexpr std::size_t longest = 1000;
  std::string markup = R"(<table class="facts">)";
  for (const auto& [name, value] : facts.first(std::min(facts.size(), most))) {
    markup += std::format("<tr><th>{}</th><td>{}</td>", escaped(name, 40), escaped(value, longest));
  }
  sections_ += section(heading, markup + "</table>",
                       facts.size() > most ? std::format("And {} more.", facts.size() - most) : "");
}

void Page::add_text(std::string_view heading, std::string_view text) {
  sections_ +=
      section(heading, std::format(R"(<pre class="scroll" tabindex="0">{}</pre>)", escaped(text)));
}

void Page::add_learner(const Model& model, const TrainingData& data, const Execution& execution) {
  const std::size_t rows = data.x.rows();
  if (model.kernel().type != KernelType::precomputed) {
    const Picture picture = picture_of(model, data, {}, execution);
    sections_ += boundary_section(model, picture, rows);
    sections_ += updates_section(model, picture, updates_of(model, data, execution), rows);
  }
  if (!model.classes().empty() || model.predicts_quantities()) {
    sections_ += mistakes_section(model, data, execution);
  }
  if (model.svm) {
    sections_ +=
        support_section(support_path_of(model, data, execution), model.svm.parts().options.c, rows);
  }
  if (model.kmeans) sections_ += sizes_section(model.kmeans);
}

std::string Page::html() const {
  return std::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none';img-src data:;style-src 'unsafe-inline';script-src 'unsafe-inline'">
<link rel="icon" href="data:,"><title>{0}</title><style>{1}</style></head>
<body><h1>{0}</h1><main>
{2}</main><footer>Made by margent {3}</footer></body></html>
)",
                     escaped(title_, 200), style, sections_, version());
}

}  // namespace margent
