package io.secstream.compiler.internal.explain;

import static java.util.stream.Collectors.joining;

import io.secstream.compiler.internal.text.TextTable;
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
    sections.add(
        TextTable.titled(
            "In any case the cloud learns",
            explanation.cloudLearns().stream().map(fact -> List.of("- " + fact)).toList()));
    return String.join("\n", sections);
  }

  private static String stream(
      Explanation.StreamEntry stream, List<Explanation.FieldEntry> fields) {
    String title =
        "Stream %s: %s bytes of columns per reading, panes of %s"
            .formatted(
                stream.name(),
                stream.bytes(),
                Phrases.duration(Duration.ofMillis(stream.paneMillis())));
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of("FIELD", "SENSITIVITY", "SCHEMES", "KEY FAMILIES", "BYTES", "THE CLOUD LEARNS"));
    for (Explanation.FieldEntry field : fields) {
      if (field.stream().equals(stream.name())) {
        rows.add(
            List.of(
                field.name(),
                field.sensitivity(),
                lines(field.schemes().stream().map(Scheme::label), "masked"),
                lines(field.keyFamilies().stream().map(KeyFamily::name), "-"),
                field.bytes() + (field.packedWith().isEmpty() ? "" : " shared"),
                field.leakage().isEmpty() ? "nothing" : String.join(";\n", field.leakage())));
      }
    }
    return TextTable.titled(title, rows);
  }

  private static String operators(List<Explanation.OperatorEntry> operators) {
    String title = "Operators";
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("TIER", "NAME", "KIND", "WHAT IT DOES"));
    for (Explanation.OperatorEntry operator : operators) {
      String why = operator.reason() == null ? "" : "\nwhy here: " + operator.reason();
      rows.add(List.of(operator.tier(), operator.name(), operator.kind(), operator.does() + why));
    }
    return TextTable.titled(title, rows);
  }

  private static String trustedWork(List<Explanation.TrustedWork> work) {
    String title = "Work of the trusted tier";
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("NAME", "PER READING", "PER WINDOW"));
    work.forEach(each -> rows.add(List.of(each.name(), each.perReading(), each.perWindow())));
    return TextTable.titled(title, rows);
  }

  private static String lines(Stream<String> items, String ifNone) {
    String lines = items.collect(joining("\n"));
    return lines.isEmpty() ? ifNone : lines;
  }
}
