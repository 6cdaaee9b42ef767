package io.secstream.protocol.internal.plan;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * How a plan follows on from those that it has replaced. An app's first plan has {@link #NONE}.
 *
 * <p>Versions whose contracts are the same form a <i>generation</i>. Each key set belongs to one,
 * and its readings are taken by that generation's latest version.
 *
 * @param lives one for each query and vertex
 * @param earlier the versions of which readings, partial results or state may remain, latest first
 * @param routes for a cloud operator, the name that picks its trusted partition, if not its own
 * @param shapes every definition that has given results, latest first
 * @param contractsSinceMillis readings from this time on are expected under the present contracts
 * @param oldestOffsets by topic, the first offset that each partition had at the upgrade
 */
public record Lineage(
    int version,
    List<Life> lives,
    List<Plan> earlier,
    Map<String, String> routes,
    List<Shape> shapes,
    long contractsSinceMillis,
    Map<String, List<Long>> oldestOffsets) {

  public static final int FIRST_VERSION = 1;

  public static final Lineage NONE =
      new Lineage(
          FIRST_VERSION, List.of(), List.of(), Map.of(), List.of(), Long.MIN_VALUE, Map.of());

  /** The columns of one definition, and the window start at which its results end. */
  public record Shape(
      String result, int born, List<String> columns, long untilMillis, int firstRevision) {
    public Shape endingAt(long windowStartMillis) {
      return new Shape(result, born, columns, windowStartMillis, firstRevision);
    }
  }

  public Lineage {
    lives = List.copyOf(lives);
    earlier = List.copyOf(earlier);
    routes = Collections.unmodifiableMap(new TreeMap<>(routes));
    shapes = List.copyOf(shapes);
    oldestOffsets = Collections.unmodifiableMap(new TreeMap<>(oldestOffsets));
  }

  /** The version that a stored number stands for; the first is stored as zero. */
  public static int versionOf(int stored) {
    return stored + FIRST_VERSION;
  }

  /** The number that records and state name this version by. */
  public int upgrades() {
    return version - FIRST_VERSION;
  }

  /** The life that carries on one of an earlier version, if any does. */
  public Optional<Life> heirOf(Life earlierLife) {
    return lives.stream().filter(life -> life.id().equals(earlierLife.id())).findFirst();
  }

  Lineage forCloud() {
    return new Lineage(
        version,
        lives,
        earlier.stream().map(Plan::forCloud).toList(),
        routes,
        List.of(),
        contractsSinceMillis,
        oldestOffsets);
  }
}
