package io.secstream.benchmarks.internal.harness;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;

/** The size of all that this JVM still refers to. */
public final class LiveHeap {
  private LiveHeap() {}

  /** As the collector left it, since other threads go on allocating at once. */
  public static long bytes() {
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
        .sum();
  }
}
