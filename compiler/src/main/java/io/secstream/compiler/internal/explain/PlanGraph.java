package io.secstream.compiler.internal.explain;

import io.secstream.compiler.internal.text.TerminalText;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** A plan's operators as boxes and arrows. Each box comes after those that it reads. */
record PlanGraph(String title, List<Node> nodes) {
  /** The cells of a box's longest line. */
  static final int TEXT_WIDTH = 44;

  /** A tier. The colours stay apart for the colour-blind, and the heading says the same. */
  enum Lane {
    DEVICE("Devices", "#d9f0e6", "#00795a"),
    CLOUD("Cloud (untrusted)", "#fde6c8", "#b35900"),
    TRUSTED("Trusted tier", "#d8e8f8", "#0063a0");

    final String heading;
    final String fill;
    final String outline;

    Lane(String heading, String fill, String outline) {
      this.heading = heading;
      this.fill = fill;
      this.outline = outline;
    }
  }

  /**
   * One operator, whose texts are printable and wrapped.
   *
   * @param inputs places among the nodes
   */
  record Node(Lane lane, List<String> name, List<String> text, List<Integer> inputs) {}

  static PlanGraph of(Explanation explanation) {
    Flow flow = new Flow(explanation.operators());
    List<Explanation.OperatorEntry> ordered = flow.leadingTo(flow.ends());
    return new PlanGraph(
        TerminalText.printable(explanation.app())
            + (explanation.plaintext() ? " (encryption is OFF)" : ""),
        ordered.stream()
            .map(
                operator ->
                    new Node(
                        Lane.valueOf(operator.tier().toUpperCase(Locale.ROOT)),
                        wrapped(operator.name(), TEXT_WIDTH),
                        operator.does().stream().flatMap(step -> bullet(step).stream()).toList(),
                        flow.inputsOf(operator).stream().map(ordered::indexOf).toList()))
            .toList());
  }

  private static List<String> bullet(String step) {
    List<String> lines = wrapped(step, TEXT_WIDTH - 2);
    return IntStream.range(0, lines.size())
        .mapToObj(i -> (i == 0 ? "- " : "  ") + lines.get(i))
        .toList();
  }

  private static List<String> wrapped(String text, int width) {
    return TerminalText.wrap(TerminalText.printable(text), width);
  }

  /** Printable text as XML, which Graphviz's labels are too. */
  static String escaped(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;")
        .replace("\uFFFE", "\\uFFFE")
        .replace("\uFFFF", "\\uFFFF");
  }
}
