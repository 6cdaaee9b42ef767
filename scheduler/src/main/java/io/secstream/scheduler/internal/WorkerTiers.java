package io.secstream.scheduler.internal;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Reads a topology's scheduler status. Nimbus tells its clients nothing else of a supervisor's
 * tier.
 */
public final class WorkerTiers {
  private static final Pattern WORKER = Pattern.compile("(\\S+:\\d+) \\((cloud|trusted)\\)");

  private WorkerTiers() {}

  /** The tier of each worker, by {@code host:port}. */
  public static Map<String, String> in(String status) {
    Map<String, String> tiers = new HashMap<>();
    WORKER.matcher(status).results().forEach(worker -> tiers.put(worker.group(1), worker.group(2)));
    return tiers;
  }
}
