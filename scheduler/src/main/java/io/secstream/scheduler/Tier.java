package io.secstream.scheduler;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The side of the trust boundary that a component or a supervisor belongs to. */
enum Tier {
  CLOUD,
  TRUSTED;

  static Optional<Tier> named(Object name) {
    return Arrays.stream(values()).filter(tier -> tier.toString().equals(name)).findFirst();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
