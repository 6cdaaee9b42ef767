package io.secstream.compiler.internal.explain;

import java.util.List;

/** Writes a plan's graph in Graphviz's DOT language. Users' names appear only in labels. */
final class DotGraph {
  private DotGraph() {}

  static String render(PlanGraph graph) {
    StringBuilder dot = new StringBuilder("digraph plan {\n");
    dot.append(
        "  graph [rankdir=LR, labelloc=t, fontname=\"sans-serif\", label=\"%s\"];\n"
            .formatted(quoted(graph.title())));
    dot.append("  node [shape=box, style=\"filled,rounded\", fontname=monospace, fontsize=10];\n");
    List<PlanGraph.Node> nodes = graph.nodes();
    for (int place = 0; place < nodes.size(); place++) {
      PlanGraph.Node node = nodes.get(place);
      dot.append(
          "  n%s [color=\"%s\", fillcolor=\"%s\", label=\"%s\"];\n"
              .formatted(place, node.lane().outline, node.lane().fill, label(node)));
      for (int input : node.inputs()) {
        dot.append("  n" + input + " -> n" + place + ";\n");
      }
    }
    return dot.append("}\n").toString();
  }

  /** The tier and the name are centred, and the steps flush left. */
  private static String label(PlanGraph.Node node) {
    StringBuilder label = new StringBuilder(node.lane().heading + "\\n");
    node.name().forEach(line -> label.append(quoted(line)).append("\\n"));
    label.append("\\n");
    node.text().forEach(line -> label.append(quoted(line)).append("\\l"));
    return label.toString();
  }

  /** Graphviz expands both entities and backslashes in a label. */
  private static String quoted(String text) {
    return PlanGraph.escaped(text).replace("\\", "\\\\");
  }
}
