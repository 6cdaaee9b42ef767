package io.secstream.runtime.internal.sums;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.evaluate.PaillierAdder;
import io.secstream.crypto.evaluate.PaillierPublicKey;
import io.secstream.protocol.internal.value.TwosComplement;
import java.math.BigInteger;
import java.util.List;

/** Adds Paillier ciphertexts, in batches through the kernel. */
final class PaillierColumnAdder implements Adder {
  private final PaillierPublicKey key;
  private final PaillierAdder adder;
  private final PostPacker packer;

  PaillierColumnAdder(PaillierPublicKey key) {
    this.key = key;
    this.adder = new PaillierAdder(key);
    this.packer = new PostPacker(key, adder);
  }

  PostPacker packer() {
    return packer;
  }

  @Override
  public boolean accepts(byte[] buffer, int offset, int length) {
    return key.accepts(buffer, offset, length);
  }

  /** A product of garbage can be zero. Noise in its place fails the same results, and no others. */
  @Override
  public Total resume(byte[] sum) {
    PaillierAdder.Sum resumed = adder.newSum();
    resumed.add(accepts(sum, 0, sum.length) ? sum : noise(), 0);
    return new Product(resumed);
  }

  @Override
  public Total newTotal() {
    return new Product(adder.newSum());
  }

  @Override
  public List<byte[]> read(List<Total> totals) {
    try {
      return adder.read(totals.stream().map(PaillierColumnAdder::sumOf).toList());
    } catch (InvalidCiphertextException e) {
      return totals.stream().map(this::readOrSpoil).toList();
    }
  }

  /**
   * A multiple of N cannot be subtracted, nor its sum used again. Its place is taken by a
   * ciphertext of noise, which the trusted tier refuses, so that only the results that it touched
   * fail.
   */
  private byte[] readOrSpoil(Total total) {
    try {
      return sumOf(total).read();
    } catch (InvalidCiphertextException e) {
      return noise();
    }
  }

  private byte[] noise() {
    return TwosComplement.toBytes(BigInteger.TWO, key.ciphertextBytes());
  }

  private static PaillierAdder.Sum sumOf(Total total) {
    return ((Product) total).sum;
  }

  private final class Product implements Total {
    private final PaillierAdder.Sum sum;

    Product(PaillierAdder.Sum sum) {
      this.sum = sum;
    }

    @Override
    public Adder adder() {
      return PaillierColumnAdder.this;
    }

    @Override
    public void add(ReadingColumns reading, int column) {
      sum.add(reading.buffer(), reading.columnStart(column));
    }

    @Override
    public void add(Total other) {
      sum.add(sumOf(other));
    }

    @Override
    public void subtract(ReadingColumns reading, int column) {
      sum.subtract(reading.buffer(), reading.columnStart(column));
    }

    @Override
    public void subtract(Total other) {
      sum.subtract(sumOf(other));
    }
  }
}
