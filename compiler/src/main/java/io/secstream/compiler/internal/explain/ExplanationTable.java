package io.secstream.compiler.internal.explain;

import io.secstream.compiler.internal.text.TextTable;
import io.secstream.protocol.internal.plan.Scheme;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Lays an explanation out for a terminal. The warnings come last, where they stay in sight. */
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
    for (Explanation.StreamEntry stream : explanation.streams()) {
      sections.add(fields(stream, explanation.fields()));
      sections.add(derived(stream, explanation.derived()));
      sections.add(
          list(
              "Of " + stream.kind() + " " + stream.name() + " the cloud also learns",
              stream.leakage()));
    }
    explanation.history().forEach(kept -> sections.add(history(kept)));
    sections.add(schemes(explanation.fields()));
    sections.add(list("In any case the cloud learns", explanation.cloudLearns()));
    sections.add(operators(explanation.operators()));
    sections.add(
        section(
            "Rewrites",
            explanation.rewrites().stream()
                .map(entry -> List.of(entry.subject(), entry.rewrite(), entry.change()))));
    sections.add(trustedWork(explanation.trustedWork()));
    sections.add(
        section(
            "Warnings",
            explanation.warnings().stream()
                .map(each -> List.of(each.subject(), each.problem() + "\nmend: " + each.mend()))));
    sections.removeIf(String::isEmpty);
    return String.join("\n", sections);
  }

  private static String fields(
      Explanation.StreamEntry stream, List<Explanation.FieldEntry> fields) {
    String title =
        (switch (stream.kind()) {
              case "stream" -> "Stream %s: %s bytes of values per " + unitOf(stream);
              case "table" -> "Table %s: %s bytes of values per row";
              default -> "Re-encrypted rows of %s: %s bytes of values per row";
            })
            .formatted(stream.name(), stream.bytes());
    return headed(
        title,
        List.of("FIELD", "SENSITIVITY", "SCHEMES", "BYTES", "THE CLOUD LEARNS"),
        fields.stream()
            .filter(field -> field.stream().equals(stream.name()))
            .map(
                field ->
                    List.of(
                        field.name(),
                        field.sensitivity(),
                        labels(field.schemes(), "\n"),
                        field.bytes() + (field.packedWith().isEmpty() ? "" : " shared"),
                        field.leakage().isEmpty()
                            ? "nothing"
                            : String.join(";\n", field.leakage()))));
  }

  private static String unitOf(Explanation.StreamEntry stream) {
    int pack = stream.pack();
    if (pack > 1) {
      Explanation.Bytes each =
          new Explanation.Bytes(
              (stream.bytes().min() + pack - 1) / pack, (stream.bytes().max() + pack - 1) / pack);
      return "envelope, or %s per reading when it has all %d".formatted(each, pack);
    }
    return stream.aggregateMillis() == 0
        ? "reading"
        : "envelope, for all of a device's readings in "
            + Phrases.duration(
                Duration.ofMillis(Math.min(stream.aggregateMillis(), stream.paneMillis())));
  }

  private static String derived(
      Explanation.StreamEntry stream, List<Explanation.DerivedValue> values) {
    return section(
        stream.kind().equals("stream") ? "Devices derive" : "The trusted tier derives",
        values.stream()
            .filter(value -> value.stream().equals(stream.name()))
            .map(
                value ->
                    List.of(
                        value.name(),
                        labels(value.schemes().stream().map(Scheme::label).toList(), ", "),
                        value.sql())));
  }

  private static String history(Explanation.KeptEntry kept) {
    List<String> indexes =
        kept.indexes().stream().map(each -> each.field() + " by " + each.index()).toList();
    return list(
        kept.summary()
            + (indexes.isEmpty() ? "" : ", and indexes " + Phrases.and(indexes))
            + ". The cloud learns",
        kept.leakage());
  }

  private static String schemes(List<Explanation.FieldEntry> fields) {
    Stream<List<String>> ofColumns =
        Stream.of(Scheme.values()).map(scheme -> List.of(scheme.label(), purposeOf(scheme)));
    List<String> ofIndexes =
        List.of(HistoryAccount.OPE, "encrypted so that the history database can find a range");
    return section(
        "Schemes",
        Stream.concat(ofColumns, Stream.of(ofIndexes))
            .filter(
                row -> fields.stream().anyMatch(field -> field.schemes().contains(row.get(0)))));
  }

  private static String purposeOf(Scheme scheme) {
    if (scheme.isAdditive() || scheme.isMultiplicative()) {
      return "encrypted so that the cloud can " + (scheme.isAdditive() ? "add" : "multiply");
    }
    return switch (scheme) {
      case DET -> "encrypted so that the cloud can test for equality";
      case ORE -> "encrypted so that the cloud can tell greater from less";
      case SEARCH -> "encrypted so that the cloud can find a token that it is given";
      case PANE -> "a time, rounded as coarsely as the windows allow, and not encrypted";
      case PLAIN -> "not encrypted";
      default -> "encrypted so that the cloud can only store it and pass it on";
    };
  }

  private static String operators(List<Explanation.OperatorEntry> operators) {
    return headed(
        "Operators",
        List.of("TIER", "NAME", "WHAT IT DOES"),
        operators.stream()
            .map(
                operator ->
                    List.of(
                        operator.tier(),
                        operator.name(),
                        String.join(";\n", operator.does())
                            + (operator.reason() == null
                                ? ""
                                : "\nwhy here: " + operator.reason()))));
  }

  private static String trustedWork(List<Explanation.TrustedWork> work) {
    return headed(
        "Work of the trusted tier, at most",
        List.of("NAME", "PER READING", "PER WINDOW"),
        work.stream().map(each -> List.of(each.name(), each.perReading(), each.perWindow())));
  }

  private static String labels(List<String> schemes, String separator) {
    return schemes.isEmpty() ? "not sent" : String.join(separator, schemes);
  }

  private static String list(String title, List<String> facts) {
    return section(title, facts.stream().map(fact -> List.of("- " + fact)));
  }

  private static String headed(String title, List<String> header, Stream<List<String>> rows) {
    List<List<String>> body = rows.toList();
    return body.isEmpty() ? "" : section(title, Stream.concat(Stream.of(header), body.stream()));
  }

  /** Empty if there are no rows. */
  private static String section(String title, Stream<List<String>> rows) {
    List<List<String>> all = rows.toList();
    return all.isEmpty() ? "" : TextTable.titled(title, all);
  }
}
