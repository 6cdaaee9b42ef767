package io.secstream.cli.internal.demo;

import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.topologies.internal.smartmeter.MeterReading;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Holds a live app's results against sums of the readings that were sent. Not thread-safe. */
final class LiveCheck {
  static final String TOTAL = "street_load";
  static final String BY_HOME = "by_home";
  static final Duration WINDOW = Duration.ofSeconds(2);

  private static final class Sums {
    final Map<String, BigDecimal> sent = new HashMap<>();
    final Map<String, BigDecimal> given = new HashMap<>();
    BigDecimal givenTotal = BigDecimal.ZERO;

    boolean agreesOn(String home) {
      return sent.getOrDefault(home, BigDecimal.ZERO)
              .compareTo(given.getOrDefault(home, BigDecimal.ZERO))
          == 0;
    }

    /** The last readings of a revoked home may have come after its cut. */
    boolean areExact(Set<String> revoked) {
      return Stream.concat(sent.keySet().stream(), given.keySet().stream())
              .allMatch(home -> revoked.contains(home) || agreesOn(home))
          && given.values().stream().reduce(BigDecimal.ZERO, BigDecimal::add).compareTo(givenTotal)
              == 0;
    }
  }

  private final NavigableMap<Long, Sums> unconfirmed = new TreeMap<>();
  private long sendingMillis = Long.MIN_VALUE;
  private long exactWindows;

  void sent(MeterReading reading) {
    long time = reading.time().toEpochMilli();
    sendingMillis = time - Math.floorMod(time, WINDOW.toMillis());
    unconfirmed
        .computeIfAbsent(sendingMillis, absent -> new Sums())
        .sent
        .merge(reading.meter(), reading.kw(), BigDecimal::add);
  }

  void given(Result result) {
    if (result.failure() != null) {
      throw new RunFailedException("a result failed: " + result.failure());
    }
    Sums sums = unconfirmed.get(result.windowStartMillis());
    if (sums != null && !result.isWithdrawn()) {
      BigDecimal amount = ((Value.Decimal) result.values().get(result.values().size() - 1)).value();
      if (result.node().equals(TOTAL)) {
        sums.givenTotal = amount;
      } else {
        sums.given.put(((Value.Text) result.values().get(1)).value(), amount);
      }
    }
  }

  /**
   * Returns how many windows have been found exact so far.
   *
   * @param finalBeforeMillis a window that starts before this can no longer be corrected
   */
  long confirm(Set<String> revoked, long finalBeforeMillis) {
    Collection<Sums> wholeWindows = unconfirmed.headMap(sendingMillis).values();
    int before = wholeWindows.size();
    wholeWindows.removeIf(sums -> sums.areExact(revoked));
    exactWindows += before - wholeWindows.size();
    if (!wholeWindows.isEmpty() && unconfirmed.firstKey() < finalBeforeMillis) {
      throw new RunFailedException(
          "the window at "
              + Instant.ofEpochMilli(unconfirmed.firstKey())
              + " differs from the plain computation");
    }
    return exactWindows;
  }
}
