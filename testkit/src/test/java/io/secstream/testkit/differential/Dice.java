package io.secstream.testkit.differential;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** All the chance in one case, so that its seed makes it again. */
final class Dice {
  private final SplittableRandom random;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  boolean percent(int chance) {
    return random.nextInt(100) < chance;
  }

  /** Both ends are included. */
  int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  long below(long bound) {
    return random.nextLong(bound);
  }

  <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }

  @SafeVarargs
  final <T> T oneOf(T... items) {
    return items[random.nextInt(items.length)];
  }

  <T> Optional<T> any(List<T> items, Predicate<T> wanted) {
    List<T> fitting = items.stream().filter(wanted).toList();
    return fitting.isEmpty() ? Optional.empty() : Optional.of(pick(fitting));
  }

  <T> List<T> several(int least, int most, Supplier<T> item) {
    List<T> items = new ArrayList<>();
    for (int left = between(least, most); left > 0; left--) {
      items.add(item.get());
    }
    return items;
  }

  /** The first of a few tries that is wanted, or else the last. */
  <T> T preferring(Supplier<T> maker, Predicate<T> wanted) {
    T made = maker.get();
    for (int retries = 2; retries > 0 && !wanted.test(made); retries--) {
      made = maker.get();
    }
    return made;
  }

  <T> List<T> shuffled(List<T> items) {
    List<T> copy = new ArrayList<>(items);
    Collections.shuffle(copy, new Random(random.nextLong()));
    return copy;
  }
}
