package io.secstream.runtime.internal.sums;

import io.secstream.crypto.evaluate.SaheParameters;
import io.secstream.crypto.evaluate.SaheSum;
import java.util.List;

/** Adds SAHE columns, and notes whose masks are in each total. */
final class SaheColumnAdder implements Adder {
  /** Some 200 kB if each run is another device's, which leaves a Kafka record room for many. */
  private static final int FULL_MASKS = 8192;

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
    return totals.stream().map(total -> ((Masked) total).sum.read()).toList();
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
