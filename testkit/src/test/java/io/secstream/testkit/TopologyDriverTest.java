package io.secstream.testkit;

import static io.secstream.api.Operation.CARRY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.api.Context;
import io.secstream.api.EncOperations;
import io.secstream.api.Grouping;
import io.secstream.api.SecTopology;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.api.VertexException;
import io.secstream.schema.Field;
import io.secstream.schema.InvalidReadingException;
import io.secstream.schema.StreamSchema;
import io.secstream.schema.TableSchema;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TopologyDriverTest {
  private static final SecTopology TOTALS = new RunningTotalTest.Totals().topology();
  private static final SecTopology HOURLY =
      builder()
          .query(
              "hourly",
              """
              SELECT window_start, SUM(kw) AS total
              FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR))
              GROUP BY window_start, window_end""")
          .build();

  @EncOperations(field = "kw", value = CARRY)
  static final class CountsInAField extends SecVertex {
    private int seen;

    @Override
    public List<String> outputFields() {
      return List.of("seen", "kw", "flag", "text");
    }

    @Override
    public void execute(SecTuple reading, Context context) {
      context.emit(++seen, reading.field("kw"), true, "a,b");
    }
  }

  private static SecTopology.Builder builder() {
    return SecTopology.builder("test").stream(TOTALS.streams().get(0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"paillier", "sahe", "ec-elgamal"})
  void aWindowSpansKeySetsAndClosesWhenTheClockHasPassedItsLateness(String scheme) {
    TopologyDriver driver = TopologyDriver.builder(HOURLY).additive(scheme).groups(3).build();
    Instant start = driver.now();
    driver.publish("readings", Map.of("meter", "a", "kw", 1));
    driver.rotateKeys();
    driver.publish("readings", Map.of("meter", "b", "kw", 2.5));

    driver.advance(Duration.ofMinutes(64));
    assertThat(driver.rows("hourly")).isEmpty();
    driver.advance(Duration.ofMinutes(1));
    driver.publish("readings", Map.of("meter", "a", "kw", 9, "ts", start));

    assertThat(driver.rows("hourly"))
        .containsExactly(Map.of("window_start", start, "total", new BigDecimal("3.500")));
    assertThat(driver.lateReadings()).isOne();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void instanceFieldsDoNotSurviveACallInEitherTier(boolean inCloud) {
    Grouping grouping = inCloud ? Grouping.shuffle("readings") : Grouping.global("readings");
    TopologyDriver driver =
        TopologyDriver.of(builder().vertex("v", CountsInAField.class, grouping).build());
    for (int i = 0; i < 30; i++) {
      driver.publish("readings", Map.of("meter", "a"));
    }

    assertThat(driver.runsInCloud("v")).isEqualTo(inCloud);
    assertThat(driver.rows("v"))
        .hasSize(30)
        .allSatisfy(
            row -> assertThat(row.values()).containsExactly(BigDecimal.ONE, null, true, "a,b"));
  }

  @Test
  void aVertexFailsAtTheCallThatCausedIt() {
    TopologyDriver driver =
        TopologyDriver.of(
            builder()
                .vertex("v", RunningTotalTest.RunningTotal.class, Grouping.shuffle("readings"))
                .build());

    assertThatThrownBy(() -> driver.publish("readings", Map.of("meter", "a")))
        .isInstanceOf(VertexException.class)
        .hasMessageContaining("a shuffle grouping has no state");
    assertThatIllegalStateException()
        .isThrownBy(() -> driver.rows("v"))
        .withCauseInstanceOf(VertexException.class);
    assertThatIllegalStateException().isThrownBy(driver::lateReadings);
    assertThatIllegalStateException().isThrownBy(driver::end);
  }

  @Test
  void misuseIsRefusedWithAMend() {
    TopologyDriver driver = TopologyDriver.builder(TOTALS).plaintext().build();

    assertThat(driver.explain()).contains("Encryption is OFF");
    assertThatThrownBy(() -> driver.rows("runing")).hasMessageEndingWith("did you mean 'running'?");
    assertThatThrownBy(() -> driver.publish("readings", Map.of("meter", "a", "kw", 101)))
        .isInstanceOf(InvalidReadingException.class);
    assertThatThrownBy(() -> driver.advance(Duration.ofSeconds(-1)))
        .hasMessageContaining("cannot go back");
    assertThatThrownBy(() -> TopologyDriver.builder(TOTALS).additive("sahee"))
        .hasMessageContaining("'sahe'");
    assertThatThrownBy(
            () ->
                TopologyDriver.of(
                    builder()
                        .vertex("v", CountsInAField.class, Grouping.shuffle("reading"))
                        .build()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("did you mean 'readings'?");
    driver.end();
    assertThatThrownBy(() -> driver.publish("readings", Map.of("meter", "a")))
        .hasMessageContaining("has ended");
  }

  @Test
  void theManualPrintsATestThatRunsHere() throws IOException {
    Matcher example =
        Pattern.compile("(?s)```java\n(.+?)```")
            .matcher(Files.readString(Path.of("../docs/testing.md")));

    assertThat(example.find()).isTrue();
    assertThat(
            Files.readString(Path.of("src/test/java/io/secstream/testkit/RunningTotalTest.java")))
        .containsIgnoringWhitespaces(example.group(1));
  }

  @Test
  void tablesFirstRowsHoldFromTheStartAndLaterOnesFromNow() {
    StreamSchema readings =
        StreamSchema.builder("readings")
            .device(Field.string("meter"))
            .time(Field.timestamp("ts"))
            .lateness(Duration.ofDays(7))
            .build();
    TableSchema homes =
        TableSchema.builder("homes")
            .field(Field.string("meter"))
            .field(Field.string("owner"))
            .build();
    TopologyDriver driver =
        TopologyDriver.of(
            SecTopology.builder("owners").stream(readings)
                .table(homes)
                .query("owners", "SELECT owner FROM readings r JOIN homes h ON r.meter = h.meter")
                .build());
    Instant yesterday = driver.now().minus(Duration.ofDays(1));

    driver.publishTable("homes", List.of(Map.of("meter", "a", "owner", "Ada")));
    driver.publishTable("homes", List.of(Map.of("meter", "a", "owner", "Bo")));
    driver.publish("readings", Map.of("meter", "a", "ts", yesterday));
    driver.publish("readings", Map.of("meter", "a"));

    assertThat(driver.lines("owners")).containsExactly("Ada", "Bo");
  }
}
