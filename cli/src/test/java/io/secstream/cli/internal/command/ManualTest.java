package io.secstream.cli.internal.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's examples, run as they are printed. */
class ManualTest {
  private static final Path ROOT = Path.of("..");
  private static final String INPUT = "readings=" + ROOT.resolve("examples/readings.csv");

  @TempDir Path directory;

  @ParameterizedTest
  @MethodSource("additiveSchemes")
  void theExampleAppSumsEachMetersHoursUnderEveryScheme(String scheme) throws IOException {
    Path app = ROOT.resolve("examples/billing.yaml");
    Call.of("run", app, "--input", INPUT, "--out", directory, "--additive", scheme).expect(0);

    assertThat(Files.readAllLines(directory.resolve("hourly.csv")))
        .containsExactly(
            "window_start,meter,total,mean_kw",
            "2026-03-02T06:00:00Z,bakery,79.750,39.875000000",
            "2026-03-02T06:00:00Z,solar-roof,-0.900,-0.450000000",
            "2026-03-02T07:00:00Z,bakery,12.125,12.125000000",
            "2026-03-02T07:00:00Z,solar-roof,-2.750,-2.750000000");
  }

  @Test
  void theHistoryExampleRunsAndSaysThatNothingIsKept() throws IOException {
    Path app = ROOT.resolve("examples/history.yaml");
    Call run = Call.of("run", app, "--input", INPUT, "--out", directory).expect(0);
    assertThat(run.err()).contains("warning: 'run' keeps no history");
    assertThat(Files.readAllLines(directory.resolve("hourly.csv")))
        .hasSize(5)
        .contains("2026-03-02T06:00:00Z,bakery,79.750");
  }

  @Test
  void theFirstVertexKeepsRunningTotals() throws IOException {
    Path source = Files.writeString(directory.resolve("Totals.java"), javaIn("docs/vertices.md"));
    Path jar = directory.resolve("totals.jar");
    AppFixtures.pack(AppFixtures.compile(source), jar);
    Path out = directory.resolve("results");

    Call.of("run", jar + ":Totals", "--input", INPUT, "--out", out).expect(0);

    assertThat(Files.readAllLines(out.resolve("running.csv")))
        .hasSize(7)
        .contains("meter,total", "bakery,91.875", "solar-roof,-3.650");
  }

  @Test
  void theReadmeQuotesThatVertex() throws IOException {
    assertThat(javaIn("docs/vertices.md")).containsIgnoringWhitespaces(javaIn("README.md"));
  }

  static Iterable<String> additiveSchemes() {
    return new AdditiveSchemes();
  }

  private static String javaIn(String page) throws IOException {
    Matcher block =
        Pattern.compile("(?s)```java\n(.+?)```").matcher(Files.readString(ROOT.resolve(page)));
    assertThat(block.find()).as("%s has Java", page).isTrue();
    return block.group(1);
  }
}
