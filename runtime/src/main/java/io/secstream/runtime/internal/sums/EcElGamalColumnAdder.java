package io.secstream.runtime.internal.sums;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.evaluate.EcElGamalAdder;
import io.secstream.crypto.evaluate.EcElGamalParameters;
import io.secstream.crypto.evaluate.EcElGamalPublicKey;
import java.util.List;

/** Adds EC-ElGamal ciphertexts. */
final class EcElGamalColumnAdder implements Adder {
  private final EcElGamalParameters parameters;
  private final EcElGamalAdder adder;

  EcElGamalColumnAdder(EcElGamalPublicKey key, EcElGamalParameters parameters) {
    this.parameters = parameters;
    this.adder = new EcElGamalAdder(key, parameters);
  }

  @Override
  public boolean accepts(byte[] buffer, int offset, int length) {
    try {
      parameters.checkFresh(buffer, offset, length);
      return true;
    } catch (InvalidCiphertextException e) {
      return false;
    }
  }

  @Override
  public Total newTotal() {
    return new Points();
  }

  @Override
  public Total resume(byte[] sum) {
    parameters.check(sum, 0, sum.length);
    Points total = new Points();
    total.sum.add(sum, 0);
    return total;
  }

  @Override
  public List<byte[]> read(List<Total> totals) {
    return adder.read(totals.stream().map(total -> ((Points) total).sum).toList());
  }

  private final class Points implements Total {
    private final EcElGamalAdder.Sum sum = adder.newSum();

    @Override
    public Adder adder() {
      return EcElGamalColumnAdder.this;
    }

    @Override
    public void add(ReadingColumns reading, int column) {
      sum.add(reading.buffer(), reading.columnStart(column));
    }

    @Override
    public void add(Total other) {
      sum.add(((Points) other).sum);
    }

    @Override
    public void subtract(ReadingColumns reading, int column) {
      sum.subtract(reading.buffer(), reading.columnStart(column));
    }

    @Override
    public void subtract(Total other) {
      sum.subtract(((Points) other).sum);
    }
  }
}
