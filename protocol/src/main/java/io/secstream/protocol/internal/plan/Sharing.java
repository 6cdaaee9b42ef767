package io.secstream.protocol.internal.plan;

import io.secstream.schema.StreamSchema;
import java.time.Duration;

/**
 * How several readings of a device share one envelope.
 *
 * @param aggregateMillis the period over which a device sums its readings; zero if it does not
 * @param pack how many readings lie side by side in each packed column
 */
public record Sharing(long aggregateMillis, int pack) {
  static final int MAX_READINGS = 65_535;

  public static final Sharing NONE = new Sharing(0, 1);

  public Sharing {
    if (aggregateMillis < 0
        || pack < 1
        || pack > MAX_READINGS
        || (aggregateMillis > 0 && pack > 1)) {
      throw new IllegalArgumentException(
          "readings are summed over a period, or from 1 to %d are packed, but not both"
              .formatted(MAX_READINGS));
    }
  }

  public static Sharing of(StreamSchema schema) {
    return new Sharing(schema.aggregate().map(Duration::toMillis).orElse(0L), schema.pack());
  }

  public boolean shares() {
    return aggregateMillis > 0 || pack > 1;
  }
}
