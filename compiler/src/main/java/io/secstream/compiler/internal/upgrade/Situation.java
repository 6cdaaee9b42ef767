package io.secstream.compiler.internal.upgrade;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Where a standing app is when it is upgraded.
 *
 * @param openMillis no window from this time on can close before the new version runs, and no
 *     punctual reading of it has been sent; the least long if nothing has been sent at all
 * @param switchMillis how much longer devices need to take up a new contract
 * @param watermarkMillis up to which results are out
 * @param versionInForce the latest that every stage has taken up
 * @param catchingUp whether the last upgrade's queries have yet to read the log again
 * @param generations those of the key sets that have not been destroyed
 * @param wholeSinceMillis Kafka still has all readings from this time on
 * @param oldestOffsets by topic and partition
 */
public record Situation(
    long openMillis,
    long switchMillis,
    long watermarkMillis,
    int versionInForce,
    boolean catchingUp,
    Set<Integer> generations,
    long wholeSinceMillis,
    Map<String, List<Long>> oldestOffsets) {

  boolean isUnused() {
    return openMillis == Long.MIN_VALUE;
  }
}
