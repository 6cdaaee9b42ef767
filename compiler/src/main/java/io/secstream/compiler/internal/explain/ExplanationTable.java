package io.secstream.compiler.internal.explain;

import static java.util.stream.Collectors.joining;

import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Scheme;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Lays an explanation out for a terminal. */
final class ExplanationTable {
  private ExplanationTable() {}

  static String render(Explanation explanation) {
    List<String> sections = new ArrayList<>();
    sections.add(
        "App "
            + explanation.app()
            + (explanation.plaintext()
                ? "\nEncryption is OFF: the cloud reads all that is sent.\n"
                : "\n"));
    explanation.streams().forEach(stream -> sections.add(stream(stream, explanation.fields())));
    sections.add(operators(explanation.operators()));
    sections.add(trustedWork(explanation.trustedWork()));
    TextTable learned = new TextTable("In any case the cloud learns");
    explanation.cloudLearns().forEach(fact -> learned.row("- " + fact));
    sections.add(learned.render());
    return String.join("\n", sections);
  }

  private static String stream(
      Explanation.StreamEntry stream, List<Explanation.FieldEntry> fields) {
    TextTable table =
        new TextTable(
            "Stream %s: %s bytes of columns per reading, panes of %s"
                .formatted(
                    stream.name(),
                    stream.bytes(),
                    Phrases.duration(Duration.ofMillis(stream.paneMillis()))));
    table.row("FIELD", "SENSITIVITY", "SCHEMES", "KEY FAMILIES", "BYTES", "THE CLOUD LEARNS");
    for (Explanation.FieldEntry field : fields) {
      if (field.stream().equals(stream.name())) {
        table.row(
            field.name(),
            field.sensitivity(),
            lines(field.schemes().stream().map(Scheme::label), "masked"),
            lines(field.keyFamilies().stream().map(KeyFamily::name), "-"),
            field.bytes() + (field.packedWith().isEmpty() ? "" : " shared"),
            field.leakage().isEmpty() ? "nothing" : String.join(";\n", field.leakage()));
      }
    }
    return table.render();
  }

  private static String operators(List<Explanation.OperatorEntry> operators) {
    TextTable table = new TextTable("Operators");
    table.row("TIER", "NAME", "KIND", "WHAT IT DOES");
    for (Explanation.OperatorEntry operator : operators) {
      String why = operator.reason() == null ? "" : "\nwhy here: " + operator.reason();
      table.row(operator.tier(), operator.name(), operator.kind(), operator.does() + why);
    }
    return table.render();
  }

  private static String trustedWork(List<Explanation.TrustedWork> work) {
    TextTable table = new TextTable("Work of the trusted tier");
    table.row("NAME", "PER READING", "PER WINDOW");
    work.forEach(each -> table.row(each.name(), each.perReading(), each.perWindow()));
    return table.render();
  }

  private static String lines(Stream<String> items, String ifNone) {
    String lines = items.collect(joining("\n"));
    return lines.isEmpty() ? ifNone : lines;
  }
}
