package io.secstream.benchmarks.internal.crypto;

import io.secstream.crypto.Backend;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** What JMH times: one batch of one operation, in microseconds. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class TimedBatch {
  /** The last contest, which the next runs in this JVM need not prepare again. */
  private static final Map<Entry, Contest> PREPARED = new HashMap<>();

  /** A scheme on a back end, with the values in a batch. */
  record Entry(Scheme scheme, Backend backend, int batch) {
    Contest contest() {
      synchronized (PREPARED) {
        PREPARED.keySet().retainAll(Set.of(this));
        return PREPARED.computeIfAbsent(this, entry -> scheme.prepare(backend, batch));
      }
    }
  }

  @Param("PAILLIER")
  public String scheme;

  @Param("BIG_INTEGER")
  public String backend;

  @Param("256")
  public int batch;

  @Param("add")
  public String operation;

  private Supplier<?> work;

  @Setup
  public void prepare() {
    work =
        new Entry(Scheme.valueOf(scheme), Backend.valueOf(backend), batch)
            .contest().operations().stream()
                .filter(each -> each.name().equals(operation))
                .findFirst()
                .orElseThrow()
                .batch();
  }

  @Benchmark
  public Object run() {
    return work.get();
  }
}
