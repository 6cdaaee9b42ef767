package io.secstream.crypto.internal.key.paillier;

import static java.math.BigInteger.ONE;

import io.secstream.crypto.internal.format.PaillierKeyFormat;
import java.math.BigInteger;
import java.util.List;

/**
 * The numbers of a Paillier private key. The orders are those of the masks modulo p² and q²: p − 1
 * and q − 1, or short primes that divide them in the subgroup variant.
 */
public record PrivateNumbers(
    BigInteger p, BigInteger q, BigInteger base, BigInteger pOrder, BigInteger qOrder) {
  static PrivateNumbers standard(BigInteger p, BigInteger q, BigInteger base) {
    return new PrivateNumbers(p, q, base, p.subtract(ONE), q.subtract(ONE));
  }

  /** Reads a stored key, and refuses one whose numbers do not belong together. */
  public static PrivateNumbers decode(byte[] bytes) {
    PaillierKeyFormat.Contents contents = PaillierKeyFormat.PRIVATE.decode(bytes);
    List<BigInteger> stored = contents.numbers();
    int bits = contents.modulusBits();
    PrivateNumbers key =
        contents.subgroup()
            ? new PrivateNumbers(
                stored.get(0), stored.get(1), stored.get(2), stored.get(3), stored.get(4))
            : standard(stored.get(0), stored.get(1), stored.get(2));
    int orderBits = contents.subgroup() ? PaillierKeyFormat.orderBits(bits) : bits / 2;
    if (key.modulus().bitLength() != bits
        || key.p.equals(key.q)
        || !key.isOrderOfBase(key.pOrder, orderBits, key.p)
        || !key.isOrderOfBase(key.qOrder, orderBits, key.q)) {
      throw PaillierKeyFormat.PRIVATE.refusal("it is damaged");
    }
    return key;
  }

  public BigInteger modulus() {
    return p.multiply(q);
  }

  public byte[] encode() {
    int bits = modulus().bitLength();
    return subgroup()
        ? PaillierKeyFormat.PRIVATE.encode(bits, true, p, q, base, pOrder, qOrder)
        : PaillierKeyFormat.PRIVATE.encode(bits, false, p, q, base);
  }

  public byte[] encodePublicKey() {
    return PaillierKeyFormat.PUBLIC.encode(modulus().bitLength(), subgroup(), modulus(), base);
  }

  private boolean subgroup() {
    return pOrder.bitLength() < p.bitLength();
  }

  private boolean isOrderOfBase(BigInteger order, int orderBits, BigInteger prime) {
    return order.bitLength() == orderBits
        && prime.mod(order).equals(ONE)
        && base.modPow(order, prime.pow(2)).equals(ONE);
  }

  @Override
  public String toString() {
    return "PrivateNumbers[hidden]";
  }
}
