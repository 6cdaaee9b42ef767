package io.secstream.benchmarks.internal.harness;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/**
 * What a piece of work took, in seconds.
 *
 * @param process processor time of the whole JVM
 * @param cloud that of the tier's spouts, bolts and Kafka producers; {@code trusted} likewise
 * @param broker that of Kafka's network and request threads
 * @param jvm that of all but Java threads, which is the collector's and the compiler's
 */
public record Effort(
    double elapsed, double process, double cloud, double trusted, double broker, double jvm) {

  public static Effort of(Runnable work) {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    ThreadTimes before = ThreadTimes.now();
    long processNanos = system.getProcessCpuTime();
    long start = System.nanoTime();
    work.run();
    double elapsed = (System.nanoTime() - start) / 1e9;
    double process = (system.getProcessCpuTime() - processNanos) / 1e9;
    ThreadTimes threads = ThreadTimes.now().since(before);
    return new Effort(
        elapsed,
        process,
        secondsOf("cloud-readings", threads),
        secondsOf("trusted", threads),
        threads.secondsOfThreads("data-plane-kafka-"),
        Math.max(0, process - threads.totalSeconds()));
  }

  public Effort plus(Effort other) {
    return new Effort(
        elapsed + other.elapsed,
        process + other.process,
        cloud + other.cloud,
        trusted + other.trusted,
        broker + other.broker,
        jvm + other.jvm);
  }

  /** Zero where an ordinary topology runs in place of the stage. */
  private static double secondsOf(String stage, ThreadTimes threads) {
    return !threads.hasExecutor(stage)
        ? 0
        : threads.secondsOf(stage + "(-input)?")
            + threads.secondsOfThreads("kafka-producer-network-thread .*\\." + stage + "\\.\\d+$");
  }
}
