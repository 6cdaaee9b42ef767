package io.secstream.runtime.internal.sums;

import io.secstream.crypto.evaluate.SaheParameters;
import io.secstream.crypto.evaluate.SaheSum;
import io.secstream.runtime.internal.stage.StageException;
import java.util.List;

/** Adds SAHE columns, and notes whose masks are in each total. */
final class SaheColumnAdder implements Adder {
  /** Some 200 kB if each run is another device's, which leaves a Kafka record room for many. */
  private static final int FULL_MASKS = 8192;

  /** A vertex's sum cannot be sent in parts, and must still fit a record. */
  private static final int MAX_RUNS = 32_768;

  private final SaheParameters parameters;

  SaheColumnAdder(SaheParameters parameters) {
    this.parameters = parameters;
  }

  @Override
  public boolean accepts(byte[] buffer, int offset, int length) {
    return length == parameters.valueBytes();
  }

  @Override
  public Total newTotal() {
    return new Masked(new SaheSum(parameters));
  }

  @Override
  public Total resume(byte[] sum) {
    return new Masked(SaheSum.parse(parameters, sum));
  }

  @Override
  public List<byte[]> read(List<Total> totals) {
    return totals.stream().map(total -> read(((Masked) total).sum)).toList();
  }

  private static byte[] read(SaheSum sum) {
    // Reading joins the runs whose gaps have been filled, so it comes before the count.
    byte[] bytes = sum.read();
    if (sum.maskCount() > 2 * MAX_RUNS) {
      throw new StageException(
          "a vertex's sahe sum has more than %d unbroken runs of readings, since each device, reboot and gap starts one; emit it and start a new one, or use --additive paillier"
              .formatted(MAX_RUNS));
    }
    return bytes;
  }

  private final class Masked implements Total {
    private final SaheSum sum;

    Masked(SaheSum sum) {
      this.sum = sum;
    }

    @Override
    public Adder adder() {
      return SaheColumnAdder.this;
    }

    @Override
    public void add(ReadingColumns reading, int column) {
      sum.add(
          reading.series(column),
          reading.sequence(),
          reading.buffer(),
          reading.columnStart(column));
    }

    @Override
    public void add(Total other) {
      sum.add(((Masked) other).sum);
    }

    @Override
    public void subtract(ReadingColumns reading, int column) {
      Total one = newTotal();
      one.add(reading, column);
      subtract(one);
    }

    @Override
    public void subtract(Total other) {
      sum.subtract(((Masked) other).sum);
    }

    @Override
    public boolean isBulky() {
      return sum.maskCount() >= FULL_MASKS;
    }
  }
}
