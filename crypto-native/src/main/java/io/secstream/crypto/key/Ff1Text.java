package io.secstream.crypto.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.crypto.CryptoException;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.internal.key.comparable.Ff1Numerals;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * Format-preserving encryption of text (FF1, NIST SP 800-38G): the ciphertext has the plaintext's
 * length and alphabet.
 *
 * <p>It reveals the length, and which ciphertexts hold the same plaintext and tweak. It is not
 * authenticated: any text of the format decrypts to some other, under any key. Thread-safe.
 */
public final class Ff1Text {
  /** In symbols. The work grows with the square of the length. */
  public static final int MAX_LENGTH = 1024;

  private static final int MAX_RADIX = 256;

  private final int[] symbols;
  private final Map<Integer, Byte> numeralBySymbol = new HashMap<>();
  private final int minLength;
  private final Ff1Numerals cipher;
  private final String name;

  /**
   * A cipher for one alphabet.
   *
   * @param key an AES key of 16, 24 or 32 bytes
   * @param alphabet 2 to 256 different code points, in the order of their numerals
   */
  public Ff1Text(SecretBytes key, String alphabet) {
    symbols = alphabet.codePoints().toArray();
    for (int i = 0; i < symbols.length; i++) {
      numeralBySymbol.put(symbols[i], (byte) i);
    }
    if (symbols.length < 2
        || symbols.length > MAX_RADIX
        || numeralBySymbol.size() != symbols.length
        || !UTF_8.newEncoder().canEncode(alphabet)) {
      throw new IllegalArgumentException(
          "An FF1 alphabet has 2 to %d symbols, each a whole character and none twice"
              .formatted(MAX_RADIX));
    }
    int length = 1;
    while (BigInteger.valueOf(symbols.length).pow(length).compareTo(Ff1Numerals.MIN_DOMAIN) < 0) {
      length++;
    }
    minLength = length;
    cipher = new Ff1Numerals(key.reveal(), symbols.length);
    name = new SchemeSecrets(key, "ff1", "").name();
  }

  /** The fewest symbols that give a million texts: 6 for decimal digits. */
  public int minLength() {
    return minLength;
  }

  /**
   * Encrypts under a public tweak, which may be empty.
   *
   * @throws PlaintextRangeException if the text is too short, too long or outside the alphabet
   */
  public String encrypt(String plaintext, byte[] tweak) {
    return text(cipher.encrypt(numerals(plaintext, PlaintextRangeException::new), tweak));
  }

  /**
   * The plaintext.
   *
   * @throws InvalidCiphertextException if the text is too short, too long or outside the alphabet
   */
  public String decrypt(String ciphertext, byte[] tweak) {
    return text(cipher.decrypt(numerals(ciphertext, InvalidCiphertextException::new), tweak));
  }

  @Override
  public String toString() {
    return name;
  }

  private byte[] numerals(String text, Function<String, CryptoException> refusal) {
    int[] points = text.codePoints().limit(MAX_LENGTH + 1).toArray();
    if (points.length < minLength || points.length > MAX_LENGTH) {
      throw refusal.apply(
          "FF1 takes %d to %d symbols of this alphabet; use AES-SIV for other lengths"
              .formatted(minLength, MAX_LENGTH));
    }
    byte[] numerals = new byte[points.length];
    for (int i = 0; i < points.length; i++) {
      Byte numeral = numeralBySymbol.get(points[i]);
      if (numeral == null) {
        throw refusal.apply("Symbol %d of a text is not in the FF1 alphabet".formatted(i + 1));
      }
      numerals[i] = numeral;
    }
    return numerals;
  }

  private String text(byte[] numerals) {
    StringBuilder text = new StringBuilder();
    for (byte numeral : numerals) {
      text.appendCodePoint(symbols[Byte.toUnsignedInt(numeral)]);
    }
    return text.toString();
  }
}
