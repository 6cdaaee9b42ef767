package io.secstream.compiler.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.compiler.internal.appfile.AppFile;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.plan.Scheme;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The options {@code aggregate} and {@code pack} of a stream. */
class SharingTest {
  private static final String APP =
      """
      name: billing
      streams:
        readings:
          device: meter
          time: ts
          lateness: 5m
          %s
          fields:
            meter: {type: string, sensitivity: low, max_length: 8}
            ts: {type: timestamp}
            kw: {type: decimal, scale: 3, min: -1000, max: 1000}
            volts: {type: int, min: 0, max: 1000}
      queries:
        sums: %s
        other: %s
      """;

  @TempDir Path folder;

  @Test
  void packSpreadsFieldsOverAsManyColumnsAsItsReadingsNeed() throws IOException {
    Plan few = compile("pack: 8", "SUM(volts)").plan();
    Plan many = compile("pack: 16", "SUM(volts)").plan();

    assertThat(Apps.columns(few)).filteredOn(column -> column.startsWith("paillier")).hasSize(1);
    assertThat(Apps.columns(many)).filteredOn(column -> column.startsWith("paillier")).hasSize(2);
    assertThat(Contracts.fromWire(Contracts.toWire(Apps.contract(many))))
        .isEqualTo(Apps.contract(many));
    assertThat(PlanJson.read(PlanJson.write(many))).isEqualTo(many);
  }

  @Test
  void explainGivesTheBytesAndWhatTheCloudLearns() throws IOException {
    assertThat(compile("pack: 8", "COUNT(*)").explanation().toTable())
        .contains(
            "512 bytes of values per envelope, or 64 per reading when it has all 8",
            "how many readings each envelope stands for");
    assertThat(compile("aggregate: 5m", "COUNT(*)").explanation().toTable())
        .contains(
            "512 bytes of values per envelope, for all of a device's readings in 5m",
            "fall in the same period of 5m");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          aggregate: 5m | MAX(kw)  | query 'other': stream 'readings' has 'aggregate', which allows only sums
          pack: 2       | MAX(kw)  | which needs each reading: it takes the MAX of 'kw'
          pack: 23      | COUNT(*) | room for 22 readings of 'kw'
          pack: 0       | COUNT(*) | 7:11: stream 'readings': pack must be from 1 to 1024
          aggregate: 0s | COUNT(*) | aggregate must be whole milliseconds
          """)
  void whatCannotWorkIsRefusedByName(String option, String other, String message) {
    assertThatThrownBy(() -> compile(option, other))
        .isInstanceOf(InvalidAppException.class)
        .hasMessageContaining(message);
  }

  @Test
  void theOptionsExcludeEachOtherAndEcElGamal() throws IOException {
    AppFile summing = load("aggregate: 1m", "COUNT(*)");
    CompileOptions onCurve = CompileOptions.defaults().withAdditive(Scheme.EC_ELGAMAL);

    assertThatThrownBy(() -> compile("pack: 2\n    aggregate: 1m", "COUNT(*)"))
        .hasMessageContaining("not both");
    assertThatThrownBy(() -> TopologyCompiler.compile(summing, onCurve))
        .hasMessageContaining("'aggregate' does not work under ec-elgamal");
  }

  private Compilation compile(String option, String other) throws IOException {
    return TopologyCompiler.compile(load(option, other), CompileOptions.defaults());
  }

  private AppFile load(String option, String other) throws IOException {
    String text = APP.formatted(option, Apps.hourly("SUM(kw)"), Apps.hourly(other));
    return AppFile.load(Files.writeString(folder.resolve("app.yaml"), text));
  }
}
