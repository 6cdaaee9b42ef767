package io.secstream.topologies.internal.taxi;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** A generated trip for {@link Taxi}. */
record Trip(String taxi, Instant droppedOff, Place from, Place to) {
  private static final Instant START = Instant.parse("2013-01-01T18:00:00Z");
  private static final int SECONDS = 2 * 3600;

  record Place(BigDecimal lon, BigDecimal lat) {}

  /** Two hours of trips in a few blocks of Midtown, in order of time. */
  static List<Trip> generate(long seed, int count) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Trip> trips = new ArrayList<>();
    for (int second : random.ints(count, 0, SECONDS).sorted().toArray()) {
      trips.add(
          new Trip(
              "taxi-" + random.nextInt(50),
              START.plusSeconds(second),
              place(random),
              place(random)));
    }
    return trips;
  }

  /** In the challenge's layout, as far as the app reads it. */
  String toLine() {
    return taxi
        + ",,,"
        + droppedOff
        + ",,,"
        + from.lon
        + ","
        + from.lat
        + ","
        + to.lon
        + ","
        + to.lat;
  }

  /** Now and then a receiver has no fix, and gives zeros. */
  private static Place place(SplittableRandom random) {
    return random.nextInt(40) == 0
        ? new Place(BigDecimal.ZERO, BigDecimal.ZERO)
        : new Place(
            BigDecimal.valueOf(-73_990_000 + random.nextInt(12_000), 6),
            BigDecimal.valueOf(40_750_000 + random.nextInt(6_000), 6));
  }
}
