package io.secstream.benchmarks.internal.pipeline;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** What the contestants compute. */
enum SumQuery {
  /** Next to nothing for the trusted tier to do. */
  TOTAL,
  /** One decryption for every sixty readings. */
  PER_METER;

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The right results of an hour, by a plain computation. */
  List<HourlySum> answers(MeterLoad load, int hour) {
    long start = MeterLoad.hourStartMillis(hour);
    List<HourlySum> perMeter =
        IntStream.range(0, load.meters())
            .mapToObj(i -> new HourlySum(start, MeterLoad.name(i), MeterLoad.wattsInHour(i, hour)))
            .toList();
    if (this == PER_METER) {
      return perMeter;
    }
    long total = perMeter.stream().mapToLong(HourlySum::watts).sum();
    return List.of(new HourlySum(start, HourlySum.ALL_METERS, total));
  }
}
