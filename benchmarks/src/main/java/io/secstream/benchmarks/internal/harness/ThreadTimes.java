package io.secstream.benchmarks.internal.harness;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** The processor time of each Java thread, by its name. */
public record ThreadTimes(Map<String, Long> nanos) {
  public static ThreadTimes now() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    Map<String, Long> nanos = new HashMap<>();
    for (ThreadInfo thread : threads.dumpAllThreads(false, false, /* maxDepth= */ 0)) {
      nanos.merge(
          thread.getThreadName(), threads.getThreadCpuTime(thread.getThreadId()), Long::sum);
    }
    return new ThreadTimes(nanos);
  }

  public ThreadTimes since(ThreadTimes earlier) {
    Map<String, Long> spent = new HashMap<>(nanos);
    spent.replaceAll((name, total) -> total - earlier.nanos.getOrDefault(name, 0L));
    return new ThreadTimes(spent);
  }

  /** The garbage collector and the compiler are not Java threads, so they are not in it. */
  public double totalSeconds() {
    return nanos.values().stream().mapToLong(Long::longValue).sum() / 1e9;
  }

  public boolean hasExecutor(String component) {
    return nanos.keySet().stream().anyMatch(name -> name.contains("-" + component + "-executor["));
  }

  /** The seconds of all executors of the Storm components whose names match the pattern. */
  public double secondsOf(String componentPattern) {
    return secondsOfThreads("Thread-\\d+-" + componentPattern + "-executor\\[");
  }

  /** The seconds of all threads whose names begin with the pattern. */
  public double secondsOfThreads(String namePattern) {
    Pattern name = Pattern.compile(namePattern);
    long total =
        nanos.entrySet().stream()
            .filter(thread -> name.matcher(thread.getKey()).lookingAt())
            .mapToLong(Map.Entry::getValue)
            .sum();
    if (total <= 0) {
      throw new IllegalStateException("no thread named " + namePattern + " has run");
    }
    return total / 1e9;
  }
}
