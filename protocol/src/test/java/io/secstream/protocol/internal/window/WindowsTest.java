package io.secstream.protocol.internal.window;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WindowsTest {
  private static final List<String> ZONES =
      List.of(
          "UTC",
          "Europe/Berlin",
          "America/Sao_Paulo",
          "America/Havana",
          "America/St_Johns",
          "Asia/Kathmandu",
          "Australia/Lord_Howe",
          "Pacific/Apia",
          "Pacific/Chatham",
          "Africa/Casablanca",
          "Antarctica/Troll",
          "Africa/Monrovia");
  private static final int[] MINUTES = {1, 7, 15, 30, 45, 60, 90, 120, 360, 1440, 10_080};

  @ParameterizedTest
  @CsvSource({
    "UTC,           PT1H, 2025-01-06T17:00:00Z,     2025-01-06T17:00:00Z, PT1H",
    "UTC,           PT1H, 1969-12-31T23:59:59.999Z, 1969-12-31T23:00:00Z, PT1H",
    "Asia/Kolkata,  PT1H, 2025-01-06T17:00:00Z,     2025-01-06T16:30:00Z, PT1H",
    "Europe/Berlin, P1D,  2025-03-30T12:00:00Z,     2025-03-29T23:00:00Z, PT23H",
    "Europe/Berlin, P1D,  2025-10-26T12:00:00Z,     2025-10-25T22:00:00Z, PT25H",
    "Europe/Berlin, PT1H, 2025-10-26T01:30:00Z,     2025-10-26T01:00:00Z, PT1H",
    "Europe/Berlin, PT2H, 2025-10-26T01:30:00Z,     2025-10-26T00:00:00Z, PT3H",
    "America/Sao_Paulo, P1D, 2018-11-04T12:00:00Z,  2018-11-04T03:00:00Z, PT23H",
  })
  void windowsFollowTheWallClock(
      ZoneId zone, Duration size, Instant time, Instant start, Duration length) {
    assertThat(new Windows(size, zone).containing(time.toEpochMilli()))
        .isEqualTo(new Window(start.toEpochMilli(), start.plus(length).toEpochMilli()));
  }

  @ParameterizedTest
  @CsvSource({"UTC, PT24H", "Europe/Berlin, PT1H", "Asia/Kolkata, PT30M", "Asia/Kathmandu, PT15M"})
  void paneOfADayIsAsCoarseAsTheZoneAllows(ZoneId zone, Duration pane) {
    assertThat(new Windows(Duration.ofDays(1), zone).coarsestPane()).isEqualTo(pane);
  }

  @Property(tries = 600, seed = "2")
  void windowsTileTimeAndCutNoPaneAroundAnyChangeOfTheClock(@ForAll long seed) {
    Random random = new Random(seed);
    ZoneId zone = ZoneId.of(ZONES.get(random.nextInt(ZONES.size())));
    Windows windows =
        new Windows(Duration.ofMinutes(MINUTES[random.nextInt(MINUTES.length)]), zone);
    Duration pane = windows.coarsestPane();
    long earliest = windows.earliestMillisFor(pane);
    Instant around = Instant.ofEpochSecond(random.nextLong(-2_500_000_000L, 4_500_000_000L));
    ZoneOffsetTransition change = zone.getRules().nextTransition(around);
    long centre = (change == null ? around : change.getInstant()).toEpochMilli();

    for (int i = 0; i < 10; i++) {
      long time = centre + (i < 2 ? -i : random.nextLong(-10_800_000, 10_800_000));
      Window window = windows.containing(time);

      assertThat(time).isBetween(window.startMillis(), window.endMillis() - 1);
      assertThat(windows.containing(window.startMillis())).isEqualTo(window);
      assertThat(windows.containing(window.endMillis() - 1)).isEqualTo(window);
      assertThat(windows.containing(window.endMillis()).startMillis())
          .isEqualTo(window.endMillis());
      if (time >= earliest) {
        assertThat(windows.containing(time - Math.floorMod(time, pane.toMillis())))
            .as("%s at %d", windows, time)
            .isEqualTo(window);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"PT0S", "-PT1S", "PT0.0015S"})
  void sizeIsAPositiveWholeNumberOfMilliseconds(Duration size) {
    assertThatThrownBy(() -> new Windows(size, ZoneOffset.UTC))
        .isInstanceOf(IllegalArgumentException.class);
  }
}
