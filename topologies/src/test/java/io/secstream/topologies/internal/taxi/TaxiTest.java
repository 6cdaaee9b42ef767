package io.secstream.topologies.internal.taxi;

import static io.secstream.topologies.internal.Playing.row;
import static io.secstream.topologies.internal.Playing.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.api.SecTopology;
import io.secstream.testkit.TopologyDriver;
import io.secstream.topologies.internal.Playing;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TaxiTest {
  private static final SecTopology APP = new Taxi().topology();

  @Test
  void eachChangeOfTheTopTenEqualsAPlainComputation() {
    // In whole minutes, as most of the real ones are, trips share their seconds.
    List<Trip> trips =
        Trip.generate(3, 150).stream()
            .map(
                trip ->
                    trip.taxi().endsWith("7")
                        ? trip
                        : new Trip(
                            trip.taxi(),
                            trip.droppedOff().truncatedTo(ChronoUnit.MINUTES),
                            trip.from(),
                            trip.to()))
            .toList();

    TopologyDriver driver =
        Playing.play(
            APP, "paillier", 3, trips.stream().map(TaxiTest::fields).collect(Collectors.toList()));

    List<String> expected = new ArrayList<>();
    List<String> shown = topTen(List.of());
    Instant first = trips.get(0).droppedOff();
    for (int second = 0; second < 3 * 3600; second++) {
      Instant now = first.plusSeconds(second);
      List<String> top =
          topTen(
              trips.stream()
                  .filter(
                      trip ->
                          trip.droppedOff().isBefore(now)
                              && !trip.droppedOff().isBefore(now.minusSeconds(1800)))
                  .toList());
      if (!top.equals(shown)) {
        top.forEach(rank -> expected.add(row(now, rank)));
      }
      shown = top;
    }
    assertThat(driver.runsInCloud("route_counts")).isTrue();
    assertThat(trips).anyMatch(trip -> route(trip) == 0);
    assertThat(rows(driver, "top_routes")).hasSizeGreaterThan(500).isEqualTo(expected);
  }

  @Test
  void tieGoesToTheMostRecentTripUntilThatLeavesTheWindow() {
    TopologyDriver driver = TopologyDriver.of(APP);
    Instant start = driver.now();
    Trip.Place first = new Trip.Place(new BigDecimal("-74.913585"), new BigDecimal("41.474937"));
    Trip.Place east = new Trip.Place(new BigDecimal("-74.907599"), first.lat());
    driver.publish("trips", fields(new Trip("a", start, first, first)));
    driver.publish("trips", fields(new Trip("b", start.plusSeconds(5), first, east)));
    driver.end();

    assertThat(driver.lines("top_routes"))
        .hasSize(40)
        .filteredOn(line -> !line.endsWith(",,"))
        .containsExactly(
            "2025-01-01T00:00:01Z,1,1001.001001,1",
            "2025-01-01T00:00:06Z,1,1001.002001,1",
            "2025-01-01T00:00:06Z,2,1001.001001,1",
            "2025-01-01T00:30:01Z,1,1001.002001,1");
  }

  private static List<String> topTen(List<Trip> window) {
    Map<Long, List<Trip>> byRoute = window.stream().collect(Collectors.groupingBy(TaxiTest::route));
    byRoute.remove(0L);
    List<Long> routes = new ArrayList<>(byRoute.keySet());
    routes.sort(
        Comparator.<Long>comparingInt(route -> -byRoute.get(route).size())
            .thenComparingLong(
                route ->
                    -byRoute
                        .get(route)
                        .get(byRoute.get(route).size() - 1)
                        .droppedOff()
                        .getEpochSecond())
            .thenComparingLong(route -> route));
    return IntStream.range(0, 10)
        .mapToObj(
            i ->
                i < routes.size()
                    ? row(
                        i + 1,
                        BigDecimal.valueOf(routes.get(i), 6),
                        byRoute.get(routes.get(i)).size())
                    : row(i + 1, null, null))
        .toList();
  }

  private static long route(Trip trip) {
    long from = cell(trip.from());
    long to = cell(trip.to());
    return from == 0 || to == 0 ? 0 : from * 1_000_000 + to;
  }

  /** In billionths of a degree from the grid's corner. */
  private static long cell(Trip.Place place) {
    long east =
        Math.floorDiv(place.lon().movePointRight(9).longValue() + 74_916_578_000L, 5_986_000L) + 1;
    long south =
        Math.floorDiv(41_477_182_778L - place.lat().movePointRight(9).longValue(), 4_491_556L) + 1;
    return Math.min(east, south) < 1 || Math.max(east, south) > 300 ? 0 : east * 1000 + south;
  }

  private static Map<String, ?> fields(Trip trip) {
    return Map.of(
        "taxi", trip.taxi(),
        "dropped_off", trip.droppedOff(),
        "from_lon", trip.from().lon(),
        "from_lat", trip.from().lat(),
        "to_lon", trip.to().lon(),
        "to_lat", trip.to().lat());
  }
}
