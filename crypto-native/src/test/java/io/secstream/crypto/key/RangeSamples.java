package io.secstream.crypto.key;

import static java.math.BigInteger.ONE;

import io.secstream.crypto.IntegerRange;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

final class RangeSamples {
  private RangeSamples() {}

  /** In rising order: both ends, and random numbers each with its successor. */
  static List<BigInteger> of(IntegerRange range, int count) {
    Random random = new Random(count);
    return Stream.concat(
            Stream.of(range.min(), range.max().subtract(ONE), ONE.negate(), BigInteger.ZERO),
            Stream.generate(() -> new BigInteger(range.bits(), random).add(range.min()))
                .limit(count))
        .flatMap(number -> Stream.of(number, number.add(ONE)))
        .filter(range::contains)
        .distinct()
        .sorted()
        .toList();
  }

  static List<BigInteger> justOutside(IntegerRange range) {
    return List.of(range.min().subtract(ONE), range.max().add(ONE));
  }
}
