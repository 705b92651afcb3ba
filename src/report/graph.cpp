#include "report/graph.h"

#include "report/json_values.h"
#include "text/format.h"

namespace prunelint::graph {
namespace {

constexpr std::string_view kScannedByDml = "its DML is a full scan";

std::string listed(const Graph& graph, const std::vector<size_t>& nodes, std::string_view separator) {
  std::string text;
  for (const size_t node : nodes) text.append(text.empty() ? "" : separator).append(graph.nodes[node].name);
  return text;
}

// Returns remarks on what a drawing of the graph cannot show.
std::vector<std::string> remarks_on(const Graph& graph) {
  std::vector<std::string> remarks;
  remarks.reserve(graph.cycles.size() + graph.chains.size() + 1);
  for (const std::vector<size_t>& cycle : graph.cycles)
    remarks.push_back(formatted("A cycle: {} feed one another.", listed(graph, cycle, ", ")));
  for (const Chain& chain : graph.chains) {
    std::string span;
    if (chain.schedules > 1)
      span = formatted(", and its {} schedules span {}", chain.schedules,
                       chain.span ? describe_wait(*chain.span) : "an unknown time");
    remarks.push_back(formatted("The {} has depth {}{}: {}",
                                &chain == graph.chains.data() ? "longest chain" : "chain with most schedules",
                                chain.nodes.size() - 1, span, listed(graph, chain.nodes, " -> ")));
  }
  if (graph.not_analyzed > 0)
    remarks.push_back(formatted("{} not analysed, so edges may be missing; `prunelint check` names them.",
                                graph.not_analyzed));
  return remarks;
}

Json names_of(const Graph& graph, const std::vector<size_t>& nodes) {
  Json names = Json::array();
  for (const size_t node : nodes) names.push_back(valid_utf8(graph.nodes[node].name));
  return names;
}

std::string mermaid_text(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    const bool is_plain =
        is_word_char(c) || c == '.' || c == '-' || c == ' ' || static_cast<unsigned char>(c) >= 0x80;
    escaped += is_plain ? std::string{c} : formatted("#{};", static_cast<int>(c));
  }
  return escaped;
}

std::string dot_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : printable(text))
    quoted += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  return quoted + '"';
}

}  // namespace

void write_text(std::ostream& out, const Graph& graph, const Style& style) {
  for (const Edge& edge : graph.edges) {
    out << printable(formatted("{} -> {}", graph.nodes[edge.from].name, graph.nodes[edge.to].name));
    if (edge.is_full_scan) out << "  " << style(Ink::kRed, "[full scan]");
    if (edge.schedule) out << printable(formatted("  ({})", describe_schedule(*edge.schedule)));
    out << '\n';
  }
  for (const Node& node : graph.nodes) {
    if (node.scanned_by_dml)
      out << printable(node.name) << "  " << style(Ink::kRed, formatted("[{}]", kScannedByDml)) << '\n';
  }
  out << formatted("{}{} and {}.\n", graph.edges.empty() ? "" : "\n", counted(graph.nodes.size(), "table"),
                   counted(graph.edges.size(), "edge"));
  for (const std::string& remark : remarks_on(graph)) out << printable(remark) << '\n';
}

void write_json(std::ostream& out, const Graph& graph) {
  out << kJsonOpening;
  write_json_list(out, "edges", graph.edges, [&graph](const Edge& edge) {
    return Json{{"from", valid_utf8(graph.nodes[edge.from].name)},
                {"to", valid_utf8(graph.nodes[edge.to].name)},
                {"full_scan", edge.is_full_scan},
                {"schedule", edge.schedule ? text_or_null(edge.schedule->name) : Json()},
                {"path", valid_utf8(edge.place.file->path())},
                {"line", edge.place.file->position(edge.place.span.begin).line}};
  });
  write_json_list(out, "tables", graph.nodes, [](const Node& node) {
    return Json{{"name", valid_utf8(node.name)}, {"depth", node.depth}, {"full_scan", node.scanned_by_dml}};
  });
  write_json_list(out, "cycles", graph.cycles,
                  [&graph](const std::vector<size_t>& cycle) { return names_of(graph, cycle); });
  write_json_list(out, "chains", graph.chains, [&graph](const Chain& chain) {
    return Json{{"tables", names_of(graph, chain.nodes)},
                {"depth", chain.nodes.size() - 1},
                {"schedules", chain.schedules},
                {"span_minutes", chain.span ? Json(*chain.span / kMinute) : Json()}};
  });
  out << formatted(",\n \"not_analyzed\": {}}}\n", graph.not_analyzed);
}

void write_mermaid(std::ostream& out, const Graph& graph) {
  out << "flowchart LR\n";
  for (size_t index = 0; index < graph.nodes.size(); ++index) {
    const Node& node = graph.nodes[index];
    out << formatted("  t{}[\"{}{}\"]\n", index, mermaid_text(node.name),
                     node.scanned_by_dml ? formatted("<br>{}", kScannedByDml) : "");
  }
  for (const Edge& edge : graph.edges)
    out << formatted("  t{} {} t{}\n", edge.from, edge.is_full_scan ? "-->|full scan|" : "-->", edge.to);
  // Mermaid reads a directive even inside a comment.
  for (std::string remark : remarks_on(graph)) {
    std::erase_if(remark, [](char c) { return std::string_view("%<`{}").find(c) != std::string_view::npos; });
    out << "  %% " << printable(remark) << '\n';
  }
}

void write_dot(std::ostream& out, const Graph& graph) {
  out << "digraph tables {\n  rankdir=LR;\n  node [shape=box];\n";
  for (const Node& node : graph.nodes)
    out << formatted("  {}{};\n", dot_string(node.name),
                     node.scanned_by_dml ? formatted(R"( [color=red, label="\N\n{}"])", kScannedByDml) : "");
  for (const Edge& edge : graph.edges)
    out << formatted("  {} -> {}{};\n", dot_string(graph.nodes[edge.from].name),
                     dot_string(graph.nodes[edge.to].name),
                     edge.is_full_scan ? " [color=red, label=\"full scan\"]" : "");
  for (const std::string& remark : remarks_on(graph)) out << "  // " << printable(remark) << " \n";
  out << "}\n";
}

}  // namespace prunelint::graph
