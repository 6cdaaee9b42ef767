package io.secstream.topologies.internal.heartbeat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.SplittableRandom;

/** A generated reading for {@link Heartbeat}: a pulse or, without one, a request. */
record Beat(String person, Instant time, OptionalInt bpm) {
  private static final Instant START = Instant.parse("2024-12-27T00:00:00Z");
  private static final long SPAN_SECONDS = Duration.ofDays(40).toSeconds();

  /** Forty days around a new year, in order of time. One reading in ten is a request. */
  static List<Beat> generate(long seed, int people, int readingsEach) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Beat> beats = new ArrayList<>();
    for (int person = 1; person <= people; person++) {
      int resting = random.nextInt(50, 80);
      for (long second : random.longs(readingsEach, 0, SPAN_SECONDS).toArray()) {
        int bpm = resting + random.nextInt(random.nextInt(6) == 0 ? 100 : 15);
        beats.add(
            new Beat(
                "person-" + person,
                START.plusSeconds(second),
                random.nextInt(10) == 0 ? OptionalInt.empty() : OptionalInt.of(bpm)));
      }
    }
    beats.sort(Comparator.comparing(Beat::time));
    return beats;
  }

  String toLine() {
    return person + "," + time + "," + (bpm.isPresent() ? String.valueOf(bpm.getAsInt()) : "");
  }
}
