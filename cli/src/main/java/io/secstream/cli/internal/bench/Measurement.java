package io.secstream.cli.internal.bench;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.secstream.compiler.internal.text.TextTable;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;

/** A benchmark's report with the hardware that it ran on, ready to print. */
public record Measurement(String benchmark, BenchmarkReport report, Hardware hardware) {
  private record Json(
      String benchmark,
      Map<String, Double> ratios,
      List<BenchmarkReport.Figure> figures,
      String method,
      Hardware hardware) {}

  public String toJson() {
    try {
      return new ObjectMapper()
          .writerWithDefaultPrettyPrinter()
          .writeValueAsString(
              new Json(benchmark, report.ratios(), report.figures(), report.method(), hardware));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String toTables() {
    List<List<String>> figures =
        report.figures().stream()
            .map(
                each ->
                    List.of(
                        each.name(),
                        number(each.value()),
                        number(each.min()),
                        number(each.max()),
                        each.unit()))
            .toList();
    List<List<String>> ratios =
        report.ratios().entrySet().stream()
            .map(ratio -> List.of(ratio.getKey(), number(ratio.getValue())))
            .toList();
    return String.join(
        "\n",
        TextTable.render(List.of("figure", "value", "least", "greatest", "unit"), figures),
        TextTable.render(List.of("ratio", "value"), ratios),
        report.method(),
        "%s, %d cores, %s, Java %s, back end %s"
            .formatted(
                hardware.processor(),
                hardware.cores(),
                hardware.system(),
                hardware.java(),
                hardware.backend()));
  }

  private static String number(double value) {
    return new BigDecimal(value, new MathContext(3)).toPlainString();
  }
}
