package io.secstream.cli.internal.intake;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.schema.FileColumn;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On 27 October 2024 Berlin's clocks went back from 03:00 to 02:00, at 01:00 UTC. */
class SummerTimeTest extends IntakeFixture {
  @BeforeEach
  void liveInBerlin() {
    zone = ZoneId.of("Europe/Berlin");
  }

  private List<String> readClocks(String clocks) {
    return times(
        Stream.of(clocks.split(" ")).map(clock -> "2024-10-27 " + clock).toArray(String[]::new));
  }

  @ParameterizedTest
  @CsvSource({
    "Europe/Berlin, 2024-10-27T01:00:00Z, 1, false",
    "Europe/Berlin, 2024-10-27T01:00:00Z, 15, true",
    "Europe/Berlin, 2024-10-27T01:00:00Z, 60, false",
    "Europe/Berlin, 2024-10-27T01:00:00Z, 60, true",
    "Europe/Berlin, 2024-03-31T01:00:00Z, 15, false",
    "America/New_York, 2024-11-03T06:00:00Z, 30, false",
    "America/Sao_Paulo, 2018-02-18T02:00:00Z, 20, true",
    "Australia/Lord_Howe, 2024-04-06T15:00:00Z, 10, false"
  })
  void rowsInOrderGiveWhatTheirInstantsWould(
      ZoneId place, Instant change, int stepMinutes, boolean newestFirst) {
    zone = place;
    List<String> local = new ArrayList<>();
    List<String> exact = new ArrayList<>();
    for (int minute = -180; minute <= 180; minute += stepMinutes) {
      for (String device : List.of("a", "b")) {
        Instant time = change.plus(Duration.ofMinutes(minute));
        local.add(device + "," + time.atZone(zone).toLocalDateTime() + "," + minute);
        exact.add(device + "," + time + "," + minute);
      }
    }
    if (newestFirst) {
      Collections.reverse(local);
      Collections.reverse(exact);
    }

    assertThat(read("meter,ts,kw\n" + String.join("\n", local)))
        .hasSameSizeAs(exact)
        .isEqualTo(read("meter,ts,kw\n" + String.join("\n", exact)));
  }

  @Test
  void eachDeviceGoesByItsOwnRowsAlsoUnderAFormat() {
    time = time.withColumn(FileColumn.byFieldName().withFormat("d.M.yyyy H:mm"));
    String rows = "a,D 2:40,1\na,D 2:10,2\na,D 2:40,3\na,D 3:10,4\nb,D 1:00,5\nb,D 2:30,6\n";

    assertThat(read("meter,ts,kw\n" + rows.replace("D", "27.10.2024")))
        .containsExactly(
            "b|2024-10-26T23:00:00Z|5.000",
            "a|2024-10-27T00:40:00Z|1.000",
            "a|2024-10-27T01:10:00Z|2.000",
            "a|2024-10-27T01:40:00Z|3.000",
            "a|2024-10-27T02:10:00Z|4.000");
    assertThat(rejectedLines()).containsExactly(7L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          only one pass        | 01:30 02:00 02:30 03:00                   | 2
          sorted by the clock  | 01:30 02:00 02:00 02:30 02:30 03:00       | 4
          out of order nearby  | 01:30 01:00 02:00 02:30 02:00 02:30 03:00 | 4
          two steps back       | 01:30 02:40 02:10 02:50 02:20 03:00       | 4
          a doubled row        | 01:30 02:00 02:30 02:30 03:00             | 3
          two swapped rows     | 01:59 02:00 02:02 02:01 02:03             | 4
          doubles are usual    | 01:00 01:00 02:00 02:00 03:00             | 2
          either way round     | 02:45 02:15                               | 2
          """)
  void anOrderThatSettlesNothingRejectsTheRepeatedHourAlone(String why, String clocks, int open) {
    assertThat(readClocks(clocks)).as(why).hasSize(clocks.split(" ").length - open);
    assertThat(rejections)
        .hasSize(open)
        .allMatch(rejection -> rejection.reason().contains("occurs twice in Europe/Berlin"));
  }

  @Test
  void aSkippedTimeNamesTheZoneOfAClockWithoutSummerTime() {
    String[] cells = {"2024-03-31 01:30", "2024-03-31 02:30"};
    assertThat(times(cells)).containsExactly("2024-03-31T00:30:00Z");
    assertThat(onlyReason()).contains("`timezone` to +01:00");

    zone = ZoneId.of("+01:00");
    assertThat(times(cells)).containsExactly("2024-03-31T00:30:00Z", "2024-03-31T01:30:00Z");
  }

  @ParameterizedTest
  @CsvSource({"BEFORE, 01:30, 00:30", "AFTER, 00:30, 01:30"})
  void theSettingDecidesOnlyWhatTheOrderDoesNot(
      FileColumn.ClockChange side, String skipped, String repeated) {
    String[] cells = {"2024-03-31 02:30", "2024-10-27 02:30"};
    assertThat(times(cells)).isEmpty();
    assertThat(rejections).hasSize(2).allMatch(row -> row.reason().contains("`clock_change`"));

    time = time.withColumn(FileColumn.byFieldName().withClockChange(side));
    assertThat(times(cells))
        .containsExactly("2024-03-31T" + skipped + ":00Z", "2024-10-27T" + repeated + ":00Z");
    assertThat(readClocks("02:45 02:00 03:00"))
        .containsExactly("2024-10-27T00:45:00Z", "2024-10-27T01:00:00Z", "2024-10-27T02:00:00Z");
  }
}
