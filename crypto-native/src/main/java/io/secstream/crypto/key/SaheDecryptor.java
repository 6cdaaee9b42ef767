package io.secstream.crypto.key;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.KeyMismatchException;
import io.secstream.crypto.Series;
import io.secstream.crypto.evaluate.SaheCiphertext;
import io.secstream.crypto.evaluate.SaheParameters;
import io.secstream.crypto.internal.key.symmetric.MaskFunction;
import io.secstream.crypto.internal.symmetric.CheckFactor;
import io.secstream.crypto.internal.symmetric.IdWeights;
import io.secstream.crypto.internal.symmetric.MaskedValue;
import io.secstream.crypto.internal.symmetric.Words;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;

/**
 * Decrypts SAHE ciphertexts, in a time that grows with their series and the gaps in them.
 * Thread-safe.
 */
public final class SaheDecryptor {
  private static final int SERIES_KEPT = 20_000;

  private final MaskKey key;
  private final SaheParameters parameters;
  private final byte[] context;
  private final Map<Series, MaskFunction> functions = new HashMap<>();

  /**
   * For series that were started without a context.
   *
   * @throws KeyMismatchException if the parameters have another key's id
   */
  public SaheDecryptor(MaskKey key, SaheParameters parameters) {
    this(key, parameters, new byte[0]);
  }

  /** For series that were started with this {@code context}. */
  public SaheDecryptor(MaskKey key, SaheParameters parameters, byte[] context) {
    if (key.id() != parameters.keyId()) {
      throw new KeyMismatchException("Cannot decrypt for " + parameters + " with " + key);
    }
    this.key = key;
    this.parameters = parameters;
    this.context = context.clone();
  }

  /**
   * The plaintext.
   *
   * @throws KeyMismatchException if the ciphertext has other parameters
   * @throws InvalidCiphertextException if the plaintext is beyond the ciphertext's bound
   */
  public BigInteger decrypt(SaheCiphertext ciphertext) {
    if (!parameters.equals(ciphertext.parameters())) {
      throw new KeyMismatchException(
          "Cannot use a ciphertext of " + ciphertext.parameters() + " with " + parameters);
    }
    BigInteger plaintext = decrypt(ciphertext.toBytes());
    if (plaintext.abs().compareTo(ciphertext.bound()) > 0) {
      throw new InvalidCiphertextException(
          "A ciphertext of " + parameters + " is beyond its bound");
    }
    return plaintext;
  }

  /**
   * The plaintext. It needs no masks: (x − x) + 5 has none, and gives 5.
   *
   * @throws InvalidCiphertextException if the bytes are malformed, or the spare bits are disturbed
   */
  public synchronized BigInteger decrypt(byte[] ciphertext) {
    MaskedValue parts = MaskedValue.parse(ciphertext, parameters.valueBytes());
    byte[] value = parts.value();
    parts.masks().forEach((series, ids) -> unmask(value, functionOf(series), ids));
    return CheckFactor.remove(new BigInteger(value))
        .filter(plaintext -> plaintext.abs().bitLength() <= parameters.plaintextBits())
        .orElseThrow(
            () ->
                new InvalidCiphertextException(
                    "The spare bits are disturbed: the sum overflowed, is damaged, or is not of "
                        + parameters));
  }

  private void unmask(byte[] value, MaskFunction function, IdWeights ids) {
    int width = parameters.valueBytes();
    for (int i = 0; i < ids.size(); i++) {
      byte[] mask = function.masks(ids.id(i), 1);
      long weight = ids.weight(i);
      if (weight == -1) {
        Words.add(value, 0, mask, 0, width);
        continue;
      }
      if (weight != 1) {
        mask = Words.of(new BigInteger(mask, 0, width).multiply(BigInteger.valueOf(weight)), width);
      }
      Words.subtract(value, 0, mask, 0, width);
    }
  }

  private MaskFunction functionOf(Series series) {
    if (functions.size() == SERIES_KEPT) {
      functions.clear();
    }
    return functions.computeIfAbsent(
        series,
        absent ->
            key.forSender(series.sender())
                .maskFunction(
                    SaheEncryptor.SCHEME, context, series.session(), parameters.valueBytes()));
  }
}
