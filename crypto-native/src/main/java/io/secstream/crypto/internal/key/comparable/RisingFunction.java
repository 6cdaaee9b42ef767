package io.secstream.crypto.internal.key.comparable;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.internal.primitive.Hmac;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A pseudorandom, strictly rising function from [0, size) to [0, 2^outputBits), sampled lazily as
 * Boldyreva, Chenette, Lee and O'Neill describe: halve the outputs, draw how many of the inputs
 * fall into the lower half, and go on in one half until one input is left.
 */
public final class RisingFunction {
  private final Hmac function;
  private final BigInteger size;
  private final int outputBits;

  public RisingFunction(Hmac function, BigInteger size, int outputBits) {
    this.function = function;
    this.size = size;
    this.outputBits = outputBits;
  }

  /**
   * The inputs from {@code first} on, and the 2^bits outputs from {@code low} on that they map to.
   */
  private record Part(BigInteger first, BigInteger inputs, BigInteger low, int bits) {}

  public BigInteger apply(BigInteger input) {
    return outputOf(descend(upper -> input.compareTo(upper.first) >= 0));
  }

  /** The input of this output, if it has one. */
  public Optional<BigInteger> invert(BigInteger output) {
    Part part = descend(upper -> output.compareTo(upper.low) >= 0);
    return part.inputs.equals(ONE) && outputOf(part).equals(output)
        ? Optional.of(part.first)
        : Optional.empty();
  }

  private Part descend(Predicate<Part> goesUp) {
    Part part = new Part(ZERO, size, ZERO, outputBits);
    while (part.inputs.compareTo(ONE) > 0) {
      int bits = part.bits - 1;
      BigInteger half = ONE.shiftLeft(bits);
      BigInteger below =
          new Hypergeometric(half.shiftLeft(1), part.inputs, half).sample(coinsOf(part));
      Part upper =
          new Part(part.first.add(below), part.inputs.subtract(below), part.low.add(half), bits);
      part = goesUp.test(upper) ? upper : new Part(part.first, below, part.low, bits);
    }
    return part;
  }

  private BigInteger outputOf(Part single) {
    return single.low.add(coinsOf(single).below(ONE.shiftLeft(single.bits)));
  }

  /** Its outputs identify a part, and each is either halved or has one input, never both. */
  private Coins coinsOf(Part part) {
    byte[] low = FixedWidth.encode(part.low, (outputBits + 7) / 8);
    return new Coins(
        function, ByteBuffer.allocate(1 + low.length).put((byte) part.bits).put(low).array());
  }
}
