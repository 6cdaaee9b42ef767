package io.secstream.crypto.internal.key.paillier;

import static java.math.BigInteger.ONE;

import io.secstream.crypto.internal.format.PaillierKeyFormat;
import java.math.BigInteger;
import java.util.List;

/** The numbers of a Paillier private key. */
public record PrivateNumbers(BigInteger p, BigInteger q, BigInteger base) {
  /** Reads a stored key, and refuses one whose numbers do not belong together. */
  public static PrivateNumbers decode(byte[] bytes) {
    PaillierKeyFormat.Contents contents = PaillierKeyFormat.PRIVATE.decode(bytes);
    List<BigInteger> stored = contents.numbers();
    PrivateNumbers key = new PrivateNumbers(stored.get(0), stored.get(1), stored.get(2));
    if (key.modulus().bitLength() != contents.modulusBits()
        || key.p.equals(key.q)
        || !key.baseDecryptsToZeroUnder(key.p)
        || !key.baseDecryptsToZeroUnder(key.q)) {
      throw PaillierKeyFormat.PRIVATE.refusal("it is damaged");
    }
    return key;
  }

  public BigInteger modulus() {
    return p.multiply(q);
  }

  public byte[] encode() {
    return PaillierKeyFormat.PRIVATE.encode(modulus().bitLength(), p, q, base);
  }

  public byte[] encodePublicKey() {
    return PaillierKeyFormat.PUBLIC.encode(modulus().bitLength(), modulus(), base);
  }

  private boolean baseDecryptsToZeroUnder(BigInteger prime) {
    return base.modPow(prime.subtract(ONE), prime.pow(2)).equals(ONE);
  }

  @Override
  public String toString() {
    return "PrivateNumbers[hidden]";
  }
}
