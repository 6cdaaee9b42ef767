package io.secstream.compatibility;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One line of a record: something about a type, command, message or file that users rely on.
 *
 * <p>Most facts are offers, which must stay. A demand is something that users must supply, such as
 * an abstract method or a required option: it may go, but its owner may not gain one.
 */
record Fact(String owner, String text) {
  private static final String SEPARATOR = ": ";
  private static final String DEMAND = "demands ";

  static Fact demand(String owner, String what) {
    return new Fact(owner, DEMAND + what);
  }

  static Fact parse(String line) {
    String[] parts = line.split(SEPARATOR, 2);
    return new Fact(parts[0], parts[1]);
  }

  /** What would break a user who relied on the recorded facts. */
  static List<String> breaks(Collection<Fact> recorded, Collection<Fact> current) {
    Set<Fact> before = Set.copyOf(recorded);
    Set<Fact> after = Set.copyOf(current);
    Set<String> owners = before.stream().map(Fact::owner).collect(Collectors.toSet());
    return Stream.concat(
            before.stream()
                .filter(fact -> !fact.isDemand() && !after.contains(fact))
                .map(fact -> "removed or changed: " + fact),
            after.stream()
                .filter(fact -> fact.isDemand() && !before.contains(fact))
                .filter(fact -> owners.contains(fact.owner))
                .map(fact -> "newly demanded: " + fact))
        .sorted()
        .toList();
  }

  private boolean isDemand() {
    return text.startsWith(DEMAND);
  }

  @Override
  public String toString() {
    return owner + SEPARATOR + text;
  }
}
