package io.secstream.benchmarks.internal.crypto;

import io.secstream.crypto.Backend;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.crypto.key.SecretBytes;
import java.math.BigInteger;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** What JMH times, in microseconds for each ciphertext. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class PaillierOperations {
  static final String BASELINE = "baseline";
  static final int MODULUS_BITS = 2048;

  /** {@link #BASELINE}, or the name of a {@link Backend}. */
  @Param(BASELINE)
  public String contestant;

  private Workload workload;
  private Paillier paillier;

  @Setup
  public void prepare() {
    PaillierPrivateKey key =
        PaillierPrivateKey.derive(SecretBytes.copyOf(new byte[32]), MODULUS_BITS);
    workload = new Workload(key);
    paillier =
        contestant.equals(BASELINE)
            ? new TextbookPaillier(key)
            : new SecStreamPaillier(key, Backend.valueOf(contestant));
    workload.verify(paillier);
  }

  @Benchmark
  @OperationsPerInvocation(Workload.BATCH)
  public List<byte[]> encrypt() {
    return paillier.encrypt(workload.plaintexts);
  }

  @Benchmark
  @OperationsPerInvocation(Workload.ADDITIONS)
  public List<byte[]> add() {
    return paillier.add(workload.stream, 1);
  }

  @Benchmark
  @OperationsPerInvocation(Workload.ADDITIONS)
  public List<byte[]> addScattered() {
    return paillier.add(workload.stream, Workload.SCATTERED_SUMS);
  }

  @Benchmark
  @OperationsPerInvocation(Workload.BATCH)
  public List<BigInteger> decrypt() {
    return paillier.decrypt(workload.ciphertexts);
  }
}
