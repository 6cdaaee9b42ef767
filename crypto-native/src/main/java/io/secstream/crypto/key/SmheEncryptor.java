package io.secstream.crypto.key;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.secstream.crypto.Backend;
import io.secstream.crypto.KeyMismatchException;
import io.secstream.crypto.Series;
import io.secstream.crypto.evaluate.SmheParameters;
import io.secstream.crypto.internal.key.multiplicative.SignedPowers;
import io.secstream.crypto.internal.key.symmetric.MaskFunction;
import io.secstream.crypto.internal.modular.ModularArithmetic;
import io.secstream.crypto.internal.multiplicative.FractionFormat;
import io.secstream.crypto.internal.multiplicative.MaskedSquare;
import io.secstream.crypto.internal.multiplicative.SafePrimeGroup;
import io.secstream.crypto.internal.multiplicative.Tally;
import io.secstream.crypto.internal.symmetric.MaskIds;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Encrypts one series of numbers under SMHE. It gives each number the next id, so that no mask is
 * used twice, and the masks of an unbroken run cancel but for its two ends. Thread-safe.
 */
public final class SmheEncryptor {
  static final String SCHEME = "smhe";
  private static final byte[] TALLY_PREFIX = "secstream/smhe/tally/".getBytes(US_ASCII);
  private static final int POOL_CAPACITY = 16_384;

  private final SafePrimeGroup group;
  private final ModularArithmetic arithmetic;
  private final SignedPowers powers;
  private final MaskFunction function;

  /** It takes one id for each number, and so keeps the count for both. */
  private final SaheEncryptor tallies;

  /** g^(F(i) − F(i + 1)) for the ids from {@link #nextId} on. */
  private final Deque<BigInteger> pool = new ArrayDeque<>();

  /** Starts a series with a random session. */
  public SmheEncryptor(SenderKey key, SmheParameters parameters) {
    this(key, parameters, SenderKey.newSession(), new byte[0], Backend.active());
  }

  /**
   * Starts a series with a session of the caller's choice. A sender must never use one session
   * twice in one context, not even after a restart: that would reveal the quotients of the values.
   *
   * @param context is not in the ciphertexts; the decryptor must be given the same
   */
  public SmheEncryptor(
      SenderKey key, SmheParameters parameters, byte[] session, byte[] context, Backend backend) {
    if (key.keyId() != parameters.keyId()) {
      throw new KeyMismatchException("Cannot encrypt for " + parameters + " with " + key);
    }
    this.group = SafePrimeGroup.ofBits(parameters.groupBits());
    this.arithmetic = group.arithmetic(backend);
    this.powers = new SignedPowers(group, backend, group.exponentBytes());
    this.function = key.maskFunction(SCHEME, context, session, group.exponentBytes());
    this.tallies =
        new SaheEncryptor(key, parameters.tallyParameters(), session, tallyContext(context));
  }

  public Series series() {
    return tallies.series();
  }

  /** The id that the next number gets. */
  public synchronized long nextId() {
    return tallies.nextId();
  }

  /**
   * Encrypts one number.
   *
   * @throws io.secstream.crypto.PlaintextRangeException if its magnitude has more bits than {@link
   *     SmheParameters#plaintextBits}; it then takes no id
   */
  public byte[] encrypt(BigInteger signed) {
    return encrypt(List.of(signed)).get(0);
  }

  /** Encrypts each number, with ids in a row. If one is too large, none takes an id. */
  public synchronized List<byte[]> encrypt(List<BigInteger> signed) {
    List<BigInteger> numbers = List.copyOf(signed);
    List<BigInteger> squares = numbers.stream().map(group::square).toList();
    extendPool(squares.size() - pool.size());
    List<BigInteger> masked =
        arithmetic.products(pool.stream().limit(squares.size()).toList(), squares);
    List<byte[]> ciphertexts = new ArrayList<>();
    for (int i = 0; i < squares.size(); i++) {
      MaskIds ids = new MaskIds();
      ids.addValue(series(), nextId());
      byte[] tally = tallies.encrypt(Tally.of(numbers.get(i)));
      pool.removeFirst();
      ciphertexts.add(
          FractionFormat.fresh(new MaskedSquare(group, masked.get(i), ids).toBytes(), tally));
    }
    return ciphertexts;
  }

  /**
   * Computes the masks of up to {@code count} more numbers ahead of time. The pool is bounded and
   * lives in memory only. Encryption waits meanwhile.
   *
   * @return for how many it did
   */
  public synchronized int precompute(int count) {
    int added = Math.max(0, Math.min(count, POOL_CAPACITY - pool.size()));
    extendPool(added);
    return added;
  }

  /** How many numbers have their masks ready. */
  public synchronized int pooled() {
    return pool.size();
  }

  /**
   * Keeps the tallies' masks apart from those of a SAHE series with the same session and context.
   */
  static byte[] tallyContext(byte[] context) {
    return ByteBuffer.allocate(TALLY_PREFIX.length + context.length)
        .put(TALLY_PREFIX)
        .put(context)
        .array();
  }

  private void extendPool(int count) {
    if (count <= 0) {
      return;
    }
    byte[] masks = function.masks(nextId() + pool.size(), count + 1);
    IntFunction<BigInteger> mask =
        i -> new BigInteger(1, masks, i * function.strideBytes(), group.exponentBytes());
    pool.addAll(
        powers.of(
            IntStream.range(0, count)
                .mapToObj(i -> mask.apply(i).subtract(mask.apply(i + 1)))
                .toList()));
  }
}
