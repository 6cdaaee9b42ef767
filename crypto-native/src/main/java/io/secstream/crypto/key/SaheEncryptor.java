package io.secstream.crypto.key;

import io.secstream.crypto.KeyMismatchException;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.Series;
import io.secstream.crypto.evaluate.SaheParameters;
import io.secstream.crypto.internal.key.symmetric.MaskFunction;
import io.secstream.crypto.internal.symmetric.CheckFactor;
import io.secstream.crypto.internal.symmetric.MaskIds;
import io.secstream.crypto.internal.symmetric.MaskedValue;
import io.secstream.crypto.internal.symmetric.Words;
import java.math.BigInteger;

/**
 * Encrypts one series of numbers under SAHE. It gives each number the next id, so that no mask is
 * used twice. Thread-safe.
 */
public final class SaheEncryptor {
  static final String SCHEME = "sahe";
  private static final int MAX_POOL_BYTES = 1 << 20;

  private final SaheParameters parameters;
  private final Series series;
  private final MaskFunction function;
  private long nextId;

  /** The masks of the ids from {@code firstMaskId} on. */
  private byte[] masks = {};

  private long firstMaskId;

  /** Starts a series with a random session. */
  public SaheEncryptor(SenderKey key, SaheParameters parameters) {
    this(key, parameters, SenderKey.newSession(), new byte[0]);
  }

  /**
   * Starts a series with a session of the caller's choice. A sender must never use one session
   * twice in one context, not even after a restart: that would reveal the differences of the
   * values.
   *
   * @param context is not in the ciphertexts; the decryptor must be given the same
   */
  public SaheEncryptor(SenderKey key, SaheParameters parameters, byte[] session, byte[] context) {
    if (key.keyId() != parameters.keyId()) {
      throw new KeyMismatchException("Cannot encrypt for " + parameters + " with " + key);
    }
    this.parameters = parameters;
    this.series = new Series(key.sender(), session);
    this.function = key.maskFunction(SCHEME, context, session, parameters.valueBytes());
  }

  public Series series() {
    return series;
  }

  /** The id that the next number gets. */
  public synchronized long nextId() {
    return nextId;
  }

  /**
   * A whole ciphertext, which names its series and id.
   *
   * @throws PlaintextRangeException if the parameters cannot hold the number; it then takes no id
   */
  public synchronized byte[] encrypt(BigInteger signed) {
    MaskIds ids = new MaskIds();
    ids.addValue(series, nextId);
    return new MaskedValue(mask(nextId, signed), ids).toBytes();
  }

  /**
   * A bare masked value, for a receiver that knows the series and the id and adds it to a {@link
   * io.secstream.crypto.evaluate.SaheSum}.
   *
   * @param id at least {@link #nextId}; those that are skipped are lost
   */
  public synchronized byte[] mask(long id, BigInteger signed) {
    if (id < nextId) {
      throw new IllegalArgumentException(
          "Id " + id + " is past, and a mask must be used once only");
    }
    if (signed.abs().bitLength() > parameters.plaintextBits()) {
      throw tooLarge();
    }
    MaskIds.requireValid(id);
    nextId = id;
    int width = parameters.valueBytes();
    byte[] value = Words.of(CheckFactor.apply(signed), width);
    int at = take(1);
    Words.add(value, 0, masks, at, width);
    Words.subtract(value, 0, masks, at + function.strideBytes(), width);
    return value;
  }

  /** Bare masked values, back to back, with the ids from {@link #nextId} on. */
  public synchronized byte[] mask(long[] signed) {
    if (signed.length == 0) {
      return new byte[0];
    }
    for (long number : signed) {
      if (number == Long.MIN_VALUE && parameters.plaintextBits() < Long.SIZE) {
        throw tooLarge();
      }
    }
    int at = take(signed.length);
    return Words.telescope(signed, masks, at, function.strideBytes(), parameters.valueBytes());
  }

  /**
   * Computes the masks of up to {@code count} more numbers ahead of time, within a megabyte.
   *
   * @return for how many it did
   */
  public synchronized int precompute(int count) {
    int before = pooled();
    int added = Math.min(count, MAX_POOL_BYTES / function.strideBytes() - before);
    prepare(before + Math.max(added, 0));
    return pooled() - before;
  }

  /** How many numbers have their masks ready. */
  public synchronized int pooled() {
    long lastMaskId = firstMaskId + masks.length / function.strideBytes() - 1;
    return (int) Math.max(0, lastMaskId - nextId);
  }

  /** Uses up the next ids, and returns where their masks begin. */
  private int take(int count) {
    prepare(count);
    int at = (int) (nextId - firstMaskId) * function.strideBytes();
    nextId += count;
    return at;
  }

  private void prepare(int count) {
    if (count > Long.MAX_VALUE - nextId) {
      throw new IllegalStateException("The series has run out of ids");
    }
    if (pooled() < count) {
      masks = function.masks(nextId, count + 1);
      firstMaskId = nextId;
    }
  }

  private PlaintextRangeException tooLarge() {
    return new PlaintextRangeException(
        "A number is too large for %s: its magnitude must be below 2^%d"
            .formatted(parameters, parameters.plaintextBits()));
  }
}
