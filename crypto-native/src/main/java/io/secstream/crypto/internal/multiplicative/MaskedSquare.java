package io.secstream.crypto.internal.multiplicative;

import io.secstream.crypto.internal.symmetric.MaskIds;
import io.secstream.crypto.internal.symmetric.MaskedValue;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/** A magnitude m under SMHE: m² times g to the sum of the masks, and the ids of those masks. */
public record MaskedSquare(SafePrimeGroup group, BigInteger masked, MaskIds masks)
    implements Part<MaskedSquare> {
  /** Reads what {@link #toBytes} wrote. */
  public static MaskedSquare parse(SafePrimeGroup group, byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    MaskedSquare square = new MaskedSquare(group, group.read(in), MaskIds.read(in));
    if (in.hasRemaining()) {
      throw FractionFormat.refusal("it has bytes after an id list");
    }
    return square;
  }

  @Override
  public MaskedSquare combine(MaskedSquare other) {
    return new MaskedSquare(
        group, group.multiply(masked, other.masked), masks.plus(other.masks, 1));
  }

  @Override
  public MaskedSquare repeat(long times) {
    return new MaskedSquare(
        group,
        masked.modPow(BigInteger.valueOf(times), group.prime()),
        new MaskIds().plus(masks, times));
  }

  @Override
  public MaskedSquare withFactor(BigInteger factor) {
    return new MaskedSquare(group, group.multiply(masked, group.square(factor)), masks);
  }

  @Override
  public byte[] toBytes() {
    return new MaskedValue(group.encode(masked), masks).toBytes();
  }
}
