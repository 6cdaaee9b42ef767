package io.secstream.yahoo.internal.workload;

import io.secstream.benchmarks.internal.harness.Testbed;
import java.net.URI;
import java.time.Duration;

/**
 * All that a contestant is given.
 *
 * @param name its own, for topics and topologies
 * @param cloudRedis where it keeps the ads' campaigns
 * @param trustedRedis where it writes the counts
 */
public record Venue(
    String name,
    Testbed testbed,
    URI cloudRedis,
    URI trustedRedis,
    Workload workload,
    Duration window) {}
