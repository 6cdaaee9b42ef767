package io.secstream.cli.internal.draft;

import io.secstream.cli.internal.intake.Sample;
import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.Field;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** What a sample's cells come to once they are read as values of their fields. */
final class Measurements {
  private static final int MOST_DEVICES = 100_000;

  private final Map<String, NumberProfile> numbers = new HashMap<>();
  private final Map<String, String> doubts = new HashMap<>();
  private final LongSummaryStatistics times = new LongSummaryStatistics();
  private final Set<Integer> devices = new HashSet<>();

  Measurements(Sample sample, List<Field> fields, Field time, Optional<Field> device) {
    int timeIndex = fields.indexOf(time);
    int deviceIndex = device.map(fields::indexOf).orElse(-1);
    sample.forEachValue(
        fields,
        (doubt, index) -> {
          String name = fields.get(index).name();
          doubts.put(name, doubt.replaceFirst("^" + Pattern.quote(name + ": "), ""));
        },
        (value, index) -> {
          if (value instanceof Value.Decimal number) {
            numbersOf(fields.get(index)).observe(number.value());
          } else if (index == timeIndex && value instanceof Value.Time instant) {
            times.accept(instant.epochMillis());
          } else if (index == deviceIndex && devices.size() < MOST_DEVICES) {
            devices.add(value.hashCode());
          }
        });
  }

  NumberProfile numbersOf(Field field) {
    return numbers.computeIfAbsent(field.name(), unused -> new NumberProfile());
  }

  /** Why the reader cannot tell what the field's cells mean, with the setting that decides. */
  Optional<String> doubtAbout(Field field) {
    return Optional.ofNullable(doubts.get(field.name()));
  }

  /** The mean time between two readings of a device; zero if that is not known. */
  Duration step() {
    long stepsOfEach = times.getCount() / Math.max(1, devices.size()) - 1;
    return stepsOfEach < 1
        ? Duration.ZERO
        : Duration.ofMillis((times.getMax() - times.getMin()) / stepsOfEach);
  }
}
