package io.secstream.compiler.internal.appfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.secstream.compiler.internal.CompileOptions;
import io.secstream.compiler.internal.TopologyCompiler;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.protocol.internal.plan.HistoryPlan;
import io.secstream.protocol.internal.plan.Plan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistorySectionTest {
  private static final String APP =
      """
      name: heart
      streams:
        beats:
          device: watch
          time: ts
          lateness: 5m
          fields:
            watch: {type: string, sensitivity: low}
            ts: {type: timestamp, sensitivity: none}
            bpm: {type: int}
            room: {type: string, sensitivity: low}
            bed:
              type: composite
              delimiter: "-"
              sensitivity: low
              parts: {ward: {type: string}, number: {type: int, sensitivity: high}}
      tables:
        wards:
          fields:
            beds: {type: int, sensitivity: low}
      queries:
        all: SELECT bpm FROM beats
      history:
        beats: {retention: 400d, step: 15m}
        all:
      """;

  @TempDir Path folder;

  @Test
  void settingsAreReadAndWhatIsLeftOutGetsItsDefault() throws IOException {
    Plan plan =
        compile(APP.replace("bpm: {type: int}", "bpm: {type: int, sensitivity: low, index: MOPE}"));

    HistoryPlan.KeptStream beats = plan.history().stream("beats").orElseThrow();
    assertThat(beats.retention()).hasDays(400);
    assertThat(beats.fields().get(2).index()).isEqualTo(HistoryPlan.Index.MOPE);
    assertThat(plan.contract("beats").pane()).hasMinutes(15);
    assertThat(plan.history().results())
        .extracting(HistoryPlan.KeptResults::retention, HistoryPlan.KeptResults::step)
        .containsExactly(tuple(Duration.ZERO, Duration.ofHours(1)));
  }

  @Test
  void queriesMayBeLeftOutOnlyIfSomethingIsKept() throws IOException {
    String streams = APP.substring(0, APP.indexOf("queries:"));

    assertThat(compile(streams + "history: {beats: {}}").nodes()).isEmpty();
    assertThatThrownBy(() -> compile(streams)).hasMessageContaining("needs 'queries'");
  }

  /** A slash in the replacement stands for a new line. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          bpm: {         | bpm: {index: ope,        | 10:20: field 'beats.bpm': an index would show | or make the field low
          {type: times   | {index: ope, type: times | 9:19: field 'beats.ts': history finds the time | remove it
          watch: {       | watch: {index: equality, | 8:22: field 'beats.watch': history finds a device | remove it
          room: {        | room: {index: mope,      | 11:21: field 'beats.room': the index mope orders only | use 'index: equality'
          room: {        | room: {index: opee,      | 11:21: unknown index 'opee' | did you mean 'ope'?
          ward: {        | ward: {index: ope,       | 16:31: field 'beats.bed.ward': the index ope orders only | use 'index: equality'
          parts:         | index: equality/        parts: | 16:16: field 'beats.bed': an index would show | and all its parts low
          beds: {        | beds: {index: ope,       | 20:21: field 'wards.beds': 'index' is for history | remove it
          beats: {       | beat: {                  | 24:3: the history of 'beat': no stream | did you mean 'beats'?
          beats: {       | wards: {                 | 24:3: the history of 'wards': a table cannot | keep a query that joins it
          lateness: 5m   | lateness: 5m/    pack: 4 | 25:3: the history of 'beats': with 'pack' | keep a query's results
          lateness: 5m   | lateness: 5m/    aggregate: 1m | 25:3: the history of 'beats': with 'aggregate' | keep a query's results
          SELECT bpm     | SELECT ts AS Row_Time    | 25:3: the history of 'all': history adds the column 'row_time' | another name
          400d           | 0s                       | 24:22: retention must be | leave it out for no limit
          400d           | 1y                       | 24:22: 'retention' must be a duration | not '1y'
          15m            | 40000d                   | 24:34: step must be | leave it out for 1h
          step:          | stepp:                   | 24:28: unknown key 'stepp' | did you mean 'step'?
          {retention: 400d, step: 15m} | 400d       | 24:10: the history of 'beats' must be a map | or {}
          """)
  void mistakeIsRefusedAtItsPlaceWithItsMend(
      String old, String replacement, String start, String mend) {
    assertThatThrownBy(() -> compile(APP.replace(old, replacement.replace('/', '\n'))))
        .isInstanceOf(InvalidAppException.class)
        .hasMessageContaining("app.yaml:" + start)
        .hasMessageEndingWith(mend);
  }

  @Test
  void indexInAStreamThatIsNotKeptIsRefused() {
    String app =
        APP.replace("room: {", "room: {index: equality, ").replaceAll("  beats: \\{.*\n", "");

    assertThatThrownBy(() -> compile(app))
        .hasMessageContaining("field 'beats.room'")
        .hasMessageEndingWith("name 'beats' under 'history', or remove 'index'");
  }

  @Test
  void resultWithTwoColumnsOfOneNameIsRefused() {
    assertThatThrownBy(() -> compile(APP.replace("SELECT bpm", "SELECT bpm, room AS BPM")))
        .hasMessageContaining("two")
        .hasMessageContaining("'BPM'");
  }

  private Plan compile(String text) throws IOException {
    AppFile file = AppFile.load(Files.writeString(folder.resolve("app.yaml"), text));
    return TopologyCompiler.compile(file, CompileOptions.defaults()).plan();
  }
}
