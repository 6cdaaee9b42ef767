package io.secstream.crypto.key;

import io.secstream.crypto.Backend;
import io.secstream.crypto.Fraction;
import io.secstream.crypto.KeyMismatchException;
import io.secstream.crypto.Series;
import io.secstream.crypto.evaluate.SmheCiphertext;
import io.secstream.crypto.evaluate.SmheParameters;
import io.secstream.crypto.internal.key.multiplicative.FractionDecoder;
import io.secstream.crypto.internal.key.multiplicative.SignedPowers;
import io.secstream.crypto.internal.key.symmetric.MaskFunction;
import io.secstream.crypto.internal.modular.ModularArithmetic;
import io.secstream.crypto.internal.multiplicative.MaskedSquare;
import io.secstream.crypto.internal.multiplicative.SafePrimeGroup;
import io.secstream.crypto.internal.symmetric.IdWeights;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/**
 * Decrypts SMHE ciphertexts to exact fractions. Thread-safe. Masks are added up in the exponent, so
 * a numerator or a denominator costs one fixed-base power however many series and gaps it has.
 */
public final class SmheDecryptor {
  /** A sum of masks outgrows one by 62 bits of weight and 20 of their number. */
  private static final int GROWTH_BYTES = 11;

  private final MaskKey key;
  private final SmheParameters parameters;
  private final byte[] context;
  private final SafePrimeGroup group;
  private final ModularArithmetic arithmetic;
  private final SignedPowers powers;
  private final SaheDecryptor tallies;
  private final FractionDecoder decoder;

  /**
   * For series that were started without a context.
   *
   * @throws KeyMismatchException if the parameters have another key's id
   */
  public SmheDecryptor(MaskKey key, SmheParameters parameters) {
    this(key, parameters, new byte[0], Backend.active());
  }

  /** For series that were started with this {@code context}. */
  public SmheDecryptor(MaskKey key, SmheParameters parameters, byte[] context, Backend backend) {
    if (key.id() != parameters.keyId()) {
      throw new KeyMismatchException("Cannot decrypt for " + parameters + " with " + key);
    }
    this.key = key;
    this.parameters = parameters;
    this.context = context.clone();
    this.group = SafePrimeGroup.ofBits(parameters.groupBits());
    this.arithmetic = group.arithmetic(backend);
    this.powers = new SignedPowers(group, backend, group.exponentBytes() + GROWTH_BYTES);
    this.tallies =
        new SaheDecryptor(key, parameters.tallyParameters(), SmheEncryptor.tallyContext(context));
    this.decoder = new FractionDecoder(group, backend, this::square, (part, bound) -> tally(part));
  }

  /**
   * The plaintext.
   *
   * @throws KeyMismatchException if the ciphertext has other parameters
   * @throws io.secstream.crypto.InvalidCiphertextException if it holds no value within its bounds
   * @throws io.secstream.crypto.DivisionByZeroException if it comes of a division by zero
   */
  public Fraction decrypt(SmheCiphertext ciphertext) {
    if (!parameters.equals(ciphertext.parameters())) {
      throw new KeyMismatchException(
          "Cannot use a ciphertext of " + ciphertext.parameters() + " with " + parameters);
    }
    return decoder.decode(
        ciphertext.toBytes(), ciphertext.numeratorBound(), ciphertext.denominatorBound());
  }

  private BigInteger square(byte[] part) {
    MaskedSquare square = MaskedSquare.parse(group, part);
    List<BigInteger> sums = new ArrayList<>();
    square.masks().forEach((series, ids) -> sums.add(sumOfMasks(series, ids)));
    BigInteger exponent = sums.stream().reduce(BigInteger.ZERO, BigInteger::add).negate();
    return arithmetic.products(powers.of(List.of(exponent)), List.of(square.masked())).get(0);
  }

  private BigInteger sumOfMasks(Series series, IdWeights ids) {
    int width = group.exponentBytes();
    MaskFunction function =
        key.forSender(series.sender())
            .maskFunction(SmheEncryptor.SCHEME, context, series.session(), width);
    BigInteger sum = BigInteger.ZERO;
    for (int i = 0; i < ids.size(); i++) {
      BigInteger mask = new BigInteger(1, function.masks(ids.id(i), 1), 0, width);
      sum = sum.add(mask.multiply(BigInteger.valueOf(ids.weight(i))));
    }
    return sum;
  }

  private long tally(byte[] part) {
    return tallies.decrypt(part).longValueExact();
  }
}
