package io.secstream.protocol.internal.window;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.protocol.internal.expr.CalendarUnit;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WindowingTest {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

  @ParameterizedTest
  @CsvSource({
    "WEEK, 2024-03-31T23:59:59+02:00, 2024-03-25T00:00+01:00, 2024-04-01T00:00+02:00",
    "MONTH, 2024-02-29T23:59:59+01:00, 2024-02-01T00:00+01:00, 2024-03-01T00:00+01:00",
    "QUARTER, 1969-12-31T12:00+01:00, 1969-10-01T00:00+01:00, 1970-01-01T00:00+01:00",
    "YEAR, 2025-01-01T00:00+01:00, 2025-01-01T00:00+01:00, 2026-01-01T00:00+01:00"
  })
  void calendarWindowsStartAtLocalMidnight(
      CalendarUnit unit, String time, String start, String end) {
    assertThat(unit.windows(BERLIN).sliceOf(millis(time)))
        .isEqualTo(new Window(millis(start), millis(end)));
  }

  @Test
  void aTimeIsInEveryHoppingWindowThatCoversIt() {
    Windowing windows =
        new HoppingWindows(Duration.ofMillis(4), Duration.ofMillis(10), ZoneOffset.UTC);

    assertThat(windows.windowsOf(9))
        .containsExactly(new Window(0, 10), new Window(4, 14), new Window(8, 18));
    assertThat(windows.windowsOf(-1)).containsExactly(new Window(-8, 2), new Window(-4, 6));
    assertThat(
            new HoppingWindows(Duration.ofMillis(10), Duration.ofMillis(4), ZoneOffset.UTC)
                .windowsOf(5))
        .isEmpty();
  }

  /** The runtime closes and forgets windows by these bounds, and sums readings by their panes. */
  @Property(tries = 400, seed = "4")
  void boundsAndPanesHoldAroundEveryClockChange(@ForAll long seed) {
    Random random = new Random(seed);
    List<String> zones = ZoneId.getAvailableZoneIds().stream().sorted().toList();
    ZoneId zone = ZoneId.of(zones.get(random.nextInt(zones.size())));
    Instant year =
        Instant.parse("2001-01-01T00:00:00Z").plus(Duration.ofDays(random.nextInt(8000)));
    long change =
        Optional.ofNullable(zone.getRules().nextTransition(year))
            .map(next -> next.getInstant())
            .orElse(year)
            .toEpochMilli();
    long time = change + random.nextInt(-7_200_000, 7_200_000);
    Windowing windows =
        random.nextBoolean()
            ? List.of(CalendarUnit.values()).get(random.nextInt(2, 8)).windows(zone)
            : new HoppingWindows(
                Duration.ofMinutes(30L * random.nextInt(1, 7)),
                Duration.ofMinutes(30L * random.nextInt(1, 9)),
                zone);
    Window slice = windows.sliceOf(time);
    long pane = windows.grid().coarsestPane().toMillis();

    assertThat(time).isBetween(slice.startMillis(), slice.endMillis() - 1);
    assertThat(List.of(slice.startMillis() % pane, slice.endMillis() % pane)).containsOnly(0L);
    for (Window window : windows.windowsOf(time)) {
      assertThat(window.startMillis())
          .isBetween(windows.earliestOpenStartMillis(time), slice.startMillis());
      assertThat(window.endMillis())
          .isBetween(windows.firstEndMillis(time), windows.latestEndMillis(time));
      assertThat(windows.windowsOf(window.startMillis())).contains(window);
      assertThat(windows.windowsOf(window.endMillis() - 1)).contains(window);
    }
  }

  private static long millis(String time) {
    return OffsetDateTime.parse(time).toInstant().toEpochMilli();
  }
}
