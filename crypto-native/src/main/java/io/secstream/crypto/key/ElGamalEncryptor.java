package io.secstream.crypto.key;

import io.secstream.crypto.Backend;
import io.secstream.crypto.evaluate.EcElGamalParameters;
import io.secstream.crypto.evaluate.ElGamalPublicKey;
import io.secstream.crypto.internal.key.pool.OneTimePool;
import io.secstream.crypto.internal.modular.ModularArithmetic;
import io.secstream.crypto.internal.multiplicative.ElGamalPair;
import io.secstream.crypto.internal.multiplicative.FractionFormat;
import io.secstream.crypto.internal.multiplicative.SafePrimeGroup;
import io.secstream.crypto.internal.multiplicative.Tally;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Encrypts signed numbers under an ElGamal public key. Every ciphertext has randomness of its own,
 * and reveals nothing of its plaintext.
 *
 * <p>Thread-safe. It holds a table of the key's powers, so share one for each key.
 */
public final class ElGamalEncryptor {
  /** One modulus, so that a tally is its own residue. */
  static final EcElGamalParameters TALLY = EcElGamalParameters.of(Tally.BITS, 1);

  private static final int POOL_CAPACITY = 16_384;

  private final SafePrimeGroup group;
  private final ModularArithmetic arithmetic;
  private final ModularArithmetic.FixedBase hints;
  private final ModularArithmetic.FixedBase masks;
  private final EcElGamalEncryptor tallies;
  private final SecureRandom random = new SecureRandom();

  /** Encryptions of the magnitude 1. */
  private final OneTimePool<ElGamalPair> pool;

  /** Runs on the {@linkplain Backend#active active} back end. */
  public ElGamalEncryptor(ElGamalPublicKey key) {
    this(key, Backend.active());
  }

  /**
   * Runs on a chosen back end.
   *
   * @throws io.secstream.crypto.BackendUnavailableException if that cannot run here
   */
  public ElGamalEncryptor(ElGamalPublicKey key, Backend backend) {
    this.group = SafePrimeGroup.ofBits(key.groupBits());
    this.arithmetic = group.arithmetic(backend);
    this.hints = group.generatorTable(backend, group.exponentBytes());
    this.masks = arithmetic.fixedBase(key.element(), group.exponentBytes());
    this.tallies = new EcElGamalEncryptor(key.tallyKey(), TALLY);
    this.pool = new OneTimePool<>(POOL_CAPACITY, this::freshOnes);
  }

  /**
   * Encrypts one number.
   *
   * @throws io.secstream.crypto.PlaintextRangeException if its magnitude has more bits than {@link
   *     ElGamalPublicKey#plaintextBits}
   */
  public byte[] encrypt(BigInteger signed) {
    return encrypt(List.of(signed)).get(0);
  }

  /** Encrypts each number, in order. */
  public List<byte[]> encrypt(List<BigInteger> signed) {
    List<BigInteger> squares = signed.stream().map(group::square).toList();
    List<ElGamalPair> ones = pool.take(squares.size());
    List<BigInteger> masked =
        arithmetic.products(ones.stream().map(ElGamalPair::masked).toList(), squares);
    List<byte[]> counts = tallies.encrypt(signed.stream().map(Tally::of).toList());
    List<byte[]> ciphertexts = new ArrayList<>();
    for (int i = 0; i < squares.size(); i++) {
      ElGamalPair magnitude = new ElGamalPair(group, ones.get(i).hint(), masked.get(i));
      ciphertexts.add(FractionFormat.fresh(magnitude.toBytes(), counts.get(i)));
    }
    return ciphertexts;
  }

  /**
   * Does the costly part of up to {@code count} encryptions ahead of time. The pool is bounded and
   * lives in memory only; each value in it is used once, and an empty pool only slows encryption.
   *
   * @return how many values were added
   */
  public int precompute(int count) {
    int added = pool.precompute(count);
    tallies.precompute(added);
    return added;
  }

  /** How many precomputed values are left. */
  public int pooled() {
    return pool.size();
  }

  private List<ElGamalPair> freshOnes(int count) {
    List<byte[]> exponents =
        Stream.generate(() -> new byte[group.exponentBytes()]).limit(count).toList();
    exponents.forEach(random::nextBytes);
    List<BigInteger> first = hints.powers(exponents);
    List<BigInteger> second = masks.powers(exponents);
    return IntStream.range(0, count)
        .mapToObj(i -> new ElGamalPair(group, first.get(i), second.get(i)))
        .toList();
  }
}
